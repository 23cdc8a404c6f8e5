"""Run a pipeline over a stream of documents in bounded batches."""

import json
from collections.abc import Iterable, Iterator
from contextlib import nullcontext

from spacy.language import Language
from spacy.tokens import Doc

from .doc.files import Document
from .pipelines import ORDERER

SCORING = {ORDERER: {"reorder": False, "review": ["coherence"]}}
"""The settings that compute coherence and nothing else."""
CHECKING = {ORDERER: {"reorder": False, "review": ["moves"]}}
"""Likewise for moves."""
_BATCH_TEXTS, _BATCH_CHARACTERS = 128, 200_000


def process_documents(
    documents: Iterable[Document], nlp: Language, *, keep: bool = False
) -> Iterator[tuple[Document, Doc]]:
    """Without `keep`, a Doc is valid until the next is asked for, and its words are then freed."""
    for batch in _batches(documents):
        with nullcontext() if keep else nlp.memory_zone():
            try:
                docs = list(nlp.pipe([d.to_doc(nlp) for d in batch], batch_size=len(batch)))
            except ValueError:
                yield from _one_by_one(batch, nlp)
            else:
                yield from zip(batch, docs, strict=True)


def scored_line(document: Document, field: str, score: float | None) -> str:
    """The score is added to the record as it was written, so that no other field is touched."""
    if field in (document.record or ()):
        raise ValueError(f'{document.name} already has "{field}". Choose another --field.')
    return f"{document.line[:-1].rstrip()}, {json.dumps({field: score})[1:]}\n"


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """What was read before a bad line is still processed."""
    batch: list[Document] = []
    size = 0
    try:
        for document in documents:
            batch.append(document)
            size += document.size
            if len(batch) == _BATCH_TEXTS or size > _BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    except ValueError:
        yield from filter(None, [batch])
        raise
    yield from filter(None, [batch])


def _one_by_one(batch: list[Document], nlp: Language) -> Iterator[tuple[Document, Doc]]:
    """Go as far as the text that fails, and name it."""
    for document in batch:
        doc = document.to_doc(nlp)
        try:
            yield document, nlp(doc)
        except ValueError as error:
            message = str(error).replace('scope="paragraph"', "--scope paragraph")
            raise ValueError(f"{document.name}: {message}") from None
