"""The one-pass network: the encoder reads each word once, and the heads answer everything."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import torch
from torch import Tensor, nn

from ..algorithms.batching import batch_by_size
from ..algorithms.scores import Scores
from .encoder import Encoder, EncoderShape
from .heads import PAIR_BUDGET, Heads
from .progress import on_read
from .reader import Reader, Window

_PIECE_BUDGET = {"cpu": 2048, "cuda": 32768}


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


class OnePass(nn.Module):
    """Reads the sentences of a set in the order given, so callers must give a blind one."""

    def __init__(self, settings: Settings, shape: EncoderShape, tokenizer: str) -> None:
        super().__init__()
        self.settings = settings
        self.reader = Reader(
            tokenizer, settings.sentence_pieces, shape.positions, shape.running_text
        )
        self.encoder = Encoder(shape, settings.rank, settings.frozen_layers)
        self.heads = Heads(2 * shape.width, settings.width, settings.quantiles, settings.judges)

    @property
    def device(self) -> torch.device:
        return self.encoder.pieces.device

    def trained_parameters(self) -> dict[str, nn.Parameter]:
        return {name: p for name, p in self.named_parameters() if p.requires_grad}

    @torch.no_grad()
    def predict(self, sets: Sequence[Sequence[str]]) -> list[Scores]:
        """Unlike `forward`, takes sets of no sentences too."""
        outputs = iter(self([sentences for sentences in sets if sentences]))
        empty = Scores.zeros(0, self.settings.quantiles)
        return [to_scores(next(outputs)) if sentences else empty for sentences in sets]

    def forward(self, sets: Sequence[Sequence[str]]) -> list[tuple[Tensor, ...]]:
        """The tensors of `Scores` for each set."""
        layouts = [self.reader.windows(sentences) for sentences in sets]
        encoded = iter(self._encode([window for layout in layouts for window in layout]))
        vectors = [torch.cat(list(islice(encoded, len(layout)))) for layout in layouts]
        numbers = [_group_numbers(layout, self.device) for layout in layouts]
        outputs: dict[int, tuple[Tensor, ...]] = {}
        for batch in batch_by_size([(len(s) + 1) ** 2 for s in sets], PAIR_BUDGET):
            scored = self.heads([vectors[i] for i in batch], [numbers[i] for i in batch])
            outputs.update(zip(batch, scored, strict=True))
        return [outputs[index] for index in range(len(sets))]

    def _encode(self, windows: list[Window]) -> list[Tensor]:
        """For each window, a vector a sentence: the mean of its pieces beside its first piece."""
        device = self.device
        windows = [self.reader.framed(window) for window in windows]
        lengths = [sum(map(len, window)) for window in windows]
        encoded: dict[int, Tensor] = {}
        for batch in batch_by_size(lengths, _PIECE_BUDGET.get(device.type, _PIECE_BUDGET["cpu"])):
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


def compute_dtype(device: torch.device) -> torch.dtype:
    """bf16 where the hardware multiplies in it. Emulated, it is slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        flags = torch.cpu.get_capabilities()
        native = device.type == "cpu" and bool(flags.get("avx512_bf16") or flags.get("amx_bf16"))
    return torch.bfloat16 if native else torch.float32


def to_scores(output: tuple[Tensor, ...]) -> Scores:
    return Scores(*(tensor.detach().cpu().numpy().copy() for tensor in output))


def _group_numbers(groups: Sequence[Sequence[object]], device: torch.device) -> Tensor:
    """For the members of these groups, laid end to end, the number of each one's group."""
    return torch.repeat_interleave(torch.tensor([len(group) for group in groups])).to(device)
