"""Fit the weights of summaries."""

import numpy as np

from ...annotations.sentences import find_fragments
from ...decode.calibration import SummaryWeights
from ...decode.scores import Scores, log_softmax
from ...judge import fitting
from ...judge.summaries import cover, prominence, salience_of, words_of
from ..samples import Sample, summary_of
from .reading import Reader

_MOST_SUMMARIES = 300
_LONG_TEXT, _STEM = 1.0, 5
"""These concern words alone, and so suit any model."""


def fit_summaries(reader: Reader, samples: list[Sample], start: SummaryWeights) -> SummaryWeights:
    """From the texts that come with one, by the words that three sentences share with it."""
    samples = [own for own in samples if summary_of(own.record)][:_MOST_SUMMARIES]
    summaries = [set(words_of(summary_of(own.record))) for own in samples]
    cases = [
        ([sentence.normal for sentence in text], scores, find_fragments(text), wanted)
        for (text, scores), wanted in zip(reader.read(samples), summaries, strict=True)
        if len(scores.position) == len(text)
    ]

    def error(
        weights: SummaryWeights, text: list[str], scores: Scores, last: set[int], wanted: set[str]
    ) -> float:
        ppd = np.exp(log_softmax(scores.position.astype(float), axis=1))
        standing = prominence(ppd, salience_of(scores), weights)
        worth = cover(text, reader.nlp.Defaults.stop_words, standing, weights, last=last)
        chosen = {word for index in np.argsort(-worth)[:3] for word in words_of(text[index])}
        return 1 - 2 * len(chosen & wanted) / max(1, len(chosen) + len(wanted))

    names = "lead", "opening", "word_cost", "salience", "floor", "lead_half", "trusted", "long_text"
    start = start._replace(long_text=start.long_text or _LONG_TEXT, stem=_STEM)
    return fitting.descend(start, names, lambda own: np.array([error(own, *c) for c in cases]))
