"""From the files that `spacy project assets` downloads to the splits that the papers use."""

import tarfile
import zlib
from collections.abc import Iterator
from hashlib import file_digest
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..segment.choices import check_choice
from .converters import CONVERTERS, Record, read_pairs, read_reports


class Split(NamedTuple):
    files: list[str]
    """In the corpus's `raw` folder."""
    texts: int | None = None
    """How many they hold, where that is known."""


SPLITS = {
    "nips": {
        "train": Split(["train.lower"], 2427),
        "dev": Split(["val.lower"], 408),
        "test": Split(["test.lower"], 377),
    },
    "nips402": {"test": Split(["test_results.tsv"], 402)},
    "sind": {
        "train": Split(["train.tsv"]),
        "dev": Split(["dev.tsv"], 4990),
        "test": Split(["test.tsv"], 5055),
    },
    "roc": {
        "train": Split(["train.tsv"]),
        "dev": Split(["valid.tsv"], 9816),
        "test": Split(["test.tsv"], 9816),
    },
    "accidents": {"train": Split([], 100), "test": Split([], 100)},
    "earthquakes": {"train": Split([], 100), "test": Split([], 99)},
    "cnndm": {
        "train": Split([f"train_{number:03}.bin" for number in (0, 1, 2, *range(8, 15))]),
        "dev": Split(["val_001.bin"], 1000),
        "test": Split([f"test_{number:03}.bin" for number in range(3)], 3000),
    },
}
REPORTS = "reports/raw/discourse.tar.gz"
_IN_REPORTS = {"accidents": "ntsb", "earthquakes": "apws"}


def verify(path: Path, md5: str | None = None) -> Path:
    """`spacy project assets` reports a failed or corrupt download but goes on, so check again."""
    if not path.is_file():
        raise FileNotFoundError(
            f"{path} is missing. Set --vars.data to a local copy, or fetch it: `spacy project "
            "assets` downloads NIPS, `spacy project assets projects/papers` all of the papers' "
            "corpora, and docs/data.md describes the others."
        )
    with path.open("rb") as file:
        if md5 and (found := file_digest(file, "md5").hexdigest()) != md5:
            raise ValueError(f"{path} has checksum {found}, not {md5}. Delete and fetch it again.")
    return path


def missing_splits(data: Path, name: str) -> Iterator[tuple[Path, list[Record]]]:
    """For "corpus" or "corpus/split": each JSONL file that `data` lacks, and its texts."""
    corpus, _, only = name.partition("/")
    splits = SPLITS[check_choice("The corpus", corpus, SPLITS)]
    for split in [check_choice("The split", only, splits)] if only else splits:
        if not (path := data / corpus / f"{split}.jsonl.gz").exists():
            records = [record for record in _read(data, corpus, split) if record["sentences"]]
            if not records or splits[split].texts not in (None, len(records)):
                raise ValueError(
                    f"The download of {corpus}/{split} holds {len(records):,} texts, not "
                    f"{splits[split].texts or 'thousands'}. Delete and fetch it again."
                )
            yield path, records


def _read(data: Path, corpus: str, split: str) -> Iterator[Record]:
    files = [verify(data / corpus / "raw" / file) for file in SPLITS[corpus][split].files]
    if corpus in _IN_REPORTS:
        yield from _read_archive(verify(data / REPORTS), _IN_REPORTS[corpus], split)
    elif corpus == "nips402":
        known = (s for record in _read(data, "nips", "test") for s in record["sentences"])
        yield from read_pairs(files[0], known)
    else:
        yield from (record for file in files for record in CONVERTERS[corpus](file))


def _read_archive(path: Path, source: str, split: str) -> Iterator[Record]:
    wanted = {f"data/raw/{source}/{split}{end}": f"texts{end}" for end in ("", "_staging")}
    if source == "apws":
        wanted[f"data/barzilay/grids/{split}/apws"] = "texts_grids"
    with TemporaryDirectory() as folder:
        try:
            with tarfile.open(path) as archive:
                for member in archive:
                    *parents, name = PurePosixPath(member.name).parts
                    own = wanted.get("/".join(parents[1:]))
                    if own and member.isfile() and (file := archive.extractfile(member)):
                        Path(folder, own).mkdir(exist_ok=True)
                        Path(folder, own, Path(name).name).write_bytes(file.read())
        except (tarfile.TarError, EOFError, zlib.error):
            raise ValueError(f"{path} is not a whole archive. Fetch it again.") from None
        yield from read_reports(Path(folder, "texts"))
