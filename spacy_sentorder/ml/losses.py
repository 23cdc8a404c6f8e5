"""Losses for one text, with their gradients. Each skips what the text or the model can't tell."""

import itertools
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..annotations.truth import UNKNOWN, Truth, true_order
from ..decode.scores import Floats, Scores, log_sigmoid, log_softmax, sigmoid, successor_log_probs
from ..judge.positions import true_quantiles

SUCCESSOR_WEIGHT = 0.3
LINK_WEIGHT = 0.3
POSITION_WEIGHT = 0.2
TOGETHER_WEIGHT = 0.3
OPENS_WEIGHT = 0.3
SALIENCE_WEIGHT = 2.0


def order_loss(scores: Scores, truth: Truth) -> tuple[float, Scores]:
    """Cross-entropy of precedence, of each sentence's two neighbours, and of each link alone."""
    n, gradient = len(truth), scores.zeros_like()
    same_text = truth["source"][:, None] == truth["source"]
    distance = same_text * (truth["place"] - truth["place"][:, None])
    loss = 0.0
    if scores.precedence.size:
        loss += _binary(scores.precedence, gradient.precedence, True, distance > 0, 1.0)

    if scores.choices.size:
        loss += _categorical(scores.choices, gradient.choices, np.eye(n)[true_order(truth)], 1.0)

    if scores.successor.size and _has_one_order(truth):
        tour = np.append(true_order(truth), n)
        links = tour, np.roll(tour, -1)
        forward, backward = successor_log_probs(scores.successor)
        per_link = SUCCESSOR_WEIGHT / (2 * (n + 1))
        loss -= float((forward + backward)[links].sum() * per_link)
        gradient.successor[:] = (np.exp(forward) + np.exp(backward)) * per_link
        gradient.successor[links] -= 2 * per_link

    if scores.link.size:
        follows = np.pad(distance == 1, (0, 1))
        follows[n, :n] = truth["place"] == 0
        judged = ~np.eye(n + 1, dtype=bool)
        judged[:, n] = False
        # The two classes count the same, so that the logit doesn't fall as sets grow.
        for label in (True, False):
            chosen = judged & (follows == label)
            loss += _binary(scores.link, gradient.link, label, chosen, LINK_WEIGHT / 2)
    return loss, gradient


def position_loss(scores: Scores, truth: Truth) -> tuple[float, Scores]:
    """Cross-entropy of each sentence's quantile and section, and squared error of its salience."""
    n, quantiles = scores.position.shape
    loss, gradient = 0.0, scores.zeros_like()
    if _has_one_order(truth):
        target = true_quantiles(n, quantiles)[true_order(truth).argsort()]
        loss += _categorical(scores.position, gradient.position, target, POSITION_WEIGHT)
    if not scores.together.size:
        return loss, gradient

    same_text = truth["source"][:, None] == truth["source"]
    together = same_text & (truth["section"][:, None] == truth["section"])
    judged = np.triu(~same_text | (truth["section"] != UNKNOWN), 1)
    loss += _binary(scores.together, gradient.together, together, judged, TOGETHER_WEIGHT)
    opens, known = truth["opens"] == 1, truth["opens"] != UNKNOWN
    loss += _binary(scores.traits[:, 0], gradient.traits[:, 0], opens, known, OPENS_WEIGHT)
    error = np.nan_to_num(scores.traits[:, 1] - truth["salience"])
    gradient.traits[:, 1] = error * SALIENCE_WEIGHT / n
    return loss + float((error**2).mean() * SALIENCE_WEIGHT / 2), gradient


def whole_loss(scores: Scores, truth: Truth) -> tuple[float, Scores]:
    """What the two components learn together."""
    (first, one), (second, other) = order_loss(scores, truth), position_loss(scores, truth)
    return first + second, Scores(*map(np.add, one, other))


def mean_loss(
    text_loss: Callable[[Scores, Truth], tuple[float, Scores]],
    scores: Sequence[Scores],
    truths: Sequence[Truth],
    starmap: Callable[..., Iterable[tuple[float, Scores]]] = itertools.starmap,
) -> tuple[float, list[Scores]]:
    """Each text counts by its number of sentences, so that long ones are worth their cost."""
    total = sum(map(len, truths))
    loss, gradients = 0.0, []
    found = starmap(text_loss, zip(scores, truths, strict=True))
    for (own, gradient), truth in zip(found, truths, strict=True):
        share = len(truth) / total
        loss += share * own
        gradients.append(Scores(*(share * part for part in gradient)))
    return loss, gradients


def _has_one_order(truth: Truth) -> bool:
    return len(set(truth["source"])) == 1 and len(set(truth["place"])) == len(truth)


def _categorical(logits: Floats, gradient: Floats, target: Floats, weight: float) -> float:
    """The mean cross-entropy of the rows. Its gradient is written to `gradient`."""
    log_probs = log_softmax(logits, axis=1)
    gradient[:] = (np.exp(log_probs) - target) * weight / len(logits)
    return float(-(target * log_probs).sum() * weight / len(logits))


def _binary(
    logits: Floats,
    gradient: Floats,
    labels: NDArray[np.bool_] | bool,
    judged: NDArray[np.bool_],
    weight: float,
) -> float:
    """The mean cross-entropy of the judged logits. Its gradient is added to `gradient`."""
    each = weight / max(1, int(judged.sum()))
    gradient += (sigmoid(logits) - labels) * judged * each
    return float(-log_sigmoid(np.where(labels, logits, -logits))[judged].sum() * each)
