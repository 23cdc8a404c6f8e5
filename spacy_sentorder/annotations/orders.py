"""What can be worked out from the orderer's records: other orders."""

import heapq
from functools import reduce
from operator import or_

import numpy as np
from spacy.tokens import Doc

from ..segment.writer import Placements, arrange, placed, write
from .cache import text_of
from .findings import Move, replay_moves, written_leaves  # noqa: F401
from .records import ORDER
from .sets import ordered_sets, placements

MAX_ALTERNATIVES = 1000
_LEAST = 1e-300


def ordered_text(doc: Doc) -> str:
    return write(text_of(doc), written_leaves(doc), placements(ordered_sets(doc)))


def alternatives(doc: Doc, k: int) -> list[tuple[list[int], float]]:
    """The k likeliest orders, as sentence indices with a probability. Fewer if no more exist."""
    if not (isinstance(k, int | np.integer) and 1 <= k <= MAX_ALTERNATIVES):
        raise ValueError(f"k must be a whole number from 1 to {MAX_ALTERNATIVES}, not {k}.")
    n = len(ORDER.of_doc(doc, "rank"))
    best: dict[range, range] = {}
    # Each candidate is a loss of log-probability against the best order, and its changes to it.
    candidates: list[tuple[float, tuple[Placements, ...]]] = [(0.0, ())]
    probability = 0.0 if ORDER.unread(doc) else 1.0
    for own in ordered_sets(doc):
        (first, chance), *others = own.posterior().top(k)
        best |= placed(own.units, first.tolist())
        probability *= chance
        options = [
            (np.log(max(chance, _LEAST) / max(other, _LEAST)), placed(own.units, order.tolist()))
            for order, other in others
        ]
        changed = [
            (lost + loss, (*changes, change))
            for rank, (lost, changes) in enumerate(candidates, 1)
            for loss, change in options[: k // rank]
        ]
        candidates = heapq.nsmallest(k, candidates + changed, key=lambda candidate: candidate[0])
    return [
        (arrange(n, reduce(or_, changes, best)), probability * float(np.exp(-lost)))
        for lost, changes in candidates
    ]
