"""Read records from CSV and TSV, as spreadsheets and scripts save them."""

import csv
import json
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ..segment.lines import has_stop
from .documents import MAX_CHARACTERS, Document, from_record
from .faults import Fault, fault_at
from .formats import format_of, name_of
from .lines import is_undecoded, wrong_encoding
from .records import Reading

OPENING = 40
"""The lines that show a file's layout. Titles and notes may stand above its header."""
_ONE_COLUMN = "\x1f"
_DELIMITERS = _ONE_COLUMN + ",;\t|"


class Header(NamedTuple):
    fit: float
    """The share of the next rows that have as many cells."""
    named: int
    lines: int
    """How many lie above the first row."""
    delimiter: str
    cells: list[str]
    column: int

    @property
    def padded(self) -> bool:
        """Whether a space follows each delimiter."""
        return len(self.cells) > 1 and all(cell.startswith(" ") for cell in self.cells[1:])


def read_table(path: Path, lines: Iterator[str], reading: Reading) -> Iterator[Document | Fault]:
    opening = list(islice(lines, OPENING))
    if not (start := "".join(opening).strip("\ufeff \r\n")):
        return
    if (header := _find_header(opening, reading.text_field)) is None:
        cause = (
            f'has no column "{reading.text_field or "text"}"; it starts with '
            f"{start.splitlines()[0][:100]!r}. Name the text's column with --text-field"
            + ("." if format_of(path) in ("csv", "tsv") else ", or give --format text for prose.")
        )
        yield Fault(f"{name_of(path)} {cause}", textless=True)
        return
    if any(map(is_undecoded, header.cells)):
        raise ValueError(fault_at(path, header.lines, wrong_encoding(reading.encoding)).message)
    names, column = _distinct(header.cells), header.column
    empty = [""] * len(names)
    for line, cells in _rows(chain(opening[header.lines :], lines), header):
        number = header.lines + line
        if cells is None:
            yield fault_at(path, number, "a quotation mark is not closed, or not doubled.")
        elif cells == header.cells or _is_blank(cells, header):
            continue
        elif any(map(is_undecoded, cells)):
            yield fault_at(path, number, wrong_encoding(reading.encoding))
        elif _is_ragged(cells, header):
            yield fault_at(path, number, f"it has {len(cells)} cells, and the header {len(names)}.")
        else:
            record = dict(zip(names, cells + empty, strict=False))
            as_json = json.dumps(record, ensure_ascii=False)
            yield from_record(path, number, record, as_json, names[column])


def looks_like_table(opening: list[str], text_field: str | None) -> bool:
    """Prose has a space after each comma, and not as many on every line."""
    if header := _find_header(opening, text_field):
        if header.named == 1:
            return header.lines == 1 and header.cells == [text_field or "text"]
        return header.fit > 0.7 and not any(cell.startswith(" ") for cell in header.cells)
    for delimiter in ",;\t":
        names, *rows = [cells for _, cells in _sample(opening, delimiter) if cells] or [[]]
        if _are_names(names, delimiter) and rows and all(len(row) == len(names) for row in rows):
            return True
    return False


def _are_names(cells: list[str], delimiter: str) -> bool:
    """pandas leaves the first unnamed. A tab also follows the label of a step or a speaker."""
    names = cells if any(cells[:1]) else cells[1:]
    if len(names) < 2 or not all(name[:1].isalpha() and len(name) < 30 for name in names):
        return False
    labelled = len(names[0]) < 2 or not names[0][-1].isalpha() or has_stop(names[-1])
    return delimiter != "\t" or not labelled


def _find_header(opening: list[str], text_field: str | None) -> Header | None:
    """The row that names the text's column and best fits the rows below it."""
    wanted, found = (text_field or "text").strip(), []
    for delimiter in _DELIMITERS:
        rows, widest = _sample(opening, delimiter), 0
        for index, (lines, cells) in enumerate(rows):
            names = [cell.strip().strip('"') for cell in cells]
            named = sum(map(bool, names))
            columns = [i for i, name in enumerate(names) if name.casefold() == wanted.casefold()]
            # Straight below a row as wide as itself, it is data that happens to say "text".
            if columns and named > widest:
                below = [len(own) == len(cells) for _, own in rows[index + 1 :] if any(own)]
                column = names.index(wanted) if wanted in names else columns[0]
                fit = sum(below) / len(below) if below else 1
                found.append(Header(fit, named, lines, delimiter, cells, column))
            widest = max(widest, named) if named or widest > 2 else 0
    return max(found, key=lambda own: (own.fit > 0.5, own.named, own.fit), default=None)


def _sample(opening: list[str], delimiter: str) -> list[tuple[int, list[str]]]:
    """Each row, with the line on which it ends."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    reader = csv.reader((line.removeprefix("\ufeff") for line in opening), delimiter=delimiter)
    rows = []
    with suppress(csv.Error):
        for cells in reader:
            rows.append((reader.line_num, cells))
    return rows


def _rows(lines: Iterator[str], header: Header) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its line. One with bad quoting is None, and costs no row after it."""
    delimiter, width = header.delimiter, len(header.cells)
    again: deque[str] = deque()
    number = 1

    def feed(taken: list[str]) -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    def is_row(line: str) -> bool:
        cells = next(csv.reader([line], delimiter=delimiter), [])
        return len(cells) == width > 1 and (header.padded or not any(c[:1] == " " for c in cells))

    while True:
        taken: list[str] = []
        cells: list[str] | None = None
        options = {"delimiter": delimiter, "skipinitialspace": header.padded}
        with suppress(csv.Error):
            cells = next(csv.reader(feed(taken), strict=True, **options), None)  # type: ignore[arg-type]
        if not taken:
            return
        # Outside spreadsheets, TSV has no quoting: a quotation mark is only text.
        bare = [line.rstrip("\r\n").split(delimiter) for line in taken]
        unquoted = delimiter == "\t" and all(len(own) == width for own in bare)
        indented = bare[0][0] and not any(own[0] for own in bare[1:])
        if cells is None or (unquoted and len(taken) > 1 and not indented):
            whole = unquoted or (width == 1 and len(taken) == 1 and taken[0].count('"') > 1)
            kept = next(
                (i for i in range(1, len(taken)) if unquoted or is_row(taken[i])), len(taken)
            )
            again.extendleft(reversed(taken[kept:]))
            cells, taken = bare[0] if whole else None, taken[:kept]
        yield number, cells
        number += len(taken)


def _is_blank(cells: list[str], header: Header) -> bool:
    """In a table of one column an empty cell is saved as "", and that is a row."""
    quoted_cell = len(header.cells) == 1 and cells == [""]
    return not (quoted_cell or any(map(str.strip, cells)))


def _is_ragged(cells: list[str], header: Header) -> bool:
    """A spreadsheet may leave out a row's last empty cells, but a cut row ends in mid-text."""
    if len(cells) <= header.column or any(map(str.strip, cells[len(header.cells) :])):
        return True
    more = any(map(str.strip, header.cells[len(cells) :]))
    return more and len(cells) == header.column + 1 and not has_stop(cells[-1].strip())


def _distinct(names: list[str]) -> list[str]:
    """A blank or repeated name gets its column's number, so that no cell is lost."""
    found: dict[str, None] = {}
    for number, name in enumerate(map(str.strip, names), 1):
        while not name or name in found:
            name = f"{name or 'column'}_{number}"
        found[name] = None
    return list(found)
