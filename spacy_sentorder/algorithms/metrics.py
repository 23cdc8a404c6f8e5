"""Ordering metrics. Each is computed for one text, and a corpus's figure is the mean over texts."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

METRICS = ("pmr", "acc", "tau", "rouge_s", "lcs")


def order_metrics(ranks: Sequence[int]) -> dict[str, float]:
    """Score a predicted order, given the true index of each of its two or more sentences."""
    n = len(ranks)
    if n < 2 or sorted(ranks) != list(range(n)):
        raise ValueError(f"Expected a permutation of two or more indices, got {list(ranks)}.")
    array = np.asarray(ranks)
    in_place = array == np.arange(n)
    pairs_right = np.triu(array[:, None] < array[None, :]).sum() / (n * (n - 1) / 2)
    return {
        "pmr": float(in_place.all()),
        "acc": float(in_place.mean()),
        "tau": float(2 * pairs_right - 1),
        "rouge_s": float(pairs_right),
        "lcs": _longest_rising_run(ranks) / n,
    }


def bootstrap_interval(values: Sequence[float], resamples: int = 1000) -> tuple[float, float]:
    """The 95% percentile interval of the mean."""
    rng = np.random.default_rng(0)
    array = np.asarray(values)
    means = [rng.choice(array, len(array)).mean() for _ in range(resamples)]
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)


def _longest_rising_run(ranks: Sequence[int]) -> int:
    """The longest rising subsequence, which is the longest one shared with the true order."""
    tails: list[int] = []
    for rank in ranks:
        place = bisect_left(tails, rank)
        tails[place : place + 1] = [rank]
    return len(tails)
