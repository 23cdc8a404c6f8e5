"""Whole `Scores` from a model that predicts only pairs, only positions or only orders."""

import numpy as np

from .scores import MAX_ORDERED, Floats, Ints, Scores, log_softmax, sigmoid

_SUREST = 1e-4


def from_precedence(precedence: Floats, quantiles: int) -> Scores:
    """A sentence's index is the count of those before it, whose mean and variance are known."""
    n = len(precedence)
    before = sigmoid(precedence) * ~np.eye(n, dtype=bool)
    mean = (before.sum(axis=0) + 0.5) / n
    variance = ((before * (1 - before)).sum(axis=0) + 1 / 12) / n**2
    gaps = (np.arange(quantiles) + 0.5) / quantiles - mean[:, None]
    position = -(gaps**2) / (2 * variance[:, None] + 1 / (6 * quantiles**2))
    return Scores(precedence, np.zeros((n + 1, n + 1)), position)


def from_positions(position: Floats) -> Scores:
    """i precedes j as often as a draw from its PPD is lower. A tie counts half."""
    n = len(position)
    if n > MAX_ORDERED:
        return Scores.zeros(0, 0)._replace(position=position)
    ppd = np.exp(log_softmax(position.astype(float), axis=1))
    before = (ppd.cumsum(axis=1) - ppd / 2) @ ppd.T
    return Scores(_log_odds(before), np.zeros((n + 1, n + 1)), position)


def from_orders(orders: Ints, probabilities: Floats, quantiles: int) -> Scores:
    """From a beam, best first. The best has half the weight, so that every decoder returns it."""
    weights = probabilities / 2 + (np.arange(len(orders)) == 0) / 2
    ranks = orders.argsort(axis=1)
    before = np.einsum("k,kij->ij", weights, ranks[:, :, None] < ranks[:, None])
    return from_precedence(_log_odds(before), quantiles)


def _log_odds(before: Floats) -> Floats:
    logs = np.log(before.clip(_SUREST))
    return logs - logs.T
