"""Check a draft. Each part is read alone, and the doubtful ones again among their neighbours."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from math import log
from typing import NamedTuple

import numpy as np

from ..annotations.sentences import Sentence
from ..decode.calibration import Calibration, FindingWeights
from ..decode.scores import Floats, Ints, Scores
from ..judge import findings
from ..judge.moves import Repair, best_repair
from ..judge.summaries import words_of
from ..judge.words import wording
from ..segment.lines import Range, has_stop
from ..segment.parts import Part
from ..segment.revisions import Transfer
from ..segment.switches import switched_off
from .base import Scored, SentenceSetPipe
from .drafts import Draft
from .sets import ScoredSet

_PLAIN_WORD = re.compile(r"\s[a-z]+[\s.,!?]|(?![\0-\u024f])\w")
"""One in lower case, or in any other script."""
_UNSEEN = 10
"""Sentences added to a text's length, so that a very short one isn't judged rashly."""


@dataclass(eq=False)
class Case:
    part: Part
    members: list[int]
    own: ScoredSet | None = None
    repair: Repair | None = None
    wide: ScoredSet | None = None
    window: list[int] = field(default_factory=list)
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
        self._alone: dict[Case, list[Suspect]] = {}

    @cached_property
    def wording(self) -> Floats:
        """Headings and code count as the text's words too."""
        text, leaves = self.draft.text, self.draft.leaves
        return wording([own.text or text[own.start : own.end] for own in leaves], self._stop_words)

    @property
    def rarity(self) -> float:
        """A text's sentences share one prior, so that false alarms don't grow with its length."""
        return log(len(self.draft.prose) + _UNSEEN)

    def first_sets(self) -> list[list[int]]:
        """Those that hold only the Doc's own sentences, and that other results may share."""
        n = len(self.draft.leaves)
        return [case.members for case in self.cases if case.members[1:] and max(case.members) < n]

    def set_own(self, case: Case, own: ScoredSet) -> None:
        posterior = own.posterior(self.calibration.scales).take(_places(own, case.members))
        margin, swaps = self.calibration.move_margin, case.part.kind == "steps"
        case.own, case.repair = own, best_repair(posterior, margin, case.part.held, swaps)
        self._alone[case] = [*self._suspects_alone(case, _arranged(own, case.members))]

    def doubts(self, case: Case) -> Floats:
        """From a part alone, the log-odds of its repair and of its likeliest stray; and for a lone
        sentence, those that its words give."""
        weights, odds = self.calibration.findings, dict.fromkeys(("repair", "stray"), -np.inf)
        if case.part.kind != "prose":
            return np.full(3, -np.inf)
        for own in self._alone.get(case, ()):
            odds[own.kind] = max(odds[own.kind], own.odds(weights))
        first, *rest = case.members
        words = np.append(self.wording[first], 1)
        lone = not rest and has_stop(self.draft.leaves[first].text) and self._has_topic(first)
        lone_odds = words @ weights.stray[-len(words) :] if lone else -np.inf
        return np.array([*odds.values(), lone_odds]) - self.rarity

    def is_doubtful(self, case: Case) -> bool:
        return bool((self.doubts(case) > self.calibration.findings.doubts).any())

    def window(self, case: Case) -> list[int]:
        before, after = self.draft.context(case.part)
        return [*before, *case.members, *after]

    def suspects(self, case: Case) -> Iterator[Suspect]:
        """Each fault that it might have."""
        return chain(self._alone.get(case, ()), self.suspects_in_context(case))

    def _suspects_alone(self, case: Case, own: Scores) -> Iterator[Suspect]:
        kind = case.part.kind
        if case.repair:
            yield Suspect("repair", case, findings.repair_evidence(own, case.repair, kind))
        if kind == "prose" and own.together.size:
            rows = findings.stray_evidence(own, self.wording[case.members])
            for row, index in zip(rows, case.members, strict=True):
                if self._has_topic(index):
                    yield Suspect("stray", case, row, index)

    def suspects_in_context(self, case: Case) -> Iterator[Suspect]:
        if not case.wide:
            return
        part, window = case.part, case.window
        wide, start = _arranged(case.wide, window), window.index(case.members[0])
        if not case.own:
            row = findings.stray_evidence(wide, self.wording[window])[start]
            yield Suspect("lone", case, row, case.members[0])
            return
        own = _arranged(case.own, case.members)
        reading = findings.Reading(own, wide, start, self.wording[case.members])
        better = findings.better_gaps(reading, self.calibration.scales)
        for transfer, home in self.draft.transfers(part, window):
            gap = window.index(transfer.beside) + transfer.after
            if better[place := case.members.index(transfer.sentence), gap]:
                evidence = findings.transfer_evidence(reading, place, gap, home)
                yield Suspect("transfer", case, evidence, transfer.sentence, transfer)

    def _has_topic(self, index: int) -> bool:
        """A path, a name or "Success!" is about too little to be about something else."""
        text = self.draft.leaves[index].text
        return len(words_of(text)) > 2 and bool(_PLAIN_WORD.search(text))


def read_contexts(pipe: SentenceSetPipe, reviews: Sequence[tuple[Review, Scored]]) -> None:
    """Finish each review, from the sets that have been read of its Doc."""
    known = [
        {frozenset(own.members): own for own in chain(*sets.values()) if _plain(own)}
        for _, sets in reviews
    ]
    own = [review for review, _ in reviews]
    read_alone(pipe, own, known)
    read_again(pipe, own, [[*filter(review.is_doubtful, review.cases)] for review in own], known)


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
    """Context serves a lone sentence, and a paragraph that has others to give a sentence to. A
    model without the heads that judge a text gains nothing from it."""
    windows: list[list[list[int]]] = [[] for _ in reviews]
    for review, cases, own in zip(reviews, wanted, windows, strict=True):
        for case in cases:
            case.window = window = review.window(case)
            if any(review.draft.transfers(case.part, window)) if case.own else len(window) > 2:
                own.append(window)
    _read(pipe, reviews, windows, known)
    for cases, own, sets in zip(wanted, windows, known, strict=True):
        for case in cases:
            if case.window in own and (wide := sets[frozenset(case.window)]).scores.together.size:
                case.wide = wide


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


def _arranged(scored: ScoredSet, members: Sequence[int]) -> Scores:
    return scored.scores.take(_places(scored, members))


def _places(scored: ScoredSet, members: Sequence[int]) -> Ints:
    return np.array([scored.members.index(member) for member in members])
