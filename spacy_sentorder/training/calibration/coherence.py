"""Fit coherence, which tells prose from junk, and sound sentences from shuffled and damaged."""

from collections.abc import Sequence

import numpy as np

from ...decode.scores import Floats, Scores
from ...judge import fitting
from ...judge.coherence import flow_evidence
from ...judge.prose import COLUMNS, prose_evidence
from ...segment.normalization import normalize
from ..damage import Text, damaged
from ..junk import junk
from .reading import Reader

_LEAST_FOR_JUNK = 50
_JUNK_SHARE = 0.1
"""How much of a corpus is taken to be junk, before it is read."""


def fit_coherence(
    reader: Reader, pool: list[Text], sound: list[Scores], start: tuple[float, ...]
) -> tuple[float, ...]:
    rng = np.random.default_rng(0)
    broken = [damaged(pool, i, rng) for i in range(0, len(pool) * (len(pool) > 1), 5)]
    damage = [
        (scores, _follows(text))
        for scores, text in zip(reader.scores(broken), broken, strict=True)
        if len(scores.position) == len(text.sentences)
    ]
    return fit_flow(sound, damage, start)


def fit_prose(reader: Reader, pool: list[Text], start: tuple[float, ...]) -> tuple[float, ...]:
    """Against junk that is made from the same texts. Too few texts leave `start` as it is."""
    if len(pool) < _LEAST_FOR_JUNK:
        return start
    rng, stop_words = np.random.default_rng(0), reader.nlp.Defaults.stop_words
    real = pool[::2]
    kinds = [
        [
            prose_evidence(scores, list(map(normalize, text.sentences)), stop_words)
            for scores, text in zip(reader.scores(texts), texts, strict=True)
            if len(scores.position) == len(text.sentences) > 1
        ]
        for texts in (real, [junk(real, index, rng) for index in range(len(real))])
    ]
    sizes = np.array(list(map(len, kinds)))
    weights = np.repeat([1 - _JUNK_SHARE, _JUNK_SHARE] / sizes.clip(1), sizes) * 5 * len(pool)
    rows, labels = np.array([*kinds[0], *kinds[1]]), np.repeat([1, 0], sizes)
    return fitting.logistic(rows, labels, start or (0.0,) * COLUMNS, weights)


def _follows(text: Text) -> Floats:
    place, source = text.truth["place"], text.truth["source"]
    return (np.diff(place, prepend=-1) == 1) & (np.diff(source, prepend=0) == 0)


def fit_flow(
    texts: Sequence[Scores], damaged: Sequence[tuple[Scores, Floats]], start: Sequence[float]
) -> tuple[float, ...]:
    """`damaged` also says which sentences still follow their own predecessor.

    Sound sentences weigh half; shuffled ones a quarter, and those after other damage too.
    """
    rng = np.random.default_rng(0)
    orders = [rng.permutation(len(scores.position)) for scores in texts]
    shuffled = [
        (s.take(o), np.diff(o, prepend=-1) == 1) for s, o in zip(texts, orders, strict=True)
    ]
    kinds = [np.concatenate(list(map(flow_evidence, texts)))]
    for own in (shuffled, damaged):
        rows = [flow_evidence(scores)[np.logical_not(follows)] for scores, follows in own]
        kinds.append(np.concatenate([kinds[0][:0], *rows]))
    sizes = np.array(list(map(len, kinds)))
    weights = np.repeat([2, 1, 1] / sizes.clip(1), sizes) * len(texts) / 2
    return fitting.logistic(np.concatenate(kinds), np.repeat([1, 0, 0], sizes), start, weights)
