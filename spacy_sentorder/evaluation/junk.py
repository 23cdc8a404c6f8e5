"""Filtering: how much junk falls below the score that keeps most of a corpus."""

from collections.abc import Iterable, Sequence

import numpy as np
from spacy.language import Language

from ..annotations.truth import describe
from ..decode.scores import Floats
from ..training.damage import Text
from ..training.junk import TAUGHT, UNSEEN, junk
from ..training.samples import Sample
from .common import LENGTHS, Results, Row, at_least, estimate, process

KEPT = 0.9


def evaluate_junk(nlp: Language, samples: Sequence[Sample]) -> Results:
    """Each whole text gives one of junk, of each kind in turn. A text with no score is dropped."""
    texts = [Text(own.sentences, describe(len(own.sentences))) for own in at_least(2, samples)]
    makers, rng = TAUGHT | UNSEEN, np.random.default_rng(0)
    kinds = np.resize(list(makers), len(texts))
    made = [
        junk(texts, index, rng, makers[kind], len(texts[index].sentences))
        for index, kind in enumerate(kinds)
    ]
    real, bad = _scores(nlp, texts), _scores(nlp, made)
    cut = float(np.quantile(real, 1 - KEPT, method="lower"))

    def row(scores: Floats) -> Row:
        dropped = estimate("dropped", ((scores < cut) | (scores == 0)).astype(float).tolist())
        return {"texts": len(scores), **dropped, "median": float(np.median(scores))}

    groups = {"taught": list(TAUGHT), "unseen": list(UNSEEN)} | {f"  {k}": [k] for k in makers}
    parts = {name: bad[np.isin(kinds, some)] for name, some in groups.items()}
    for name, some, scores in (("prose", texts, real), ("junk", made, bad)):
        for label, lengths in LENGTHS.items():
            parts[f"  {name} of {label} sentences"] = scores[
                [len(text.sentences) in lengths for text in some]
            ]
    rows = {name: row(scores) for name, scores in parts.items() if len(scores)}
    return {"prose": row(real) | {"cut": cut}} | rows


def _scores(nlp: Language, texts: Iterable[Text]) -> Floats:
    docs = process(nlp, (text.sentences for text in texts))
    return np.array([doc._.order_coherence or 0.0 for doc in docs])
