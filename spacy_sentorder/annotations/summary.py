"""Summaries within a budget, from what `position_distribution` left on one Doc or several."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from spacy.tokens import Doc, Span

from ..decode.calibration import SummaryWeights
from ..judge.summaries import content_words, cover, fill, says_again, words_of
from ..segment.languages import wrong_language
from .records import POSITION, Record
from .sentences import Sentence, find_sentences, sentence_spans
from .words import word_counts


def summarize(doc: Doc, *, sentences: int | None = None, words: int | None = None) -> list[Span]:
    """The best sentences that fit both budgets, in text order. With neither, `summary_sents`."""
    if sentences is None and words is None:
        chosen = [record["summary"] for record in POSITION.of_doc(doc, "summary")]
        return list(compress(sentence_spans(doc), chosen))
    records, found = POSITION.of_doc(doc, "summary_score"), find_sentences(doc)
    ranked = [index for index, record in enumerate(records) if _may_serve(record)]
    ranked.sort(key=lambda index: (-records[index]["summary_score"], records[index]["tie_break"]))
    texts = [own.normal for own in found]
    return [found[i].span for i in sorted(fill(ranked, texts, _lengths(found), sentences, words))]


def summarize_together(
    docs: Sequence[Doc], *, sentences: int | None = None, words: int | None = None
) -> list[Sentence]:
    """The sentences that best cover all the Docs, from the best down, whatever the Docs' order."""
    pool: list[tuple[Sentence, float, int]] = []
    settings: list[list] = []
    for doc in docs:
        records, found = POSITION.of_doc(doc, "prominence"), find_sentences(doc)
        rows = zip(found, records, _lengths(found), strict=True)
        pool += ((own, row["prominence"], size) for own, row, size in rows if _may_serve(row))
        settings += (record["summaries"] for record in records[:1])
    if not pool:
        return []
    pool.sort(key=lambda row: (row[0].normal, -row[1]))
    found, prominence, lengths = map(list, zip(*pool, strict=True))
    size, *numbers = min(map(list, settings))
    weights, texts, vocab = SummaryWeights(*numbers), [own.normal for own in found], docs[0].vocab
    stops = {word for word in {*words_of(" ".join(texts))} if vocab[word].is_stop}
    content = [content_words(text, stops, weights.stem) for text in texts]
    scores = cover(texts, stops, np.array(prominence), weights, len(settings))
    chosen = fill(
        np.argsort(-scores, kind="stable").tolist(),
        texts,
        lengths,
        size if sentences is None and words is None else sentences,
        words,
        lambda new, old: says_again(content[new], content[old]),
    )
    return [found[index] for index in chosen]


def why_empty(docs: Sequence[Doc]) -> str:
    """The reason that their summary holds no sentence, although its budget was not 0."""
    lengths = []
    for doc in docs:
        read = map(_may_serve, POSITION.of_doc(doc, "summary_score"))
        lengths += [*compress(_lengths(find_sentences(doc)), read)]
    if lengths:
        return f"No sentence fits the budget of words: the shortest has {min(lengths)}."
    for doc in docs:
        if language := POSITION.unread(doc):
            return wrong_language(language, doc.lang_)
    return "There is no prose to summarize: the text is blank, or only headings, code or tables."


def _may_serve(record: Record) -> bool:
    return record["summary_score"] is not None and not record.get("fragment")


def _lengths(sentences: Sequence[Sentence]) -> list[int]:
    """Of one Doc's sentences."""
    spans = [sentence.span for sentence in sentences]
    return list(map(word_counts(spans[0].doc).of, spans)) if spans else []
