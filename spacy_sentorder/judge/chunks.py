"""Choose where to cut a text into chunks of a limited size."""

import numpy as np

from ..decode.scores import Floats, Ints

EVENNESS = 8.0
"""What an empty chunk costs more than a full one, in log-odds."""


def choose_cuts(gains: Floats, begun: Ints, ended: Ints, limit: int) -> list[int]:
    """Of some places, from a text's start to its end, those whose gains less the cost of small
    chunks sum highest. Each row of `begun` and `ended` counts the words before a place, in one or
    more ways. No chunk passes the limit in any, unless it has no place inside."""
    n = len(gains)
    reach = [ended[:, way].searchsorted(begun[:, way] - limit) for way in range(begun.shape[1])]
    firsts = np.minimum(np.max(reach, axis=0), np.arange(n) - 1).tolist()
    best, previous = np.zeros(n), [0] * n
    for place in range(1, n):
        starts = slice(firsts[place], place)
        unfilled = 1 - (begun[place] - ended[starts]).max(axis=1) / limit
        totals = best[starts] - EVENNESS * unfilled**2
        previous[place] = starts.start + int(totals.argmax())
        best[place] = totals.max() + gains[place]
    cuts = [n - 1]
    while cuts[-1]:
        cuts.append(previous[cuts[-1]])
    return cuts[::-1]
