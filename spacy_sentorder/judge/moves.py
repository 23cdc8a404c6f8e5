"""The fewest moves worth making in a text that is probably sound already.

The given order is weighed against repairs of it. A text of n sentences allows (n - 1) ** 2 moves,
and each gets that share of the prior, so that false alarms don't grow with its length.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..decode.posterior import Posterior
from ..decode.scores import Ints, sigmoid


class Step(NamedTuple):
    sentence: int
    source: int
    """Its index once the earlier steps are taken."""
    target: int
    confidence: float


def best_repair(
    posterior: Posterior, margin: float, pinned: Collection[int] = ()
) -> tuple[Ints, float]:
    """For sentences numbered as given: another order, and the log-odds that each move wins."""
    n = posterior.n
    given: Ints = np.arange(n)
    untouched = posterior.score(given)
    repair, odds, most = given, -np.inf, -np.inf
    for order in (*_greedy_repairs(posterior, pinned), posterior.best()):
        count = n - len(longest_rising(order.tolist()))
        if count and all(order[index] == index for index in pinned):
            won = posterior.score(order) - untouched - count * 2 * np.log(n - 1)
            if won - count * margin > most:
                repair, odds, most = order, won / count, won - count * margin
    return repair, float(odds)


def suggest_moves(
    posterior: Posterior, margin: float, pinned: Collection[int] = (), parts: int = 1
) -> list[Step]:
    """`parts` is the number of passages in the paragraph, which share its prior."""
    repair, odds = best_repair(posterior, margin, pinned)
    odds -= margin + np.log(parts)
    if odds <= 0:
        return []
    wanted: list[int] = repair.tolist()
    settled = set(longest_rising(wanted))
    current = sorted(wanted)
    steps = []
    for place, sentence in enumerate(wanted):
        if sentence not in settled:
            source = current.index(sentence)
            current.pop(source)
            target = current.index(wanted[place - 1]) + 1 if place else 0
            current.insert(target, sentence)
            steps.append(Step(sentence, source, target, float(sigmoid(np.array(odds)))))
    return steps


def _greedy_repairs(posterior: Posterior, pinned: Collection[int]) -> Iterator[Ints]:
    """The order after the best single move, then after each next one while they gain anything."""
    n = posterior.n
    order = np.arange(n)
    regions = np.searchsorted(sorted(pinned), order) + np.searchsorted(sorted(pinned), order + 1)
    others = ~np.eye(n, dtype=bool)
    reachable = (regions[:, None] == regions) & others  # without passing a pin
    without = others.nonzero()[1].reshape(n, max(0, n - 1))
    for _ in range(n - 1):
        rests = order[without]
        gained = posterior.insertion_scores(rests, order[:, None])
        gains = np.where(reachable, gained - gained.diagonal()[:, None], -np.inf)
        source, target = divmod(int(gains.argmax()), n)
        if gains[source, target] <= 0:
            return
        order = np.concatenate([rests[source, :target], [order[source]], rests[source, target:]])
        yield order


def longest_rising(values: Sequence[int]) -> list[int]:
    """A longest rising subsequence. Of ranks, that is the most that is in its true order."""
    tails: list[int] = []
    previous: dict[int, int | None] = {}
    for value in values:
        place = bisect_left(tails, value)
        previous[value] = tails[place - 1] if place else None
        tails[place : place + 1] = [value]
    run = tails[-1:]
    while run and (before := previous[run[-1]]) is not None:
        run.append(before)
    return run[::-1]
