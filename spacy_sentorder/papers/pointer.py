"""AON and B-AON: a sentence encoder, a transformer over the sentences, and an LSTM that points."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ..decode.conversions import from_orders
from ..decode.scores import Scores
from .base import ABSENT, PaperNetwork
from .sources import SentenceEncoder

_TAKEN = -1e4


class AttentionOrder(PaperNetwork, kind="aon"):
    teacher_forced = True

    def build(
        self, width: int, layers: int, heads: int, longest: int, dropout: float, beam: int
    ) -> None:
        self.beam = beam
        self.sentences = SentenceEncoder(self.source, width, longest, dropout)
        width = self.sentences.width
        layer = nn.TransformerEncoderLayer(
            width, heads, 2 * width, dropout, batch_first=True, norm_first=True
        )
        self.paragraph = nn.TransformerEncoder(layer, layers, nn.LayerNorm(width), False)
        self.decoder = nn.LSTM(width, width, batch_first=True)
        self.keys, self.query = nn.Linear(2 * width, width), nn.Linear(width, width)
        self.pointer = nn.Linear(width, 1)

    def forward(self, sets: Sequence[Sequence[str]]) -> list[tuple[Tensor, ...]]:
        """Teacher forcing, so the sets come in their true order. No layer can see an index."""
        vectors, keys, state, absent = self._encode(sets)
        steps, _ = self.decoder(nn.functional.pad(vectors, (0, 0, 1, -1)), state)
        taken = absent.new_ones(absent.shape[1], absent.shape[1]).tril(-1)
        choices = self._point(steps[:, :, None], keys[:, None]).masked_fill(taken, _TAKEN)
        return [(*[ABSENT] * 6, choices[i, :n, :n]) for i, n in enumerate(map(len, sets))]

    def score(self, sets: Sequence[Sequence[str]]) -> list[Scores]:
        return [self._search(sentences) for sentences in sets]

    def _encode(
        self, sets: Sequence[Sequence[str]]
    ) -> tuple[Tensor, Tensor, tuple[Tensor, Tensor], Tensor]:
        self.check_sizes(sets)
        vectors = nn.utils.rnn.pad_sequence(list(self.sentences(self.source, sets)), True)
        sizes = torch.tensor([len(sentences) for sentences in sets], device=self.device)[:, None]
        absent = torch.arange(vectors.shape[1], device=self.device) >= sizes
        mixed = self.paragraph(vectors, src_key_padding_mask=absent)
        mean = (mixed.masked_fill(absent[..., None], 0).sum(1) / sizes)[None]
        keys = self.keys(torch.cat([vectors, mixed], dim=2))
        return vectors, keys, (mean, torch.zeros_like(mean)), absent

    def _point(self, steps: Tensor, keys: Tensor) -> Tensor:
        return self.pointer(torch.tanh(self.query(steps) + keys))[..., 0]

    def _search(self, sentences: Sequence[str]) -> Scores:
        """A beam that never points at a sentence twice, so that every order is whole."""
        n = len(sentences)
        vectors, keys, state, _ = self._encode([sentences])
        orders = torch.zeros(1, 0, dtype=torch.long, device=self.device)
        totals, last = vectors.new_zeros(1), torch.zeros_like(vectors[:, :1])
        for step in range(n):
            output, state = self.decoder(last, state)
            logits = self._point(output, keys).scatter(1, orders, -torch.inf)
            extended = (totals[:, None] + logits.log_softmax(1)).flatten()
            totals, best = extended.topk(min(self.beam, len(totals) * (n - step)))
            parent, chosen = best // n, best % n
            orders = torch.cat([orders[parent], chosen[:, None]], dim=1)
            state, last = (state[0][:, parent], state[1][:, parent]), vectors[0, chosen, None]
        return from_orders(orders.cpu().numpy(), totals.softmax(0).cpu().numpy(), self.quantiles)
