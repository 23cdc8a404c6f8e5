"""`sentorder check`: report findings, and show or make their moves."""

import io
import os
from collections import Counter
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from ..io.documents import Document
from ..io.faults import which_record
from ..io.formats import FORMATS, STDIN, name_of
from ..io.outputs import is_stream, replace_file
from ..segment.formats import SUFFIXES
from ..segment.switches import KINDS
from .run import progress, say, write, write_json
from .verdicts import Checker, Report, Verdict

_DEPENDENCIES = {"node_modules", "site-packages"}
_IN_MESSAGE = {ord(own): f"%{ord(own):02X}" for own in "%\r\n"}
_IN_PROPERTY = _IN_MESSAGE | {ord(own): f"%{ord(own):02X}" for own in ":,"}


class Output(NamedTuple):
    format: str
    diff: bool
    fix: bool


def check_texts(checker: Checker, output: Output) -> bool:
    """Returns whether anything was found."""
    run, counts = checker.run, Counter[str]()
    with progress():
        for file in _find(checker, output):
            for outcome in checker.check_file(file):
                if checked := run.accept(outcome):
                    counts += _handle(checker, output, *checked)
    if counts or not run.faults:
        say(_closing_line(counts, run.faults, output))
    return bool(counts["flagged"])


def _find(checker: Checker, output: Output) -> list[Path]:
    """Each file once. Other people's packages are checked only if they are named."""
    run, files = checker.run, dict[Path, Path]()
    named = {*(run.files or ())}
    for file in run.find(formats=SUFFIXES if output.fix or checker.revision else FORMATS):
        given = next((own for own in (file, *file.parents) if own in named), file)
        foreign = _DEPENDENCIES.intersection(file.relative_to(given).parts)
        if file == STDIN or not (foreign or any(e.covers(file) for e in checker.settings.exclude)):
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _handle(checker: Checker, output: Output, document: Document, first: Verdict) -> Counter[str]:
    """Report on one text, and count what was found and done."""
    path, findings, diff = document.path, first.findings, ""
    if output.fix and (document.number or path == STDIN or path.suffix == ".gz" or is_stream(path)):
        raise ValueError(f"--fix rewrites text, Markdown and LaTeX files, not {document.name}.")
    *rounds, last = checker.settle(document, first) if output.fix or output.diff else [first]
    made = [own for verdict in rounds for own in verdict.findings if own["side"]]
    if rounds:
        before, after = first.texts[0], rounds[-1].texts[1]
        diff = _diff(document, before, after) if output.diff else ""
        if output.fix:
            _fix(path, before, after, checker.run.reading.encoding)
            findings = [own | {"fixed": True} for own in made] + last.findings
    if output.format == "json":
        shown = {"diff": diff} if output.diff else {}
        write_json(document, findings=findings, moves=first.moves, **shown)
    elif output.diff:
        write(diff)
        for finding in (own for own in findings if not (own in made or "fixed" in own)):
            say(_line(document, finding).rstrip())
    else:
        line = _annotation if output.format == "github" else _line
        write("".join(line(document, finding) for finding in findings))
    counts = Counter(finding["kind"] for finding in findings)
    return counts + Counter(
        records=bool(document.number),
        texts=1,
        flagged=bool(findings),
        moved=len(made) * output.fix,
        empty=first.unread == "all",
        mixed=first.unread == "part",
    )


def _line(document: Document, finding: Report) -> str:
    """A record's place is its line in the file, and no column."""
    place = f"{document.number}:1" if document.number else "{line}:{column}".format_map(finding)
    tag = finding["kind"] + ", fixed" * ("fixed" in finding)
    return f"{name_of(document.path)}:{place}: {_message(document, finding)} [{tag}]\n"


def _message(document: Document, finding: Report) -> str:
    return finding["message"] + which_record(document.place)


def _annotation(document: Document, finding: Report) -> str:
    """GitHub finds a file from the root of the checkout, and takes columns only in one line."""
    path, root = document.path.absolute(), os.environ.get("GITHUB_WORKSPACE") or Path.cwd()
    own = {
        "title": f"sentorder ({finding['kind']})",
        "file": (path.relative_to(root) if path.is_relative_to(root) else path).as_posix(),
        "line": document.number or finding["line"],
        "endLine": document.number or finding["end_line"],
    }
    if not document.number and own["line"] == own["endLine"]:
        own |= {"col": finding["column"], "endColumn": finding["end_column"]}
    properties = ",".join(f"{k}={str(value).translate(_IN_PROPERTY)}" for k, value in own.items())
    return f"::warning {properties}::{_message(document, finding).translate(_IN_MESSAGE)}\n"


def _closing_line(counts: Counter[str], faults: int, output: Output) -> str:
    def counted(number: int, noun: str) -> str:
        return f"{number:,} {noun}{'s' * (number != 1)}"

    noun = "text" if counts["records"] else "file"
    kinds = ", ".join(f"{counts[kind]:,} {kind}" for kind in KINDS if counts[kind])
    total = counted(sum(counts[kind] for kind in KINDS), "finding")
    found = f"{total} in {counted(counts['flagged'], noun)} ({kinds})" if kinds else "no findings"
    line = f"Checked {counted(counts['texts'], noun)}: {found}."
    if output.fix and counts["misplaced"]:
        line += f" Made {counted(counts['moved'], 'move')}."
        if left := counts["misplaced"] - counts["moved"]:
            line += f" Left {left:,} that would only lead to others, or back."
    if counts["empty"]:
        line += f" Found no prose in {counted(counts['empty'], noun)}."
    if counts["mixed"]:
        line += f" Passed over text in another language in {counted(counts['mixed'], noun)}."
    return line + f" {faults:,} could not be checked." * bool(faults)


def _diff(document: Document, *texts: str) -> str:
    before, after = (io.StringIO(text).readlines() for text in texts)
    name = document.name + "\t" * (" " in document.name)  # which tells patch where it ends
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
        for line in unified_diff(before, after, name, name)
    )


def _fix(path: Path, before: str, after: str, encoding: str) -> None:
    if path.read_bytes() != before.encode(encoding):
        raise ValueError(
            f"{path} was not fixed: it has changed since it was read, or {encoding} "
            "would not write its other bytes back as they are (utf-8, utf-16-le and utf-16-be do)."
        )
    replace_file(path, after.encode(encoding))
