"""Predicted position distributions (PPDs), after Bohn et al. 2019."""

import numpy as np

from ..decode.scores import Floats, Ints

_BREAK = 0.25
"""As a share of the text's length."""


def true_quantiles(n: int, quantiles: int) -> Floats:
    """Row i holds the share of the i-th of n equal sentences that lies in each quantile.

    Shares, unlike one label for each sentence, leave no quantile empty in a short text.
    """
    edges = np.arange(quantiles + 1) * n / quantiles
    return np.diff(np.clip(edges - np.arange(n)[:, None], 0, 1), axis=1)


def expected_quantiles(ppd: Floats) -> Floats:
    """The paper's equation 1, for one PPD or a row of them for each sentence."""
    quantiles = ppd.shape[-1]
    return (ppd * np.arange(1.0, quantiles + 1)).sum(axis=-1).clip(1, quantiles)


def ppd_coherence(ppd: Floats) -> float | None:
    """The paper's equation 2: Kendall's τ-a of expected quantile against given position."""
    n = len(ppd)
    if n < 2:
        return None
    expected = expected_quantiles(ppd)
    agreement = sum(np.sign(expected[i + 1 :] - expected[i]).sum() for i in range(n))
    return float(agreement / (n * (n - 1) / 2))


def ppd_order(ppd: Floats, tie_break: Ints) -> list[int]:
    return np.lexsort((tie_break, expected_quantiles(ppd))).tolist()


def ppd_breaks(ppd: Floats) -> list[int]:
    """Sentences whose PPD is far, by earth mover's distance, from the one before.

    The step that any sentence of a sound text takes, 1 / n of the way, is not counted.
    """
    distances = np.abs(np.diff(ppd.cumsum(axis=1), axis=0)).mean(axis=1)
    return (np.flatnonzero(distances > _BREAK + 1 / len(ppd)) + 1).tolist()


def role(ppd: Floats) -> str:
    """The likeliest of the text's first 30%, middle 40% and last 30%."""
    below = np.interp([0, 0.3, 0.7, 1], np.linspace(0, 1, len(ppd) + 1), np.append(0, ppd.cumsum()))
    return ("opening", "body", "closing")[np.diff(below).argmax()]
