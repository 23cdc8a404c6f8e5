"""How well each sentence reads where it stands. Scores here follow the text's given order."""

from collections.abc import Sequence

import numpy as np

from ..decode.posterior import link_log_probs
from ..decode.scores import Floats, Scores, sigmoid


def flow_evidence(scores: Scores) -> Floats:
    """For each of two or more sentences: the link to it, alone and against its rivals; the share
    of the others that are on the right side of it; and a constant."""
    n = len(scores.precedence)
    steps = np.arange(n) - 1, np.arange(n)  # index -1 is the edge of the text
    among_rivals = link_log_probs(scores)[steps] + np.log(n)
    alone = scores.link[steps] if scores.link.size else among_rivals
    agreement = np.triu(2 * sigmoid(scores.precedence.astype(float)) - 1, 1)
    placed = (agreement + agreement.T).sum(axis=1) / (n - 1)
    return np.column_stack([alone, among_rivals, placed, np.ones(n)])


def flow(scores: Scores, weights: Sequence[float]) -> Floats:
    """A number in [0, 1] for each sentence. Their mean is the text's coherence."""
    return sigmoid(flow_evidence(scores) @ np.array(weights))
