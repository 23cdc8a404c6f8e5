"""Read the papers' corpora in their original formats."""

import csv
import re
import tarfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..io.lines import read_lines

Record = dict[str, Any]

_SHUFFLE_NUMBER = re.compile(r"\.perm-(\d+).*")
_HIGHLIGHT = re.compile(r"<s>(.*?)</s>", re.DOTALL)
_CUT = re.compile(r"\[(?:CLS|SEP)\]")
_STOPS = {".", "!", "?"}


def read_separated(path: Path, separator: str) -> Iterator[Record]:
    """One text a line, with the separator between its sentences."""
    for line in read_lines(path):
        parts = (" ".join(part.split()) for part in line.removeprefix("\ufeff").split(separator))
        if sentences := list(filter(None, parts)):
            yield {"sentences": sentences}


def read_reports(folder: Path) -> Iterator[Record]:
    """Barzilay and Lapata's folders: a file for each text, and an id before each sentence.

    Shuffled copies are read from the folder or tar.gz beside it whose name adds `_staging`, or
    from their entity grids in the one that adds `_grids`.
    """
    shuffles = defaultdict(list)
    grids: dict[str, dict[int, list[str]]] = defaultdict(dict)
    for name, _, lines in _report_files(folder.with_name(f"{folder.name}_staging")):
        shuffles[name].append(lines)
    for name, number, lines in _report_files(folder.with_name(f"{folder.name}_grids")):
        grids[name][number] = _columns(lines)
    for name, _, lines in _report_files(folder):
        record: Record = {"id": name, "sentences": [line[-1] for line in lines]}
        if any(sorted(shuffle) != sorted(lines) for shuffle in shuffles[name]):
            raise ValueError(f"A shuffled copy of {name} has other sentences than the text.")
        orders = [_indices(shuffle, lines) for shuffle in shuffles[name] if shuffle != lines]
        # A grid has no column for a sentence without entities, so it can't say where that went.
        if len(set(own := grids[name].get(1, []))) == len(own) == len(lines):
            others = (grid for _, grid in sorted(grids[name].items()) if grid != own)
            orders += [_indices(grid, own) for grid in others if sorted(grid) == sorted(own)]
        yield record | ({"permutations": orders} if orders else {})


def read_pairs(path: Path, complete: Iterable[str] = ()) -> Iterator[Record]:
    """Texts rebuilt from the sentence pairs of a B-TSort run.

    A long pair was cut and decoded again. Where a sentence is in no other, it is taken from the
    one of `complete` that starts like it.
    """
    texts: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for row in csv.reader(read_lines(path), "excel-tab", quoting=csv.QUOTE_NONE):
        if len(row) != 9 or not (row[4] + row[5]).isdigit():
            raise ValueError(f"{path} is not a whole file of B-TSort's test results.")
        for sentence, place in zip(row[1:3], row[4:6], strict=True):
            texts[row[0]][int(place)].add(sentence)
    whole = {_letters(sentence): sentence for sentence in complete}

    def mend(copies: set[str]) -> str:
        best = max(sorted(copies), key=lambda copy: (not _CUT.search(copy), len(copy)))
        if not _CUT.search(best):
            return best
        start = _letters(cut := _CUT.sub("", best).strip())
        return next((own for key, own in whole.items() if key.startswith(start)), cut)

    for name, places in texts.items():
        sentences = [mend(copies) for _, copies in sorted(places.items())]
        yield {"id": f"nips402-{name.split('-')[0]}", "sentences": sentences}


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
    "nips402": read_pairs,
    "sind": partial(read_separated, separator="<eos>"),
    "roc": partial(read_separated, separator="\t"),
    "accidents": read_reports,
    "earthquakes": read_reports,
    "cnndm": read_stories,
}


def _report_files(folder: Path) -> Iterator[tuple[str, int, list[list[str]]]]:
    """Each file's text name and shuffle number, and its lines as a first word and the rest."""
    files = {path.name: "".join(read_lines(path)) for path in folder.glob("[!.]*")}
    if (packed := folder.with_name(f"{folder.name}.tar.gz")).is_file() and not files:
        with tarfile.open(packed) as archive:
            for member in archive:
                if file := archive.extractfile(member):
                    files[Path(member.name).name] = file.read().decode()
    for name, text in sorted(files.items()):
        lines = [line.strip().split(maxsplit=1) for line in text.removeprefix("\ufeff").split("\n")]
        name, number, *_ = *_SHUFFLE_NUMBER.split(name), "1"
        yield name, int(number), [line for line in lines if len(line) == 2]


def _columns(grid: list[list[str]]) -> list[str]:
    """For each sentence, the entities that it names and their roles."""
    rows = [[(entity, role) for role in roles.split()] for entity, roles in sorted(grid)]
    return [
        " ".join(f"{entity}/{role}" for entity, role in column if role != "-")
        for column in zip(*rows, strict=False)
    ]


def _indices(shuffle: Sequence[Any], text: Sequence[Any]) -> list[int]:
    """Matched in sorted order, so that a repeated sentence gets each of its indices once."""
    places, ranks = (sorted(range(len(own)), key=own.__getitem__) for own in (shuffle, text))
    return [index for _, index in sorted(zip(places, ranks, strict=True))]


def _letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text)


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
