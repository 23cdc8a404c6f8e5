"""Merge sort, which needs only O(n log n) of a set's pairs."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest

import numpy as np

from .scores import Floats

Question = tuple[int, int, int]
"""A set's number, and two of its indices with the lower first."""
Ask = Callable[[list[Question]], Iterable[float]]
"""Answers each question with the log-odds that its first index comes first."""


def merge_sort(sizes: Sequence[int], ask: Ask) -> list[list[int]]:
    """Sort several sets at once. Each call of `ask` takes every merge a step further."""
    runs = [[deque([index]) for index in range(size)] for size in sizes]
    while any(len(own) > 1 for own in runs):
        merges = [
            (number, left, right or deque(), deque[int]())
            for number, own in enumerate(runs)
            for left, right in zip_longest(own[::2], own[1::2])
        ]
        active = merges
        while active := [merge for merge in active if merge[1] and merge[2]]:
            answers = ask([(number, left[0], right[0]) for number, left, right, _ in active])
            for (_, left, right, merged), answer in zip(active, answers, strict=True):
                merged.append((left if answer >= 0 else right).popleft())
        runs = [[] for _ in sizes]
        for number, left, right, merged in merges:
            runs[number].append(merged + left + right)
    return [list(own[0]) if own else [] for own in runs]


def sparse_precedence(sizes: Sequence[int], ask: Ask) -> list[Floats]:
    """Each set's precedence logits, from only the pairs that merge sort asks for.

    Any other pair follows the sorted order, as surely as the least sure step between its two.
    """
    asked = [np.full((size, size), np.nan) for size in sizes]

    def record(questions: list[Question]) -> list[float]:
        answers = list(ask(questions))
        for (number, i, j), answer in zip(questions, answers, strict=True):
            asked[number][i, j], asked[number][j, i] = answer, -answer
        return answers

    for matrix, order in zip(asked, merge_sort(sizes, record), strict=True):
        steps = matrix[order[:-1], order[1:]]
        implied = np.zeros_like(matrix)
        for place, index in enumerate(order[:-1]):
            implied[index, order[place + 1 :]] = np.minimum.accumulate(steps[place:])
        np.copyto(matrix, implied - implied.T, where=np.isnan(matrix))
    return asked
