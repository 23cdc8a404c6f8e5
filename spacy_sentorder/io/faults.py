"""What is said of a bad record or file."""

from pathlib import Path
from typing import NamedTuple

from .formats import name_of


class Fault(NamedTuple):
    """Stands in a stream for a record or a file that is bad."""

    message: str
    textless: bool = False
    """Whether it is sound data that has no field for a text."""


def fault_at(path: Path, number: int | None, cause: object) -> Fault:
    unit = {".parquet": "row", ".spacy": "Doc"}.get(path.suffix.lower(), "line")
    return Fault(f"{name_of(path)}{f', {unit} {number}' if number else ''}: {cause}")


def which_record(place: int | None) -> str:
    return f" That is record {place:,}." if place else ""
