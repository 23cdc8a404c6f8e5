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
    """The k best orders, and the log of the summed exponents of all orders' scores."""
    n = len(pairs)
    unplaced, after, levels = _subsets(n)
    sentences = np.arange(n)[:, None]
    # Arrays have a row for each sentence, and a column for each subset of placed sentences.
    gains = np.where(unplaced, pairs @ unplaced, -np.inf)
    if schedule:
        for step, level in enumerate(levels):
            gains[:, level][~schedule.allowed(unplaced[:, level].T, step).T] = -np.inf
    steps = links[:, :n].T
    # The most that is still to be scored, by the last sentence; and the summed exponents of all
    # ways to go on, as a multiple of the best one's, so that no sum underflows.
    most, mass = np.zeros((n + 1, 2**n)), np.ones((n + 1, 2**n))
    most[:, -1] = links[:, n]
    ahead = np.empty_like(gains)
    for level in reversed(levels):
        ahead[:, level] = gains[:, level] + most[sentences, after[:, level]]
        ways = ahead[:, None, level] + steps[:, :, None]
        most[:, level] = best = ways.max(axis=0)
        shares = np.exp(ways - np.maximum(best, -1e300))  # rules can leave no way at all
        mass[:, level] = (shares * mass[sentences, after[:, level]][:, None]).sum(axis=0)

    # Since the most that each prefix can still score is known, a beam of k misses nothing.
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
    return orders[:, 1:], float(most[n, 0] + np.log(mass[n, 0]))


@cache
def _subsets(n: int) -> tuple[NDArray[np.bool_], Ints, list[slice]]:
    """With subsets in order of size: whether each sentence is outside each, which subset adding
    it makes, and where the subsets of each size below n lie."""
    subsets = np.bitwise_count(np.arange(2**n)).argsort(kind="stable")
    bits = 1 << np.arange(n)[:, None]
    starts = np.searchsorted(np.bitwise_count(subsets), np.arange(n + 1))
    levels = list(map(slice, starts, starts[1:]))
    return subsets & bits == 0, subsets.argsort()[subsets | bits], levels
