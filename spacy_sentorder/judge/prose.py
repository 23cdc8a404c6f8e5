"""Whether a passage is connected prose at all, in whatever order it stands."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from ..decode.scores import Floats, Scores, sigmoid
from .summaries import words_of

_RUN = 3
"""Words repeat in any text, so repeats are counted in runs of this many."""
_USUAL_REPEATS, _USUAL_STOP_WORDS = 0.1, 0.3
COLUMNS = 7


def prose_evidence(scores: Scores, sentences: Sequence[str], stop_words: Collection[str]) -> Floats:
    """For two or more sentences, on average: the best link to each, and its worst; how well each
    belongs with the rest, at best and in all. Then how far the text passes the usual share of
    repeats, and falls short of that of stop words; and a constant."""
    n = len(sentences)
    judged = np.zeros(4)
    if scores.together.size:
        others = ~np.eye(n + 1, n, dtype=bool)
        links = scores.link[:, :n].max(axis=0, where=others, initial=-np.inf)
        together = scores.together[others[:n]].reshape(n, n - 1)
        judged[:] = links.mean(), np.quantile(links, 0.25), together.max(1).mean(), together.mean()
    words = [words_of(sentence) for sentence in sentences]
    runs = Counter(
        tuple(own[i : i + _RUN]) for own in words for i in range(max(1, len(own) - _RUN + 1))
    )
    repeats = 1 - len(runs) / runs.total()
    common = np.mean([word in stop_words for own in words for word in own] or [False])
    usual = _USUAL_STOP_WORDS if stop_words else 0
    lexical = max(0, repeats - _USUAL_REPEATS), max(0, usual - common)
    return np.array([*judged, *(10 * share for share in lexical), 1])


def prose(
    scores: Scores, sentences: Sequence[str], stop_words: Collection[str], weights: Sequence[float]
) -> float:
    """A probability. A model that has no weights for this takes everything for prose."""
    if not weights:
        return 1.0
    return float(sigmoid(prose_evidence(scores, sentences, stop_words) @ np.array(weights)))
