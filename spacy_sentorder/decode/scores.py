"""What a model says about one set of sentences."""

from collections.abc import Callable, Sequence, Sized
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]

MAX_ORDERED = 3000
"""The most sentences in one set whose pairs are scored. Larger sets get positions alone."""

_ABSENT = np.zeros((0, 0), dtype=np.float32)


class Scores(NamedTuple):
    """Logits for n sentences, or the gradient of a loss with respect to them.

    A model needs only the first three, and in training only those that it learns from.
    """

    precedence: Floats
    """(n, n), antisymmetric: i comes somewhere before j."""
    successor: Floats
    """(n + 1, n + 1): j directly follows i. Index n is the edge of the text, so row n scores
    the first sentence and column n the last."""
    position: Floats
    """(n, Q): the quantile of the text in which the sentence lies."""
    link: Floats = _ABSENT
    """(n + 1, n + 1): like `successor`, but judged for each pair alone at even odds, so that it can
    say that nothing in the set follows i."""
    together: Floats = _ABSENT
    """(n, n), symmetric: i and j belong to one section of one text."""
    traits: Floats = _ABSENT
    """(n, 2): the sentence opens a section; and how much of it a summary holds, as a z-score."""
    choices: Floats = _ABSENT
    """(n, n), in training only: sentence j comes at step i, given the true steps before."""

    @classmethod
    def zeros(cls, n: int, quantiles: int) -> "Scores":
        shapes = (n, n), (n + 1, n + 1), (n, quantiles)
        return cls(*(np.zeros(shape, dtype=np.float32) for shape in shapes))

    def zeros_like(self) -> "Scores":
        return Scores(*map(np.zeros_like, self))

    def take(self, indices: Ints) -> "Scores":
        """The scores of these sentences, in this order."""
        nodes = np.append(indices, len(self.position))
        pairs, links = (indices[:, None], indices), (nodes[:, None], nodes)
        places: tuple[Any, ...] = pairs, links, indices, links, pairs, indices, pairs
        return Scores(*(p[at] if p.size else p for p, at in zip(self, places, strict=True)))


def score_from[Set: Sized](
    least: int, score: Callable[[list[Set]], list[Scores]], sets: Sequence[Set], quantiles: int
) -> list[Scores]:
    """Score the sets of at least this many sentences, and give the others zeros."""
    asked = [members for members in sets if len(members) >= least]
    found = iter(score(asked) if asked else ())
    return [next(found) if len(s) >= least else Scores.zeros(len(s), quantiles) for s in sets]


def log_sigmoid(logits: Floats) -> Floats:
    return -np.logaddexp(0.0, -logits)


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def log_softmax(logits: Floats, axis: int) -> Floats:
    shifted = logits - logits.max(axis=axis, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=axis, keepdims=True))


def successor_log_probs(logits: Floats) -> tuple[Floats, Floats]:
    """Return log P(j follows i) normalised over j, then normalised over i."""
    masked = logits.copy()
    np.fill_diagonal(masked, -1e4)
    return log_softmax(masked, axis=1), log_softmax(masked, axis=0)
