"""Choose which of a review's suspects to report, and put each in plain words."""

from collections.abc import Iterator
from textwrap import shorten

import numpy as np

from ..annotations.findings import StoredFinding
from ..annotations.records import Record
from ..decode.scores import sigmoid
from ..judge.moves import longest_rising, steps_to
from ..judge.repeats import find_repeats
from ..segment.parts import Part, step_number
from ..segment.writer import placed
from .drafts import Draft
from .review import Review, Suspect

_QUOTED = 50


def to_records(review: Review, threshold: float) -> list[Record]:
    """The `finding` and `move` of each sentence."""
    draft = review.draft
    records: list[Record] = [{"finding": None, "move": None} for _ in draft.leaves]
    found = list(choose(review, threshold))
    for own in found:
        records[own.own[0]]["finding"] = own._asdict()
    for number, (sentence, *move) in enumerate(_moves(draft, found)):
        records[int(sentence)]["move"] = [number, *move]
    return records


def choose(review: Review, threshold: float) -> Iterator[StoredFinding]:
    """No two moves touch one paragraph, and none touches one with a fault of another kind, since
    that fault may be all that is wrong with it."""
    draft, weights, prior = review.draft, review.calibration.findings, review.rarity
    muted = review.muted
    repeats = [own for own in find_repeats(draft.text, draft.leaves) if own.confidence >= threshold]
    named = {own.sentence for own in repeats}
    busy = {index for own in repeats for index in draft.homes[own.sentence]} | muted["misplaced"]
    for index, first, exact, confidence in repeats:
        if index in review.wanted and index not in muted["repeated"]:
            where = "the sentence before it" if first == index - 1 else f"line {draft.line(first)}"
            reason = f"it {'' if exact else 'nearly '}repeats {where}"
            yield _plain(draft, "repeated", index, confidence, "cut", reason)._replace(
                other=[first, first + 1]
            )

    suspects = [own for case in review.cases for own in review.suspects(case)]
    odds = np.array([own.odds(weights) - prior for own in suspects])
    rated = [
        own for own in zip(sigmoid(odds).tolist(), suspects, strict=True) if own[0] >= threshold
    ]
    # Context misleads too often to raise an alarm, so a transfer only explains another one.
    alarmed = {suspect.case.part.heads[0] for _, suspect in rated if not suspect.transfer}
    rated = [own for own in rated if own[1].case.part.heads[0] in alarmed]
    for confidence, suspect in sorted(rated, key=_precedence):
        touched = _touched(draft, suspect)
        stray = suspect.kind in ("stray", "lone")
        # Strays are the lesser part of a paragraph, since the rest is what they stray from.
        crowded = 2 * (len(named & touched) + 1) > max(2, len(touched))
        if suspect.sentence in named or (crowded if stray else not busy.isdisjoint(touched)):
            continue
        busy |= touched
        if suspect.sentence is None:
            yield from _repaired(draft, suspect, confidence)
            continue
        named.add(suspect.sentence)
        if suspect.transfer:
            yield _transferred(draft, suspect, confidence)
        elif suspect.sentence not in muted["off-topic"]:
            reason = "it has little to do with the sentences around it"
            yield _plain(draft, "off-topic", suspect.sentence, confidence, "cut or explain", reason)


def _touched(draft: Draft, suspect: Suspect) -> set[int]:
    """The leaves of its paragraphs, or of the items from the first that moves to the last."""
    part, repair = suspect.case.part, suspect.case.repair
    if own := suspect.transfer:
        return {*draft.homes[own.sentence], *draft.homes[own.beside]}
    if repair and part.kind != "prose":
        changed = np.flatnonzero(repair.order != np.arange(len(part.units)))
        part = part.cut(range(changed[0], changed[-1] + 1))
    return {*part.leaves}


def _precedence(rated: tuple[float, Suspect]) -> tuple[int, float]:
    """A sentence of another paragraph looks like a stray, and either makes any order look wrong."""
    return ("transfer", "lone", "stray", "repair").index(rated[1].kind), -rated[0]


def _plain(
    draft: Draft, kind: str, index: int, confidence: float, verb: str, reason: str
) -> StoredFinding:
    home = draft.homes[index]
    advice = f"{verb} {_quoted(draft, index)}"
    return StoredFinding(kind, [index, index + 1], _ends(home), confidence, advice, reason)


def _transferred(draft: Draft, suspect: Suspect, confidence: float) -> StoredFinding:
    assert suspect.transfer
    index, beside, after = suspect.transfer
    side, line = "after" if after else "before", draft.line(draft.homes[beside].start)
    reason = f"it belongs with the paragraph at line {line}"
    own = _plain(draft, "misplaced", index, confidence, "move", reason)
    advice = f"{own.advice} {side} {_quoted(draft, beside)}"
    return own._replace(advice=advice, other=[beside, beside + 1], side=side)


def _repaired(draft: Draft, suspect: Suspect, confidence: float) -> Iterator[StoredFinding]:
    part, repair = suspect.case.part, suspect.case.repair
    assert repair
    order: list[int] = repair.order.tolist()
    changed = placed(part.units, order).items()
    placements = [[*_ends(place), *_ends(unit)] for place, unit in changed if place != unit]
    settled = longest_rising(order)
    for place, own in enumerate(order):
        if own not in settled:
            after = place == len(order) - 1 or (place > 0 and place >= own)
            unit, other = part.units[own], part.units[order[place - 1 if after else place + 1]]
            side = "after" if after else "before"
            advice = f"move {_quoted(draft, unit.start)} {side} {_quoted(draft, other.start)}"
            reason = _why_moved(draft, part, order, place, after)
            yield StoredFinding(
                "misplaced",
                *(_ends(unit), _ends(part.leaves), confidence, advice, reason),
                *(_ends(other), side, placements),
            )


def _why_moved(draft: Draft, part: Part, order: list[int], place: int, after: bool) -> str:
    own = order[place]
    numbers = [step_number(draft.text, draft.leaves[part.heads[i]]) for i in sorted((own, place))]
    if order[own] == place and all(numbers) and len({*numbers}) > 1:  # Markdown allows "1." for all
        return "steps {} and {} seem to be swapped".format(*numbers)
    whole = {"prose": "paragraph", "steps": "procedure", "bullets": "list"}[part.kind]
    if place in (0, len(order) - 1):
        return f"it reads like the {'end' if place else 'start'} of its {whole}"
    one = {"prose": "sentence", "steps": "step", "bullets": "item"}[part.kind]
    return f"it {'follows on from' if after else 'leads up to'} that {one}"


def _moves(draft: Draft, found: list[StoredFinding]) -> Iterator[tuple[float, ...]]:
    """Each sentence that moves, with its source, target and confidence. Moves between paragraphs
    come last, since only they shift the sentences of others."""
    parts = {tuple(_ends(part.leaves)): part for part in draft.parts}
    repairs: dict[tuple[int, ...], list[StoredFinding]] = {}
    for own in found:
        if own.placements:
            repairs.setdefault(tuple(own.part), []).append(own)
    for ends, group in sorted(repairs.items()):
        part = parts[ends]
        filled = {range(a, b): range(c, d) for a, b, c, d in group[0].placements}
        wanted = [index for unit in part.units for index in filled.get(unit, unit)]
        slots, moving = sorted(wanted), {index for own in group for index in range(*own.own)}
        for step in steps_to(wanted, set(wanted) - moving):
            yield step.sentence, slots[step.source], slots[step.target], group[0].confidence
    order = list(range(len(draft.leaves)))
    for own in sorted(found, key=lambda own: own.own[0]):
        if own.side and own.other and not own.placements:
            order.pop(source := order.index(own.own[0]))
            order.insert(target := order.index(own.other[0]) + (own.side == "after"), own.own[0])
            yield own.own[0], source, target, own.confidence


def _quoted(draft: Draft, index: int) -> str:
    shown = draft.sentences[index].shown
    short = shorten(shown, _QUOTED, placeholder="...")
    return f'"{short if short != "..." else shown[: _QUOTED - 3] + short}"'


def _ends(unit: range) -> list[int]:
    return [unit.start, unit.stop]
