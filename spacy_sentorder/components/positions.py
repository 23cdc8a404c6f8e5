"""The `position_distribution` component."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from math import isnan
from typing import Any
from weakref import WeakKeyDictionary, ref

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..annotations.records import POSITION, Record
from ..annotations.sentences import Sentence, find_fragments, leaves_of
from ..annotations.truth import Truth
from ..decode.scores import Floats, Scores, log_softmax
from ..judge.sections import boundary_logits, rising_runs, section_starts
from ..judge.summaries import cover, fill, prominence, salience_of
from ..ml.losses import position_loss
from ..segment.choices import check_choice
from ..segment.tree import paragraphs
from .base import DEFAULT_MODEL, Prediction, Scored, SentenceSetPipe, Wanted
from .sets import MARGIN, ScoredSet, find_passages, section_evidence

_readers: "WeakKeyDictionary[Doc, ref[PositionDistribution]]" = WeakKeyDictionary()


def reader_of(doc: Doc) -> "PositionDistribution | None":
    """The component that processed this Doc, while it lives."""
    return _readers[doc]() if doc in _readers else None


@Language.factory(
    "position_distribution",
    assigns=[
        "doc._.ppd",
        "doc._.ppd_order",
        "doc._.ppd_coherence",
        "doc._.summary_sents",
        "doc._.ppd_breaks",
        "doc._.section_spans",
        "span._.headings",
        "span._.section_label",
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
        "sections_only": False,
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
    model: Model | str,
    summary_method: str,
    section_method: str,
    summary_size: int,
    sections_only: bool,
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
        sections_only=sections_only,
        device=device,
    )


class PositionDistribution(SentenceSetPipe):
    """Predicts where in the text each sentence belongs, and finds a summary and sections."""

    factory = "position_distribution"

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model | str,
        scorer: Callable[..., Any] | None,
        *,
        summary_size: int,
        summary_method: str = "best",
        section_method: str = "best",
        sections_only: bool = False,
        device: str | None = None,
    ) -> None:
        super().__init__(nlp, name, model, scorer, device)
        if summary_size < 1:
            raise ValueError(f"summary_size must be 1 or more, not {summary_size}.")
        self.summary_size = summary_size
        self.summary_method = check_choice("summary_method", summary_method, ("best", "ppd"))
        self.section_method = check_choice("section_method", section_method, ("best", "ppd"))
        self.sections_only = sections_only

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        found = [self.readable(doc) for doc in docs]
        scored = self.read_sets([(own.sentences, self._wanted(own.sentences)) for own in found])
        # Where no passage was judged, sections need the positions after all.
        lacking = [i for i, sets in enumerate(scored) if not ("whole" in sets or _judged(sets))]
        jobs = [(found[i].sentences, {"whole": [range(len(found[i].sentences))]}) for i in lacking]
        for index, more in zip(lacking, self.read_sets(jobs) if jobs else (), strict=True):
            scored[index] |= more
        return [own._replace(sets=sets) for own, sets in zip(found, scored, strict=True)]

    def _wanted(self, sentences: list[Sentence]) -> Wanted:
        whole = range(len(sentences))
        passages = find_passages(sentences, whole, MARGIN) if self.section_method == "best" else []
        return {"sections": passages} | ({} if self.sections_only else {"whole": [[*whole]]})

    def text_loss(self, scores: Scores, truth: Truth) -> tuple[float, Scores]:
        return position_loss(scores, truth)

    def set_annotations(self, docs: Iterable[Doc], scores: list[Prediction]) -> None:
        """A sentence without text gets a flat PPD, and no place in the summary."""
        for doc, (sentences, sets, unread, _) in zip(docs, scores, strict=True):
            ppd = _ppd(sets["whole"][0], len(sentences)) if "whole" in sets else None
            changes = self._topic_changes(sentences, sets, doc.lang_)
            starts = self._section_starts(sentences, changes, None if _judged(sets) else ppd)
            records: list[Record] = [
                {"section": index in starts, "topic_change": None if isnan(change) else change}
                for index, change in enumerate(changes.tolist())
            ]
            if ppd is not None and not self.sections_only:
                self._add_positions(records, sentences, sets["whole"][0], ppd)
            for record in records[:1]:
                record["unread"] = unread
            POSITION.write(doc, [sentence.span for sentence in sentences], records, self.name)
            _readers[doc] = ref(self)

    def _add_positions(
        self, records: list[Record], sentences: list[Sentence], whole: ScoredSet, ppd: Floats
    ) -> None:
        read, weights = sorted(whole.members), self.calibration.summaries
        texts = [sentence.normal for sentence in sentences]
        scores = standing = ppd[read, 0]
        fragments: set[int] = set()
        if self.summary_method == "best":
            salience = salience_of(whole.scores)[np.argsort(whole.members)]
            standing = prominence(ppd[read], salience, weights)
            fragments = find_fragments(sentences)
            last = {place for place, index in enumerate(read) if index in fragments}
            scores = cover([texts[i] for i in read], self._stop_words, standing, weights, last=last)
        worth, prominent = (
            dict(zip(read, own.tolist(), strict=True)) for own in (scores, standing)
        )
        ranked = sorted((i for i in whole.members if i not in fragments), key=lambda i: -worth[i])
        summary = fill(ranked, texts, (), self.summary_size)
        tie_break = {index: place for place, index in enumerate(whole.members)}
        for index, (record, row) in enumerate(zip(records, ppd.tolist(), strict=True)):
            record |= {
                "ppd": row,
                "tie_break": tie_break.get(index, -1),
                "summary": index in summary,
                "summary_score": worth.get(index),
                "prominence": prominent.get(index),
                "fragment": index in fragments,
            }
        for record in records[:1]:
            record["summaries"] = [self.summary_size, *weights]

    def _topic_changes(self, sentences: list[Sentence], sets: Scored, lang: str) -> Floats:
        """The log-odds that each sentence starts a section, or NaN where it wasn't judged."""
        if not _judged(sets):
            return np.full(len(sentences), np.nan)
        evidence = section_evidence(sentences, sets["sections"], self._stop_words, lang)
        return boundary_logits(*evidence, self.calibration.sections)

    def _section_starts(
        self, sentences: list[Sentence], changes: Floats, ppd: Floats | None
    ) -> set[int]:
        """By the PPDs, if given. Where the writer has put headings below the title, by those."""
        read = np.flatnonzero([bool(sentence.text) for sentence in sentences])
        if ppd is not None:
            found = read[rising_runs(ppd[read])].tolist()
        else:
            parts = [
                range(*np.searchsorted(read, [paragraph.start, paragraph.stop]))
                for paragraph in paragraphs(leaves_of(sentences))
            ]
            found = read[section_starts(changes[read], [p for p in parts if p])].tolist()
        headed = [
            index
            for index, (before, leaf) in enumerate(pairwise(leaves_of(sentences)), 1)
            if leaf.heading and len(read) and index > read[0] and not before.is_bare_heading
        ]
        return {0, *(headed if headed and self.section_method == "best" else found)}


def _judged(sets: Scored) -> bool:
    """Whether passages were read, by a model that can tell what belongs together."""
    return any(passage.scores.together.size for passage in sets["sections"])


def _ppd(whole: ScoredSet, n: int) -> Floats:
    logits = np.zeros((n, whole.scores.position.shape[1]))
    logits[whole.members] = whole.scores.position
    return np.exp(log_softmax(logits, axis=1))
