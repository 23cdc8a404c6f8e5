"""What a model says about one set of sentences."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]

MAX_ORDERED = 3000
"""The most sentences in one set whose pairs are scored. Larger sets get positions alone."""


class Scores(NamedTuple):
    """Logits for n sentences, or the gradient of a loss with respect to them."""

    precedence: Floats
    """(n, n), antisymmetric: i comes somewhere before j."""
    successor: Floats
    """(n + 1, n + 1): j directly follows i. Index n is the edge of the text, so row n scores
    the first sentence and column n the last."""
    position: Floats
    """(n, Q): the quantile of the text in which the sentence lies."""

    @classmethod
    def zeros(cls, n: int, quantiles: int) -> "Scores":
        shapes = (n, n), (n + 1, n + 1), (n, quantiles)
        return cls(*(np.zeros(shape, dtype=np.float32) for shape in shapes))

    def zeros_like(self) -> "Scores":
        return self.zeros(*self.position.shape)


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
