"""Fit the findings: planted faults are told from sound paragraphs, and few pages get an alarm."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import numpy as np

from ...annotations.sentences import find_sentences
from ...components.findings import rarity
from ...components.review import Case, Review, Suspect, read_again, read_alone
from ...decode.calibration import Calibration, FindingWeights
from ...judge import fitting
from .. import faults
from ..pages import Page, page_of
from ..samples import Sample
from .reading import Reader

FALSE_ALARMS = 0.06
"""Of long, sound pages, which leaves repeats and unseen publishers room below 10%."""

_DOUBTED = 0.12, 0.05, 0.04
"""The share of sound paragraphs that each of their `doubts` sends to a second reading."""
_WORTH = {"repair": 1.0, "transfer": 0.2, "stray": 0.5}
"""Of a caught fault of each kind, which decides how they share the false alarms."""
_SENTENCES, _PLANTED = 8, 0.15
"""For each text of the limit: the sentences that are read, and the faults of each kind."""
_ENOUGH = 2
"""With fewer false alarms to expect, the texts can only make the check stricter."""


def fit_findings(
    reader: Reader, samples: Sequence[Sample], start: Calibration, limit: int
) -> FindingWeights:
    pages = _choose(samples, reader.nlp.lang or "en", _SENTENCES * limit)
    sound = _reviews(reader, pages, start)
    known: list[dict] = [{} for _ in sound]
    read_alone(reader.pipe, sound, known)
    budget = FALSE_ALARMS * sum(len(own.draft.prose) / np.exp(rarity(own)) for own in sound)
    weights = start.findings
    if enough := budget >= _ENOUGH:
        doubts = np.array([own.doubts(case) for own in sound for case in own.cases]).clip(-99, 99)
        limits = (np.quantile(own, 1 - p) for own, p in zip(doubts.T, _DOUBTED, strict=True))
        weights = weights._replace(doubts=tuple(round(float(own), 3) for own in limits))
    read_again(reader.pipe, sound, [own.doubtful(weights.doubts) for own in sound], known)
    alarms = [[s for case in own.cases for s in own.suspects(case)] for own in sound]
    if enough:
        count = min(int(_PLANTED * limit), len(pages))
        caught = _caught(reader, pages, start._replace(findings=weights), count)
        weights = _weigh(weights, [s for own in alarms for s in own], caught)
    worst = sorted(
        max((s.odds(weights) - rarity(own) for s in suspects), default=-np.inf)
        for own, suspects in zip(sound, alarms, strict=True)
    )
    margin = worst[-1 - int(budget)] + 0.01 if worst else -np.inf
    return _stricter(weights, margin if enough and np.isfinite(margin) else max(0, margin))


def _choose(samples: Sequence[Sample], lang: str, sentences: int) -> list[Page]:
    pages, shuffled = [], np.random.default_rng(0).permutation(len(samples))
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


def _caught(
    reader: Reader, pages: list[Page], calibration: Calibration, count: int
) -> list[Suspect]:
    """For each planted fault that gets a second reading, the suspect that names it."""
    planted = list(_plant(pages, count))
    reviews = _reviews(reader, [fault.page for _, fault in planted], calibration)
    for review, (_, fault) in zip(reviews, planted, strict=True):
        review.cases = [case for case in review.cases if _holds(review, case, fault.start)]
    known: list[dict] = [{} for _ in reviews]
    read_alone(reader.pipe, reviews, known)
    limits = calibration.findings.doubts
    read_again(reader.pipe, reviews, [own.doubtful(limits) for own in reviews], known)
    caught = []
    for review, (kind, fault) in zip(reviews, planted, strict=True):
        named = [
            own
            for case in review.cases
            for own in review.suspects(case)
            if own.kind == kind
            and (own.sentence is None or review.draft.leaves[own.sentence].start == fault.start)
        ]
        caught += sorted(named, key=lambda own: own.odds(calibration.findings))[-1:]
    return caught


def _plant(pages: list[Page], count: int) -> Iterator[tuple[str, faults.Planted]]:
    """Moves in one paragraph come in threes, because a blind reading of one serves them all."""
    rng = np.random.default_rng(0)
    for page in islice(cycle(pages), count):
        first = faults.moved(page, rng)
        more = [faults.moved(page, rng, first.paragraph) for _ in range(2)] if first else []
        yield from (("repair", own) for own in (first, *more) if own)
        if own := faults.transferred(page, rng):
            yield "transfer", own
        if own := faults.foreign(page, rng, pages):
            yield "stray", own


def _holds(review: Review, case: Case, character: int) -> bool:
    first, last = (review.draft.leaves[case.part.leaves[end]] for end in (0, -1))
    return first.opens <= character < last.end


def _weigh(start: FindingWeights, alarms: list[Suspect], caught: list[Suspect]) -> FindingWeights:
    fitted = {}
    for kind, worth in _WORTH.items():
        sound, faulty = ([s.evidence for s in own if s.kind == kind] for own in (alarms, caught))
        if sound and faulty:
            labels = np.repeat([0, 1], [len(sound), len(faulty)])
            *slopes, bias = fitting.logistic_at_scale(
                np.array(sound + faulty), labels, getattr(start, kind)
            )
            fitted[kind] = *slopes, bias + float(np.log(worth * len(caught) / len(faulty)))
    return start._replace(**fitted)


def _stricter(weights: FindingWeights, margin: float) -> FindingWeights:
    """The last weight of each kind is its constant."""
    kinds = {kind: getattr(weights, kind) for kind in _WORTH}
    return weights._replace(
        **{kind: (*own[:-1], round(float(own[-1] - margin), 3)) for kind, own in kinds.items()}
    )
