"""How much of a sentence's vocabulary the rest of its text lacks."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from ..decode.scores import Floats
from .summaries import words_of

_STEM = 5
"""Words that share this many first letters count as one."""


def novelty(texts: Sequence[str], stop_words: Collection[str]) -> Floats:
    """For each sentence or block: the share of its content words that no other has, and the log of
    their number."""
    stems = [
        {w[:_STEM].removesuffix("s") for w in words_of(own) if w not in stop_words} for own in texts
    ]
    counts = Counter(stem for own in stems for stem in own)
    new = np.array([sum(counts[stem] == 1 for stem in own) for own in stems])
    return np.column_stack([new / (np.array([*map(len, stems)]) + 1), np.log1p(new)])
