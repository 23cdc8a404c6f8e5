"""Fit a calibration to a model's scores of held-out texts, which follow each text's given order.

Each fit starts from the present numbers and is drawn back to them, so a few texts change little.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..decode.calibration import Calibration, Scales
from ..decode.posterior import Posterior
from ..decode.scores import Floats, Scores, log_sigmoid, sigmoid
from .moves import best_repair

FALSE_ALARMS = 0.02
"""On held-out paragraphs, which leaves unseen genres room below 5%."""

_PRIOR = 10.0
"""The precision of a normal prior on each weight."""
_LOOSER = 1.5
_SCALE_STEP, _STEP_COST = 0.85, 2.0
"""The scales change by this factor only where each step gains this much log-likelihood."""


def fit_scales(texts: Sequence[Scores], scales: Scales) -> Scales:
    """Caution draws confidence towards a half, which can't cure a model that is too sure of
    unlikely orders too. So pairs and links are also scaled, both alike, which changes no order."""

    def fit(steps: int) -> tuple[float, Scales]:
        pairs, links = (round(own * _SCALE_STEP**steps, 4) for own in scales[:2])
        posteriors = [Posterior.of(scores, Scales(pairs, links, 1)) for scores in texts]
        top = np.clip([own.probability(own.best()) for own in posteriors], 1e-6, 1 - 1e-6)
        odds = np.log(top / (1 - top))
        right = np.array([(np.diff(own.best()) > 0).all() for own in posteriors])
        caution = max(0.05, *logistic(odds[:, None], right, [scales.caution]))
        loss = -log_sigmoid(np.where(right, odds, -odds) * caution).sum()
        return float(loss) + _STEP_COST * abs(steps), Scales(pairs, links, caution)

    return min(map(fit, (-1, 0, 1, 2)))[1]


def fit_margin(texts: Sequence[Scores], calibration: Calibration) -> float:
    """Too few texts to show the rate of false alarms can raise the margin, but not lower it."""
    margin, scales = calibration.move_margin, calibration.scales
    repairs = (best_repair(Posterior.of(scores, scales), margin) for scores in texts)
    odds = [repair.odds for repair in repairs if repair]
    found = float(np.ceil(100 * np.quantile(odds, 1 - FALSE_ALARMS, method="higher")) / 100)
    enough = len(texts) * FALSE_ALARMS >= 2 and np.isfinite(found)
    return found if enough else max(margin, found)


def logistic(
    evidence: Floats, labels: NDArray, start: Sequence[float], weights: Floats | float = 1.0
) -> tuple[float, ...]:
    """Logistic regression by Newton's method, with a prior around `start`."""

    def loss(values: Floats) -> float:
        fit = weights * log_sigmoid((2.0 * labels - 1) * (evidence @ values))
        return float(_PRIOR * np.square(values - start).sum() / 2 - fit.sum())

    values = np.array(start, dtype=float)
    for _ in range(50):
        chances = sigmoid(evidence @ values)
        gradient = evidence.T @ (weights * (chances - labels)) + _PRIOR * (values - start)
        curvature = (evidence.T * (weights * chances * (1 - chances))) @ evidence
        step = np.linalg.solve(curvature + _PRIOR * np.eye(len(values)), gradient)
        while loss(values - step) > loss(values) and np.abs(step).max() > 1e-6:
            step /= 2
        values -= step
        if np.abs(step).max() < 1e-4:
            break
    return tuple(values.round(3).tolist())


def descend[Weights: tuple](
    start: Weights, names: Sequence[str], errors: Callable[[Weights], Floats]
) -> Weights:
    """Halve or double each named value, while that lowers the errors by two standard errors."""
    errors = cache(errors)
    best, least = start, errors(start)
    for name in names:
        for factor in (0.5, 2, 0.5, 2):
            tried = best._replace(**{name: getattr(best, name) * factor})  # type: ignore[attr-defined]
            gains = least - (own := errors(tried))
            if len(gains) >= 10 and gains.mean() > 2 * gains.std() / np.sqrt(len(gains)):
                best, least = tried, own
    return best


def logistic_at_scale(
    evidence: Floats, labels: NDArray, start: Sequence[float], weights: Floats | float = 1.0
) -> list[float]:
    """For columns of any spread, the last of them constant, which the prior leaves nearly free."""
    centre, spread = evidence.mean(axis=0), evidence.std(axis=0).clip(0.3) / _LOOSER
    centre[-1], spread[-1] = 0, 0.02
    first = np.array(start) * spread
    first[-1] += centre @ start * spread[-1]
    values = logistic((evidence - centre) / spread, labels, first.tolist(), weights) / spread
    values[-1] -= centre @ values
    return values.round(3).tolist()
