"""Ordering, always of shuffled text."""

from collections.abc import Sequence
from statistics import fmean
from sys import maxsize

import numpy as np
from spacy.language import Language

from ..algorithms.metrics import METRICS, calibration_error, order_metrics
from ..pipelines import ORDERER, POSITIONS, factories
from ..training.reading import Sample
from .common import Results, Row, at_least, estimate, process

_ORDERS = {ORDERER: "sent_order", POSITIONS: "ppd_order"}
_LENGTHS = {"2-5": 5, "6-10": 10, "11-20": 20, "21-50": 50, "51+": maxsize}


def evaluate_order(nlp: Language, samples: Sequence[Sample]) -> Results:
    """For each component, and for the first one by length: each metric's mean over texts."""
    scored: dict[str, list[Row]] = {name: [] for name in _ORDERS if name in factories(nlp)}
    texts = [sample.sentences for sample in at_least(2, samples)]
    rng = np.random.default_rng(0)
    all_ranks = [rng.permutation(len(text)) for text in texts]
    # On one line, so that a sentence's own line breaks can't make paragraphs.
    shuffled = (
        [" ".join(text[rank].split()) for rank in ranks]
        for text, ranks in zip(texts, all_ranks, strict=True)
    )
    for doc, ranks in zip(process(nlp, shuffled), all_ranks, strict=True):
        for name, rows in scored.items():
            rows.append({"n": len(ranks)} | order_metrics(ranks[doc._.get(_ORDERS[name])].tolist()))
        if ORDERER in scored:
            pairs = np.triu_indices(len(ranks), 1)
            scored[ORDERER][-1] |= {
                "confidence": doc._.order_confidence,
                "precedence": doc._.precedence[pairs],
                "precedes": ranks[pairs[0]] < ranks[pairs[1]],
            }
    results = {name: _summarise(rows) for name, rows in scored.items()}
    rows, shortest = next(iter(scored.values())), 2
    for label, longest in _LENGTHS.items():
        if 0 < len(some := [row for row in rows if shortest <= row["n"] <= longest]) < len(rows):
            results[f"  {label} sentences"] = _summarise(some)
        shortest = longest + 1
    return results


def _summarise(rows: list[Row]) -> Row:
    def column(name: str) -> list:
        return [row[name] for row in rows]

    summary = {"texts": len(rows)} | {metric: fmean(column(metric)) for metric in METRICS}
    summary |= estimate("tau", column("tau"))
    if "confidence" in rows[0]:
        pairs = np.concatenate(column("precedence")), np.concatenate(column("precedes"))
        summary["precedence_ece"] = calibration_error(*pairs)
        summary["confidence_ece"] = calibration_error(column("confidence"), column("pmr"))
    return summary
