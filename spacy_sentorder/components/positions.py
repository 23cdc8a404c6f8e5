"""The `position_distribution` component."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..algorithms.losses import position_loss
from ..algorithms.positions import first_quantile_summary
from ..algorithms.scores import Ints, Scores, log_softmax
from ..doc.records import POSITION, Record
from .base import DEFAULT_MODEL, Prediction, ScoredSet, SentenceSetPipe, check_choice


@Language.factory(
    "position_distribution",
    assigns=[
        "doc._.ppd",
        "doc._.ppd_order",
        "doc._.ppd_coherence",
        "doc._.summary_sents",
        "span._.ppd",
        "span._.expected_quantile",
    ],
    default_config={
        "model": DEFAULT_MODEL,
        "summary_method": "best",
        "summary_size": 3,
        "scorer": {"@scorers": "spacy_sentorder.ppd_scorer.v1"},
    },
    default_score_weights={
        "ppd_tau": 1.0,
        "ppd_pmr": None,
        "ppd_acc": None,
        "ppd_rouge_s": None,
        "ppd_lcs": None,
    },
)
def make_position_distribution(
    nlp: Language,
    name: str,
    model: Model,
    summary_method: str,
    summary_size: int,
    scorer: Callable | None,
) -> "PositionDistribution":
    # The first-quantile rule is the only method, so it is also the best one.
    check_choice("summary_method", summary_method, ("best", "ppd"))
    return PositionDistribution(nlp, name, model, scorer, summary_size=summary_size)


class PositionDistribution(SentenceSetPipe):
    """Predicts in which part of the text each sentence seems to belong."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        scorer: Callable[..., Any] | None,
        *,
        summary_size: int,
    ) -> None:
        super().__init__(nlp, name, model, scorer)
        if summary_size < 1:
            raise ValueError(f"summary_size must be 1 or more, not {summary_size}.")
        self.summary_size = summary_size

    def text_loss(self, scores: Scores, ranks: Ints) -> tuple[float, Scores]:
        return position_loss(scores, ranks)

    def set_annotations(self, docs: Iterable[Doc], scores: list[Prediction]) -> None:
        for sentences, sets in scores:
            records = [record for scored in sets for record in self._describe(scored)]
            POSITION.write([sentence.span for sentence in sentences], records)

    def _describe(self, scored: ScoredSet) -> list[Record]:
        """A sentence without text gets a flat PPD, and no place in the summary."""
        members = scored.members
        logits = np.zeros((len(scored.extent), scored.scores.position.shape[1]))
        logits[members] = scored.scores.position
        ppd = np.exp(log_softmax(logits, axis=1))
        tie_break = {index: place for place, index in enumerate(members)}
        summary = {members[i] for i in first_quantile_summary(ppd[members], self.summary_size)}
        return [
            {"ppd": row, "tie_break": tie_break.get(index, -1), "summary": index in summary}
            for index, row in enumerate(ppd.tolist())
        ]
