"""Ordering, always of shuffled text."""

from collections.abc import Sequence
from itertools import compress
from statistics import fmean
from sys import maxsize

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.sentences import PASSAGES, make_doc
from ..components.pipelines import ORDERER, POSITIONS, factories
from ..decode.scores import Ints
from ..training.metrics import METRICS, WINDOWS, calibration_error, order_metrics
from ..training.samples import Sample
from .common import LENGTHS, Results, Row, at_least, estimate

_ORDERS = {ORDERER: "sent_order", POSITIONS: "ppd_order"}
_LENGTHS = LENGTHS | {"over 10": range(11, maxsize), "up to 12": range(13)}
_MOST_SOURCES = 20


def evaluate_order(nlp: Language, samples: Sequence[Sample]) -> Results:
    """Each metric's mean over texts, for each component; for the first, by length and source."""
    scored: dict[str, list[Row]] = {name: [] for name in _ORDERS if name in factories(nlp)}
    samples = at_least(2, samples)
    rng = np.random.default_rng(0)
    all_ranks = [rng.permutation(len(sample.sentences)) for sample in samples]
    shuffled = (_shuffled(nlp, *own) for own in zip(samples, all_ranks, strict=True))
    for doc, ranks in zip(nlp.pipe(shuffled), all_ranks, strict=True):
        for name, rows in scored.items():
            order = doc._.get(_ORDERS[name])
            sizes = {"n": len(ranks), "mismatch": len(order) != len(ranks)}
            rows.append(sizes | order_metrics(ranks[_whole(order, len(ranks), rng)].tolist()))
        if ORDERER in scored:
            pairs = np.triu_indices(len(ranks), 1)
            scored[ORDERER][-1] |= {
                "confidence": doc._.order_confidence,
                "precedence": doc._.precedence[pairs],
                "precedes": ranks[pairs[0]] < ranks[pairs[1]],
            }
    results = {name: summarise(rows) for name, rows in scored.items()}
    rows = next(iter(scored.values()))
    for label, lengths in _LENGTHS.items():
        if 0 < len(some := [row for row in rows if row["n"] in lengths]) < len(rows):
            results[f"  {label} sentences"] = summarise(some)
    sources = [str(sample.record.get("source")) for sample in samples]
    for source in sorted({*sources}) if 1 < len({*sources}) <= _MOST_SOURCES else ():
        results[f"  {source}"] = summarise([*compress(rows, (own == source for own in sources))])
    return results


def _shuffled(nlp: Language, sample: Sample, ranks: Ints) -> Doc:
    # On one line, so that a sentence's own line breaks can't make paragraphs.
    doc = make_doc(nlp, (" ".join(sample.sentences[rank].split()) for rank in ranks))
    if sample.of_paragraphs:
        doc.user_data[PASSAGES] = True
    return doc


def _whole(order: list[int], n: int, rng: np.random.Generator) -> list[int]:
    """Sentences that an order lacks go at its end, at random."""
    return order if len(order) == n else list(dict.fromkeys([*order, *rng.permutation(n)]))


def summarise(rows: list[Row]) -> Row:
    def column(name: str) -> list:
        return [row[name] for row in rows]

    means = [name for name in (*METRICS, *WINDOWS, "mismatch") if name in rows[0]]
    summary: Row = {"texts": len(rows)} | {name: fmean(column(name)) for name in means}
    for name in ("pmr", "acc", "tau"):
        summary |= estimate(name, column(name))
    if "confidence" in rows[0]:
        pairs = np.concatenate(column("precedence")), np.concatenate(column("precedes"))
        summary["precedence_ece"] = calibration_error(*pairs)
        summary["confidence_ece"] = calibration_error(column("confidence"), column("pmr"))
    return summary
