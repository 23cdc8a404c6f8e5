"""Read a corpus as texts in their true order."""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language

from ..annotations.sentences import find_leaves
from ..annotations.truth import describe
from ..io.documents import Document
from ..io.files import find_files, read_documents, strictly
from ..io.formats import FORMATS, format_of, refuse_other_format
from ..io.records import DEFAULT, Reading
from ..judge.summaries import true_salience
from ..segment.given import read_given
from ..segment.tree import paragraphs
from .damage import Text


class Sample(NamedTuple):
    sentences: list[str]
    record: dict[str, Any]
    """The other fields that came with them."""

    @property
    def of_paragraphs(self) -> bool:
        return self.record.get("unit") == "paragraph"


def read_texts(path: Path, nlp: Language) -> Iterator[Text]:
    for sample in read_corpus(path, nlp):
        sentences, record = sample
        summary = summary_of(record)
        salience = true_salience(sentences, summary).tolist() if sentences and summary else None
        sections = starts_of(record, "sections")
        yield Text(sentences, describe(len(sentences), sections, salience, sample.of_paragraphs))


def read_plain_texts(path: Path, nlp: Language) -> Iterator[Text]:
    """Without list markers and dividers, which a component never shows to its model."""
    for sentences, truth in read_texts(path, nlp):
        starts = accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
        bounds = [(at, at + len(own)) for at, own in zip(starts, sentences, strict=False)]
        found = [leaf.text for leaf in read_given(" ".join(sentences), bounds)]
        if len(kept := [index for index, own in enumerate(found) if own]) > 1:
            yield Text(found, truth).take(kept)


def read_corpus(path: Path, nlp: Language, reading: Reading = DEFAULT) -> Iterator[Sample]:
    """A text is a record, a Doc, or a text file's paragraph."""
    for file in find_files(path, reading):
        if not format_of(file):
            refuse_other_format(file, b"")
            raise ValueError(f"Expected {file} to be a file ending in {', '.join(FORMATS)}.")
        for document in strictly(read_documents(file, nlp.vocab, reading)):
            try:
                yield from _texts(document, nlp)
            except ValueError as error:
                raise ValueError(document.fault(error).message) from None


def summary_of(record: dict[str, Any]) -> str:
    """One sentence a line, where it comes as a list."""
    summary: Any = record.get("summary")
    if isinstance(summary, list):
        return "\n".join(map(str, summary))
    return summary if isinstance(summary, str) else ""


def starts_of(record: dict[str, Any], field: str) -> list[int] | None:
    """`sections` or `paragraphs`, where they are indices into the record's own sentences."""
    starts = record.get(field)
    indices = isinstance(starts, list) and all(isinstance(start, int) for start in starts)
    return starts if indices else None


def _texts(document: Document, nlp: Language) -> Iterator[Sample]:
    record = document.record or {}
    if not isinstance(document.content, list) or document.content != record.get(
        "sentences"
    ):  # indices into them would not hold
        record = record | dict.fromkeys(("sections", "paragraphs", "permutations"))
    if isinstance(document.content, list):
        yield Sample(document.content, record)
        return
    leaves = find_leaves(document.to_doc(nlp))
    for extent in [range(len(leaves))] if document.number else paragraphs(leaves):
        yield Sample([leaves[i].text for i in extent if leaves[i].text], record)
