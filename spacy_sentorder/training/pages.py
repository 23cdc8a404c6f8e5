"""Whole documents, as paragraphs that can be changed."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language

from ..io.files import find_files, read_documents, strictly
from ..io.formats import format_of
from ..io.records import Reading
from ..segment.formats import READERS, read
from ..segment.lines import Range
from ..segment.tree import paragraphs
from .samples import Sample, read_corpus, starts_of

_HEADING, _CODE = "## Section\n\n", "```\n...\n```\n\n"


class Page(NamedTuple):
    paragraphs: list[list[str]]
    """The source of each sentence of running prose."""
    around: list[str]
    """What lies before each paragraph, and after the last."""

    @property
    def text(self) -> str:
        return "".join(self._pieces())

    def extent(self, paragraph: int) -> Range:
        """In characters."""
        *before, own = self._pieces()[: 2 * paragraph + 2]
        return (start := sum(map(len, before))), start + len(own)

    def changed(self, changes: dict[int, list[str]]) -> "Page":
        return self._replace(paragraphs=[changes.get(*own) for own in enumerate(self.paragraphs)])

    def _pieces(self) -> list[str]:
        pieces = [self.around[0]]
        for own, after in zip(self.paragraphs, self.around[1:], strict=True):
            pieces += " ".join(own), after
        return pieces


def read_whole(path: Path, nlp: Language, reading: Reading) -> Iterator[Sample]:
    """Like `read_corpus`, but a text file is one text, and not one for each paragraph."""
    for file in find_files(path, reading):
        if format_of(file) not in READERS:
            yield from read_corpus(file, nlp, reading)
            continue
        for document in strictly(read_documents(file, nlp.vocab, reading)):
            leaves = read(text := str(document.content), nlp.lang or "en", document.kind)
            yield Sample([leaf.text for leaf in leaves if leaf.text], {"text": text})


def page_of(sample: Sample, lang: str) -> Page:
    """A record's raw text, or else its sentences with a stand-in for each heading and gap."""
    sentences, record = sample
    if isinstance(text := record.get("text"), str) and "sentences" not in record:
        return _read_page(text, lang)
    sections = starts_of(record, "subsections") or starts_of(record, "sections") or []
    gaps = starts_of(record, "gaps") or []
    listed = {0, *(starts_of(record, "paragraphs") or ()), *sections, *gaps}
    starts = sorted(start for start in listed if 0 <= start < len(sentences))
    around = ["\n\n" + _CODE * (i in gaps) + _HEADING * (i in sections) for i in starts[1:]]
    parts = [sentences[a:b] for a, b in pairwise([*starts, len(sentences)])]
    return Page(parts, ["", *around, "\n"])


def _read_page(text: str, lang: str) -> Page:
    leaves, parts, around, done = read(text, lang), [], [], 0
    for extent in paragraphs(leaves):
        own = leaves[extent.start : extent.stop]
        plain = all(not text[a.end : b.start].strip() for a, b in pairwise(own))
        if plain and all(leaf.text and not leaf.depth for leaf in own):
            parts.append([text[leaf.start : leaf.end] for leaf in own])
            around.append(text[done : own[0].start])
            done = own[-1].end
    return Page(parts, [*around, text[done:]])
