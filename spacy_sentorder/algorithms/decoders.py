"""The values of the `decoder` setting."""

from collections.abc import Callable

import numpy as np

from .merging import merge_sort
from .posterior import Posterior
from .scores import Floats


def decode_best(posterior: Posterior) -> list[int]:
    return posterior.best().tolist()


def decode_topological(posterior: Posterior) -> list[int]:
    """Depth-first topological sort (Prabhumoye et al. 2020). An edge that closes a cycle is cut."""
    edges = _odds(posterior) > 0
    unseen = np.ones(len(edges), dtype=bool)
    finished: list[int] = []
    stack: list[int] = []
    while len(finished) < len(edges):
        candidates = edges[stack[-1]] & unseen if stack else unseen
        if candidates.any():
            stack.append(int(candidates.argmax()))
            unseen[stack[-1]] = False
        else:
            finished.append(stack.pop())
    return finished[::-1]


def decode_merge(posterior: Posterior) -> list[int]:
    odds = _odds(posterior)
    return merge_sort([posterior.n], lambda asked: (odds[i, j] for _, i, j in asked))[0]


def _odds(posterior: Posterior) -> Floats:
    if posterior.schedule:
        raise ValueError('Pinned sentences, first, last and before need decoder="best".')
    return posterior.pairs - posterior.pairs.T


DECODERS: dict[str, Callable[[Posterior], list[int]]] = {
    "best": decode_best,
    "topological": decode_topological,
    "merge": decode_merge,
}
