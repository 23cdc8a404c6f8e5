"""Run a pipeline over a stream of documents in bounded batches."""

import json
from collections.abc import Iterable, Iterator
from contextlib import nullcontext

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.sentences import find_leaves
from ..components.pipelines import ORDERER, load_models
from ..segment.languages import wrong_language
from ..segment.lines import has_stop
from ..segment.titles import LONGEST_TITLE
from .documents import Document
from .faults import Fault

SCORING = {ORDERER: {"reorder": False, "review": ["coherence"]}}
"""The settings that compute coherence and nothing else."""
CHECKING = {ORDERER: {"reorder": False, "review": ["moves"]}}
"""Likewise for moves."""
NO_ENDS = "No sentence ends were found. Add full stops, or put each sentence on a line of its own."
Outcome = tuple[Document, Doc] | Fault

_BATCH_TEXTS, _BATCH_CHARACTERS = 128, 200_000
_LONGEST_SENTENCE = 60
"""In words. Unpunctuated lines that are longer than this on average are paragraphs."""


def process_documents(
    documents: Iterable[Document | Fault], nlp: Language, *, keep: bool = False
) -> Iterator[Outcome]:
    """An outcome for each, in order. Without `keep`, a Doc is valid until the next is asked for,
    and its words are then freed."""
    for batch in _batches(documents):
        good = [document for document in batch if isinstance(document, Document)]
        if good:
            load_models(nlp)
        with nullcontext() if keep else nlp.memory_zone():
            outcomes = _process(good, nlp)
            yield from (item if isinstance(item, Fault) else next(outcomes) for item in batch)


def why_unanswered(doc: Doc) -> str | None:
    """The reason, if a model can say nothing of this text."""
    if language := doc._.unread_language:
        return wrong_language(language, doc.lang_)
    texts = [leaf.text for leaf in find_leaves(doc) if leaf.text]
    if any(map(has_stop, texts)):
        return None
    most = LONGEST_TITLE if len(texts) == 1 else _LONGEST_SENTENCE * len(texts)
    return NO_ENDS if sum(len(text.split()) for text in texts) > most else None


def score_fields(doc: Doc, field: str) -> dict[str, object]:
    reason = why_unanswered(doc)
    return {field: None, f"{field}_reason": reason} if reason else {field: doc._.order_coherence}


def scored_line(document: Document, fields: dict[str, object]) -> str | Fault:
    """They are added to the record as it was written, so that no other field is touched."""
    return clash(document, fields) or f"{document.line[:-1].rstrip()}, {json.dumps(fields)[1:]}\n"


def clash(document: Document, fields: Iterable[str]) -> Fault | None:
    if not (taken := (document.record or {}).keys() & fields):
        return None
    return document.fault(f'It already has "{min(taken)}". Choose another --field.')


def _batches(documents: Iterable[Document | Fault]) -> Iterator[list[Document | Fault]]:
    batch: list[Document | Fault] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += document.size if isinstance(document, Document) else 0
        if len(batch) == _BATCH_TEXTS or size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield from filter(None, [batch])


def _process(batch: list[Document], nlp: Language) -> Iterator[Outcome]:
    """A batch that fails is halved, until the text at fault stands alone."""
    try:
        docs = list(nlp.pipe([document.to_doc(nlp) for document in batch], batch_size=_BATCH_TEXTS))
    except ValueError as error:
        if len(batch) == 1:
            yield batch[0].fault(str(error).replace('scope="paragraph"', "--scope paragraph"))
        else:
            yield from _process(batch[: len(batch) // 2], nlp)
            yield from _process(batch[len(batch) // 2 :], nlp)
    else:
        yield from zip(batch, docs, strict=True)
