"""The evidence that a paragraph has a fault. Scores here follow the text's given order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..decode.calibration import Scales
from ..decode.posterior import Posterior, link_log_probs, pair_log_probs
from ..decode.scores import Floats, Ints, Scores
from .moves import Repair


class Reading(NamedTuple):
    """A paragraph or list, read alone and then among its neighbours."""

    own: Scores | None
    """None for a single sentence."""
    wide: Scores
    start: int
    """The place of its first sentence in `wide`."""
    novelty: Floats
    """A row of `novelty` for each sentence."""

    @property
    def n(self) -> int:
        return len(self.novelty)


def doubts(own: Scores | None, repair: Repair | None, novelty: Floats) -> Floats:
    """From a paragraph alone: the odds of its repair, how little its loosest sentence belongs
    with the others, and how new the words of its newest are."""
    apart = -_others(own.together).mean(axis=1).min() if own and own.together.size else -np.inf
    return np.array([repair.odds if repair else -np.inf, apart, novelty[:, 0].max()])


def repair_evidence(reading: Reading, repair: Repair, kind: str) -> Floats:
    own, wide, start, _ = reading
    assert own
    n, given = reading.n, np.arange(reading.n)
    order = np.arange(len(wide.position))
    order[start : start + n] = start + repair.order
    gains = np.concatenate([_gains(own, repair.order), _gains(wide, order)]) / repair.faults
    near = np.abs(repair.order - given).max() < 2
    return np.array([repair.odds, *gains, np.log(n), near, kind == "bullets", 1])


def better_gaps(reading: Reading, scales: Scales) -> NDArray[np.bool_]:
    """For each sentence, the gaps of `wide` that suit it better than any in its own paragraph."""
    posterior, start, n = Posterior.of(reading.wide, scales), reading.start, reading.n
    rows = []
    for place in range(start, start + n):
        fits = posterior.insertion_scores(np.delete(np.arange(posterior.n), place), place)
        rows.append(np.insert(fits, place, fits[place]) > fits[start : start + n].max())
    return np.array(rows)


def transfer_evidence(reading: Reading, sentence: int, gap: int, home: Sequence[int]) -> Floats:
    """For a move to before place `gap` of `wide`, in the paragraph that has the places `home`."""
    own, wide, start, _ = reading
    assert own
    place, given = start + sentence, np.arange(len(wide.position))
    order = np.insert(np.delete(given, place), gap - (gap > place), place)
    here = np.delete(wide.together[place, start : start + reading.n], sentence).mean()
    there = wide.together[place, home].mean()
    inward = _links(wide)[np.r_[-1, order, -1][np.flatnonzero(order == place)[0]], place]
    alone = _others(own.together)[sentence].mean()
    return np.array([*_gains(wide, order), there - here, inward, alone, np.log(len(given)), 1])


def stray_evidence(reading: Reading) -> Floats:
    """For each sentence, that it is about something else."""
    own, wide, start, novelty = reading
    n, size = reading.n, len(wide.position)
    places, links = start + np.arange(n), _links(wide)
    together = _others(wide.together)
    typical = (together.sum() - 2 * together.sum(axis=1)) / max(1, (size - 1) * (size - 2))
    closest = np.maximum(_others(links[:-1, :-1]), _others(links[:-1, :-1].T)).max(axis=1)
    columns = [
        _others(own.together).mean(axis=1) if own else np.zeros(n),
        together.max(axis=1)[places],
        together.mean(axis=1)[places],
        typical[places],
        closest[places],
        links[places - 1, places] + links[places, places + 1],
        links[places - 1, places + 1],
    ]
    return np.column_stack([*columns, novelty, np.full(n, not own), np.ones(n)])


def _gains(scores: Scores, order: Ints) -> Floats:
    """What this order wins over the given one: in precedence, in succession and in links."""
    n = len(order)
    pairs, ranks = pair_log_probs(scores), order.argsort()
    tours = [np.r_[n, own, n] for own in (order, np.arange(n))]
    turned = np.triu(ranks[:, None] > ranks)
    gains = [(pairs.T - pairs)[turned].sum() / np.sqrt(max(1, turned.sum()))]
    for links in (link_log_probs(scores), _links(scores)):
        new, old = (links[tour[:-1], tour[1:]].sum() for tour in tours)
        gains.append(new - old)
    return np.array(gains)


def _links(scores: Scores) -> Floats:
    return scores.link.astype(float) if scores.link.size else link_log_probs(scores)


def _others(matrix: Floats) -> Floats:
    """Without its diagonal."""
    return matrix[~np.eye(len(matrix), dtype=bool)].reshape(len(matrix), -1).astype(float)
