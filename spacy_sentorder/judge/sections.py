"""Where a text's sections start. Scores and PPDs here follow the text's given order."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..decode.calibration import SectionWeights
from ..decode.scores import Floats, Scores
from .positions import expected_quantiles

REACH = 3
LEAST_FALL = 0.25
"""The fall in expected quantile, as a share of its range, that ends a rising run."""
_CONTEXT = 4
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


def boundary_logits(scores: Scores, weights: SectionWeights) -> Floats:
    return boundary_evidence(scores) @ np.array(weights.evidence)


def section_starts(
    logits: Floats, paragraphs: Sequence[range], weights: SectionWeights
) -> list[int]:
    """The first sentence of each section after the first. Paragraphs stay whole."""
    logits = logits.copy()
    for paragraph in paragraphs if len(paragraphs) > 1 else ():
        if 0 < len(paragraph) <= _LONGEST_PARAGRAPH:
            # What was spread over every sentence now lies on the paragraph's first.
            logits[paragraph.start] += np.log(len(paragraph)) / 2
            logits[paragraph.start + 1 : paragraph.stop] = -np.inf
    logits[:2] = logits[-1:] = -np.inf  # a section has two sentences at least
    least = np.log(np.clip(len(logits) / weights.even_length, 1, weights.most_odds))
    starts = []
    for index in np.argsort(-logits, kind="stable").tolist():
        if logits[index] >= least:
            starts.append(index)
            logits[max(0, index - REACH) : index + REACH + 1] = -np.inf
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
