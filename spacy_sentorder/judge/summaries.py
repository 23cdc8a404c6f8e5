"""Rank a text's sentences for a summary. Everything here follows the text's given order."""

import heapq
import re
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from ..decode.calibration import SummaryWeights
from ..decode.scores import Floats
from .positions import ppd_coherence

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


def words_of(sentence: str) -> list[str]:
    """Words in lower case. In Chinese and Japanese each character counts as one."""
    return _WORD.findall(sentence.lower())


def summary_scores(
    sentences: Sequence[str],
    stop_words: Collection[str],
    ppd: Floats,
    salience: Floats,
    weights: SummaryWeights,
) -> Floats:
    """What each sentence adds to those that score higher, less a cost for its length.

    A word is worth the chance that a summary holds it, which grows with each sentence that uses
    it, and most with those that stand early or read like an opening. It counts only once.
    """
    trust = np.clip((ppd_coherence(ppd) or 0.0) / weights.trusted, 0, 1)
    lead = 1 / (1 + np.arange(len(sentences)) / weights.lead_half)
    prominence = (
        weights.floor + weights.lead * trust * lead + weights.opening * ppd[:, 0]
    ) * np.exp(weights.salience * salience)
    all_words = [words_of(sentence) for sentence in sentences]
    content = [sorted({w for w in words if w not in stop_words}) for words in all_words]
    exposure: dict[str, float] = defaultdict(float)
    for words, amount in zip(content, prominence.tolist(), strict=True):
        for word in words:
            exposure[word] += amount
    worth = dict(zip(exposure, (-np.expm1(-np.array([*exposure.values()]))).tolist(), strict=True))

    def gain(index: int) -> float:
        return sum(worth[word] for word in content[index]) - weights.word_cost * len(
            all_words[index]
        )

    # Gains only fall as words are used up, so a stale one that still leads is the greatest.
    scores = np.zeros(len(sentences))
    waiting = sorted((-gain(index), index) for index in range(len(sentences)))
    while waiting:
        _, index = heapq.heappop(waiting)
        fresh = -gain(index), index
        if waiting and fresh > waiting[0]:
            heapq.heappush(waiting, fresh)
        else:
            scores[index] = -fresh[0]
            worth.update(dict.fromkeys(content[index], 0.0))
    return scores


def true_salience(sentences: Sequence[str], summary: str) -> Floats:
    """How much of each sentence's words and pairs of words a summary holds, as a z-score."""

    def grams(text: str) -> set[tuple[str, ...]]:
        words = words_of(text)
        return {*zip(words), *zip(words, words[1:], strict=False)}

    wanted = grams(summary)
    # The constant keeps a fragment of a few common words from scoring high.
    shares = np.array([len(own & wanted) / (len(own) + 20) for own in map(grams, sentences)])
    return (shares - shares.mean()) / (shares.std() or 1)
