"""Open a file, and turn its bytes into lines, or into tables of a few rows."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from .formats import STDIN, name_of

_PARQUET_ROWS = 128
HEAD = 2**16
"""The bytes of a file that can be looked at before it is read."""
_UNDECODED = re.compile("[\udc80-\udcff\0]")


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else partial(open, buffering=HEAD)
    try:
        with _standard_input() if path == STDIN else opener(path, "rb") as file:
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{name_of(path)} is not a whole gzip file: {error}.") from None


def _standard_input() -> Any:
    source: Any = sys.stdin.buffer
    return io.BufferedReader(source, HEAD)


def decode_lines(file: io.BufferedReader, path: Path, encoding: str) -> Iterator[str]:
    """With their own line ends, and any byte-order mark. Ask `is_undecoded` of each."""
    try:
        lines = io.TextIOWrapper(file, encoding, errors="surrogateescape", newline="")
        first = next(lines, "")
        if re.search("[^\0]\0[^\0]\0|^\udcff\udcfe|^\udcfe\udcff", first):  # UTF-16
            raise UnicodeError
        yield first
        yield from lines
    except UnicodeError:
        raise ValueError(f"{name_of(path)} is {wrong_encoding(encoding)}") from None


def is_undecoded(line: str) -> bool:
    return bool(_UNDECODED.search(line))


def wrong_encoding(encoding: str) -> str:
    return (
        f"not {encoding.upper()} text. Save it as UTF-8, or give sentorder its encoding, as in "
        "--encoding cp1252 or --encoding utf-16."
    )


def checked(lines: Iterator[str], path: Path, encoding: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if is_undecoded(line):
            raise ValueError(f"{name_of(path)}, line {number}: {wrong_encoding(encoding)}")
        yield line


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    with open_bytes(path) as file:
        yield from checked(decode_lines(file, path, encoding), path, encoding)


def parquet_tables(path: Path, file: IO[bytes]) -> Iterator[Any]:
    """Arrow tables of a few rows each."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        source = ParquetFile(file if file.seekable() else pa.BufferReader(file.read()))
        yield from map(pa.table, source.iter_batches(_PARQUET_ROWS))
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"{name_of(path)} is not a whole Parquet file: {error}") from None
