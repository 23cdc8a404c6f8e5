"""Coherence: telling a text from its shuffles, or agreeing with people's ratings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from statistics import fmean

import numpy as np
from spacy.language import Language

from ..components.pipelines import ORDERER, POSITIONS, factories
from ..training.metrics import spearman
from ..training.samples import Sample
from .common import Results, Row, at_least, estimate, process

Judge = Callable[[list[str]], float | None]

_SCORES = {ORDERER: "order_coherence", POSITIONS: "ppd_coherence"}
_SHUFFLES = 5
_TIE = 1e-6


def evaluate_coherence(
    nlp: Language, samples: Sequence[Sample], peers: Mapping[str, Judge]
) -> Results:
    """Against `ratings` where records have them, and otherwise against damaged copies."""
    rated = bool(samples) and all(_rating(sample) is not None for sample in samples)
    rng = np.random.default_rng(0)
    groups = (
        [[s.sentences] for s in samples]
        if rated
        else [_versions(s, rng) for s in at_least(2, samples)]
    )
    texts = [text for group in groups for text in group]
    names = [score for factory, score in _SCORES.items() if factory in factories(nlp)]
    own = [[doc._.get(name) for name in names] for doc in process(nlp, texts)]
    scores = dict(zip(names, zip(*own, strict=True), strict=True))
    scores |= {name: tuple(map(judge, texts)) for name, judge in peers.items()}
    return {
        name: _agreement(samples, values) if rated else _discrimination(groups, values)
        for name, values in scores.items()
    }


def _rating(sample: Sample) -> float | None:
    ratings = sample.record.get("ratings")
    return ratings.get("coherence") if isinstance(ratings, dict) else None


def _versions(sample: Sample, rng: np.random.Generator) -> list[list[str]]:
    """The text, its reverse, one adjacent swap, and its published or random shuffles."""
    text, n = sample.sentences, len(sample.sentences)
    at = int(rng.integers(n - 1))
    swapped = [*text[:at], text[at + 1], text[at], *text[at + 2 :]]
    shuffles = list(sample.record.get("permutations") or ())
    if any(sorted(order) != list(range(n)) for order in shuffles):
        raise ValueError(
            'Each of a record\'s "permutations" must list its sentence indices from 0.'
        )
    if not shuffles:
        drawn = iter(lambda: rng.permutation(n).tolist(), None)
        shuffles = list(islice((order for order in drawn if order != sorted(order)), _SHUFFLES))
    return [text, text[::-1], swapped, *([text[i] for i in order] for order in shuffles)]


def _discrimination(groups: list[list[list[str]]], values: Iterable[float | None]) -> Row:
    """How often the text scores higher than a copy. A tie is not a win."""
    remaining = iter(values)
    scores = [np.array(list(islice(remaining, len(group))), dtype=float) for group in groups]
    wins = [own[0] > own[1:] + _TIE for own in scores]
    return {
        "texts": len(groups),
        **estimate("shuffled", [won[2:].mean() for won in wins]),
        "reversed": fmean(won[0] for won in wins),
        "swapped": fmean(won[1] for won in wins),
        "real_score": float(np.nanmean([own[0] for own in scores])),
        "shuffled_score": float(np.nanmean([own[3] for own in scores])),
    }


def _agreement(samples: Sequence[Sample], values: Iterable[float | None]) -> Row:
    """Spearman's correlation within each source. A text with no score gets the source's median."""
    sources = defaultdict(list)
    for sample, value in zip(samples, values, strict=True):
        sources[sample.record.get("source_id")].append((value, _rating(sample)))
    correlations = []
    for pairs in sources.values():
        scores, ratings = np.array(pairs, dtype=float).T
        known = scores[~np.isnan(scores)]
        filled = np.nan_to_num(scores, nan=np.median(known) if len(known) else 0)
        correlations.append(spearman(filled, ratings))
    return {"sources": len(sources), **estimate("spearman", correlations)}
