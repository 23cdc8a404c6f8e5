"""From scores to an order. Ties go to the lower index, so callers pass the canonical order."""

from collections.abc import Callable

import numpy as np

from .rules import Schedule
from .scores import Floats, Ints, Scores, log_sigmoid, successor_log_probs

Decoder = Callable[[Scores, Schedule | None], list[int]]

EXACT_UP_TO = 10
BEAM_WIDTH = 64
MAX_SWEEPS = 10
LINK_WEIGHT = 1.0


def objective(scores: Scores) -> tuple[Floats, Floats]:
    """What an order earns for putting i anywhere before j, and for putting j right after i."""
    forward, backward = successor_log_probs(scores.successor.astype(np.float64))
    return log_sigmoid(scores.precedence.astype(np.float64)), LINK_WEIGHT * (forward + backward) / 2


def decode_best(scores: Scores, schedule: Schedule | None = None) -> list[int]:
    """The order that earns most: exact for short texts, by beam and local search for long ones."""
    n = len(scores.precedence)
    if n < 2:
        return list(range(n))
    pairs, links = objective(scores)
    exact = n <= EXACT_UP_TO
    order = _beam_search(pairs, links, n * 2**n if exact else BEAM_WIDTH, schedule)
    return (order if exact or schedule else _reinsert(order, pairs, links)).tolist()


def decode_topological(scores: Scores, schedule: Schedule | None = None) -> list[int]:
    """Depth-first topological sort (Prabhumoye et al. 2020). An edge that closes a cycle is cut."""
    if schedule:
        raise ValueError('Pinned sentences, first, last and before need decoder="best".')
    edges = scores.precedence > 0
    unseen = np.ones(len(edges), dtype=bool)
    finished: list[int] = []
    stack: list[int] = []
    while len(finished) < len(edges):
        candidates = edges[stack[-1]] & unseen if stack else unseen
        if candidates.any():
            stack.append(int(candidates.argmax()))
            unseen[stack[-1]] = False
        else:
            finished.append(stack.pop())
    return finished[::-1]


DECODERS: dict[str, Decoder] = {"best": decode_best, "topological": decode_topological}


def _beam_search(pairs: Floats, links: Floats, width: int, schedule: Schedule | None) -> Ints:
    """Grow orders from the left, keeping the best for each set of placed sentences and last one.

    With room for every such state this is the Held-Karp algorithm, and exact.
    """
    n = len(pairs)
    # Charging only the loss against each pair's better direction makes prefixes comparable.
    regret = pairs - np.maximum(pairs, pairs.T)
    placed_code, last_code = np.random.default_rng(0).integers(2**63, size=(2, n))
    prefixes = np.empty((1, 0), dtype=np.intp)
    totals, codes, last = np.zeros(1), np.zeros(1, dtype=np.int64), np.array([n])
    gains = regret.sum(axis=1)[None]  # of placing each sentence next; -inf once it is placed
    for step in range(n):
        extended = totals[:, None] + gains + links[last, :n]
        if schedule:
            extended[~schedule.allowed(gains > -np.inf, step)] = -np.inf
        extended = extended.ravel()
        best = _largest(extended, min(int((extended > -np.inf).sum()), 4 * width))
        parent, last = np.divmod(best, n)
        _, firsts = np.unique(
            codes[parent] ^ placed_code[last] ^ last_code[last], return_index=True
        )
        keep = np.sort(firsts)[:width]
        parent, last, totals = parent[keep], last[keep], extended[best[keep]]
        prefixes = np.column_stack([prefixes[parent], last])
        codes = codes[parent] ^ placed_code[last]
        gains = gains[parent] - regret.T[last]
        gains[np.arange(len(last)), last] = -np.inf
    return prefixes[(totals + links[last, n]).argmax()]


def _largest(values: Floats, count: int) -> Ints:
    """Indices of the `count` largest values, largest first."""
    threshold = np.partition(values, -count)[-count]
    indices = np.flatnonzero(values >= threshold)
    return indices[np.argsort(-values[indices], kind="stable")[:count]]


def _reinsert(order: Ints, pairs: Floats, links: Floats) -> Ints:
    """Move one sentence at a time to its best place, until no move helps."""
    n = len(order)
    for _ in range(MAX_SWEEPS):
        moved = False
        for sentence in range(n):
            rest = order[order != sentence]
            left, right = np.append(n, rest), np.append(rest, n)
            earned = np.append(0.0, np.cumsum(pairs[rest, sentence] - pairs[sentence, rest]))
            earned += links[left, sentence] + links[sentence, right] - links[left, right]
            place = earned.argmax()
            if earned[place] > earned[(order == sentence).argmax()] + 1e-9:
                order = np.insert(rest, place, sentence)
                moved = True
        if not moved:
            break
    return order
