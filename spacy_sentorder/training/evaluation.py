"""Score a pipeline on a corpus, always shuffled."""

from pathlib import Path
from statistics import fmean
from typing import Any

from spacy.language import Language
from spacy.util import minibatch

from ..algorithms.metrics import METRICS, bootstrap_interval
from .corpus import Corpus
from .scorers import score_texts

_ORDERS = {"sentence_orderer": "sent_order", "position_distribution": "ppd_order"}


def evaluate(nlp: Language, path: Path, limit: int = 0) -> dict[str, dict[str, Any]]:
    """For each component: each metric's mean over texts, and a 95% interval for τ."""
    factories = {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    scored: dict[str, list[dict[str, float]]] = {name: [] for name in _ORDERS if name in factories}
    if not scored:
        raise ValueError(f"The pipeline has neither {' nor '.join(_ORDERS)}.")
    for examples in minibatch(Corpus(path, limit=limit)(nlp), nlp.batch_size):
        docs = nlp.pipe([example.predicted for example in examples])
        for example, doc in zip(examples, docs, strict=True):
            example.predicted = doc
        for name, texts in scored.items():
            texts += score_texts(examples, _ORDERS[name])
    return {name: _summarise(texts) for name, texts in scored.items()}


def _summarise(texts: list[dict[str, float]]) -> dict[str, Any]:
    return {
        "texts": len(texts),
        **{metric: fmean(text[metric] for text in texts) for metric in METRICS},
        "tau_interval": bootstrap_interval([text["tau"] for text in texts]),
    }
