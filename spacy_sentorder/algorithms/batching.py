"""Batching by a budget."""

from collections.abc import Iterator, Sequence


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
