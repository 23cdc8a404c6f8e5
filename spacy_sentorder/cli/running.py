"""What the commands share: running a pipeline over input, showing progress, and writing."""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

import spacy
from spacy.tokens import Doc

from ..doc.files import STDIN, Document, find_files, read_documents
from ..nn.progress import on_read
from ..pipelines import Settings, open_pipeline
from ..streams import process_documents

_REPORT_SECONDS = 10


def use_gpu(gpu_id: int) -> None:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)


@contextmanager
def progress() -> Iterator[None]:
    """Count sentences on standard error, once the work has taken a while."""
    count, last = 0, monotonic()

    def report(sentences: int) -> None:
        nonlocal count, last
        count += sentences
        if monotonic() - last > _REPORT_SECONDS:
            last = monotonic()
            print(f"Read {count:,} sentences...", file=sys.stderr)

    token = on_read.set(report)
    try:
        yield
    finally:
        on_read.reset(token)


def process(
    files: list[Path] | None,
    model: str,
    settings: Settings,
    gpu_id: int,
    encoding: str,
    kind: str | None,
    keep: bool = False,
) -> Iterator[tuple[Document, Doc]]:
    """Each input with its processed Doc, as a stream."""
    paths = [file for path in files or [STDIN] for file in find_files(path)]
    if not files and sys.stdin.isatty():
        raise ValueError("Name a file, or pipe some text in.")
    use_gpu(gpu_id)
    nlp = open_pipeline(model, settings)
    documents = (d for path in paths for d in read_documents(path, nlp, encoding, kind))
    with progress():
        yield from process_documents(documents, nlp, keep=keep)


def write(text: str) -> None:
    """As UTF-8 with its own line ends, whatever the console's settings."""
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    sys.stdout.buffer.flush()


def write_json(document: Document, **results: Any) -> None:
    """One line that names the text, by its `id` too if it has one."""
    source: dict[str, Any] = {"file": str(document.path)}
    if document.number:
        source["line"] = document.number
    if document.record and "id" in document.record:
        source["id"] = document.record["id"]
    write(json.dumps(source | results, ensure_ascii=False) + "\n")


def replace_file(path: Path, data: bytes) -> None:
    """Write the whole file or nothing, through any link, keeping its permissions and owner."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"The folder {path.parent} does not exist.")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"{path} is read-only.")
    with TemporaryDirectory(dir=target.parent, prefix=".sentorder-") as folder:
        draft = Path(folder, target.name)
        with draft.open("wb") as file:
            file.write(data)
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
            with suppress(OSError, AttributeError):  # not every user or system may
                os.chown(draft, target.stat().st_uid, target.stat().st_gid)
        draft.replace(target)
