"""Summaries within a budget, from the ranking that `position_distribution` left on a Doc."""

from spacy.tokens import Doc, Span

from .records import POSITION


def summarize(doc: Doc, *, sentences: int | None = None, words: int | None = None) -> list[Span]:
    """The best sentences that fit both budgets, in text order. With neither, `summary_sents`."""
    for name, budget in (("sentences", sentences), ("words", words)):
        if budget is not None and budget < 0:
            raise ValueError(f"{name} must be 0 or more, not {budget}.")
    if sentences is None and words is None:
        return [s for s, record in zip(*POSITION.of_doc(doc), strict=True) if record["summary"]]
    spans, records = POSITION.of_doc(doc, "summary_score")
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
