"""Fit the weights of summaries."""

import numpy as np

from ...decode.calibration import SummaryWeights
from ...decode.scores import Scores, log_softmax
from ...judge import fitting
from ...judge.summaries import cover, prominence, words_of
from ...segment.normalization import normalize
from ..samples import Sample, summary_of
from .reading import Reader

_MOST_SUMMARIES = 300


def fit_summaries(reader: Reader, samples: list[Sample], start: SummaryWeights) -> SummaryWeights:
    """From the texts that come with one, by the words that three sentences share with it."""
    samples = [own for own in samples if summary_of(own.record)][:_MOST_SUMMARIES]
    cases = [
        (list(map(normalize, own.sentences)), scores, set(words_of(summary_of(own.record))))
        for own, scores in zip(samples, reader.scores(samples), strict=True)
        if len(scores.position) == len(own.sentences)
    ]

    def error(weights: SummaryWeights, text: list[str], scores: Scores, wanted: set[str]) -> float:
        ppd = np.exp(log_softmax(scores.position.astype(float), axis=1))
        salience = scores.traits[:, 1] if scores.traits.size else np.zeros(len(text))
        worth = cover(
            text, reader.nlp.Defaults.stop_words, prominence(ppd, salience, weights), weights
        )
        chosen = {word for index in np.argsort(-worth)[:3] for word in words_of(text[index])}
        return 1 - 2 * len(chosen & wanted) / max(1, len(chosen) + len(wanted))

    names = "lead", "opening", "word_cost", "salience", "floor", "lead_half", "trusted"
    return fitting.descend(start, names, lambda own: np.array([error(own, *c) for c in cases]))
