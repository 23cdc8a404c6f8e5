"""The likeliest orders of a short set, by the Held-Karp algorithm."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from .rules import Schedule
from .scores import Floats, Ints

EXACT_UP_TO = 10


def search_exactly(
    pairs: Floats, links: Floats, schedule: Schedule | None, k: int
) -> tuple[Ints, float]:
    """The k best orders, and the log of the summed exponents of what all orders earn."""
    n = len(pairs)
    unplaced, after, levels = _subsets(n)
    sentences = np.arange(n)[:, None]
    # Arrays have a row for each sentence, and a column for each subset of placed sentences.
    gains = np.where(unplaced, pairs @ unplaced, -np.inf)
    if schedule:
        for step, level in enumerate(levels):
            gains[:, level][~schedule.allowed(unplaced[:, level].T, step).T] = -np.inf
    steps, weights, step_weights = links[:, :n].T, np.exp(gains), np.exp(links[:, :n])
    # What is still to be earned, by the last sentence: at most, and summed over all ways.
    most, mass = np.zeros((2, n + 1, 2**n))
    most[:, -1], mass[:, -1] = links[:, n], np.exp(links[:, n])
    ahead = np.empty_like(gains)
    for level in reversed(levels):
        ahead[:, level] = gains[:, level] + most[sentences, after[:, level]]
        most[:, level] = (ahead[:, None, level] + steps[:, :, None]).max(axis=0)
        mass[:, level] = step_weights @ (weights[:, level] * mass[sentences, after[:, level]])

    # Since the most that each prefix can still earn is known, a beam of k misses nothing.
    orders = np.full((1, n + 1), n)
    totals, placed = np.zeros(1), np.zeros(1, dtype=int)
    for step in range(n):
        linked = totals[:, None] + links[orders[:, step], :n]
        bounds = (linked + ahead.T[placed]).ravel()
        best = (-bounds).argsort(kind="stable")[:k]
        parent, last = np.divmod(best[bounds[best] > -np.inf], n)
        orders, placed = orders[parent], placed[parent]
        orders[:, step + 1] = last
        totals, placed = linked[parent, last] + gains[last, placed], after[last, placed]
    return orders[:, 1:], float(np.log(mass[n, 0]) if mass[n, 0] else most[n, 0])


@cache
def _subsets(n: int) -> tuple[NDArray[np.bool_], Ints, list[slice]]:
    """With subsets in order of size: whether each sentence is outside each, which subset adding
    it makes, and where the subsets of each size below n lie."""
    subsets = np.bitwise_count(np.arange(2**n)).argsort(kind="stable")
    bits = 1 << np.arange(n)[:, None]
    starts = np.searchsorted(np.bitwise_count(subsets), np.arange(n + 1))
    levels = list(map(slice, starts, starts[1:]))
    return subsets & bits == 0, subsets.argsort()[subsets | bits], levels
