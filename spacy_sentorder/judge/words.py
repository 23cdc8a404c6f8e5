"""How much of a sentence's vocabulary the rest of its text shares."""

from collections import Counter
from collections.abc import Collection, Sequence
from math import log1p

import numpy as np

from ..decode.scores import Floats
from .summaries import words_of

_STEM = 5
"""Words that share this many first letters count as one."""
_NEAR = 3
"""The neighbours on each side."""
_USUAL, _UNSEEN = 0.25, 100
"""In a very short text all words are new, so this share of this many more words is counted in."""


def stems_of(text: str, stop_words: Collection[str]) -> set[str]:
    return {word[:_STEM].removesuffix("s") for word in words_of(text) if word not in stop_words}


def wording(texts: Sequence[str], stop_words: Collection[str]) -> Floats:
    """For each sentence or block, the logs of its number of content words and of those that its
    neighbours share; and the share that no other has, less that of the whole text."""
    stems = [stems_of(own, stop_words) for own in texts]
    counts = Counter(stem for own in stems for stem in own)
    once = sum(count == 1 for count in counts.values())
    usual = (once + _USUAL * _UNSEEN) / (counts.total() + _UNSEEN)
    rows = []
    for index, own in enumerate(stems):
        near = stems[max(0, index - _NEAR) : index] + stems[index + 1 : index + 1 + _NEAR]
        shared = set().union(*(own & other for other in near))
        new = sum(counts[stem] == 1 for stem in own) / (len(own) + 1)
        rows.append([log1p(len(own)), log1p(len(shared)), new - usual])
    return np.array(rows)
