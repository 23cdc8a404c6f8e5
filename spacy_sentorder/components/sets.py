"""The sets of sentences that a model scores, and the passages that a long text is judged in."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..annotations.sentences import Sentence
from ..decode.calibration import Scales
from ..decode.posterior import Posterior
from ..decode.scores import Floats, Scores
from ..judge.passages import cut_passages, stitch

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


def stitched(passages: Sequence[ScoredSet], judge: Callable[[Scores], Floats], n: int) -> Floats:
    """What `judge` says of each of a Doc's n sentences, or NaN where it wasn't asked."""
    return stitch([sorted(p.members) for p in passages], [judge(p.as_given()) for p in passages], n)
