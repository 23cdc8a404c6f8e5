"""What can be worked out from the orderer's records: other orders, and moves."""

import heapq
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ..segment.writer import Placements, arrange, placed, write
from .cache import text_of
from .records import ORDER
from .sentences import find_leaves, sentence_spans
from .sets import ordered_sets, placements

MAX_ALTERNATIVES = 1000
_LEAST = 1e-300


class Move(NamedTuple):
    sent: Span
    source: int
    """The sentence's index once the earlier moves are made."""
    target: int
    """Its index afterwards."""
    confidence: float


def order_moves(doc: Doc) -> list[Move]:
    records, spans = ORDER.of_doc(doc, "move"), sentence_spans(doc)
    steps = sorted((tuple(r["move"]), index) for index, r in enumerate(records) if r["move"])
    return [Move(spans[index], *step[1:]) for step, index in steps]


def replay_moves(doc: Doc) -> tuple[list[tuple[Move, int, int]], list[int]]:
    """Each move with the given indices of its sentence and of the last one that it passes; and
    the order once all are made. A sentence without text stays in place."""
    records = ORDER.of_doc(doc, "move")
    slots = [index for index, leaf in enumerate(find_leaves(doc)) if leaf.text]
    places, moved = {slot: place for place, slot in enumerate(slots)}, slots.copy()
    steps = []
    for move in order_moves(doc):
        source, target = places[move.source], places[move.target]
        steps.append((move, moved[source], moved[target]))
        moved.insert(target, moved.pop(source))
    return steps, [moved[places[i]] if i in places else i for i in range(len(records))]


def revised_text(doc: Doc) -> str:
    order = replay_moves(doc)[1]
    changed = {range(i, i + 1): range(j, j + 1) for i, j in enumerate(order) if i != j}
    return _write(doc, changed)


def ordered_text(doc: Doc) -> str:
    return _write(doc, placements(ordered_sets(doc)))


def _write(doc: Doc, placements: Placements) -> str:
    leaves = find_leaves(doc)
    if not ORDER.holds(doc, "unread"):  # up to format 3, no stop was ever added
        leaves = [leaf._replace(stop="") for leaf in leaves]
    return write(text_of(doc), leaves, placements)


def alternatives(doc: Doc, k: int) -> list[tuple[list[int], float]]:
    """The k likeliest orders, as sentence indices with a probability. Fewer if no more exist."""
    if not 1 <= k <= MAX_ALTERNATIVES:
        raise ValueError(f"k must be from 1 to {MAX_ALTERNATIVES}, not {k}.")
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
