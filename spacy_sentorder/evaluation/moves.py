"""Suggested moves: false alarms on sound texts, and finds where one sentence was moved."""

from collections.abc import Sequence

import numpy as np
from spacy.language import Language

from ..annotations.findings import replay_moves
from ..training.faults import displaced
from ..training.samples import Sample
from .common import Results, at_least, estimate, process


def evaluate_moves(nlp: Language, samples: Sequence[Sample]) -> Results:
    rng = np.random.default_rng(0)
    pairs = [(s.sentences, displaced(s.sentences, rng)) for s in at_least(3, samples)]
    docs = process(nlp, (text for pair in pairs for text in pair))
    alarms, flagged, restored = [], [], []
    for (sound, damaged), first, second in zip(pairs, docs, docs, strict=True):
        alarms.append(bool(first._.order_moves))
        flagged.append(bool(second._.order_moves))
        restored.append([damaged[index] for index in replay_moves(second)[1]] == sound)
    row = {"texts": len(pairs), **estimate("false_alarms", alarms), **estimate("flagged", flagged)}
    return {"order_moves": row | estimate("restored", restored)}
