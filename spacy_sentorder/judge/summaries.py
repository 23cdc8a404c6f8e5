"""Rank a text's sentences for a summary. Everything here follows the text's given order."""

import heapq
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from math import expm1

import numpy as np

from ..decode.calibration import SummaryWeights
from ..decode.scores import Floats, Scores
from .positions import ppd_coherence

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
_NEARLY_ALL = 0.75
_SHORT_TEXT = 30
"""In sentences. In a longer text, a word costs less."""


def words_of(sentence: str) -> list[str]:
    """Words in lower case. In Chinese and Japanese each character counts as one."""
    return _WORD.findall(sentence.lower())


def content_words(sentence: str, stop_words: Collection[str], stem: int) -> set[str]:
    words = (word for word in words_of(sentence) if word not in stop_words)
    return {word[: stem or None] if word.isalpha() else word for word in words}


def salience_of(scores: Scores) -> Floats:
    return scores.traits[:, 1] if scores.traits.size else np.zeros(len(scores.position))


def prominence(ppd: Floats, salience: Floats, weights: SummaryWeights) -> Floats:
    """Greatest for the sentences that stand early, read like an opening or are salient."""
    trust = np.clip((ppd_coherence(ppd) or 0.0) / weights.trusted, 0, 1)
    lead = 1 / (1 + np.arange(len(ppd)) / weights.lead_half)
    early = weights.floor + weights.lead * trust * lead + weights.opening * ppd[:, 0]
    return early * np.exp(weights.salience * salience)


def cover(
    sentences: Sequence[str],
    stop_words: Collection[str],
    prominence: Floats,
    weights: SummaryWeights,
    texts: int = 1,
    last: Collection[int] = (),
) -> Floats:
    """What each sentence adds to those that score higher, less a cost for its length.

    A word is worth the chance that a summary holds it, which grows with the prominence of each
    sentence that uses it. It counts only once. The sentences may come from several `texts`.
    Those in `last` score below all others.
    """
    all_words = [words_of(sentence) for sentence in sentences]
    content = [sorted(content_words(own, stop_words, weights.stem)) for own in sentences]
    exposure: dict[str, float] = defaultdict(float)
    for words, amount in zip(content, prominence.tolist(), strict=True):
        for word in words:
            exposure[word] += amount
    worth = {word: -expm1(-amount) for word, amount in exposure.items()}
    cost = weights.word_cost / max(1, len(sentences) / texts / _SHORT_TEXT) ** weights.long_text

    def gain(index: int) -> float:
        return sum(worth[word] for word in content[index]) - cost * len(all_words[index])

    # Gains only fall as words are used up, so a stale one that still leads is the greatest.
    scores = np.zeros(len(sentences))
    waiting = sorted((-gain(index), index) for index in range(len(scores)) if index not in last)
    while waiting:
        _, index = heapq.heappop(waiting)
        fresh = -gain(index), index
        if waiting and fresh > waiting[0]:
            heapq.heappush(waiting, fresh)
        else:
            scores[index] = -fresh[0]
            worth.update(dict.fromkeys(content[index], 0.0))
    scores[[*last]] = scores.min(initial=0) - 1
    return scores


def fill(
    ranked: Iterable[int],
    sentences: Sequence[str],
    lengths: Sequence[int] = (),
    size: int | None = None,
    words: int | None = None,
    repeats: Callable[[int, int], bool] | None = None,
) -> list[int]:
    """The first that fit both budgets, less any with the same words as one before it, or that
    `repeats` one."""
    chosen: dict[tuple[str, ...], int] = {}
    for index in ranked:
        if size is not None and len(chosen) + 1 > size:
            break
        if words is not None and lengths[index] > words:
            continue
        key = tuple(words_of(sentences[index]))
        if key not in chosen and not (repeats and any(repeats(index, i) for i in chosen.values())):
            chosen[key] = index
            words = None if words is None else words - lengths[index]
    return list(chosen.values())


def says_again(new: set[str], old: set[str]) -> bool:
    """Whether one sentence's content words are nearly all in the other."""
    least = min(len(new), len(old))
    return len(new & old) >= max(3, _NEARLY_ALL * least)


def true_salience(sentences: Sequence[str], summary: str) -> Floats:
    """How much of each sentence's words and pairs of words a summary holds, as a z-score."""

    def grams(text: str) -> set[tuple[str, ...]]:
        words = words_of(text)
        return {*zip(words), *zip(words, words[1:], strict=False)}

    wanted = grams(summary)
    # The constant keeps a fragment of a few common words from scoring high.
    shares = np.array([len(own & wanted) / (len(own) + 20) for own in map(grams, sentences)])
    return (shares - shares.mean()) / (shares.std() or 1)
