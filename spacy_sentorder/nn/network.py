"""The one-pass network: the encoder reads each word once, and the heads answer everything."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import torch
from torch import Tensor

from ..algorithms.batching import batch_by_size
from .base import Network, compute_dtype, piece_budget
from .encoder import Encoder, EncoderShape
from .heads import Heads
from .progress import on_read
from .reader import Reader, Window

HEAD_PACE = 2.5
"""The heads' learning rate, as a multiple of the encoder's."""


@dataclass(frozen=True)
class Settings:
    encoder: str
    """A hub id or a folder."""
    revision: str | None
    frozen_layers: int
    """The lowest layers, which get no adapters and need no backward pass."""
    rank: int
    """Of the adapters. With 0 there are none, and the layers themselves are trained."""
    width: int
    quantiles: int
    sentence_pieces: int
    language: str | None = None
    """Set on export, so that the checkpoint isn't used on another language by mistake."""
    judges: bool = True
    """Whether it has the heads for links, sections and salience."""


class OnePass(Network):
    """Reads the sentences of a set in the order given, so callers must give a blind one."""

    def __init__(self, settings: Settings, shape: EncoderShape, tokenizer: str) -> None:
        super().__init__()
        self.settings = settings
        self.quantiles, self.language = settings.quantiles, settings.language
        self.reader = Reader(
            tokenizer, settings.sentence_pieces, shape.positions, shape.running_text
        )
        self.encoder = Encoder(shape, settings.rank, settings.frozen_layers)
        self.heads = Heads(2 * shape.width, settings.width, settings.quantiles, settings.judges)

    def parameter_groups(self) -> list[dict[str, Any]]:
        heads = list(self.heads.parameters())
        return [
            {"params": [p for p in self.encoder.parameters() if p.requires_grad]},
            {"params": [p for p in heads if p.ndim > 1], "pace": HEAD_PACE},
            {"params": [p for p in heads if p.ndim == 1], "pace": HEAD_PACE, "decays": False},
        ]

    def weights_changed(self) -> None:
        self.encoder.forget_copies()

    def forward(self, sets: Sequence[Sequence[str]]) -> list[tuple[Tensor, ...]]:
        """The tensors of `Scores` for each set."""
        layouts = [self.reader.windows(sentences) for sentences in sets]
        encoded = iter(self._encode([window for layout in layouts for window in layout]))
        vectors = [torch.cat(list(islice(encoded, len(layout)))) for layout in layouts]
        return self.heads(vectors, [_group_numbers(layout, self.device) for layout in layouts])

    def _encode(self, windows: list[Window]) -> list[Tensor]:
        """For each window, a vector a sentence: the mean of its pieces beside its first piece."""
        device = self.device
        windows = [self.reader.framed(window) for window in windows]
        lengths = [sum(map(len, window)) for window in windows]
        encoded: dict[int, Tensor] = {}
        for batch in batch_by_size(lengths, piece_budget(device)):
            sentences = [pieces for i in batch for pieces in windows[i]]
            sizes = torch.tensor([len(pieces) for pieces in sentences], device=device)
            owners = _group_numbers(sentences, device)
            # Alternating segments make any two neighbours look like a pair from pretraining.
            segments = torch.tensor([s % 2 for i in batch for s in range(len(windows[i]))])
            x = self.encoder(
                torch.tensor([piece for pieces in sentences for piece in pieces], device=device),
                segments.to(device)[owners],
                [lengths[i] for i in batch],
                compute_dtype(device),
            ).float()
            means = x.new_zeros(len(sizes), x.shape[1]).index_add(0, owners, x) / sizes[:, None]
            vectors = torch.cat([means, x[sizes.cumsum(0) - sizes]], dim=1)
            encoded.update(zip(batch, vectors.split([len(windows[i]) for i in batch]), strict=True))
            if report := on_read.get():
                report(len(sentences) - len(batch) * len(self.reader.frame))
        unframed = slice(1, -1) if self.reader.frame else slice(None)
        return [encoded[index][unframed] for index in range(len(windows))]


def _group_numbers(groups: Sequence[Sequence[object]], device: torch.device) -> Tensor:
    """For the members of these groups, laid end to end, the number of each one's group."""
    return torch.repeat_interleave(torch.tensor([len(group) for group in groups])).to(device)
