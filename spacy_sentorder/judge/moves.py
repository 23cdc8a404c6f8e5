"""The fewest moves worth making in a text that is probably sound already.

The given order is weighed against repairs of it. A text of n sentences allows (n - 1) ** 2 moves,
and each gets that share of the prior, so that false alarms don't grow with its length.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..decode.posterior import Posterior
from ..decode.scores import Ints


class Step(NamedTuple):
    sentence: int
    source: int
    """Its index once the earlier steps are taken."""
    target: int


class Repair(NamedTuple):
    order: Ints
    faults: int
    """The moves that it takes. A swap counts as one."""
    odds: float
    """The log-odds that each of them wins."""


def best_repair(
    posterior: Posterior, margin: float, held: Collection[int] = (), swaps: bool = False
) -> Repair | None:
    """Another order for sentences numbered as given, even where the given one is better."""
    n = posterior.n
    given: Ints = np.arange(n)
    regions = np.searchsorted(sorted(held), given) + np.searchsorted(sorted(held), given + 1)
    orders = [*_greedy_repairs(posterior, regions), posterior.best()]
    counted = [(order, n - len(longest_rising(order.tolist()))) for order in orders]
    if swaps:
        counted += [(_swapped(n, *pair), 1) for pair in combinations(range(n), 2)]
    untouched, best, most = posterior.score(given), None, -np.inf
    for order, faults in counted:
        if faults and (regions[order] == regions).all():
            won = posterior.score(order) - untouched - faults * 2 * np.log(n - 1)
            if won - faults * margin > most:
                best, most = Repair(order, faults, float(won / faults)), won - faults * margin
    return best


def steps_to(wanted: Sequence[int], settled: Collection[int]) -> list[Step]:
    """The moves that give this order of the sorted sentences, and leave the settled ones alone."""
    current, steps = sorted(wanted), []
    for place, sentence in enumerate(wanted):
        if sentence not in settled:
            source = current.index(sentence)
            current.pop(source)
            target = current.index(wanted[place - 1]) + 1 if place else 0
            current.insert(target, sentence)
            steps.append(Step(sentence, source, target))
    return steps


def _swapped(n: int, first: int, second: int) -> Ints:
    order = np.arange(n)
    order[[first, second]] = second, first
    return order


def _greedy_repairs(posterior: Posterior, regions: Ints) -> Iterator[Ints]:
    """The order after the best single move, then after each next one while they gain anything."""
    n = posterior.n
    order = np.arange(n)
    others = ~np.eye(n, dtype=bool)
    reachable = (regions[:, None] == regions) & others  # without passing a held sentence
    without = others.nonzero()[1].reshape(n, max(0, n - 1))
    for done in range(n - 1):
        rests = order[without]
        gained = posterior.insertion_scores(rests, order[:, None])
        gains = np.where(reachable, gained - gained.diagonal()[:, None], -np.inf)
        source, target = divmod(int(gains.argmax()), n)
        if gains[source, target] <= (0 if done else -np.inf):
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
