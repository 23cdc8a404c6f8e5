"""Losses for one text, with their gradients. `ranks[i]` is the true index of sentence i."""

import numpy as np

from .positions import true_quantiles
from .scores import Ints, Scores, log_sigmoid, log_softmax, sigmoid, successor_log_probs

SUCCESSOR_WEIGHT = 0.3
POSITION_WEIGHT = 0.2


def order_loss(scores: Scores, ranks: Ints) -> tuple[float, Scores]:
    """Cross-entropy of precedence, per pair, plus that of each sentence's two neighbours."""
    n = len(ranks)
    before = ranks[:, None] < ranks[None, :]
    per_pair = 1 / before.sum()
    loss = -log_sigmoid(scores.precedence)[before].sum() * per_pair
    d_precedence = -sigmoid(-scores.precedence) * before * per_pair

    tour = np.append(np.argsort(ranks), n)
    links = tour, np.roll(tour, -1)
    forward, backward = successor_log_probs(scores.successor)
    per_link = SUCCESSOR_WEIGHT / (2 * (n + 1))
    loss -= (forward + backward)[links].sum() * per_link
    d_successor = np.exp(forward) + np.exp(backward)
    d_successor[links] -= 2
    return float(loss), Scores(d_precedence, d_successor * per_link, np.zeros_like(scores.position))


def position_loss(scores: Scores, ranks: Ints) -> tuple[float, Scores]:
    """Cross-entropy of each sentence's quantile."""
    n, quantiles = scores.position.shape
    target = true_quantiles(n, quantiles)[ranks]
    log_probs = log_softmax(scores.position, axis=1)
    per_sentence = POSITION_WEIGHT / n
    loss = -(target * log_probs).sum() * per_sentence
    gradient = (np.exp(log_probs) - target) * per_sentence
    return float(loss), scores.zeros_like()._replace(position=gradient)
