"""Check downloaded corpora, and convert them from their original formats."""

from collections.abc import Iterator
from hashlib import file_digest
from pathlib import Path

from ..doc.files import read_lines


def verify(path: Path, md5: str) -> None:
    """`spacy project assets` reports a failed or corrupt download but goes on, so check again."""
    if not path.is_file():
        raise FileNotFoundError(
            f"{path} is missing. Set --vars.data to a local copy, or fetch it: "
            "`spacy project assets` downloads NIPS, and docs/data.md describes the other corpora."
        )
    with path.open("rb") as file:
        found = file_digest(file, "md5").hexdigest()
    if found != md5:
        raise ValueError(f"{path} has checksum {found}, not {md5}. Delete it and fetch it again.")


def read_nips(path: Path) -> Iterator[list[str]]:
    """One text a line, with `<eos>` between its sentences."""
    for line in read_lines(path):
        if sentences := [part.strip() for part in line.split("<eos>") if part.strip()]:
            yield sentences
