"""The values of the `decoder` setting."""

from collections.abc import Callable

import numpy as np

from .merge import merge_sort
from .posterior import Posterior
from .scores import Floats

Decoder = Callable[[Posterior], list[int]]
DECODERS: dict[str, Decoder] = {}


def register_decoder(name: str) -> Callable[[Decoder], Decoder]:
    """A decoder gives each index once. Ties go to the lower index, which is a blind choice."""

    def register(decoder: Decoder) -> Decoder:
        DECODERS[name] = decoder
        return decoder

    return register


@register_decoder("best")
def decode_best(posterior: Posterior) -> list[int]:
    return posterior.best().tolist()


@register_decoder("topological")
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


@register_decoder("merge")
def decode_merge(posterior: Posterior) -> list[int]:
    odds = _odds(posterior)
    return merge_sort([posterior.n], lambda asked: (odds[i, j] for _, i, j in asked))[0]


def _odds(posterior: Posterior) -> Floats:
    if posterior.schedule:
        raise ValueError('Pinned sentences, first, last and before need decoder="best".')
    return posterior.pairs - posterior.pairs.T
