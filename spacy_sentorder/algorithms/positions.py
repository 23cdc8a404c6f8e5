"""Predicted position distributions (PPDs), after Bohn et al. 2019."""

import numpy as np

from .scores import Floats, Ints


def true_quantiles(n: int, quantiles: int) -> Floats:
    """Row i holds the share of the i-th of n equal sentences that lies in each quantile.

    Shares, unlike one label for each sentence, leave no quantile empty in a short text.
    """
    edges = np.arange(quantiles + 1) * n / quantiles
    return np.diff(np.clip(edges - np.arange(n)[:, None], 0, 1), axis=1)


def expected_quantiles(ppd: Floats) -> Floats:
    """The paper's equation 1, for one PPD or a row of them for each sentence."""
    quantiles = ppd.shape[-1]
    return np.clip((ppd * np.arange(1.0, quantiles + 1)).sum(axis=-1), 1, quantiles)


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


def first_quantile_summary(ppd: Floats, size: int) -> list[int]:
    """The `size` sentences likeliest to lie in the first quantile."""
    return np.argsort(-ppd[:, 0], kind="stable")[:size].tolist()
