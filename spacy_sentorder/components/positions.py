"""The `position_distribution` component."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..annotations.records import POSITION
from ..annotations.sentences import Sentence, leaves_of
from ..annotations.truth import Truth
from ..decode.scores import Floats, Scores, log_softmax
from ..judge.sections import boundary_logits, rising_runs, section_starts
from ..judge.summaries import summary_scores
from ..ml.losses import position_loss
from ..segment.tree import paragraphs
from .base import DEFAULT_MODEL, Prediction, SentenceSetPipe, Wanted, check_choice
from .sets import MARGIN, ScoredSet, find_passages, stitched


@Language.factory(
    "position_distribution",
    assigns=[
        "doc._.ppd",
        "doc._.ppd_order",
        "doc._.ppd_coherence",
        "doc._.summary_sents",
        "doc._.ppd_breaks",
        "doc._.section_spans",
        "span._.role",
        "span._.summary_score",
        "span._.ppd",
        "span._.expected_quantile",
    ],
    default_config={
        "model": DEFAULT_MODEL,
        "summary_method": "best",
        "section_method": "best",
        "summary_size": 3,
        "device": None,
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
    section_method: str,
    summary_size: int,
    device: str | None,
    scorer: Callable | None,
) -> "PositionDistribution":
    return PositionDistribution(
        nlp,
        name,
        model,
        scorer,
        summary_method=summary_method,
        section_method=section_method,
        summary_size=summary_size,
        device=device,
    )


class PositionDistribution(SentenceSetPipe):
    """Predicts where in the text each sentence belongs, and finds a summary and sections."""

    factory = "position_distribution"

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        scorer: Callable[..., Any] | None,
        *,
        summary_size: int,
        summary_method: str = "best",
        section_method: str = "best",
        device: str | None = None,
    ) -> None:
        super().__init__(nlp, name, model, scorer, device)
        if summary_size < 1:
            raise ValueError(f"summary_size must be 1 or more, not {summary_size}.")
        self.summary_size = summary_size
        self.summary_method = check_choice("summary_method", summary_method, ("best", "ppd"))
        self.section_method = check_choice("section_method", section_method, ("best", "ppd"))

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        found = [self.readable(doc) for doc in docs]
        scored = self.read_sets([(own.sentences, self._wanted(own.sentences)) for own in found])
        return [own._replace(sets=sets) for own, sets in zip(found, scored, strict=True)]

    def _wanted(self, sentences: list[Sentence]) -> Wanted:
        whole = range(len(sentences))
        passages = find_passages(sentences, whole, MARGIN) if self.section_method == "best" else []
        return {"whole": [whole], "sections": passages}

    def text_loss(self, scores: Scores, truth: Truth) -> tuple[float, Scores]:
        return position_loss(scores, truth)

    def set_annotations(self, docs: Iterable[Doc], scores: list[Prediction]) -> None:
        """A sentence without text gets a flat PPD, and no place in the summary."""
        for doc, (sentences, sets, unread) in zip(docs, scores, strict=True):
            [whole] = sets["whole"]
            members = whole.members
            logits = np.zeros((len(sentences), whole.scores.position.shape[1]))
            logits[members] = whole.scores.position
            ppd = np.exp(log_softmax(logits, axis=1))
            worth = self._summary_scores(sentences, whole, ppd)
            summary = set(sorted(members, key=lambda index: -worth[index])[: self.summary_size])
            starts = self._section_starts(sentences, sets["sections"], ppd)
            tie_break = {index: place for place, index in enumerate(members)}
            records = [
                {
                    "ppd": row,
                    "tie_break": tie_break.get(index, -1),
                    "summary": index in summary,
                    "summary_score": worth.get(index),
                    "section": index in starts,
                }
                for index, row in enumerate(ppd.tolist())
            ]
            for record in records[:1]:
                record["unread"] = unread
            POSITION.write(doc, [sentence.span for sentence in sentences], records, self.name)

    def _summary_scores(
        self, sentences: list[Sentence], whole: ScoredSet, ppd: Floats
    ) -> dict[int, float]:
        read = sorted(whole.members)
        scores = ppd[read, 0]
        if self.summary_method == "best":
            traits = whole.scores.traits
            salience = traits[np.argsort(whole.members), 1] if traits.size else np.zeros(len(read))
            texts = [sentences[index].normal for index in read]
            scores = summary_scores(
                texts, self._stop_words, ppd[read], salience, self.calibration.summaries
            )
        return dict(zip(read, scores.tolist(), strict=True))

    def _section_starts(
        self, sentences: list[Sentence], passages: list[ScoredSet], ppd: Floats
    ) -> set[int]:
        """Where the writer has put headings below the title, those start the sections."""
        read = np.flatnonzero([bool(sentence.text) for sentence in sentences])
        if not (passages and passages[0].scores.together.size):
            found = read[rising_runs(ppd[read])].tolist()
        else:
            parts = [
                range(*np.searchsorted(read, [paragraph.start, paragraph.stop]))
                for paragraph in paragraphs(leaves_of(sentences))
            ]
            weights = self.calibration.sections
            logits = stitched(passages, partial(boundary_logits, weights=weights), len(sentences))[
                read
            ]
            found = read[section_starts(logits, [p for p in parts if p], weights)].tolist()
        headed = [
            index
            for index, (before, leaf) in enumerate(pairwise(leaves_of(sentences)), 1)
            if leaf.heading and not before.heading and len(read) and index > read[0]
        ]
        return {0, *(headed if headed and self.section_method == "best" else found)}
