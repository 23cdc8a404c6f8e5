"""Which lines of a file have changed since a git revision."""

import subprocess
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

from ..io.formats import STDIN
from ..segment.lines import LINE_END, Range, line_starts


class Revision:
    def __init__(self, name: str, encoding: str) -> None:
        self._name, self._encoding = name, encoding
        self._root, self._tree = cache(_root), cache(self._blobs)

    def text_of(self, file: Path) -> str:
        """As it was then, under any name. A new file was empty."""
        if file == STDIN:
            raise ValueError("--since needs files in a git repository, not standard input.")
        path = file.resolve()
        root = self._root(path.parent)
        blob = self._tree(root).get(path.relative_to(root).as_posix())
        old = _git(root, "cat-file", "blob", blob) if blob else b""
        return old.decode(self._encoding, errors="replace")

    def _blobs(self, root: Path) -> dict[str, str]:
        """The revision's files, by their present names."""

        def fields(*arguments: str) -> list[str]:
            return _git(root, *arguments).decode(errors="surrogateescape").split("\0")[:-1]

        revision = "--end-of-options", self._name
        entries = (entry.split("\t", 1) for entry in fields("ls-tree", "-r", "-z", *revision))
        blobs = {name: about.split()[2] for about, name in entries}
        moved = fields("diff", "-M", "-z", "--name-status", "--diff-filter=R", *revision, "--")
        return blobs | {new: blobs[old] for old, new in zip(moved[1::3], moved[2::3], strict=True)}


def changed_ranges(old: str, new: str) -> list[Range]:
    """The characters of each new or changed line, and of those that have lost a neighbour."""
    before, after = (
        [line.rstrip() for line in LINE_END.split(text.removeprefix("\ufeff"))]
        for text in (old, new)
    )
    starts, ranges = [*line_starts(new), len(new)], []
    for tag, i, k, start, stop in SequenceMatcher(None, before, after).get_opcodes():
        if tag == "equal":
            continue
        if not any(after[start:stop]):  # a paragraph lost lines, or was joined to another or cut
            lost = before[i:k] if any(before[i:k]) else ["a paragraph break"]
            start, stop = max(0, start - bool(lost[0])), min(len(after), stop + bool(lost[-1]))
        if any(after[start:stop]):
            ranges.append((starts[start], starts[stop]))
    return ranges


def _root(folder: Path) -> Path:
    return Path(_git(folder, "rev-parse", "--show-toplevel").decode().rstrip("\n"))


def _git(folder: Path, *arguments: str) -> bytes:
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True)
    if done.returncode:
        raise ValueError(f"--since: in {folder}, git says: {done.stderr.decode(errors='replace')}")
    return done.stdout
