"""Cut a cluster job's files into blocks. A reader imports only this, so needs no spaCy or torch."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from .faults import Fault
from .lines import decode_lines, open_bytes, parquet_tables


@dataclass(frozen=True)
class Block:
    """The unit of work that a worker takes, and that is redone if the worker dies."""

    file: Path
    part: str
    """The name of its output. These sort in the input's order."""
    first: int
    rows: Any
    """Lines, or an Arrow table; or a Fault, if the file can't be read from here on."""

    def __str__(self) -> str:
        unit = "lines" if isinstance(self.rows, list) else "rows"
        return f"{self.file}, {unit} {self.first} to {self.first + len(self.rows) - 1}"


@dataclass(frozen=True)
class Cutter:
    files: list[Path]
    parquet: bool
    encoding: str
    folder: Path | None
    """Where the blocks that are done already lie."""
    block_bytes: int

    def read(self, batch: Any) -> Iterator["pa.Table"]:
        """A row for each block of one file that is still to be scored."""
        index, first = int(batch["index"][0]), 1
        file = self.files[index]
        for rows in self._cut(file):
            part = f"{index:06}-{first:012}.{'parquet' if self.parquet else 'jsonl'}"
            if not (self.folder and (self.folder / part).exists()):
                yield pa.table({"block": [pickle.dumps(Block(file, part, first, rows))]})
            first += len(rows)

    def _cut(self, file: Path) -> Iterator[Any]:
        join: Any = pa.concat_tables if self.parquet else list
        held: list[Any] = []
        size, fault = 0, None
        try:
            with open_bytes(file) as data:
                for item in (
                    parquet_tables(file, data)
                    if self.parquet
                    else decode_lines(data, file, self.encoding)
                ):
                    held.append(item)
                    size += len(item) if isinstance(item, str) else item.nbytes
                    if size >= self.block_bytes:
                        yield join(held)
                        held, size = [], 0
        except (ValueError, OSError) as error:
            fault = Fault(str(error))
        yield from filter(None, [held and join(held), fault])
