"""Read records from Parquet."""

import json
import math
from base64 import b64encode
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .documents import Document, from_record
from .faults import Fault, fault_at
from .records import Reading


def read_rows(
    path: Path, tables: Iterable[Any], reading: Reading, first: int = 1
) -> Iterator[Document | Fault]:
    rows = (table.slice(index, 1) for table in tables for index in range(len(table)))
    for number, one in enumerate(rows, first):
        try:
            [row] = one.to_pylist()
        except (ValueError, OverflowError) as error:
            yield fault_at(path, number, f"a value can't be read: {error}.")
        else:
            line = json.dumps(plain(row), ensure_ascii=False, default=str)
            yield from_record(path, number, row, line, reading.text_field)


def plain(value: Any) -> Any:
    """JSON has no NaN, bytes or dates."""
    if isinstance(value, dict):
        return {key: plain(own) for key, own in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return None if isinstance(value, float) and not math.isfinite(value) else value
