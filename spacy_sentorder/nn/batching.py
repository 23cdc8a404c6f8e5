"""Batching by a budget, and finding one's way in a batch without padding."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..decode.scores import Ints


def batch_by_size(sizes: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices of items of like size, in batches that fit the budget once padded."""
    batch: list[int] = []
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        if batch and (len(batch) + 1) * sizes[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def starts_of(sizes: Ints) -> Ints:
    """Where each of the groups of these sizes starts, once they are laid end to end."""
    return sizes.cumsum() - sizes


def places_in(sizes: Ints) -> Ints:
    """For the members of those groups, each one's index in its own."""
    return np.arange(sizes.sum()) - starts_of(sizes).repeat(sizes)
