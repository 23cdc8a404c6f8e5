"""Fit a pipeline's calibration on held-out texts, as the last step of training."""

from collections.abc import Sequence
from itertools import accumulate, chain

import numpy as np
from spacy.language import Language
from spacy.util import minibatch

from ..annotations.sentences import find_sentences, make_doc
from ..annotations.truth import describe
from ..components.base import SentenceSetPipe
from ..components.sets import MARGIN, find_passages, stitched
from ..decode.calibration import Calibration, SectionWeights, SummaryWeights
from ..decode.scores import Floats, Scores, log_softmax
from ..judge import fitting
from ..judge.sections import boundary_evidence, section_starts
from ..judge.summaries import summary_scores, words_of
from ..ml.architectures import calibration_of, network_of, set_calibration
from ..segment.normalization import normalize
from .damage import Text, cut_runs, damaged
from .metrics import pk
from .samples import Sample, starts_of, summary_of

_LONGEST = 15
"""In sentences. A longer text is cut into runs, as a long paragraph is when it is checked."""
_MOST_ARTICLES, _MOST_JOINED, _JOINED_TEXTS = 60, 10, 8
_MOST_SUMMARIES = 300


def calibrate(nlp: Language, samples: Sequence[Sample], limit: int = 1000) -> Calibration:
    """Fit and set each component's numbers, on at most `limit` texts in their true order.

    Returns those of the first. No predicted order changes.
    """
    usable = [sample for sample in samples if len(sample.sentences) > 1]
    if not usable:
        raise ValueError("Calibration needs texts of two or more sentences.")
    fitted: dict[object, Calibration] = {}
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, SentenceSetPipe):
            weights = network_of(pipe.model) or pipe.model  # often shared
            if weights not in fitted:
                fitted[weights] = _Fit(nlp, pipe).run(usable, limit)
            set_calibration(pipe.model, fitted[weights])
    if not fitted:
        raise ValueError("The pipeline has no sentence_orderer or position_distribution.")
    return next(iter(fitted.values()))


class _Fit:
    def __init__(self, nlp: Language, pipe: SentenceSetPipe) -> None:
        self.nlp, self.pipe = nlp, pipe
        self.rng = np.random.default_rng(0)

    def run(self, samples: list[Sample], limit: int) -> Calibration:
        start = calibration_of(self.pipe.model)
        samples = [samples[index] for index in self.rng.permutation(len(samples))]
        whole = (Text(own.sentences, describe(len(own.sentences))) for own in samples[:limit])
        runs = [run for text in whole for run in cut_runs(text, _LONGEST, self.rng)]
        pool = [runs[index] for index in self.rng.permutation(len(runs))[:limit]]
        sound = [scores for scores in self._scores(pool) if len(scores.position) > 1]
        if not sound:
            raise ValueError("Calibration needs texts of two or more sentences.")
        broken = [damaged(pool, i, self.rng) for i in range(0, len(pool) * (len(pool) > 1), 5)]
        damage = [
            (scores, _follows(text))
            for scores, text in zip(self._scores(broken), broken, strict=True)
            if len(scores.position) == len(text.sentences)
        ]
        judges = bool(sound[0].together.size)
        return Calibration(
            fitting.fit_caution(sound, start.scales),
            fitting.fit_margin(sound, start),
            fitting.fit_flow(sound, damage, start.flow),
            self._sections(samples, pool, start.sections) if judges else start.sections,
            self._summaries(samples[:limit], start.summaries),
        )

    def _sections(
        self, samples: list[Sample], pool: list[Text], start: SectionWeights
    ) -> SectionWeights:
        """From the texts that name their sections, and from a few that join unrelated ones."""
        named = ((own.sentences, starts_of(own.record, "sections")) for own in samples)
        articles = [(text, starts) for text, starts in named if starts][:_MOST_ARTICLES]
        for parts in list(minibatch(pool, _JOINED_TEXTS))[:_MOST_JOINED]:
            sizes = [len(part.sentences) for part in parts[:-1]]
            articles.append(
                ([*chain(*(part.sentences for part in parts))], [0, *accumulate(sizes)])
            )
        found = []
        for text, starts in articles:
            [sentences] = self._sentences([text])
            wanted = {"passages": find_passages(sentences, range(len(sentences)), MARGIN)}
            [scored] = self.pipe.read_sets([(sentences, wanted)])
            evidence = stitched(scored["passages"], boundary_evidence, len(sentences))
            if evidence.ndim == 2:
                found.append((np.nan_to_num(evidence), starts))
        labels = [np.isin(np.arange(1, len(evidence)), starts) for evidence, starts in found]
        rows = np.concatenate([evidence[1:] for evidence, _ in found])
        fitted = start._replace(
            evidence=fitting.logistic(rows, np.concatenate(labels), start.evidence)
        )

        def errors(own: SectionWeights) -> Floats:
            return np.array(
                [pk(s, section_starts(e @ own.evidence, [], own), len(e)) for e, s in found]
            )

        return fitting.descend(fitted, ("even_length", "most_odds"), errors)

    def _summaries(self, samples: list[Sample], start: SummaryWeights) -> SummaryWeights:
        """From the texts that come with one, by the words that three sentences share with it."""
        samples = [own for own in samples if summary_of(own.record)][:_MOST_SUMMARIES]
        cases = [
            (list(map(normalize, own.sentences)), scores, set(words_of(summary_of(own.record))))
            for own, scores in zip(samples, self._scores(samples), strict=True)
            if len(scores.position) == len(own.sentences)
        ]

        def error(
            weights: SummaryWeights, text: list[str], scores: Scores, wanted: set[str]
        ) -> float:
            ppd = np.exp(log_softmax(scores.position.astype(float), axis=1))
            salience = scores.traits[:, 1] if scores.traits.size else np.zeros(len(text))
            worth = summary_scores(text, self.nlp.Defaults.stop_words, ppd, salience, weights)
            chosen = {word for index in np.argsort(-worth)[:3] for word in words_of(text[index])}
            return 1 - 2 * len(chosen & wanted) / max(1, len(chosen) + len(wanted))

        names = "lead", "opening", "word_cost", "salience", "floor", "lead_half", "trusted"
        return fitting.descend(start, names, lambda own: np.array([error(own, *c) for c in cases]))

    def _scores(self, texts: Sequence[Text | Sample]) -> list[Scores]:
        """Each text is read blind, and its scores are then laid out as it was given."""
        found = []
        for batch in minibatch(texts, 64):
            read = self._sentences([text.sentences for text in batch])
            scored = self.pipe.read_sets([(own, {"all": [range(len(own))]}) for own in read])
            found += [own["all"][0].as_given() for own in scored]
        return found

    def _sentences(self, texts: list[list[str]]) -> list[list]:
        docs = self.pipe.run_upstream(make_doc(self.nlp, text) for text in texts)
        return list(map(find_sentences, docs))


def _follows(text: Text) -> Floats:
    place, source = text.truth["place"], text.truth["source"]
    return (np.diff(place, prepend=-1) == 1) & (np.diff(source, prepend=0) == 0)
