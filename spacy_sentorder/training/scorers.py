"""The scorers that `spacy train` and `nlp.evaluate` call."""

from collections.abc import Callable, Iterable
from functools import partial
from statistics import fmean
from typing import Any

from spacy.training import Example
from spacy.util import registry

from ..annotations.examples import true_ranks
from .metrics import METRICS, order_metrics

Scorer = Callable[..., dict[str, float | None]]


def score_texts(examples: Iterable[Example], attribute: str) -> list[dict[str, float]]:
    """The metrics of each shuffled example of two or more sentences, for the order in `doc._`."""
    return [
        order_metrics(ranks[example.predicted._.get(attribute)].tolist())
        for example in examples
        if len(ranks := true_ranks(example)) > 1
    ]


def score_order(
    attribute: str, prefix: str, examples: Iterable[Example], **cfg: Any
) -> dict[str, float | None]:
    texts = score_texts(examples, attribute)
    return {f"{prefix}_{m}": fmean(text[m] for text in texts) if texts else None for m in METRICS}


@registry.scorers("spacy_sentorder.order_scorer.v1")
def create_order_scorer() -> Scorer:
    return partial(score_order, "sent_order", "order")


@registry.scorers("spacy_sentorder.ppd_scorer.v1")
def create_ppd_scorer() -> Scorer:
    return partial(score_order, "ppd_order", "ppd")
