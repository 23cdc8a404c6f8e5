"""Summaries within a budget, from the ranking that `position_distribution` left on a Doc."""

from itertools import compress

from spacy.tokens import Doc, Span

from .records import POSITION
from .sentences import sentence_spans


def summarize(doc: Doc, *, sentences: int | None = None, words: int | None = None) -> list[Span]:
    """The best sentences that fit both budgets, in text order. With neither, `summary_sents`."""
    for name, budget in (("sentences", sentences), ("words", words)):
        if budget is not None and budget < 0:
            raise ValueError(f"{name} must be 0 or more, not {budget}.")
    if sentences is None and words is None:
        chosen = [record["summary"] for record in POSITION.of_doc(doc)]
        return list(compress(sentence_spans(doc), chosen))
    records, spans = POSITION.of_doc(doc, "summary_score"), sentence_spans(doc)
    ranked = [index for index, record in enumerate(records) if record["summary_score"] is not None]
    ranked.sort(key=lambda index: (-records[index]["summary_score"], records[index]["tie_break"]))
    if words is not None:
        fitting = []
        for index in ranked:
            if (length := _count_words(spans[index])) <= words:
                fitting.append(index)
                words -= length
        ranked = fitting
    return [spans[index] for index in sorted(ranked[:sentences])]


def _count_words(span: Span) -> int:
    """By white space or by the tokenizer, whichever finds more, so that a budget holds in both."""
    return max(len(span.text.split()), sum(not (t.is_punct or t.is_space) for t in span))
