"""Fit a pipeline's calibration on held-out texts, as the last step of training."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from spacy.language import Language

from ...annotations.truth import describe
from ...components.base import SentenceSetPipe
from ...decode.calibration import Calibration
from ...judge import fitting
from ...ml.architectures import calibration_of, network_of, set_calibration
from ..damage import Text, cut_runs
from ..samples import Sample
from .coherence import fit_coherence, fit_prose
from .findings import fit_findings
from .reading import Reader
from .sections import fit_sections
from .summaries import fit_summaries

_LONGEST = 15
"""In sentences. A longer text is cut into runs, as a long paragraph is when it is checked."""

Fits = Literal["all", "findings", "others"]


def calibrate(
    nlp: Language, samples: Sequence[Sample], limit: int = 1000, fits: Fits = "all"
) -> Calibration:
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
                reader = Reader(nlp, pipe)
                own = pipe.calibration if fits == "findings" else _fit(reader, usable, limit)
                if fits != "others":
                    own = own._replace(findings=fit_findings(reader, usable, own, limit))
                fitted[weights] = own
            set_calibration(pipe.model, fitted[weights])
    if not fitted:
        raise ValueError("The pipeline has no sentence_orderer or position_distribution.")
    return next(iter(fitted.values()))


def _fit(reader: Reader, samples: list[Sample], limit: int) -> Calibration:
    rng, start = np.random.default_rng(0), calibration_of(reader.pipe.model)
    samples = [samples[index] for index in rng.permutation(len(samples))]
    whole = (
        Text(own.sentences, describe(len(own.sentences), passages=own.of_paragraphs))
        for own in samples[:limit]
    )
    runs = [run for text in whole for run in cut_runs(text, _LONGEST, rng)]
    pool = [runs[index] for index in rng.permutation(len(runs))[:limit]]
    sound = [scores for scores in reader.scores(pool) if len(scores.position) > 1]
    if not sound:
        raise ValueError("Calibration needs texts of two or more sentences.")
    judges = bool(sound[0].together.size)
    scales = fitting.fit_scales(sound, start.scales)
    return Calibration(
        scales,
        fitting.fit_margin(sound, start._replace(scales=scales)),
        fit_coherence(reader, pool, sound, start.flow),
        fit_sections(reader, samples, pool, start.sections) if judges else start.sections,
        fit_summaries(reader, samples[:limit], start.summaries),
        start.findings,
        fit_prose(reader, pool, start.prose),
    )
