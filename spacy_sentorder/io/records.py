"""Read records from JSON, in lines or as an array."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from .documents import Document, from_record
from .faults import Fault, fault_at, which_record
from .formats import FORMATS
from .lines import is_undecoded, wrong_encoding

_SEPARATOR = re.compile(r"[\s,\ufeff]*")
_LINE_BREAK = re.compile(r"[\r\n]\s*")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class Reading:
    """How to read the input."""

    encoding: str = "utf-8"
    kind: str | None = None
    """A value of `FORMATS`, in place of what each file's name says."""
    text_field: str | None = None

    def __post_init__(self) -> None:
        if self.kind and self.kind not in (known := dict.fromkeys(FORMATS.values())):
            raise ValueError(f"--format must be one of {', '.join(known)}, not '{self.kind}'.")
        try:
            "a".encode(self.encoding)
        except LookupError:
            raise ValueError(f"There is no text encoding called '{self.encoding}'.") from None


DEFAULT = Reading()


def read_jsonl(
    path: Path, lines: Iterable[str], reading: Reading, first: int = 1
) -> Iterator[Document | Fault]:
    for number, raw in enumerate(lines, first):
        if not (line := raw.removeprefix("\ufeff").strip()):
            continue
        if is_undecoded(line):
            yield fault_at(path, number, wrong_encoding(reading.encoding))
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            yield fault_at(path, number, f"{_cause(error)} Each line must hold one whole record.")
        else:
            yield from_record(path, number, record, line, reading.text_field)


def read_json(path: Path, lines: Iterable[str], reading: Reading) -> Iterator[Document | Fault]:
    """An array of records or of strings, or records one after another. Each keeps its digits."""
    text = "".join(lines).rstrip()
    at, done, number = _skip(text, 0), 0, 1
    count, minified = 0, "\n" not in text
    in_array = text.startswith("[", at)
    at = _skip(text, at + in_array)
    while at < len(text) or in_array:
        if in_array and text.startswith("]", at):
            at, in_array = _skip(text, at + 1), False
            continue
        number, done = number + text.count("\n", done, at), at
        count += 1
        which = which_record(place := count if minified else None)
        try:
            record, end = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            yield fault_at(path, number, f"{_cause(error)} The file was read no further.{which}")
            return
        line, at = _LINE_BREAK.sub(" ", text[at:end]), _skip(text, end)
        if isinstance(record, str):
            field = reading.text_field or "text"
            record, line = {field: record}, f"{{{json.dumps(field)}: {line}}}"
        item = from_record(path, number, record, line, reading.text_field)
        if is_undecoded(line):
            item = fault_at(path, number, wrong_encoding(reading.encoding))
        if isinstance(item, Fault):
            yield item._replace(message=item.message + which)
        else:
            yield replace(item, place=place) if place else item


def _skip(text: str, at: int) -> int:
    return _SEPARATOR.match(text, at).end()  # type: ignore[union-attr]


def _cause(error: Exception) -> str:
    cause = (
        "nested too deeply" if isinstance(error, RecursionError) else getattr(error, "msg", error)
    )
    return f"not JSON ({str(cause).removesuffix(' at').removesuffix(' starting')})."
