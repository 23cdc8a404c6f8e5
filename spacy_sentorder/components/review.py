"""Check a draft. Each part is read alone, and the doubtful ones again among their neighbours."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..annotations.sentences import Sentence
from ..decode.calibration import Calibration, FindingWeights
from ..decode.scores import Floats, Ints
from ..judge import findings
from ..judge.moves import Repair, best_repair
from ..judge.words import novelty
from ..segment.lines import Range
from ..segment.parts import Part
from ..segment.revisions import Transfer
from ..segment.switches import switched_off
from .base import Scored, SentenceSetPipe
from .drafts import Draft
from .sets import ScoredSet


@dataclass
class Case:
    part: Part
    members: list[int]
    own: ScoredSet | None = None
    repair: Repair | None = None
    wide: ScoredSet | None = None
    window: Sequence[int] = ()
    """The members of `wide` in text order."""


class Suspect(NamedTuple):
    kind: str
    """The field of `FindingWeights` that weighs its evidence."""
    case: Case
    evidence: Floats
    sentence: int | None = None
    """None for the repair of a whole part."""
    transfer: Transfer | None = None

    def odds(self, weights: FindingWeights) -> float:
        return float(self.evidence @ getattr(weights, self.kind))


class Review:
    def __init__(
        self,
        sentences: list[Sentence],
        pins: Collection[int],
        stop_words: Collection[str],
        calibration: Calibration,
        only: Sequence[Range] | None = None,
    ) -> None:
        """With `only`, just the parts that touch those characters are checked."""
        self.draft = draft = Draft(sentences, pins)
        self.calibration, self._stop_words = calibration, stop_words
        self.muted = switched_off(draft.text, draft.leaves)
        self.wanted = set(range(len(sentences))) if only is None else draft.touching(only)
        read = self.wanted - (self.muted["misplaced"] & self.muted["off-topic"])
        cases = map(Case, draft.parts, draft.members)
        self.cases = [case for case in cases if not read.isdisjoint(case.part.leaves)]

    @cached_property
    def novelty(self) -> Floats:
        """Headings and code count as the text's words too."""
        text, leaves = self.draft.text, self.draft.leaves
        return novelty([own.text or text[own.start : own.end] for own in leaves], self._stop_words)

    def first_sets(self) -> list[list[int]]:
        """Those that hold only the Doc's own sentences, and that other results may share."""
        n = len(self.draft.leaves)
        return [case.members for case in self.cases if case.members[1:] and max(case.members) < n]

    def set_own(self, case: Case, own: ScoredSet) -> None:
        posterior = own.posterior(self.calibration.scales).take(_places(own, case.members))
        margin, swaps = self.calibration.move_margin, case.part.kind == "steps"
        case.own, case.repair = own, best_repair(posterior, margin, case.part.held, swaps)

    def doubts(self, case: Case) -> Floats:
        own = case.own.scores if case.own else None
        return findings.doubts(own, case.repair, self.novelty[case.part.heads])

    def doubtful(self, limits: Sequence[float]) -> list[Case]:
        return [case for case in self.cases if (self.doubts(case) > limits).any()]

    def window(self, case: Case) -> list[int]:
        before, after = self.draft.context(case.part)
        return [*before, *case.members, *after]

    def suspects(self, case: Case) -> Iterator[Suspect]:
        """Each fault that it might have, once it has had its second reading."""
        if not case.wide:
            return
        part, window = case.part, list(case.window)
        reading = findings.Reading(
            case.own.scores.take(_places(case.own, case.members)) if case.own else None,
            case.wide.scores.take(_places(case.wide, window)),
            window.index(case.members[0]),
            self.novelty[part.heads],
        )
        if case.repair:
            yield Suspect("repair", case, findings.repair_evidence(reading, case.repair, part.kind))
        if part.kind == "prose" and reading.wide.together.size and len(window) > 2:
            for head, row in zip(part.heads, findings.stray_evidence(reading), strict=True):
                yield Suspect("stray", case, row, head)
            better = findings.better_gaps(reading, self.calibration.scales)
            for transfer, home in self.draft.transfers(part, window):
                gap = window.index(transfer.beside) + transfer.after
                if better[place := part.heads.index(transfer.sentence), gap]:
                    evidence = findings.transfer_evidence(reading, place, gap, home)
                    yield Suspect("transfer", case, evidence, transfer.sentence, transfer)


def read_contexts(pipe: SentenceSetPipe, reviews: Sequence[tuple[Review, Scored]]) -> None:
    """Finish each review, from the sets that have been read of its Doc."""
    known = [
        {frozenset(own.members): own for own in chain(*sets.values()) if _plain(own)}
        for _, sets in reviews
    ]
    own = [review for review, _ in reviews]
    read_alone(pipe, own, known)
    limits = pipe.calibration.findings.doubts
    read_again(pipe, own, [review.doubtful(limits) for review in own], known)


Known = Sequence[dict[frozenset[int], ScoredSet]]
"""For each Doc, the sets that have been read."""


def read_alone(pipe: SentenceSetPipe, reviews: Sequence[Review], known: Known) -> None:
    wanted = [[case for case in review.cases if case.members[1:]] for review in reviews]
    _read(pipe, reviews, [[case.members for case in cases] for cases in wanted], known)
    for review, cases, sets in zip(reviews, wanted, known, strict=True):
        for case in cases:
            review.set_own(case, sets[frozenset(case.members)])


def read_again(
    pipe: SentenceSetPipe, reviews: Sequence[Review], wanted: Sequence[list[Case]], known: Known
) -> None:
    """A model without the heads that judge a text has nothing to gain from context."""
    for review, cases, sets in zip(reviews, wanted, known, strict=True):
        judges = all(own.scores.together.size for own in sets.values())
        for case in cases:
            case.window = review.window(case) if judges else case.members
    windows = [[case.window for case in cases if case.window[1:]] for cases in wanted]
    _read(pipe, reviews, windows, known)
    for cases, sets in zip(wanted, known, strict=True):
        for case in cases:
            case.wide = sets.get(frozenset(case.window))


def _read(
    pipe: SentenceSetPipe,
    reviews: Sequence[Review],
    wanted: Sequence[Sequence[Sequence[int]]],
    known: Known,
) -> None:
    jobs = [
        (review.draft.sentences, {"new": [own for own in sets if frozenset(own) not in read]})
        for review, sets, read in zip(reviews, wanted, known, strict=True)
    ]
    if any(job["new"] for _, job in jobs):
        for scored, read in zip(pipe.read_sets(jobs), known, strict=True):
            read |= {frozenset(own.members): own for own in scored["new"]}


def _plain(scored: ScoredSet) -> bool:
    """Whether its members were read as themselves, and not for whole paragraphs."""
    return all(len(unit) == 1 for unit in scored.units)


def _places(scored: ScoredSet, members: Sequence[int]) -> Ints:
    return np.array([scored.members.index(member) for member in members])
