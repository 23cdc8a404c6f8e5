"""Ordering whole paragraphs, always shuffled."""

from collections.abc import Sequence

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.sentences import make_doc
from ..training.metrics import order_metrics
from ..training.mix import paragraphs_of
from ..training.samples import Sample, starts_of
from .common import Results, Row
from .order import summarise

_RUN = range(6, 9)
_RUNS_OF_A_TEXT = 3

Run = list[list[str]]


def evaluate_units(nlp: Language, samples: Sequence[Sample]) -> Results:
    """On a few runs of 6 to 8 paragraphs from each text. Its opening run is scored apart too, since
    a lead and a history are far easier to order than the sections after them."""
    rng, openings, anywhere = np.random.default_rng(0), [], []
    for runs in filter(None, (_runs(sample, rng) for sample in samples)):
        openings.append(runs[0])
        anywhere += [runs[index] for index in rng.permutation(len(runs))[:_RUNS_OF_A_TEXT]]
    if not openings:
        raise ValueError(f'The corpus holds no record with {_RUN[0]} or more "paragraphs".')
    return {"paragraphs": _score(nlp, anywhere, rng), "openings": _score(nlp, openings, rng)}


def _score(nlp: Language, runs: list[Run], rng: np.random.Generator) -> Row:
    all_ranks = [rng.permutation(len(run)) for run in runs]
    shuffled = [[run[i] for i in ranks] for run, ranks in zip(runs, all_ranks, strict=True)]
    docs = nlp.pipe(_document(nlp, paragraphs) for paragraphs in shuffled)
    rows = []
    for doc, paragraphs, ranks in zip(docs, shuffled, all_ranks, strict=True):
        owners = ranks.repeat(list(map(len, paragraphs)))[doc._.sent_order]
        rows.append(order_metrics(list(dict.fromkeys(owners.tolist()))))
    return summarise(rows)


def _runs(sample: Sample, rng: np.random.Generator) -> list[Run]:
    if not starts_of(sample.record, "paragraphs"):
        return []
    left, runs = paragraphs_of(sample.record | {"sentences": sample.sentences}), []
    while len(left) >= _RUN[0]:
        size = rng.choice(_RUN)
        runs.append(left[:size])
        left = left[size:]
    return runs


def _document(nlp: Language, paragraphs: Run) -> Doc:
    ends = (["", "\n\n"][i == len(own) - 1] for own in paragraphs for i in range(len(own)))
    sentences = (" ".join(sentence.split()) for own in paragraphs for sentence in own)
    return make_doc(nlp, map(str.__add__, sentences, ends))
