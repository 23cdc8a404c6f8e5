"""The public attributes. The getters are module-level functions so that they can be pickled."""

from itertools import combinations
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..algorithms import positions
from ..algorithms.scores import Floats
from .records import ORDER, POSITION, Record
from .sentences import rebuild_text


def sent_order(doc: Doc) -> list[int]:
    _, records = ORDER.of_doc(doc)
    return _by_rank(records)


def ordered_sents(doc: Doc) -> list[Span]:
    spans, records = ORDER.of_doc(doc)
    return [spans[index] for index in _by_rank(records)]


def ordered_text(doc: Doc) -> str:
    return rebuild_text(doc, sent_order(doc))


def precedence(doc: Doc) -> Floats:
    _, records = ORDER.of_doc(doc)
    upper = np.ones((len(records), len(records)))  # sentences of different paragraphs never swap
    for row, record in zip(upper, records, strict=True):
        row[record["offset"] : record["offset"] + len(record["precedence"])] = record["precedence"]
    matrix = np.triu(upper, 1) + np.tril(1 - upper.T, -1)
    np.fill_diagonal(matrix, 0.5)
    return matrix


def constraints(doc: Doc) -> list[tuple[int, int, float]]:
    matrix = precedence(doc).tolist()
    return [
        (i, j, matrix[i][j]) if matrix[i][j] >= 0.5 else (j, i, matrix[j][i])
        for i, j in combinations(sent_order(doc), 2)
    ]


def order_rank(sent: Span) -> int:
    return int(ORDER.of_sentence(sent)["rank"])


def doc_ppd(doc: Doc) -> Floats:
    _, records = POSITION.of_doc(doc)
    return _stack_ppds(records)


def sentence_ppd(sent: Span) -> Floats:
    return np.array(POSITION.of_sentence(sent)["ppd"])


def expected_quantile(sent: Span) -> float:
    return float(positions.expected_quantiles(sentence_ppd(sent)))


def ppd_order(doc: Doc) -> list[int]:
    _, records = POSITION.of_doc(doc)
    return positions.ppd_order(_stack_ppds(records), np.array([r["tie_break"] for r in records]))


def ppd_coherence(doc: Doc) -> float | None:
    return positions.ppd_coherence(doc_ppd(doc))


def summary_sents(doc: Doc) -> list[Span]:
    return [span for span, record in zip(*POSITION.of_doc(doc), strict=True) if record["summary"]]


def _by_rank(records: list[Record]) -> list[int]:
    return np.argsort([record["rank"] for record in records]).tolist()


def _stack_ppds(records: list[Record]) -> Floats:
    return np.array([record["ppd"] for record in records]) if records else np.zeros((0, 0))


_EXTENSIONS: list[tuple[type[Doc] | type[Span], str, dict[str, Any]]] = [
    (Span, ORDER.extension, {"default": None}),
    (Span, POSITION.extension, {"default": None}),
    (Span, "pinned", {"default": False}),
    (Span, "order_rank", {"getter": order_rank}),
    (Span, "ppd", {"getter": sentence_ppd}),
    (Span, "expected_quantile", {"getter": expected_quantile}),
    (Doc, "sent_order", {"getter": sent_order}),
    (Doc, "ordered_sents", {"getter": ordered_sents}),
    (Doc, "ordered_text", {"getter": ordered_text}),
    (Doc, "precedence", {"getter": precedence}),
    (Doc, "constraints", {"getter": constraints}),
    (Doc, "ppd", {"getter": doc_ppd}),
    (Doc, "ppd_order", {"getter": ppd_order}),
    (Doc, "ppd_coherence", {"getter": ppd_coherence}),
    (Doc, "summary_sents", {"getter": summary_sents}),
]


def register_extensions(*, force: bool) -> None:
    """Without `force`, leave alone a name that someone else has registered."""
    for owner, name, definition in _EXTENSIONS:
        if force or not owner.has_extension(name):
            owner.set_extension(name, force=True, **definition)
