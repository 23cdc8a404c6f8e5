"""A probability for every order of one set of sentences, and the search for the likeliest."""

from copy import copy
from functools import cached_property

import numpy as np

from .calibration import Scales
from .exact import EXACT_UP_TO, search_exactly
from .rules import Schedule
from .scores import MAX_ORDERED, Floats, Ints, Scores, log_sigmoid, successor_log_probs

BEAM_WIDTH = 64
MAX_SWEEPS = 10
_CODES = np.random.default_rng(0).integers(2**63, size=(2, MAX_ORDERED))
"""Their XOR names a search state."""


class Posterior:
    """An order's probability grows with the exponent of its score.

    It scores `pairs[i, j]` for putting i anywhere before j, and `links[i, j]` for putting j right
    after i. Ties go to the lower index, so callers number the sentences in the canonical order.
    """

    def __init__(
        self, pairs: Floats, links: Floats, scales: Scales, schedule: Schedule | None = None
    ) -> None:
        self.n = len(pairs)
        self.schedule, self._caution = schedule, scales.caution
        # Charging only the loss against each pair's better direction makes prefixes comparable.
        self.pairs = (pairs - np.maximum(pairs, pairs.T)) * scales.pairs
        self.links = links * scales.links

    @classmethod
    def of(cls, scores: Scores, scales: Scales, schedule: Schedule | None = None) -> "Posterior":
        return cls(pair_log_probs(scores), link_log_probs(scores), scales, schedule)

    def take(self, indices: Ints) -> "Posterior":
        """Without rules: the same with its sentences in another order, and no second search."""
        taken, nodes = copy(self), np.append(indices, self.n)
        taken.pairs, taken.links = (
            self.pairs[indices[:, None], indices],
            self.links[nodes[:, None], nodes],
        )
        taken._solution = indices.argsort()[self.best()], self._solution[1]
        return taken

    def score(self, order: Ints) -> float:
        tour = np.concatenate([[self.n], order, [self.n]]).astype(int)
        ranks = tour[1:-1].argsort()
        pairs = self.pairs[ranks[:, None] < ranks]
        return float(pairs.sum() + self.links[tour[:-1], tour[1:]].sum())

    def probability(self, order: Ints) -> float:
        """The best order's is calibrated, and the others share the rest by their scores."""
        best, log_total = self._solution
        top = min(1.0, float(np.exp(self.score(best) - log_total)))
        confidence = top**self._caution / (top**self._caution + (1 - top) ** self._caution)
        if np.array_equal(order, best):
            return confidence
        share = float(np.exp(min(0.0, self.score(order) - log_total))) / max(1 - top, 1e-12)
        return min(confidence, (1 - confidence) * share)

    def best(self) -> Ints:
        """Exact for short sets; by beam and local search for long ones."""
        return self._solution[0]

    def top(self, k: int) -> list[tuple[Ints, float]]:
        """Up to k orders with their probabilities, likeliest first."""
        best = self.best()
        found = list(self._search(k)[0])
        if self.n > EXACT_UP_TO and not self.schedule:
            swaps = np.argsort([-self.score(_swapped(best, i)) for i in range(self.n - 1)])
            found += [_swapped(best, i) for i in swaps[:k].tolist()]
        others = {tuple(order): order for order in found if not np.array_equal(order, best)}
        orders = [best, *sorted(others.values(), key=self.score, reverse=True)][:k]
        probabilities = [self.probability(order) for order in orders]
        total = max(1.0, sum(probabilities))
        return [(order, p / total) for order, p in zip(orders, probabilities, strict=True)]

    def insertion_scores(self, rest: Ints, sentence: int | Ints) -> Floats:
        """For each index at which the sentence could join the rest, up to a constant.

        Also takes a column of sentences, with a row of `rest` for each.
        """
        edge = np.full((*rest.shape[:-1], 1), self.n)
        tour = np.concatenate([edge, rest, edge], axis=-1)
        left, right = tour[..., :-1], tour[..., 1:]
        gained = self.links[left, sentence] + self.links[sentence, right] - self.links[left, right]
        gained[..., 1:] += (self.pairs[rest, sentence] - self.pairs[sentence, rest]).cumsum(axis=-1)
        return gained

    @cached_property
    def _solution(self) -> tuple[Ints, float]:
        if self.n < 2:
            return np.arange(self.n), self.score(np.arange(self.n))
        orders, log_total = self._search(1)
        if self.n <= EXACT_UP_TO or self.schedule:
            return orders[0], log_total
        best = self._reinsert(orders[0])
        return best, log_total + self.score(best) - self.score(orders[0])

    def _search(self, k: int) -> tuple[Ints, float]:
        """The k best orders, and the log of the summed exponents of all orders' scores.

        In a long set orders grow from the left, and k are kept for each set of placed sentences
        and last one. What the beam drops is taken to end as well as what it keeps.
        """
        n, pairs, links = self.n, self.pairs, self.links
        if n <= EXACT_UP_TO:
            return search_exactly(pairs, links, self.schedule, k)
        width = max(BEAM_WIDTH, 4 * k)
        placed_code, last_code = _CODES
        prefixes = np.empty((1, 0), dtype=np.intp)
        totals, codes, last = np.zeros(1), np.zeros(1, dtype=np.int64), np.array([n])
        shares: Floats = np.ones(1)  # each prefix's share of all the probability so far
        log_total = 0.0
        gains = pairs.sum(axis=1)[None]  # of placing each sentence next; -inf once it is placed
        for step in range(n):
            gained = gains + links[last, :n]
            if self.schedule:
                gained[~self.schedule.allowed(gains > -np.inf, step)] = -np.inf
            extended = (totals[:, None] + gained).ravel()
            best = _largest(extended, min(int((extended > -np.inf).sum()), 4 * width))
            parent, last = np.divmod(best, n)
            states = codes[parent] ^ placed_code[last] ^ last_code[last]
            _, leaders, state = np.unique(states, return_index=True, return_inverse=True)
            keep = (np.sort(leaders) if k == 1 else _first_of_each(state, k))[:width]

            log_masses = (np.log(shares + 1e-300)[:, None] + gained).ravel()
            masses = np.exp(log_masses - log_masses.max())
            log_total += float(log_masses.max() + np.log(masses.sum()))
            shares = np.bincount(leaders[state], masses[best], len(best))[keep] + 1e-300
            shares /= shares.sum()

            parent, last, totals = parent[keep], last[keep], extended[best[keep]]
            prefixes = np.column_stack([prefixes[parent], last])
            codes = codes[parent] ^ placed_code[last]
            gains = gains[parent] - pairs.T[last]
            gains[np.arange(len(last)), last] = -np.inf
        endings = links[last, n]
        log_total += float(np.logaddexp.reduce(np.log(shares) + endings))
        return prefixes[np.argsort(-totals - endings, kind="stable")[:k]], log_total

    def _reinsert(self, order: Ints) -> Ints:
        """Move one sentence at a time to its best place, until no move helps."""
        for _ in range(MAX_SWEEPS):
            moved = False
            for sentence in range(self.n):
                rest = order[order != sentence]
                gained = self.insertion_scores(rest, sentence)
                if gained.max() > gained[(order == sentence).argmax()] + 1e-9:
                    order = np.insert(rest, gained.argmax(), sentence)
                    moved = True
            if not moved:
                break
        return order


def pair_log_probs(scores: Scores) -> Floats:
    return log_sigmoid(scores.precedence.astype(float))


def link_log_probs(scores: Scores) -> Floats:
    forward, backward = successor_log_probs(scores.successor.astype(float))
    return (forward + backward) / 2


def _swapped(order: Ints, index: int) -> Ints:
    return np.insert(np.delete(order, index), index + 1, order[index])


def _largest(values: Floats, count: int) -> Ints:
    """Indices of the `count` largest values, largest first."""
    threshold = np.partition(values, -count)[-count]
    indices = np.flatnonzero(values >= threshold)
    return indices[np.argsort(-values[indices], kind="stable")[:count]]


def _first_of_each(groups: Ints, count: int) -> Ints:
    """Indices, in rising order, of the first `count` members of each group."""
    by_group = np.argsort(groups, kind="stable")
    ranks = np.arange(len(groups)) - np.searchsorted(groups[by_group], groups[by_group])
    return np.sort(by_group[ranks < count])
