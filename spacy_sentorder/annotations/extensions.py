"""The public attributes. The getters are module-level functions so that they can be pickled."""

from itertools import combinations, pairwise
from math import prod
from statistics import fmean
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..decode.scores import Floats, Ints
from ..judge import positions
from .findings import order_findings, order_moves, revised_text
from .orders import ordered_text
from .records import ORDER, POSITION, Record
from .sections import headings, section_label
from .sentences import sentence_spans
from .sets import precedence
from .summary import summarize


def sent_order(doc: Doc) -> list[int]:
    records = ORDER.of_doc(doc, "rank")
    return _by_rank(records)


def ordered_sents(doc: Doc) -> list[Span]:
    records, spans = ORDER.of_doc(doc, "rank"), sentence_spans(doc)
    return [spans[index] for index in _by_rank(records)]


def constraints(doc: Doc) -> list[tuple[int, int, float]]:
    matrix = precedence(doc).tolist()
    return [
        (i, j, matrix[i][j]) if matrix[i][j] >= 0.5 else (j, i, matrix[j][i])
        for i, j in combinations(sent_order(doc), 2)
    ]


def order_confidence(doc: Doc) -> float:
    records = ORDER.of_doc(doc, "confidence")
    # Up to format 3, each sentence held that of its set.
    sets = {
        record.get("offset"): record["confidence"] for record in records if "confidence" in record
    }
    return float(prod(sets.values()))


def unread_language(doc: Doc) -> str | None:
    return (POSITION if POSITION.holds(doc) else ORDER).unread(doc)


def order_coherence(doc: Doc) -> float | None:
    flows = [record["flow"] for record in ORDER.of_doc(doc, "flow") if record["flow"] is not None]
    return fmean(flows) if flows else None


def order_flow(sent: Span) -> float | None:
    return ORDER.of_sentence(sent, "flow")["flow"]


def order_rank(sent: Span) -> int:
    return int(ORDER.of_sentence(sent, "rank")["rank"])


def doc_ppd(doc: Doc) -> Floats:
    records = POSITION.of_doc(doc, "ppd")
    return _stack_ppds(records)


def sentence_ppd(sent: Span) -> Floats:
    return np.array(POSITION.of_sentence(sent, "ppd")["ppd"])


def expected_quantile(sent: Span) -> float:
    return float(positions.expected_quantiles(sentence_ppd(sent)))


def role(sent: Span) -> str:
    return positions.role(sentence_ppd(sent))


def summary_score(sent: Span) -> float | None:
    return POSITION.of_sentence(sent, "summary_score")["summary_score"]


def ppd_order(doc: Doc) -> list[int]:
    records = POSITION.of_doc(doc, "ppd")
    read, ppd = _read_ppds(records)
    order = np.arange(len(records))
    order[read] = read[positions.ppd_order(ppd, np.array([records[i]["tie_break"] for i in read]))]
    return order.tolist()


def ppd_coherence(doc: Doc) -> float | None:
    return positions.ppd_coherence(_read_ppds(POSITION.of_doc(doc, "ppd"))[1])


def ppd_breaks(doc: Doc) -> list[int]:
    read, ppd = _read_ppds(POSITION.of_doc(doc, "ppd"))
    return read[positions.ppd_breaks(ppd)].tolist() if len(read) else []


def section_spans(doc: Doc) -> list[Span]:
    records, spans = POSITION.of_doc(doc, "section"), sentence_spans(doc)
    starts = [span.start for span, record in zip(spans, records, strict=True) if record["section"]]
    return [doc[start:end] for start, end in pairwise([0, *starts[1:], len(doc)]) if spans]


def _read_ppds(records: list[Record]) -> tuple[Ints, Floats]:
    """The indices and PPDs of the sentences that a model read, as opposed to headings and code."""
    read = np.flatnonzero([record["tie_break"] >= 0 for record in records])
    return read, _stack_ppds(records)[read]


def _by_rank(records: list[Record]) -> list[int]:
    return sorted(range(len(records)), key=lambda index: records[index]["rank"])


def _stack_ppds(records: list[Record]) -> Floats:
    return np.array([record["ppd"] for record in records]) if records else np.zeros((0, 0))


_EXTENSIONS: list[tuple[type[Doc] | type[Span], str, dict[str, Any]]] = [
    (Span, ORDER.extension, {"default": None}),
    (Span, POSITION.extension, {"default": None}),
    (Span, "pinned", {"default": False}),
    (Span, "order_rank", {"getter": order_rank}),
    (Span, "order_flow", {"getter": order_flow}),
    (Span, "role", {"getter": role}),
    (Span, "summary_score", {"getter": summary_score}),
    (Span, "headings", {"getter": headings}),
    (Span, "section_label", {"getter": section_label}),
    (Span, "ppd", {"getter": sentence_ppd}),
    (Span, "expected_quantile", {"getter": expected_quantile}),
    (Doc, "sent_order", {"getter": sent_order}),
    (Doc, "ordered_sents", {"getter": ordered_sents}),
    (Doc, "ordered_text", {"getter": ordered_text}),
    (Doc, "precedence", {"getter": precedence}),
    (Doc, "constraints", {"getter": constraints}),
    (Doc, "order_confidence", {"getter": order_confidence}),
    (Doc, "unread_language", {"getter": unread_language}),
    (Doc, "order_coherence", {"getter": order_coherence}),
    (Doc, "order_findings", {"getter": order_findings}),
    (Doc, "order_moves", {"getter": order_moves}),
    (Doc, "revised_text", {"getter": revised_text}),
    (Doc, "ppd", {"getter": doc_ppd}),
    (Doc, "ppd_order", {"getter": ppd_order}),
    (Doc, "ppd_coherence", {"getter": ppd_coherence}),
    (Doc, "summary_sents", {"getter": summarize}),
    (Doc, "ppd_breaks", {"getter": ppd_breaks}),
    (Doc, "section_spans", {"getter": section_spans}),
]


def register_extensions(*, force: bool) -> None:
    """Without `force`, leave alone a name that someone else has registered."""
    for owner, name, definition in _EXTENSIONS:
        if force or not owner.has_extension(name):
            owner.set_extension(name, force=True, **definition)


register_extensions(force=False)
