"""Check downloaded corpora, and convert them from their original formats."""

import re
import tarfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from hashlib import file_digest
from pathlib import Path
from typing import Any

from ..io.lines import read_lines

Record = dict[str, Any]

_SHUFFLE_NUMBER = re.compile(r"\.perm-\d+.*")
_HIGHLIGHT = re.compile(r"<s>(.*?)</s>", re.DOTALL)
_STOPS = {".", "!", "?"}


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


def read_separated(path: Path, separator: str) -> Iterator[Record]:
    """One text a line, with the separator between its sentences."""
    for line in read_lines(path):
        parts = (" ".join(part.split()) for part in line.removeprefix("\ufeff").split(separator))
        if sentences := list(filter(None, parts)):
            yield {"sentences": sentences}


def read_reports(folder: Path) -> Iterator[Record]:
    """Barzilay and Lapata's folders: a file for each text, and an id before each sentence.

    Shuffled copies are read from the folder or tar.gz beside it whose name adds `_staging`.
    """
    shuffles = defaultdict(list)
    for name, lines in _report_files(folder.with_name(f"{folder.name}_staging")):
        shuffles[name].append(lines)
    for name, lines in _report_files(folder):
        record: Record = {"id": name, "sentences": [line[-1] for line in lines]}
        if any(sorted(shuffle) != sorted(lines) for shuffle in shuffles[name]):
            raise ValueError(f"A shuffled copy of {name} has other sentences than the text.")
        if others := [shuffle for shuffle in shuffles[name] if shuffle != lines]:
            ranks = sorted(range(len(lines)), key=lines.__getitem__)
            record["permutations"] = [_indices(shuffle, ranks) for shuffle in others]
        yield record


def read_stories(path: Path) -> Iterator[Record]:
    """See et al.'s CNN/DailyMail chunks: tf.Example messages, each after its length."""
    with path.open("rb") as file:
        while header := file.read(8):
            size = int.from_bytes(header, "little")
            try:
                if size > path.stat().st_size - file.tell():
                    raise ValueError
                # Example > Features > (name, Feature > BytesList > value)
                entries = map(_fields, _fields(_fields(file.read(size))[0]))
                texts = {name: _fields(_fields(value)[0])[0].decode() for name, value in entries}
                article, abstract = texts[b"article"], texts[b"abstract"]
            except (ValueError, LookupError):
                raise ValueError(f"{path} is not a whole CNN/DailyMail .bin file.") from None
            summary = [highlight.strip() for highlight in _HIGHLIGHT.findall(abstract)]
            yield {"sentences": _split_tokenised(article), "summary": summary}


CONVERTERS: dict[str, Callable[[Path], Iterator[Record]]] = {
    "nips": partial(read_separated, separator="<eos>"),
    "sind": partial(read_separated, separator="<eos>"),
    "roc": partial(read_separated, separator="\t"),
    "accidents": read_reports,
    "earthquakes": read_reports,
    "cnndm": read_stories,
}


def _report_files(folder: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Each file's text name, and its lines as an id and a sentence."""
    files = {path.name: "".join(read_lines(path)) for path in folder.glob("[!.]*")}
    if (packed := folder.with_name(f"{folder.name}.tar.gz")).is_file() and not files:
        with tarfile.open(packed) as archive:
            for member in archive:
                if file := archive.extractfile(member):
                    files[Path(member.name).name] = file.read().decode()
    for name, text in sorted(files.items()):
        lines = [line.strip().split(maxsplit=1) for line in text.removeprefix("\ufeff").split("\n")]
        yield _SHUFFLE_NUMBER.sub("", name), [line for line in lines if len(line) == 2]


def _indices(shuffle: list[list[str]], ranks: list[int]) -> list[int]:
    """Matched in sorted order, so that a repeated sentence gets each of its indices once."""
    places = sorted(range(len(shuffle)), key=shuffle.__getitem__)
    return [index for _, index in sorted(zip(places, ranks, strict=True))]


def _fields(message: bytes) -> list[bytes]:
    """The fields of a protocol buffer in which each is a one-byte tag, a length and its bytes."""
    fields, at = [], 0
    while at < len(message):
        size = shift = 0
        at += 1
        while True:
            size |= (message[at] & 0x7F) << shift
            at, shift = at + 1, shift + 7
            if message[at - 1] < 0x80:
                break
        fields.append(message[at : at + size])
        at += size
    return fields


def _split_tokenised(text: str) -> list[str]:
    """A sentence ends at a stop that stands alone, or at the closing quote after it."""
    sentences: list[list[str]] = [[]]
    quoted = False
    for word in text.split():
        if sentences[-1] == [] and len(sentences) > 1 and (word == "''" or word == '"' and quoted):
            sentences[-2].append(word)
        else:
            sentences[-1].append(word)
        quoted ^= word == '"'
        if word in _STOPS:
            sentences.append([])
    return [" ".join(words) for words in sentences if words]
