"""Read the documents of a file of any format, or of standard input."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from .documents import Document
from .faults import Fault
from .formats import FORMATS, STDIN, format_of, name_of, refuse_other_format, suffix_of
from .lines import HEAD, checked, decode_lines, open_bytes, parquet_tables
from .parquet import read_rows
from .records import Reading, read_json, read_jsonl
from .tables import OPENING, looks_like_table, read_table

_JSON_LINE = re.compile(r'\{\s*"')
_JSON = re.compile(r'\[\s*\{\s*"|\[\s*\n\s*"|\["[^\n]*"\]\s*\Z|\{\s*\n\s*"')


def find_files(
    path: Path,
    reading: Reading,
    passed_over: Counter[str] | None = None,
    formats: Mapping[str, str] = FORMATS,
) -> list[Path]:
    """The file itself, or a folder's files of these formats, other than hidden ones. The rest are
    counted by suffix in `passed_over`."""
    if path != STDIN and not path.exists():
        raise FileNotFoundError(f"{path} does not exist.")
    if not path.is_dir():
        return [path]
    files: list[Path] = []
    others: Counter[str] = Counter()
    found = {file: file.relative_to(path).parts for file in sorted(path.rglob("*"))}
    parquet = [file for file in found if format_of(file) == "parquet" and ".parquet" in formats]
    if any("=" in part for file in parquet for part in found[file][:-1]):
        raise ValueError(
            f"{path} keeps columns in its folders' names, which would be lost. "
            "Score each partition alone."
        )
    # By the convention of Parquet's writers, names with "_" are logs and unfinished parts.
    hidden = "._" if parquet else "."
    for file, parts in found.items():
        if any(part[0] in hidden for part in parts) or (file.is_dir() and not file.is_symlink()):
            continue
        if not file.is_file():
            others["links or devices"] += 1
        elif suffix_of(file) in formats and _holds_texts(file, reading):
            files.append(file)
        else:
            others[suffix_of(file) or "without a suffix"] += 1
    if not files:
        held = f" It has {describe(others)}." if others else ""
        raise ValueError(f"Expected {path} to hold texts, in {', '.join(formats)} files.{held}")
    if passed_over is not None:
        passed_over += others
    return files


def describe(others: Counter[str]) -> str:
    kinds = ", ".join(f"{count:,} {suffix}" for suffix, count in others.most_common())
    return f"{others.total():,} other file{'s' * (others.total() > 1)}: {kinds}"


def _holds_texts(file: Path, reading: Reading) -> bool:
    """Most tables and JSON files in a folder are settings or other data."""
    if format_of(file) not in ("json", "csv", "tsv"):
        return True
    first = list(islice(read_documents(file, Vocab(), reading), 20))
    if any(isinstance(item, Document) for item in first):
        return True
    # A corpus that is broken still shows its field, and is then named as an error.
    with suppress(OSError, ValueError), open_bytes(file) as data:
        head = data.peek(HEAD).replace(b"\0", b"").lower()
        field = re.escape((reading.text_field or "text").rpartition(".")[2].lower().encode())
        if not re.search(rb"(?<![\w -])%s(?![\w -])" % field, head):
            return False
    return not all(isinstance(item, Fault) and item.textless for item in first)


def read_documents(path: Path, vocab: Vocab, reading: Reading) -> Iterator[Document | Fault]:
    """A Fault stands for a bad record, or for the rest of a file that can't be read."""
    try:
        yield from _read(path, vocab, reading)
    except (ValueError, OSError) as error:
        yield Fault(str(error))


def strictly[T](items: Iterable[T | Fault]) -> Iterator[T]:
    for item in items:
        if isinstance(item, Fault):
            raise ValueError(item.message)
        yield item


def _read(path: Path, vocab: Vocab, reading: Reading) -> Iterator[Document | Fault]:
    kind = reading.kind or format_of(path)
    with open_bytes(path) as file:
        head = file.peek(HEAD)
        if kind == "parquet" or (kind is None and head.startswith(b"PAR1\x15")):
            yield from read_rows(path, parquet_tables(path, file), reading)
            return
        if kind == "docbin":
            yield from _read_docbin(path, file.read(), vocab)
            return
        refuse_other_format(path, head, forced=bool(reading.kind))
        lines = decode_lines(file, path, reading.encoding)
        if kind == "text" and not reading.kind:  # spreadsheets save tables as .txt
            kind = None
        if kind in (None, "json", "jsonl"):
            kind, lines = _recognise(lines, kind, reading)
        if kind == "jsonl":
            yield from read_jsonl(path, lines, reading)
        elif kind == "json":
            yield from read_json(path, lines, reading)
        elif kind in ("csv", "tsv"):
            yield from read_table(path, lines, reading)
        else:
            text = "".join(checked(lines, path, reading.encoding))
            yield Document(path, text, None if kind == "text" else kind)


def _recognise(
    lines: Iterator[str], kind: str | None, reading: Reading
) -> tuple[str | None, Iterator[str]]:
    """The format that the first lines show, and all the lines again."""
    opening = list(islice(lines, OPENING))
    start = "".join(opening).lstrip("\ufeff \t\r\n")
    first, second = [*(line.strip() for line in start.split("\n", 2)), "", ""][:2]
    if _JSON.match(start) and not (kind == "jsonl" and first.endswith('"]')):
        kind = "json"
    elif _JSON_LINE.match(first) and (kind is None or first.endswith("}")):
        kind = "jsonl"
    elif kind is None and first.endswith("}") and _JSON_LINE.match(second):
        kind = "jsonl"  # cut at the front
    elif kind is None and looks_like_table(opening, reading.text_field):
        kind = "csv"
    return kind, chain(opening, lines)


def _read_docbin(path: Path, data: bytes, vocab: Vocab) -> Iterator[Document]:
    try:
        stored = DocBin(store_user_data=True).from_bytes(data)
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{name_of(path)} is not a whole DocBin file.") from None
    for number, doc in enumerate(stored.get_docs(vocab), 1):
        yield Document(path, doc, number=number)
