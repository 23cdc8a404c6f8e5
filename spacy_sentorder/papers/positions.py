"""The position model of Bohn et al. 2019."""

from collections.abc import Sequence
from itertools import chain, pairwise

import torch
from torch import Tensor, nn

from ..decode.conversions import from_positions
from ..decode.scores import Scores
from ..nn.base import mixed_precision
from .base import ABSENT, PaperNetwork
from .sources import Lexicon

_BATCH = 256


class PositionModel(PaperNetwork, kind="ppd"):
    """Stacked BiLSTMs over each word's vector, the text's average vector, and their difference."""

    source: Lexicon
    learns_in = "position_distribution"

    def build(
        self, quantiles: int, widths: Sequence[int], dropouts: Sequence[float], longest: int
    ) -> None:
        if not widths or len(widths) != len(dropouts):
            raise ValueError("widths and dropouts need one value for each layer.")
        self.quantiles, self.longest = quantiles, longest
        self.source.requires_grad_(False)
        outputs = [3 * self.source.width, *(2 * width for width in widths)]
        self.layers = nn.ModuleList(
            nn.LSTM(inputs, both // 2, batch_first=True, bidirectional=True)
            for inputs, both in pairwise(outputs)
        )
        self.dropouts = nn.ModuleList(map(nn.Dropout, dropouts))
        self.classifier = nn.Linear(outputs[-1], quantiles)
        for layer in (*self.layers, self.classifier):
            _start_as_keras(layer)

    def forward(self, sets: Sequence[Sequence[str]]) -> list[tuple[Tensor, ...]]:
        table, sizes = self.source.vectors, [len(sentences) for sentences in sets]
        rows = [[self.source.rows(sentence) for sentence in sentences] for sentences in sets]
        counts = (torch.tensor([*chain(*own)]).bincount(minlength=len(table)) for own in rows)
        averages = torch.stack([c[1:].to(table) @ table[1:] / c[1:].sum().clamp(1) for c in counts])
        owners = torch.repeat_interleave(torch.tensor(sizes))
        padded = torch.tensor(
            [[-1] * (self.longest - len(own)) + own[: self.longest] for own in chain(*rows)]
        )
        logits = [
            self._classify(words.to(self.device), averages[texts, None])
            for words, texts in zip(padded.split(_BATCH), owners.split(_BATCH), strict=True)
        ]
        return [(ABSENT, ABSENT, own) for own in torch.cat(logits).split(sizes)]

    def score(self, sets: Sequence[Sequence[str]]) -> list[Scores]:
        return [from_positions(scores.position) for scores in super().score(sets)]

    def _classify(self, rows: Tensor, average: Tensor) -> Tensor:
        words = self.source.vectors[rows]
        x = torch.cat([words, average.expand_as(words), words - average], dim=2)
        x = x * (rows >= 0)[..., None]
        # Only on a CPU: under autocast, cuDNN's LSTM uses fp16, in which gradients underflow.
        with mixed_precision(torch.device("cpu")):
            for layer, dropout in zip(self.layers, self.dropouts, strict=True):
                # As in Keras, a layer drops the same inputs at every word.
                x, (ends, _) = layer(x * dropout(torch.ones_like(x[:, :1])))
        return self.classifier(torch.cat(ends.unbind(), 1).float())


@torch.no_grad()
def _start_as_keras(layer: nn.Module) -> None:
    """With torch's half-shut forget gates, the backward LSTM loses a sentence in its padding."""
    for name, values in layer.named_parameters():
        if name.startswith("weight_hh"):
            nn.init.orthogonal_(values)
        elif name.startswith("weight"):
            nn.init.xavier_uniform_(values)
        else:
            values.zero_()
        if name.startswith("bias_ih"):
            values.view(4, -1)[1] = 1
