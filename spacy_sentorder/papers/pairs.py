"""The pair classifiers of Prabhumoye et al. 2020.

Each pair is read once, in the order of its set. That is random in training and blind afterwards.
"""

from collections.abc import Sequence
from itertools import combinations
from math import ceil

import torch
from torch import Tensor, nn

from ..decode.conversions import from_precedence
from ..decode.scores import Floats, Scores
from .base import ABSENT, PaperNetwork
from .sources import SentenceEncoder

_MOST_TRAINED_PAIRS = 256
"""In one step, since the activations of all are kept."""


class PairClassifier(PaperNetwork):
    def pair_logits(self, sets: Sequence[Sequence[str]]) -> Sequence[Tensor]:
        """For each set, the logit that i precedes j, for each i < j in turn."""
        raise NotImplementedError

    def forward(self, sets: Sequence[Sequence[str]]) -> list[tuple[Tensor, ...]]:
        self.check_sizes(sets)
        outputs: list[tuple[Tensor, ...]] = []
        for n, logits in zip(map(len, sets), self.pair_logits(sets), strict=True):
            pairs = torch.triu_indices(n, n, 1, device=logits.device)
            upper = logits.new_zeros(n, n).index_put(tuple(pairs), logits)
            outputs.append((upper - upper.T, ABSENT, ABSENT))
        return outputs

    def score(self, sets: Sequence[Sequence[str]]) -> list[Scores]:
        return [from_precedence(s.precedence, self.quantiles) for s in super().score(sets)]


class BTSort(PairClassifier, kind="btsort"):
    def build(self, longest: int, dropout: float, pair_share: float) -> None:
        self.longest, self.pair_share = longest, pair_share
        self.classifier = nn.Sequential(nn.Dropout(dropout), nn.Linear(self.source.width, 1))

    def pair_logits(self, sets: Sequence[Sequence[str]]) -> Sequence[Tensor]:
        pairs = [pair for sentences in sets for pair in combinations(sentences, 2)]
        logits = torch.zeros(len(pairs), device=self.device)
        read = list(range(len(pairs)))
        if self.training:
            wanted = min(ceil(self.pair_share * len(pairs)), _MOST_TRAINED_PAIRS)
            read = torch.randperm(len(pairs))[:wanted].tolist()
        if read:
            logits[read] = self._classify([pairs[index] for index in read])
        return logits.split([len(s) * (len(s) - 1) // 2 for s in sets])

    @torch.no_grad()
    def compare(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """The logits of just these pairs."""
        return self.eval()._classify(pairs).cpu().numpy()

    def _classify(self, pairs: Sequence[tuple[str, str]]) -> Tensor:
        return self.classifier(self.source(pairs, self.longest))[:, 0]


class LTSort(PairClassifier, kind="ltsort"):
    def build(self, width: int, longest: int, dropout: float) -> None:
        self.sentences = SentenceEncoder(self.source, width, longest, dropout)
        self.hidden = nn.Linear(2 * width, width)
        self.classifier = nn.Sequential(nn.ReLU(), nn.Dropout(dropout), nn.Linear(width, 1))

    def pair_logits(self, sets: Sequence[Sequence[str]]) -> Sequence[Tensor]:
        logits = []
        for vectors in self.sentences(self.source, sets):
            pairs = torch.triu_indices(len(vectors), len(vectors), 1, device=self.device)
            logits.append(self.classifier(self.hidden(vectors[pairs.T].flatten(1)))[:, 0])
        return logits
