"""Fit the weights that start sections."""

import numpy as np
from spacy.util import minibatch

from ...components.sets import MARGIN, find_passages, section_evidence
from ...decode.calibration import FORMAT_3, SectionWeights
from ...decode.scores import Floats
from ...judge import fitting
from ..damage import Text
from ..samples import Sample, starts_of
from ..sections import joined
from .reading import Reader

_MOST_ARTICLES, _MOST_JOINED, _JOINED_TEXTS = 150, 10, 8


def fit_sections(
    reader: Reader, samples: list[Sample], pool: list[Text], start: SectionWeights
) -> SectionWeights:
    """From the texts that name their sections, and from a few that join unrelated ones."""
    named = ((own.sentences, starts_of(own.record, "sections")) for own in samples)
    articles = [(text, starts) for text, starts in named if starts][:_MOST_ARTICLES]
    for parts in list(minibatch(pool, _JOINED_TEXTS))[:_MOST_JOINED]:
        articles.append(joined([part.sentences for part in parts]))
    alone, with_head, nlp = [], [], reader.nlp
    for text, starts in articles:
        [sentences] = reader.sentences([text])
        wanted = {"passages": find_passages(sentences, range(len(sentences)), MARGIN)}
        [scored] = reader.pipe.read_sets([(sentences, wanted)])
        if passages := scored["passages"]:
            words = nlp.Defaults.stop_words, nlp.lang or "xx"
            evidence, head = section_evidence(sentences, passages, *words)
            labels = np.isin(np.arange(len(sentences)), starts)
            alone.append(np.column_stack([evidence, labels])[1:])
            if head is not None:
                with_head.append(np.column_stack([evidence, head, labels])[1:])
    return SectionWeights(
        _fit(alone, start.evidence), _fit(with_head, start.with_head or FORMAT_3.sections.with_head)
    )


def _fit(texts: list[Floats], start: tuple[float, ...]) -> tuple[float, ...]:
    """Each row ends with its label."""
    rows = np.concatenate([np.zeros((0, len(start) + 1)), *texts])
    rows = rows[np.isfinite(rows).all(axis=1)]
    return fitting.logistic(rows[:, :-1], rows[:, -1], start)
