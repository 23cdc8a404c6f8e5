"""Where a text's sections start. Scores and PPDs here follow the text's given order."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..decode.calibration import SectionWeights
from ..decode.scores import Floats, Scores, log_sigmoid, sigmoid
from .positions import expected_quantiles

REACH = 3
LEAST_FALL = 0.25
"""The fall in expected quantile, as a share of its range, that ends a rising run."""
SHORT = 16
"""Below this many sentences the section head tells little, and each gap is judged alone."""
_LEAST, _SURE = -3.0, 1.0
"""The log-odds below which no section starts, and above which one does at any peak."""
_CONTEXT, _PEAK, _FARTHEST = 4, 2, 30
_LONGEST_PARAGRAPH = 20
"""A longer paragraph is taken for text that has lost its breaks."""


def boundary_evidence(scores: Scores) -> Floats:
    """For each sentence: how well it belongs with the one before; how well those from it on belong
    with those before, and each side with itself; its link; whether it opens; and a constant."""
    n = len(scores.together)
    together = scores.together * ~np.eye(n, dtype=bool)
    here = np.arange(1, n)
    offsets = np.arange(n) - here[:, None]
    left, right = (offsets < 0) & (offsets >= -_CONTEXT), (offsets >= 0) & (offsets < _CONTEXT)

    def mean(rows: NDArray[np.bool_], columns: NDArray[np.bool_]) -> Floats:
        pairs = rows.sum(axis=1) * columns.sum(axis=1) - (rows & columns).sum(axis=1)
        return (rows @ together * columns).sum(axis=1) / np.maximum(1, pairs)

    sides = mean(left, right), mean(left, left), mean(right, right)
    alone = scores.link[here - 1, here], scores.traits[here, 0], np.ones(len(here))
    evidence = np.zeros((n, 1 + len(sides) + len(alone)))
    evidence.T[:, 1:] = together[here - 1, here], *sides, *alone
    return evidence


def boundary_logits(evidence: Floats, head: Floats | None, weights: SectionWeights) -> Floats:
    """`head` has the section head's log-odds, if it has read the text."""
    if head is None or not weights.with_head:
        return evidence @ np.array(weights.evidence)
    return np.c_[evidence, head] @ np.array(weights.with_head)


def section_starts(logits: Floats, paragraphs: Sequence[range]) -> list[int]:
    """The first sentence of each section after the first. Paragraphs stay whole.

    Peaks are taken from the highest down, if the pairs of sentences that one newly parts are more
    likely in two sections than in one. The pairs lie half a section apart, as for Pk.
    """
    n, logits = len(logits), np.nan_to_num(logits, nan=-np.inf)
    for paragraph in paragraphs if len(paragraphs) > 1 else ():
        if 0 < len(paragraph) <= _LONGEST_PARAGRAPH:
            # What was spread over every sentence now lies on the paragraph's first.
            logits[paragraph.start] += np.log(len(paragraph)) / 2
            logits[paragraph.start + 1 : paragraph.stop] = -np.inf
    logits[:2] = logits[-1:] = -np.inf  # a section has two sentences at least
    apart = 1 if n < SHORT else min(_FARTHEST, max(1, round(n / (1 + sigmoid(logits).sum()) / 2)))
    unbroken = log_sigmoid(-logits).cumsum()
    gains = 1 - 2 * np.exp(unbroken[apart:] - unbroken[:-apart])
    starts = []
    for index in np.argsort(-logits, kind="stable").tolist():
        parted = gains[max(0, index - apart) : index]
        if logits[index] > _SURE or (logits[index] > _LEAST and parted.sum() > 0):
            starts.append(index)
            parted[:] = 0
            logits[max(0, index - _PEAK) : index + _PEAK + 1] = -np.inf
    return sorted(starts)


def rising_runs(ppd: Floats) -> list[int]:
    """The PPD paper's sections: one starts where the expected quantile falls, and stays down."""
    n, quantiles = ppd.shape
    level = expected_quantiles(ppd) / max(1, quantiles - 1)
    falls = np.zeros(n)
    for i in range(2, n - 1):
        if level[i] < level[i - 1]:
            falls[i] = level[max(0, i - 3) : i].mean() - level[i : i + 2].mean()
    return [
        i
        for i in np.flatnonzero(falls >= LEAST_FALL).tolist()
        if i == max(0, i - REACH) + falls[max(0, i - REACH) : i + REACH + 1].argmax()
    ]
