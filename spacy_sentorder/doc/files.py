"""Read documents from plain text, Markdown, JSONL and DocBin files, or from standard input."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from .boundaries import markdown_doc
from .sentences import check_sentences, is_blank, make_doc

STDIN = Path("-")
MAX_CHARACTERS = 10_000_000
_MOST_MARKS = 2000
_MARKS = re.compile(rf"(?<![^\w\s])(?<!_)(?:[^\w\s]|_){{{_MOST_MARKS}}}")
FORMATS = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".spacy": "docbin",
}


@dataclass
class Document:
    """A text file, a JSONL record or a stored Doc."""

    path: Path
    content: str | list[str] | Doc
    markdown: bool = False
    number: int | None = None
    """A record's line, or a Doc's place in its file, from 1."""
    record: dict[str, Any] | None = None
    line: str = ""
    """The record as it was written."""

    @property
    def name(self) -> str:
        return _name(self.path) + (f":{self.number}" if self.number else "")

    @property
    def size(self) -> int:
        """In characters, roughly."""
        if isinstance(self.content, Doc):
            return len(self.content) and self.content[-1].idx
        return len(self.content) if isinstance(self.content, str) else sum(map(len, self.content))

    def to_doc(self, nlp: Language) -> Doc:
        if isinstance(self.content, Doc):
            return self.content
        if self.size > MAX_CHARACTERS:
            raise ValueError(f"{self.name} has over {MAX_CHARACTERS:,} characters. Split it.")
        parts = [self.content] if isinstance(self.content, str) else self.content
        if any(map(_MARKS.search, parts)):  # spaCy's tokenizer takes quadratic time on these
            raise ValueError(f"{self.name} has a run of {_MOST_MARKS:,} punctuation marks. Cut it.")
        try:
            if isinstance(self.content, list):
                return make_doc(nlp, self.content)
            return markdown_doc(nlp, self.content) if self.markdown else nlp.tokenizer(self.content)
        except UnicodeEncodeError:
            raise ValueError(f"{self.name} holds half a character, such as a cut emoji.") from None


def format_of(path: Path, formats: Mapping[str, str] = FORMATS) -> str | None:
    return formats.get(Path(path.name.lower().removesuffix(".gz")).suffix)


def find_files(path: Path, formats: Mapping[str, str] = FORMATS) -> list[Path]:
    """The file itself, or a folder's files of these formats, other than hidden ones."""
    if path != STDIN and not path.exists():
        raise FileNotFoundError(f"{path} does not exist.")
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if format_of(file, formats)
        and file.is_file()
        and not any(part[0] == "." for part in file.relative_to(path).parts)
    ]
    if not files:
        raise ValueError(f"Expected {path} to hold a file ending in {', '.join(formats)}.")
    return files


def read_documents(
    path: Path, nlp: Language, encoding: str = "utf-8", kind: str | None = None
) -> Iterator[Document]:
    """`kind` is a value of `FORMATS`. A file of no known kind is JSONL if it opens like it."""
    kind = kind or format_of(path)
    if kind == "docbin":
        try:
            data = sys.stdin.buffer.read() if path == STDIN else path.read_bytes()
            stored = DocBin(store_user_data=True).from_bytes(data)
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"{_name(path)} is not a whole DocBin file.") from None
        for number, doc in enumerate(stored.get_docs(nlp.vocab), 1):
            yield Document(path, doc, number=number)
        return
    lines = read_lines(path, encoding)
    opening = []
    for line in lines:
        opening.append(line)
        if not is_blank(line):
            break
    if kind is None and "".join(opening).lstrip("\ufeff \t\r\n").startswith(('{"', '{ "')):
        kind = "jsonl"
    if kind == "jsonl" or (kind is None and path.suffix.lower() == ".json"):
        numbered = enumerate(chain(opening, lines), 1)
        yield from filter(None, (record_document(path, *line) for line in numbered))
    else:
        yield Document(path, "".join(chain(opening, lines)), markdown=kind == "markdown")


def record_document(path: Path, number: int, raw: str) -> Document | None:
    """One line of a JSONL file, or None if it is blank."""
    if not (line := raw.removeprefix("\ufeff").strip()):
        return None
    where = f"{_name(path)}, line {number}"
    try:
        record = json.loads(line)
    except (json.JSONDecodeError, RecursionError) as error:
        cause = getattr(error, "msg", "nested too deeply")
        raise ValueError(
            f"{where}: not JSON ({cause}). Each line must hold one whole record."
        ) from None
    return Document(path, record_content(record, where), number=number, record=record, line=line)


def read_records(path: Path) -> Iterator[Any]:
    documents = (record_document(path, *line) for line in enumerate(read_lines(path), 1))
    return (document.record for document in documents if document)


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """With their own line ends, and any byte-order mark."""
    name = _name(path)
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    source = sys.stdin.buffer if path == STDIN else opener(path, "rb")
    try:
        with io.TextIOWrapper(source, encoding, newline="") as file:
            for line in file:
                if "\0" in line:  # as in UTF-16 without a byte-order mark
                    raise UnicodeError
                yield line
    except UnicodeError:
        raise ValueError(
            f"{name} is not {encoding.upper()} text. Save it as UTF-8, or give sentorder its "
            "encoding, as in --encoding cp1252 or --encoding utf-16."
        ) from None
    except LookupError:
        raise ValueError(f"There is no text encoding called '{encoding}'.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{name} is not a whole gzip file: {error}.") from None


def check_unused(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"{folder} already exists. Name a new or empty folder.")


def record_content(record: Any, where: str) -> str | list[str]:
    fields = record if isinstance(record, dict) else {}
    if isinstance(fields.get("sentences"), list):
        try:
            return [s for s in check_sentences(fields["sentences"]) if not is_blank(s)]
        except TypeError as error:
            raise ValueError(f"{where}: {error}") from None
    if isinstance(fields.get("text"), str):
        return fields["text"]
    raise ValueError(f'{where}: expected "sentences" (a list of strings) or "text" (a string).')


def _name(path: Path) -> str:
    return "<stdin>" if path == STDIN else str(path)
