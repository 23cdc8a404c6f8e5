"""From a vector for each sentence to the logits of `Scores`."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..decode.scores import MAX_ORDERED, Ints
from .batching import batch_by_size, starts_of

PAIR_BUDGET = 8192
_ATTENTION_HEADS = 4
_REACH = 3
_EDGE, _PADDING = -1, -2


class Mixer(nn.Module):
    """A transformer layer without positions, through which all sentences of a set meet."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.qkv = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.attention = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, real: Tensor) -> Tensor:
        query, key, value = (
            self.qkv(x).unflatten(2, (3, _ATTENTION_HEADS, -1)).permute(2, 0, 3, 1, 4)
        )
        mixed = F.scaled_dot_product_attention(query, key, value, real[:, None, None])
        x = x + self.attention(mixed.transpose(1, 2).flatten(2))
        return self.norm(x + self.feed_forward(x))


class Heads(nn.Module):
    def __init__(self, inputs: int, width: int, quantiles: int, judges: bool) -> None:
        super().__init__()
        self.narrow = nn.Linear(inputs, width)
        self.edge = nn.Parameter(torch.zeros(1, width))
        self.mixer = Mixer(width)
        self.position = nn.Linear(width, quantiles)
        self.earliness = nn.Linear(width, 1)
        self.roles = nn.Linear(width, 4 * width)
        self.pair = nn.Linear(width, 4 if judges else 2)
        self.traits = nn.Linear(width, 2) if judges else None
        if self.traits:
            # Salience stays at exactly 0 unless it is trained on summaries.
            nn.init.zeros_(self.traits.weight)
            nn.init.zeros_(self.traits.bias)
        # An encoder senses whether two sentences are swapped *as it read them*. To use that, the
        # pair head must know how they lay in its window.
        layouts = 2 * _REACH + 1
        self.layout_input = nn.Parameter(torch.zeros(layouts, width))
        self.layout_pair = nn.Parameter(torch.zeros(2 * layouts, width))

    def forward(
        self, vectors: Tensor, sizes: Sequence[int], windows: Ints
    ) -> list[tuple[Tensor, ...]]:
        """Score sets of these sizes, laid end to end. The results are on the CPU.

        `windows` numbers the window of each sentence.
        """
        return self.score_narrow(self.narrow(vectors), sizes, windows)

    def score_narrow(
        self, vectors: Tensor, sizes: Sequence[int], windows: Ints
    ) -> list[tuple[Tensor, ...]]:
        """Likewise for vectors that have been through `narrow`, and so take less room."""
        counts = np.array(sizes)
        starts = starts_of(counts)
        # The edge of the text follows the sentences of each set, and then comes padding.
        vectors = torch.cat([vectors, self.edge])
        windows = np.append(windows, [_EDGE, _PADDING])
        put = partial(torch.as_tensor, device=vectors.device)
        outputs: dict[int, tuple[Tensor, ...]] = {}
        for batch in batch_by_size([(n + 1) ** 2 for n in sizes], _pair_budget(vectors)):
            n, places = counts[batch, None], np.arange(counts[batch].max() + 1)
            rows = np.where(places < n, starts[batch, None] + places, len(vectors) - 1)
            x = F.embedding(put(rows), vectors)
            scored = self._score(x, put(windows[rows + (places > n)]), counts[batch].tolist())
            outputs.update(zip(batch, scored, strict=True))
        return [outputs[index] for index in range(len(sizes))]

    def _score(self, x: Tensor, window: Tensor, sizes: list[int]) -> list[tuple[Tensor, ...]]:
        x = self.mixer(x, window != _PADDING)
        position = self.position(x).cpu()
        traits = (self.traits(x) if self.traits else x[:, :0, :0]).cpu()
        if max(sizes) > MAX_ORDERED:
            unscored = torch.zeros(0, 0)
            return [
                (unscored, unscored, position[i, :n], unscored, unscored, traits[i, :n])
                for i, n in enumerate(sizes)
            ]
        before, successor, *judged = self._pairs(x, window).cpu().unbind(-1)
        before = before + self.earliness(x).cpu()
        precedence = before - before.mT
        nodes = [n + 1 for n in sizes]
        parts = [_pairs_of(precedence, sizes), _pairs_of(successor, nodes), _rows(position, sizes)]
        if self.traits:
            link, together = judged[0] + successor, judged[1] + judged[1].mT
            parts += _pairs_of(link, nodes), _pairs_of(together, sizes), _rows(traits, sizes)
        return list(zip(*parts, strict=True))

    def _pairs(self, x: Tensor, window: Tensor) -> Tensor:
        """The logits of each ordered pair, a few rows at a time so that memory stays small."""
        first, second, left, right = self.roles(x).chunk(4, -1)
        index = torch.arange(x.shape[1], device=x.device)
        logits = x.new_empty(len(x), len(index), len(index), self.pair.out_features)
        for rows in index.split(max(1, _pair_budget(x) // window.numel())):
            offset = index - rows[:, None]
            # Far offsets keep their sign and parity, which is their segments. 0 is "not together".
            offset = torch.where(offset.abs() > _REACH, offset.sign() * (2 + offset % 2), offset)
            layout = offset * (window[:, rows, None] == window[:, None]) + _REACH
            hidden = torch.addcmul(first[:, rows, None], left[:, rows, None], right[:, None])
            hidden = F.gelu(hidden + second[:, None] + F.embedding(layout, self.layout_input))
            by_layout = F.linear(hidden, self.layout_pair).unflatten(-1, (-1, 2))
            chosen = by_layout.take_along_dim(layout[..., None, None], dim=-2).squeeze(-2)
            logits[:, rows] = self.pair(hidden) + F.pad(chosen, (0, self.pair.out_features - 2))
        return logits


def _rows(padded: Tensor, sizes: list[int]) -> Sequence[Tensor]:
    """Split, since the gradient of each slice would be as large as the whole batch."""
    return padded[_real(padded, sizes)].split(sizes)


def _pairs_of(padded: Tensor, sizes: list[int]) -> Sequence[Tensor]:
    real = _real(padded, sizes)
    flat = padded[real[:, :, None] & real[:, None]].split([n * n for n in sizes])
    return [own.view(n, n) for own, n in zip(flat, sizes, strict=True)]


def _real(padded: Tensor, sizes: list[int]) -> Tensor:
    return torch.as_tensor(np.arange(padded.shape[1]) < np.array(sizes)[:, None])


def _pair_budget(like: Tensor) -> int:
    return PAIR_BUDGET * {"cuda": 32, "mps": 8}.get(like.device.type, 1)
