"""The one-pass network: the encoder reads each word once, and the heads answer everything."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from .base import Network
from .batching import batch_by_size, places_in, starts_of
from .devices import compute_dtype, piece_budget
from .encoder import Encoder, EncoderShape
from .heads import Heads
from .progress import on_read
from .tokenizer import PieceTokenizer, Window

HEAD_LR_SCALE = 2.5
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
    judges: bool = True
    """Whether it has the heads for links, sections and salience."""
    merge_after: int | None = None
    """After this many layers a sentence's pieces merge in twos, which halves the work above."""
    dropout: float = 0.0
    """In training, of what each of the encoder's attention and feed-forward blocks adds."""


class OnePass(Network):
    """Reads the sentences of a set in the order given, so callers must give a blind one."""

    def __init__(self, settings: Settings, shape: EncoderShape, tokenizer: str) -> None:
        super().__init__()
        if settings.merge_after is not None and not 0 <= settings.merge_after < shape.layers:
            raise ValueError(
                f"merge_after must be null or from 0 to {shape.layers - 1}, "
                f"not {settings.merge_after}: the encoder has {shape.layers} layers."
            )
        self.settings = settings
        self.quantiles = settings.quantiles
        self.tokenizer = PieceTokenizer(
            tokenizer, settings.sentence_pieces, shape.positions, shape.running_text
        )
        self.encoder = Encoder(shape, settings.rank, settings.frozen_layers, settings.dropout)
        self.heads = Heads(2 * shape.width, settings.width, settings.quantiles, settings.judges)

    def parameter_groups(self) -> list[dict[str, Any]]:
        heads = list(self.heads.parameters())
        return [
            {"params": [p for p in self.encoder.parameters() if p.requires_grad]},
            {"params": [p for p in heads if p.ndim > 1], "lr_scale": HEAD_LR_SCALE},
            {
                "params": [p for p in heads if p.ndim == 1],
                "lr_scale": HEAD_LR_SCALE,
                "decays": False,
            },
        ]

    def take_apart(self, whole: bool) -> tuple[dict[str, Any], dict[str, Tensor]]:
        description: dict[str, Any] = {"network": "one_pass", "settings": asdict(self.settings)}
        if not whole:
            return description, {name: p.half() for name, p in self.trained_parameters().items()}
        description |= {"shape": asdict(self.encoder.shape), "tokenizer": self.tokenizer.json}
        return description, {name: _smallest(t) for name, t in self.state_dict().items()}

    def weights_changed(self) -> None:
        self.encoder.forget_copies()

    def forward(self, sets: Sequence[Sequence[str]]) -> list[tuple[Tensor, ...]]:
        """The tensors of `Scores` for each set."""
        return self.read(sets)[0]

    def read(self, sets: Sequence[Sequence[str]]) -> tuple[list[tuple[Tensor, ...]], Tensor]:
        """Likewise, with the sentence vectors that they came from, laid end to end."""
        windows = [window for sentences in sets for window in self.tokenizer.windows(sentences)]
        numbers = np.arange(len(windows)).repeat([len(window) for window in windows])
        vectors = self._encode(windows)
        return self.heads.score_narrow(vectors, [*map(len, sets)], numbers), vectors

    def _encode(self, windows: list[Window]) -> Tensor:
        """A vector for each sentence."""
        counts = np.array([len(window) for window in windows])
        framed = [self.tokenizer.framed(window) for window in windows]
        lengths = [sum(map(len, window)) for window in framed]
        starts = np.zeros_like(counts)
        encoded, done = [], len(self.tokenizer.frame) // 2
        for batch in batch_by_size(lengths, piece_budget(self.device, self.encoder.shape.width)):
            encoded.append(self._encode_batch([framed[i] for i in batch]))
            starts[batch] = done + starts_of(counts[batch] + len(self.tokenizer.frame))
            done += len(encoded[-1])
            if report := on_read.get():
                report(int(counts[batch].sum()))
        rows = starts.repeat(counts) + places_in(counts)
        return torch.cat(encoded).index_select(0, torch.as_tensor(rows, device=self.device))

    def _encode_batch(self, windows: list[Window]) -> Tensor:
        """Each sentence's vector comes from the mean of its pieces, and its first piece."""
        put, dtype = partial(torch.as_tensor, device=self.device), compute_dtype(self.device)
        counts = np.array([len(window) for window in windows])
        sizes = np.array([len(sentence) for window in windows for sentence in window])
        lengths = np.add.reduceat(sizes, starts_of(counts))
        pieces = np.array([piece for window in windows for own in window for piece in own])
        # Alternating segments make any two neighbours look like a pair from pretraining.
        segments = (places_in(counts) % 2).repeat(sizes)
        x = self.encoder.embed(put(pieces), put(segments), put(places_in(lengths)))
        depths = range(self.encoder.shape.layers)
        if (lower := self.settings.merge_after) is not None:
            x = self.encoder(x, lengths.tolist(), depths[:lower], dtype)
            # A sentence's first piece stays alone.
            places = places_in(sizes)
            firsts = np.flatnonzero((places % 2 == 1) | (places == 0))
            x, sizes, depths = _means(x, put(firsts)), sizes // 2 + 1, depths[lower:]
            lengths = np.add.reduceat(sizes, starts_of(counts))
        x = self.encoder(x, lengths.tolist(), depths, dtype)
        starts = put(starts_of(sizes))
        return self.heads.narrow(torch.cat([_means(x, starts), x[starts]], dim=1))


def _means(x: Tensor, starts: Tensor) -> Tensor:
    """Of the runs of rows that start at these indices."""
    return F.embedding_bag(torch.arange(len(x), device=x.device), x, starts, mode="mean")


def _smallest(tensor: torch.Tensor) -> torch.Tensor:
    """Weights that were trained in fp16 lose nothing in it, and take half the room."""
    half = tensor.half()
    return half if torch.equal(half.to(tensor), tensor) else tensor
