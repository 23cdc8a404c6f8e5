"""The evidence that a paragraph has a fault. Scores here follow the text's given order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..decode.calibration import Scales
from ..decode.posterior import Posterior, link_log_probs, pair_log_probs
from ..decode.scores import Floats, Ints, Scores
from .moves import Repair

_LOOSENESS = {"steps": 0.5, "bullets": 1.0}
"""How much less surely the model orders a list than prose. The value for steps keeps alarms to
under a tenth of sound procedures."""


class Reading(NamedTuple):
    """A paragraph of two or more sentences, read alone and then among its neighbours."""

    own: Scores
    wide: Scores
    start: int
    """The place of its first sentence in `wide`."""
    wording: Floats
    """A row of `wording` for each sentence."""

    @property
    def n(self) -> int:
        return len(self.wording)


def repair_evidence(own: Scores, repair: Repair, kind: str) -> Floats:
    n = len(repair.order)
    gains = _gains(own, repair.order) / repair.faults
    near = np.abs(repair.order - np.arange(n)).max() < 2
    return np.array([repair.odds, *gains, np.log(n), near, _LOOSENESS.get(kind, 0), 1])


def stray_evidence(scores: Scores, wording: Floats) -> Floats:
    """For each of two or more sentences, that it is about something else: how it belongs with the
    others, and how much better they do; how well it links to any and to its neighbours, and how
    well those link; and its words."""
    n, links, together = len(wording), _links(scores), _others(scores.together)
    places = np.arange(n)
    rest = (together.sum() - 2 * together.sum(axis=1)) / max(1, (n - 1) * (n - 2))
    columns = [
        together.mean(axis=1),
        together.max(axis=1),
        (rest - together.mean(axis=1)) * (n > 2),
        _others(np.maximum(links, links.T)[:-1, :-1]).max(axis=1),
        links[places - 1, places] + links[places, places + 1],
        links[places - 1, places + 1],
    ]
    return np.column_stack([*columns, wording, np.ones(n)])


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
    own, wide, start, wording = reading
    place, given = start + sentence, np.arange(len(wide.position))
    order = np.insert(np.delete(given, place), gap - (gap > place), place)
    here = np.delete(wide.together[place, start : start + reading.n], sentence).mean()
    there = wide.together[place, home].mean()
    inward = _links(wide)[np.r_[-1, order, -1][np.flatnonzero(order == place)[0]], place]
    alone = _others(own.together)[sentence].mean()
    fit = there - here, inward, alone, wording[sentence, -1]
    return np.array([*_gains(wide, order), *fit, np.log(len(given)), 1])


def _gains(scores: Scores, order: Ints) -> Floats:
    """What this order wins over the given one: in precedence, in succession and in links."""
    n = len(order)
    pairs, ranks = pair_log_probs(scores), order.argsort()
    tours = [np.r_[n, own, n] for own in (order, np.arange(n))]
    turned = np.triu(ranks[:, None] > ranks)
    gains = [float((pairs.T - pairs)[turned].sum() / np.sqrt(turned.sum() or 1))]
    for links in (link_log_probs(scores), _links(scores)):
        new, old = (links[tour[:-1], tour[1:]].sum() for tour in tours)
        gains.append(float(new - old))
    return np.array(gains)


def _links(scores: Scores) -> Floats:
    return scores.link.astype(float) if scores.link.size else link_log_probs(scores)


def _others(matrix: Floats) -> Floats:
    """Without its diagonal."""
    return matrix[~np.eye(len(matrix), dtype=bool)].reshape(len(matrix), -1).astype(float)
