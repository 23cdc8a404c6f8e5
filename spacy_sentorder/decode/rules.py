"""What a user knows about an order beforehand.

Rules narrow each sentence to a span of places, which makes ordering a problem of scheduling unit
tasks: one that can be checked exactly, so that a search from the left never meets a dead end.
"""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Rule(NamedTuple):
    name: str
    """As the user would know it, for errors."""
    sentence: int
    place: int | None = None
    """The index that the sentence must have."""
    before: int | None = None
    """A sentence that must come later."""


class Schedule:
    def __init__(self, n: int, rules: Sequence[Rule]) -> None:
        self.earliest, self.latest = np.zeros(n, dtype=int), np.full(n, n - 1)
        self._waits_for: dict[int, list[int]] = {}
        for _, sentence, place, before in rules:
            if place is not None:
                self.earliest[sentence] = max(self.earliest[sentence], place)
                self.latest[sentence] = min(self.latest[sentence], place)
            if before is not None:
                self._waits_for.setdefault(before, []).append(sentence)
        self.possible = self._narrow() and self._fits()

    def allowed(self, unplaced: NDArray[np.bool_], place: int) -> NDArray[np.bool_]:
        """For each row of sentences still to place, those that can take this place."""
        by_deadline = np.argsort(self.latest)
        deadlines = self.latest[by_deadline]
        waiting = unplaced[:, by_deadline]
        # Where the sentences due by some deadline need every place up to it, one of them is next.
        tight = waiting & (waiting.cumsum(axis=1) > deadlines - place)
        due = deadlines[tight.argmax(axis=1)]
        allowed = unplaced & (self.earliest <= place) & (self.latest <= due[:, None])
        for later, earlier in self._waits_for.items():
            allowed[:, later] &= ~unplaced[:, earlier].any(axis=1)
        return allowed

    def _narrow(self) -> bool:
        try:
            chain = list(TopologicalSorter(self._waits_for).static_order())
        except CycleError:
            return False
        pairs = [(first, later) for later in chain for first in self._waits_for.get(later, ())]
        for first, later in pairs:
            self.earliest[later] = max(self.earliest[later], self.earliest[first] + 1)
        for first, later in reversed(pairs):
            self.latest[first] = min(self.latest[first], self.latest[later] - 1)
        return bool((self.earliest <= self.latest).all())

    def _fits(self) -> bool:
        """No stretch of places is the only home of more sentences than it holds."""
        for start in np.unique(self.earliest):
            deadlines = np.sort(self.latest[self.earliest >= start])
            if (deadlines < start + np.arange(len(deadlines))).any():
                return False
        return True


def plan(n: int, rules: Sequence[Rule]) -> Schedule:
    """The schedule of n sentences, or an error that names rules which can't all hold."""
    if (schedule := Schedule(n, rules)).possible:
        return schedule
    conflict = list(rules)
    for rule in rules:
        others = [other for other in conflict if other is not rule]
        if not Schedule(n, others).possible:
            conflict = others
    raise ValueError(f"No order can satisfy {' and '.join(rule.name for rule in conflict)}.")
