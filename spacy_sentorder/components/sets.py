"""The sets of sentences that a model scores, and the passages that a long text is judged in."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..annotations.sentences import Sentence
from ..decode.calibration import Scales
from ..decode.posterior import Posterior
from ..decode.scores import Floats, Scores
from ..judge.passages import cut_passages, stitch
from ..judge.sections import boundary_evidence
from ..nn.sections import start_logits

MARGIN = 2
"""The sentences that a passage borrows from each neighbour, for coherence and sections."""


@dataclass
class ScoredSet:
    members: list[int]
    """The indices of some sentences with text, in the canonical order, which the scores follow."""
    scores: Scores
    units: list[range] = field(default_factory=list)
    """In a set to order: the sentences that each member stands for."""

    _posterior: Posterior | None = None

    def posterior(self, scales: Scales) -> Posterior:
        """One search serves the order, its confidence and the moves."""
        self._posterior = self._posterior or Posterior.of(self.scores, scales)
        return self._posterior

    def as_given(self) -> Scores:
        return self.scores.take(np.argsort(self.members))


def find_passages(
    sentences: Sequence[Sentence], extent: Iterable[int], margin: int
) -> list[list[int]]:
    """Passages of two or more sentences that have text."""
    readable = [index for index in extent if sentences[index].text]
    passages = cut_passages([len(sentences[index].text) for index in readable], margin)
    return [readable[p.start : p.stop] for p in passages if len(p) > 1]


def section_evidence(
    sentences: Sequence[Sentence],
    passages: Sequence[ScoredSet],
    stop_words: Collection[str],
    lang: str,
) -> tuple[Floats, Floats | None]:
    """For `boundary_logits`: what the model and the section head say of each sentence, or NaN."""
    rows = [boundary_evidence(own.as_given()) for own in passages]
    evidence = stitch([sorted(own.members) for own in passages], rows, len(sentences))
    read = [index for index, sentence in enumerate(sentences) if sentence.text]
    head = start_logits([sentences[index].normal for index in read], stop_words, lang == "en")
    return evidence, None if head is None else stitch([read], [head], len(sentences))
