"""How much vocabulary the sentences on the two sides of each gap share."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from ..decode.scores import Floats
from .words import stems_of

REACHES = 1, 3, 8, 20
"""In sentences. One that lies so far from the gap counts about a third."""


def cohesion(texts: Sequence[str], stop_words: Collection[str]) -> Floats:
    """For the gap before each sentence and for each reach: the cosine of the two sides' words,
    weighted by their rarity in this text, and how unusual that cosine is here."""
    stems = [sorted(stems_of(text, stop_words)) for text in texts]
    counts = Counter(stem for own in stems for stem in own)
    columns = {stem: column for column, stem in enumerate(counts)}
    vectors = np.zeros((len(texts), len(counts)), np.float32)
    for vector, own in zip(vectors, stems, strict=True):
        vector[[columns[stem] for stem in own]] = 1
    vectors *= np.log((len(texts) + 1) / np.array([*counts.values()]))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
    shared, places = vectors @ vectors.T, np.arange(len(texts), dtype=np.float32)
    offsets, found = places - places[:, None] + 0.5, []
    for reach in REACHES:
        nearness = np.exp(-np.minimum(np.abs(offsets) / reach, 20))
        left, right = nearness * (offsets < 0), nearness * (offsets > 0)
        to_left, to_right = left @ shared, right @ shared
        sizes = (to_left * left).sum(axis=1) * (to_right * right).sum(axis=1)
        cosines = (to_left * right).sum(axis=1) / np.sqrt(sizes + 1e-6)
        cosines[0] = cosines[1:].mean()
        found += [4 * cosines, (cosines - cosines.mean()) / (cosines.std() + 0.02)]
    return np.array(found).T
