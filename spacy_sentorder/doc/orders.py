"""What can be worked out from the orderer's records: other orders, and moves."""

import heapq
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ..algorithms.posterior import Posterior
from .known import read_rules, schedule_of
from .records import ORDER
from .sentences import blind_order, find_sentences, rebuild_text, sentence_spans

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
    slots = [index for index, sentence in enumerate(find_sentences(doc)) if sentence.text]
    places, moved = {slot: place for place, slot in enumerate(slots)}, slots.copy()
    steps = []
    for move in order_moves(doc):
        source, target = places[move.source], places[move.target]
        steps.append((move, moved[source], moved[target]))
        moved.insert(target, moved.pop(source))
    return steps, [moved[places[i]] if i in places else i for i in range(len(records))]


def revised_text(doc: Doc) -> str:
    return rebuild_text(doc, replay_moves(doc)[1])


def posteriors(doc: Doc) -> Iterator[tuple[list[int], Posterior]]:
    """For each set that was ordered: its members in the canonical order, and its posterior."""
    records = ORDER.of_doc(doc, "links")
    sentences = find_sentences(doc)
    rules = read_rules(doc, sentences)
    for offset, group in groupby(records, lambda record: record["offset"]):
        extent = range(offset, offset + len(list(group)))
        if members := blind_order(sentences, extent):
            rows = [records[index] for index in members]
            precedence = np.array([row["precedence"] for row in rows])
            pairs = np.log(precedence[:, np.array(members) - offset].clip(1e-300))
            opening = [row["opening"] for row in rows]
            links = np.array([*(row["links"] for row in rows), [*opening, 0.0]])
            yield members, Posterior(pairs, links, schedule_of(rules, extent, members))


def alternatives(doc: Doc, k: int) -> list[tuple[list[int], float]]:
    """The k likeliest orders, as sentence indices with a probability. Fewer if no more exist."""
    if not 1 <= k <= MAX_ALTERNATIVES:
        raise ValueError(f"k must be from 1 to {MAX_ALTERNATIVES}, not {k}.")
    best = np.arange(len(ORDER.of_doc(doc, "rank")))
    # Each candidate is a loss of log-probability against the best order, and its changes to it.
    candidates: list[tuple[float, tuple[tuple[list[int], list[int]], ...]]] = [(0.0, ())]
    probability = 1.0
    for members, posterior in posteriors(doc):
        (first, chance), *others = posterior.top(k)
        slots, indices = sorted(members), np.array(members)
        best[slots] = indices[first]
        probability *= chance
        losses = [np.log(max(chance, _LEAST) / max(own, _LEAST)) for _, own in others]
        changed = [
            (lost + loss, (*changes, (slots, indices[order].tolist())))
            for rank, (lost, changes) in enumerate(candidates, 1)
            for loss, (order, _) in zip(losses, others[: k // rank], strict=False)
        ]
        candidates = heapq.nsmallest(k, candidates + changed, key=lambda candidate: candidate[0])
    found = []
    for lost, changes in candidates:
        order = best.copy()
        for slots, filled in changes:
            order[slots] = filled
        found.append((order.tolist(), probability * float(np.exp(-lost))))
    return found
