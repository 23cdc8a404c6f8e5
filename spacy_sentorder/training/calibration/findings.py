"""Fit the findings: planted faults are told from sound paragraphs, and few pages get an alarm."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.random import Generator

from ...annotations.sentences import find_sentences
from ...components.review import Case, Review, read_again, read_alone
from ...decode.calibration import UNFITTED, Calibration, FindingWeights
from ...judge import fitting
from .. import faults
from ..pages import Page, page_of
from ..samples import Sample
from .reading import Reader

FALSE_ALARMS = 0.14
"""The alarms allowed for a long sound text. A short one is allowed fewer, so that just under a
tenth of ordinary documents get one."""

_DOUBTED = 0.015, 0.01, 0.015
"""The share of sound parts that each of their `doubts` sends to a second reading."""
_WORTH = {"repair": 1.0, "stray": 0.25, "lone": 0.05, "transfer": 0.6}
"""Of a caught fault of each kind, which decides how readily each is reported."""
_SENTENCES = 8
"""That are read for each text of the limit."""
_PLANTED = {"stray": 0.6, "lone": 0.05, "transfer": 0.1, "decoy": 0.025}
"""Likewise the faults. Decoys are the other faults, which must not be taken for transfers."""
_ROUNDS = 4
"""The most faults of a kind that are planted in one page, or moves in one paragraph."""
_FAULT_SHARE = 0.1
"""The most that faults weigh in a fit, against sound cases. Alarms are rare, so the fit must be
best where it is surest."""
_NEAR_MOVES = 0.2
"""The share of paragraphs in which two neighbours are swapped too."""
_FAULTS = 1000
"""That each kind is scaled to, however many were planted."""
_ENOUGH = 2
"""With fewer false alarms to expect, the texts can only make the check stricter."""

Cases = list[tuple[Review, Case]]
Fault = tuple[Review, Case, int | None]
"""With its sentence, unless it is the order of a whole paragraph."""


def fit_findings(
    reader: Reader, samples: Sequence[Sample], start: Calibration, limit: int
) -> FindingWeights:
    pages = _choose(samples, reader.nlp.lang or "en", _SENTENCES * limit)
    reviews = _reviews(reader, pages, start)
    read_alone(reader.pipe, reviews, [{} for _ in reviews])
    sound = [(review, case) for review in reviews for case in review.cases]
    budget = FALSE_ALARMS * sum(len(own.draft.prose) / np.exp(own.rarity) for own in reviews)
    if enough := budget >= _ENOUGH:
        counts = {
            kind: min(int(share * limit), _ROUNDS * len(pages)) for kind, share in _PLANTED.items()
        }
        weights = _fit(reader, pages, sound, start, counts)
    else:
        _read_doubtful(reader, sound, weights := start.findings)
    worst = sorted(_worst(review, weights) for review in reviews)
    margin = worst[-1 - int(budget)] + 0.01 if worst else -np.inf
    return _stricter(weights, margin if enough and np.isfinite(margin) else max(0, margin))


def _fit(
    reader: Reader, pages: list[Page], sound: Cases, start: Calibration, counts: dict[str, int]
) -> FindingWeights:
    """First what a paragraph shows alone, which then decides what is read in context."""

    def plant(kind: str, fault: Callable[[Page, Generator], faults.Planted | None]) -> list[Fault]:
        rng = np.random.default_rng(0)
        chosen = _spread([page for page in pages for _ in range(_ROUNDS)], counts[kind])
        planted = [own for page in chosen if (own := fault(page, rng))]
        return list(_read_planted(reader, planted, start))

    moved = list(_moved(sound))
    strays = plant("stray", lambda page, rng: faults.foreign(page, rng, pages))
    alone = {"repair": moved, "stray": strays}
    weights = _weigh(start.findings, sound, alone, alone if start.findings == UNFITTED else ())

    _set_weights(sound, weights)
    doubts = np.array([review.doubts(case) for review, case in sound]).clip(-99, 99)
    limits = (np.quantile(own, 1 - p) for own, p in zip(doubts.T, _DOUBTED, strict=True))
    weights = weights._replace(doubts=tuple(round(float(own), 3) for own in limits))
    planted = {
        "lone": plant("lone", lambda page, rng: faults.lone(page, rng, pages)),
        "transfer": plant("transfer", faults.transferred),
    }
    decoys = [own[:2] for kind in (moved, strays) for own in _spread(kind, counts["decoy"])]
    _read_doubtful(reader, sound + decoys + [own[:2] for own in chain(*planted.values())], weights)
    return _weigh(weights._replace(lone=weights.stray), sound + decoys, planted)


def _worst(review: Review, weights: FindingWeights) -> float:
    """The log-odds of its likeliest alarm. A transfer only takes the place of another."""
    suspects = (own for case in review.cases for own in review.suspects(case) if not own.transfer)
    return max((own.odds(weights) for own in suspects), default=-np.inf) - review.rarity


def _choose(samples: Sequence[Sample], lang: str, sentences: int) -> list[Page]:
    pages, shuffled = [], np.random.default_rng(0).permutation(len(samples)).tolist()
    for sample in sorted((samples[index] for index in shuffled), key=_likeness, reverse=True):
        if sentences > 0:
            pages.append(page_of(sample, lang))
            sentences -= len(sample.sentences)
    return pages


def _likeness(sample: Sample) -> tuple[bool, bool]:
    """To a draft. Raw pages have lists and code, and texts with paragraphs at least neighbours."""
    return "\n" in str(sample.record.get("text", "")), bool(sample.record.get("paragraphs"))


def _reviews(reader: Reader, pages: Sequence[Page], calibration: Calibration) -> list[Review]:
    docs = reader.pipe.run_upstream(reader.nlp.tokenizer(page.text) for page in pages)
    stop_words = reader.nlp.Defaults.stop_words
    return [Review(find_sentences(doc), (), stop_words, calibration) for doc in docs]


def _spread[T](items: list[T], count: int) -> list[T]:
    return [items[i] for i in np.linspace(0, len(items) - 1, min(count, len(items)), dtype=int)]


def _moved(sound: Cases) -> Iterator[Fault]:
    """A paragraph is read blind, so its one reading serves for any order of it."""
    rng = np.random.default_rng(0)
    for review, case in sound:
        if case.part.kind != "prose" or not case.own:
            continue
        orders = [faults.displaced(case.members, rng) for _ in range(_ROUNDS) if case.members[2:]]
        if rng.random() < _NEAR_MOVES:
            orders.append(order := case.members.copy())
            order.insert(place := int(rng.integers(len(order) - 1)), order.pop(place + 1))
        for order in orders:
            review.set_own(moved := replace(case, members=order), case.own)
            yield review, moved, None


def _read_planted(
    reader: Reader, planted: list[faults.Planted], calibration: Calibration
) -> Iterator[Fault]:
    """Only the paragraph that has the fault is read."""
    reviews = _reviews(reader, [fault.page for fault in planted], calibration)
    for review, fault in zip(reviews, planted, strict=True):
        review.cases = [case for case in review.cases if _holds(review, case, fault.start)]
    read_alone(reader.pipe, reviews, [{} for _ in reviews])
    for review, fault in zip(reviews, planted, strict=True):
        for case in review.cases:
            heads = (i for i in case.part.heads if review.draft.leaves[i].start == fault.start)
            yield from ((review, case, head) for head in heads)


def _set_weights(cases: Cases, weights: FindingWeights) -> None:
    for review, _ in cases:
        review.calibration = review.calibration._replace(findings=weights)


def _read_doubtful(reader: Reader, cases: Cases, weights: FindingWeights) -> None:
    _set_weights(cases, weights)
    wanted: dict[Review, list[Case]] = {}
    for review, case in cases:
        if review.is_doubtful(case):
            wanted.setdefault(review, []).append(case)
    read_again(reader.pipe, [*wanted], [*wanted.values()], [{} for _ in wanted])


def _holds(review: Review, case: Case, character: int) -> bool:
    first, last = (review.draft.leaves[case.part.leaves[end]] for end in (0, -1))
    return first.opens <= character < last.end


def _weigh(
    start: FindingWeights,
    sound: Cases,
    planted: dict[str, list[Fault]],
    afresh: Collection[str] = (),
) -> FindingWeights:
    """A fault is stood for by the likeliest suspect that names it. The fit is drawn towards
    `start`, except for the kinds in `afresh`."""
    alarms, fitted = [own for review, case in sound for own in review.suspects(case)], {}
    for kind, found in planted.items():
        named = (
            [own for own in review.suspects(case) if (own.kind, own.sentence) == (kind, sentence)]
            for review, case, sentence in found
        )
        faulty = [max(own, key=lambda s: s.odds(start)).evidence for own in named if own]
        others = [own.evidence for own in alarms if own.kind == kind]
        if others and faulty:
            labels = np.repeat([0, 1], [len(others), len(faulty)])
            first = np.array(getattr(start, kind)) * (kind not in afresh)
            each = min(1.0, _FAULT_SHARE * len(others) / len(faulty))
            rows, weights = np.array(others + faulty), np.where(labels, each, 1.0)
            *slopes, bias = fitting.logistic_at_scale(rows, labels, [*first], weights)
            worth = _WORTH[kind] * _FAULTS / (each * len(found))
            fitted[kind] = *slopes, bias + float(np.log(worth))
    return start._replace(**fitted)


def _stricter(weights: FindingWeights, margin: float) -> FindingWeights:
    """The last weight of each kind is its constant."""
    kinds = {kind: getattr(weights, kind) for kind in _WORTH}
    return weights._replace(
        doubts=tuple(round(float(own - margin), 3) for own in weights.doubts),
        **{kind: (*own[:-1], round(float(own[-1] - margin), 3)) for kind, own in kinds.items()},
    )
