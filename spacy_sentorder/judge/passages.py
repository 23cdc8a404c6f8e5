"""Cut a long text, as given, into passages that a model can judge one at a time.

This serves coherence, moves and sections. Ordering never uses it, since the cuts follow the input.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..decode.scores import Floats

_WHOLE = 24, 3600
"""Up to this many sentences and characters, a text is one passage."""
_PART = 13, 1800
_LONGEST_READ = 280
"""About how many characters a model reads of one sentence."""


def cut_passages(lengths: Sequence[int], margin: int) -> list[range]:
    """Passages of like size over sentences of these lengths, each `margin` wider at both ends."""
    n = len(lengths)
    read = np.minimum(lengths, _LONGEST_READ)
    if n <= _WHOLE[0] and read.sum() <= _WHOLE[1]:
        return [range(n)] if n else []
    load = np.maximum(1 / _PART[0], read / _PART[1]).cumsum()
    cuts = np.searchsorted(load, np.linspace(0, load[-1], int(np.ceil(load[-1])) + 1)[1:-1])
    return [
        range(max(0, start - margin), min(n, stop + margin))
        for start, stop in pairwise([0, *cuts.tolist(), n])
    ]


def stitch(passages: Sequence[Sequence[int]], values: Sequence[Floats], n: int) -> Floats:
    """For each of n sentences, its value from the passage that has most context around its start.

    `passages` holds sentence indices in rising order. A sentence in none of them gets NaN.
    """
    stitched = np.full((n, *(values[0].shape[1:] if values else ())), np.nan)
    most = np.full(n, -1)
    for passage, value in zip(passages, values, strict=True):
        indices, places = np.array(passage, dtype=int), np.arange(len(passage))
        context = np.minimum(places, len(passage) - places)
        better = context > most[indices]
        stitched[indices[better]], most[indices[better]] = value[better], context[better]
    return stitched
