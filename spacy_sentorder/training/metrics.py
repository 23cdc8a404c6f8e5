"""Metrics. Most are computed for one text, and a corpus's figure is the mean over texts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..decode.scores import Floats
from ..judge.moves import longest_rising

METRICS = ("pmr", "acc", "tau", "rouge_s", "lcs")
WINDOWS = {"within_1": 1, "within_2": 2, "within_3": 3}


def order_metrics(ranks: Sequence[int]) -> dict[str, float]:
    """Score a predicted order, given the true index of each of its two or more sentences."""
    n = len(ranks)
    if n < 2 or sorted(ranks) != list(range(n)):
        raise ValueError(f"Expected a permutation of two or more indices, got {list(ranks)}.")
    array = np.asarray(ranks)
    displacement = np.abs(array - np.arange(n))
    in_place = displacement == 0
    pairs_right = np.triu(array[:, None] < array[None, :]).sum() / (n * (n - 1) / 2)
    return {
        "pmr": float(in_place.all()),
        "acc": float(in_place.mean()),
        "tau": float(2 * pairs_right - 1),
        "rouge_s": float(pairs_right),
        "lcs": len(longest_rising(ranks)) / n,
    } | {name: float((displacement <= places).mean()) for name, places in WINDOWS.items()}


def bootstrap_interval(values: Sequence[float], resamples: int = 1000) -> tuple[float, float]:
    """The 95% percentile interval of the mean."""
    rng = np.random.default_rng(0)
    array = np.asarray(values)
    means = [rng.choice(array, len(array)).mean() for _ in range(resamples)]
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)


def wilson_interval(share: float, count: int) -> tuple[float, float]:
    """The 95% interval of a proportion. Unlike the bootstrap's, it isn't empty at 0 or 1."""
    slack = 1.96**2 / count
    middle, reach = share + slack / 2, (slack * share * (1 - share) + slack**2 / 4) ** 0.5
    return max(0.0, (middle - reach) / (1 + slack)), min(1.0, (middle + reach) / (1 + slack))


def calibration_error(probabilities: ArrayLike, outcomes: ArrayLike, bins: int = 10) -> float:
    """The expected gap between stated probability and frequency, over bins of equal width."""
    stated = np.asarray(probabilities, dtype=float)
    bin_of = np.minimum((stated * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(bin_of, stated - np.asarray(outcomes))).sum() / len(stated))


def spearman(first: Floats, second: Floats) -> float:
    """Rank correlation, where ties share their mean rank. It is 0 if either side is constant."""
    a, b = (np.sign(values[:, None] - values).sum(axis=1) for values in (first, second))
    return float(a @ b / np.sqrt((a @ a) * (b @ b))) if a.any() and b.any() else 0.0


def pk(true_starts: Sequence[int], starts: Sequence[int], n: int) -> float:
    """How often two segmentations disagree on whether sentences k apart share a section.

    k is half the true sections' mean length (Beeferman et al. 1999).
    """
    k = min(n - 1, max(1, round(n / len({0, *true_starts}) / 2)))
    true, found = (np.isin(np.arange(n), each).cumsum() for each in (true_starts, starts))
    return float(((true[k:] == true[:-k]) != (found[k:] == found[:-k])).mean())
