"""What the commands share: running a pipeline over input, showing progress, and writing."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any, TextIO

from spacy.language import Language
from spacy.tokens import Doc

from ..components.pipelines import Settings, open_pipeline
from ..io.documents import Document
from ..io.faults import Fault
from ..io.files import describe, find_files, read_documents
from ..io.formats import FORMATS, STDIN
from ..io.outputs import check_output
from ..io.parquet import plain
from ..io.records import Reading
from ..io.streams import Outcome, process_documents, why_unanswered
from ..ml.devices import use_gpu
from ..nn.progress import on_read

Processed = Iterable[tuple[Document, Doc]]
_REPORT_SECONDS = 10


@dataclass
class Run:
    """One command's input and model. As a context, it exits with status 2 after any fault."""

    files: list[Path] | None
    model: str
    lang: str | None
    gpu_id: int
    reading: Reading
    strict: bool = False
    faults: int = 0

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if self.faults and not error:
            raise SystemExit(2)

    @property
    def given(self) -> list[Path]:
        return self.files or [STDIN]

    def use_gpu(self) -> None:
        use_gpu(self.gpu_id)

    def open(self, settings: Settings) -> Language:
        self.use_gpu()
        return open_pipeline(self.model, settings, self.lang)

    def find(self, output: Path | None = None, formats: Mapping[str, str] = FORMATS) -> list[Path]:
        if not self.files and sys.stdin.isatty():
            raise ValueError("Name a file, or pipe some text in.")
        passed: Counter[str] = Counter()
        files = [
            file for path in self.given for file in find_files(path, self.reading, passed, formats)
        ]
        check_output(output, [*files, *(self.given if output else ())])
        self.report(passed)
        return files

    def report(self, passed_over: Counter[str]) -> None:
        if passed_over:
            say(f"Passed over {describe(passed_over)}.")

    def read(self, files: list[Path], nlp: Language) -> Iterator[Document | Fault]:
        return (item for file in files for item in read_documents(file, nlp.vocab, self.reading))

    def outcomes(
        self, documents: Iterable[Document | Fault], nlp: Language, keep: bool = False
    ) -> Iterator[Outcome]:
        with progress():
            yield from process_documents(documents, nlp, keep=keep)

    def process(
        self, settings: Settings, files: list[Path] | None = None, keep: bool = False
    ) -> Processed:
        """Each text that the model can answer for, with its processed Doc, as a stream."""
        files = files or self.find()
        nlp = self.open(settings)
        for outcome in self.outcomes(self.read(files, nlp), nlp, keep):
            if not isinstance(outcome, Fault) and (reason := why_unanswered(outcome[1])):
                outcome = outcome[0].fault(reason)
            if accepted := self.accept(outcome):
                yield accepted

    def accept[T](self, outcome: T | Fault) -> T | None:
        """A fault is named, and the run goes on unless it is strict."""
        if not isinstance(outcome, Fault):
            return outcome
        if self.strict:
            raise ValueError(outcome.message)
        self.faults += 1
        say(" ".join(["Error:", *outcome.message.split()]))
        return None


@contextmanager
def progress() -> Iterator[None]:
    """Count sentences on standard error, once the work has taken a while."""
    count, last = 0, monotonic()

    def report(sentences: int) -> None:
        nonlocal count, last
        count += sentences
        if monotonic() - last > _REPORT_SECONDS:
            last = monotonic()
            say(f"Read {count:,} sentences...")

    token = on_read.set(report)
    try:
        yield
    finally:
        on_read.reset(token)


def say(line: str) -> None:
    print(line, file=sys.stderr)


def write(text: str, file: TextIO | None = None) -> None:
    """To standard output as UTF-8 with its own line ends, whatever the console's settings."""
    buffer = (file or sys.stdout).buffer
    try:
        buffer.write(text.encode(errors="backslashreplace"))
        buffer.flush()
    except BrokenPipeError:  # as after `| head`; Typer would exit 1, which means findings
        os.dup2(os.open(os.devnull, os.O_WRONLY), buffer.fileno())
        raise SystemExit(141) from None


def write_json(document: Document, **results: Any) -> None:
    write(json_line(document, **results))


def json_line(document: Document, **results: Any) -> str:
    """One line that names the text, by its `id` too if it has one."""
    source: dict[str, Any] = {"file": str(document.path)}
    if document.number:
        source["line"] = document.number
    if document.place:
        source["record"] = document.place
    record = document.record or {}
    if ids := [name for name in record if name.lower() == "id"]:
        source["id"] = plain(record[max(ids)])
    return json.dumps(source | results, ensure_ascii=False, default=str) + "\n"
