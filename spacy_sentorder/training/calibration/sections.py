"""Fit the rule that starts sections."""

from itertools import accumulate, chain

import numpy as np
from spacy.util import minibatch

from ...components.sets import MARGIN, find_passages, stitched
from ...decode.calibration import SectionWeights
from ...decode.scores import Floats
from ...judge import fitting
from ...judge.sections import boundary_evidence, section_starts
from ..damage import Text
from ..metrics import pk
from ..samples import Sample, starts_of
from .reading import Reader

_MOST_ARTICLES, _MOST_JOINED, _JOINED_TEXTS = 60, 10, 8


def fit_sections(
    reader: Reader, samples: list[Sample], pool: list[Text], start: SectionWeights
) -> SectionWeights:
    """From the texts that name their sections, and from a few that join unrelated ones."""
    named = ((own.sentences, starts_of(own.record, "sections")) for own in samples)
    articles = [(text, starts) for text, starts in named if starts][:_MOST_ARTICLES]
    for parts in list(minibatch(pool, _JOINED_TEXTS))[:_MOST_JOINED]:
        sizes = [len(part.sentences) for part in parts[:-1]]
        articles.append(([*chain(*(part.sentences for part in parts))], [0, *accumulate(sizes)]))
    found = []
    for text, starts in articles:
        [sentences] = reader.sentences([text])
        wanted = {"passages": find_passages(sentences, range(len(sentences)), MARGIN)}
        [scored] = reader.pipe.read_sets([(sentences, wanted)])
        evidence = stitched(scored["passages"], boundary_evidence, len(sentences))
        if evidence.ndim == 2:
            found.append((np.nan_to_num(evidence), starts))
    labels = [np.isin(np.arange(1, len(evidence)), starts) for evidence, starts in found]
    rows = np.concatenate([evidence[1:] for evidence, _ in found])
    fitted = start._replace(evidence=fitting.logistic(rows, np.concatenate(labels), start.evidence))

    def errors(own: SectionWeights) -> Floats:
        return np.array(
            [pk(s, section_starts(e @ own.evidence, [], own), len(e)) for e, s in found]
        )

    return fitting.descend(fitted, ("even_length", "most_odds"), errors)
