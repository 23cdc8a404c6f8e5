"""Write results without harm to an input, or to what an earlier run has done."""

import json
import os
import shutil
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

from .formats import STDIN, format_of

_SAVE_SECONDS = 1


def check_unused(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"{folder} already exists. Name a new or empty folder.")


def check_output(output: Path | None, inputs: Iterable[Path]) -> None:
    """Refuse an output, or a standard output, that is an input under any name."""
    if output and output.is_dir():
        raise ValueError(f"--output names a folder, {output}. Name a file.")
    written = _regular(output or sys.stdout)
    for path in inputs:
        if path.is_dir():
            # A new file there would be an input of the next run.
            inside = (
                output and format_of(output) and output.resolve().is_relative_to(path.resolve())
            )
            found = written and any(
                _regular(file) == written for file in path.rglob("*") if format_of(file)
            )
            if inside or found:
                raise ValueError(
                    f"The output would lie among the inputs in {path}. Put it elsewhere."
                )
        elif written and written == _regular(sys.stdin if path == STDIN else path):
            raise ValueError(f"The output would overwrite the input, {path}. Name another file.")


def replace_file(path: Path, data: bytes) -> None:
    """Write the whole file or nothing, through any link, keeping its permissions and owner."""
    if is_stream(path):
        with path.open("ab") as file:
            file.write(data)
        return
    target = path.resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"The folder {path.parent} does not exist.")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"{path} is read-only.")
    with TemporaryDirectory(dir=target.parent, prefix=".sentorder-") as folder:
        draft = Path(folder, target.name)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
            with suppress(OSError, AttributeError):  # not every user or system may
                os.chown(draft, target.stat().st_uid, target.stat().st_gid)
        draft.replace(target)


def is_stream(path: Path) -> bool:
    """Whether it is a pipe or a device, or a name such as /dev/stdout for what is already open."""
    named = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return named or (path.exists() and not (path.is_file() or path.is_dir()))


def describe_run(files: Iterable[Path], settings: Iterable[object]) -> list[str] | None:
    """What must be the same for a run to go on. None if an input can't be read twice."""
    run = list(map(str, settings))
    for file in files:
        if file == STDIN or is_stream(file):
            return None
        run.append(f"{file.resolve()} {file.stat().st_size} {file.stat().st_mtime_ns}")
    return run


class ResumableFile:
    """An output with a result, or a fault, for each input in turn.

    Until it is finished, a note beside it says how many inputs its first bytes account for. The
    same run, started again, drops any later bytes and skips those inputs.
    """

    def __init__(self, path: Path, run: list[str] | None) -> None:
        streaming = is_stream(path)
        self._note = None if streaming else path.with_name(f"{path.name}.unfinished")
        self._run, self._saved = run, monotonic()
        if not (run or streaming) and path.exists() and path.stat().st_size:
            raise ValueError(f"{path} already exists, and the pipe may be reading it. Remove it.")
        noted: dict[str, Any] = {}
        if self._note and run and path.exists():
            with suppress(OSError, ValueError):
                noted = json.loads(self._note.read_bytes())
        if noted.get("run") != run or not noted or noted["bytes"] > path.stat().st_size:
            noted = {"inputs": 0, "faults": 0, "bytes": 0}
        self.inputs, self.faults, self._bytes = noted["inputs"], noted["faults"], noted["bytes"]
        self._file = path.open("ab")
        self._stale = not streaming  # what it holds past `_bytes` stays until there is a result

    def add(self, result: str | None) -> None:
        """None stands for a fault."""
        data = (result or "").encode(errors="backslashreplace")
        if data:
            self._drop_stale()
        self._file.write(data)
        self._file.flush()
        self.inputs, self.faults, self._bytes = (
            self.inputs + 1,
            self.faults + (result is None),
            self._bytes + len(data),
        )
        if monotonic() - self._saved > _SAVE_SECONDS:
            self._save()

    def __enter__(self) -> "ResumableFile":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        with self._file:
            if error:
                self._save()
            elif self._note:
                if self._bytes or not self.faults:
                    self._drop_stale()
                self._note.unlink(missing_ok=True)

    def _drop_stale(self) -> None:
        if self._stale:
            self._stale = False
            self._save()
            self._file.truncate(self._bytes)

    def _save(self) -> None:
        if self._note and not self._stale:
            os.fsync(self._file.fileno())
            counts = {"inputs": self.inputs, "faults": self.faults, "bytes": self._bytes}
            replace_file(self._note, json.dumps(counts | {"run": self._run}).encode())
        self._saved = monotonic()


def _regular(file: Any) -> tuple[int, int] | None:
    """What identifies a regular file, given by its path or open."""
    with suppress(OSError, ValueError):
        status = os.stat(file if isinstance(file, Path) else file.fileno())
        return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
    return None
