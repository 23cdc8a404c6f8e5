"""Read records from CSV, TSV and Parquet."""

import csv
import json
import math
from base64 import b64encode
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from .documents import MAX_CHARACTERS, Document, Fault, fault_at, from_record
from .formats import name_of
from .lines import is_undecoded, wrong_encoding
from .records import Reading

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_HEADER_WITHIN = 20
"""Lines. Titles and notes may stand above the header."""
_PARQUET_ROWS = 128


def find_header(lines: list[str], text_field: str | None) -> tuple[int, str, int] | None:
    """The first line that names the text's column; with its delimiter, and that column."""
    wanted = (text_field or "text").strip().casefold()
    for index, line in enumerate(lines):
        for delimiter in (_NO_DELIMITER, *_DELIMITERS):
            names = _cells(line.removeprefix("\ufeff"), delimiter)
            if wanted in (folded := [name.strip().casefold() for name in names]):
                return index, delimiter, folded.index(wanted)
    return None


def read_table(path: Path, lines: Iterator[str], reading: Reading) -> Iterator[Document | Fault]:
    opening = list(islice(lines, _HEADER_WITHIN))
    if not any(line.strip("\ufeff \r\n") for line in opening):
        return
    if (header := find_header(opening, reading.text_field)) is None:
        first = next(line for line in opening if line.strip("\ufeff \r\n")).strip("\ufeff \r\n")
        raise ValueError(
            f'{name_of(path)} has no column "{reading.text_field or "text"}"; it starts with '
            f"{first[:100]!r}. Name the text's column with --text-field."
        )
    index, delimiter, column = header
    if is_undecoded(opening[index]):
        raise ValueError(f"{name_of(path)}, line {index + 1}: {wrong_encoding(reading.encoding)}")
    names = _distinct(_cells(opening[index].removeprefix("\ufeff"), delimiter))
    rows = _rows(chain(opening[index + 1 :], lines), delimiter, len(names))
    for line, cells in rows:
        number = index + 1 + line
        if cells is None:
            yield fault_at(path, number, "a quotation mark is not closed, or not doubled.")
        elif not any(map(str.strip, cells)) or [*map(str.strip, cells)] == names:
            continue  # an empty row, or the header again
        elif any(map(is_undecoded, cells)):
            yield fault_at(path, number, wrong_encoding(reading.encoding))
        elif len(cells) <= column or any(map(str.strip, cells[len(names) :])):
            yield fault_at(path, number, f"it has {len(cells)} cells, and the header {len(names)}.")
        else:
            record = dict(zip(names, cells + [""] * len(names), strict=False))
            yield from_record(path, number, record, _as_json(record), names[column])


def parquet_tables(path: Path, file: IO[bytes]) -> Iterator[Any]:
    """Arrow tables of a few rows each."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        source = ParquetFile(file if file.seekable() else pa.BufferReader(file.read()))
        yield from map(pa.table, source.iter_batches(_PARQUET_ROWS))
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"{name_of(path)} is not a whole Parquet file: {error}") from None


def read_rows(
    path: Path, tables: Iterable[Any], reading: Reading, first: int = 1
) -> Iterator[Document | Fault]:
    for number, row in enumerate(chain.from_iterable(t.to_pylist() for t in tables), first):
        yield from_record(path, number, row, _as_json(row), reading.text_field)


def _cells(line: str, delimiter: str) -> list[str]:
    return next(
        csv.reader([line[:100_000].rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True),
        [],
    )


def _rows(
    lines: Iterator[str], delimiter: str, width: int
) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its line. A bad one is None, and costs only its first line."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    again: deque[str] = deque()
    number = 1

    def feed(taken: list[str]) -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    while True:
        taken: list[str] = []
        reader = csv.reader(feed(taken), delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            cells: list[str] | None = next(reader)
        except StopIteration:
            return
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            # Outside spreadsheets, TSV has no quoting: a quotation mark is only text.
            bare = taken[0].rstrip("\r\n").split(delimiter)
            cells = bare if delimiter in ("\t", _NO_DELIMITER) and len(bare) == width else None
        yield number, cells
        number += len(taken)


def _distinct(names: list[str]) -> list[str]:
    """A blank or repeated name gets its column's number, so that no cell is lost."""
    found: dict[str, None] = {}
    for number, name in enumerate(map(str.strip, names), 1):
        while not name or name in found:
            name = f"{name or 'column'}_{number}"
        found[name] = None
    return list(found)


def _as_json(record: dict[str, Any]) -> str:
    return json.dumps(_plain(record), ensure_ascii=False, default=str)


def _plain(value: Any) -> Any:
    """JSON has no NaN, bytes or dates."""
    if isinstance(value, dict):
        return {key: _plain(own) for key, own in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return None if isinstance(value, float) and not math.isfinite(value) else value
