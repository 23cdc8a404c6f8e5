"""A BERT-style encoder on unpadded word pieces, trained whole or through low-rank adapters."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .attention import Windows
from .kernels import Kernel, prepare


@dataclass(frozen=True)
class EncoderShape:
    vocabulary: int
    positions: int
    segments: int
    embedding_width: int
    width: int
    hidden_width: int
    heads: int
    layers: int
    shared_layers: bool
    norm_epsilon: float
    running_text: bool = False
    """It was pretrained on plain runs of sentences, with no special piece between them."""


class Affine(nn.Module):
    """A pretrained weight and bias, with a copy in the precision of the input."""

    def __init__(self, *shape: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(shape), requires_grad=False)
        self.bias = nn.Parameter(torch.empty(shape[0]), requires_grad=False)
        self.copies: dict[tuple[torch.device, torch.dtype], tuple[Tensor, Tensor]] = {}

    def like(self, x: Tensor) -> tuple[Tensor, Tensor]:
        if self.weight.requires_grad and torch.is_grad_enabled():
            return self.weight.to(x), self.bias.to(x)
        key = x.device, x.dtype
        if key not in self.copies:
            self.copies[key] = self.weight.to(x), self.bias.to(x)
        return self.copies[key]


class Adapter(nn.Module):
    """A low-rank change to a frozen projection. Outside training the two are merged, at no cost."""

    def __init__(self, outputs: int, inputs: int, rank: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))


class Encoder(nn.Module):
    def __init__(self, shape: EncoderShape, rank: int, frozen_layers: int) -> None:
        super().__init__()
        self.shape = shape
        self._kernels: dict[Hashable, Kernel] = {}
        width, narrow = shape.width, shape.embedding_width
        projections = {
            "qkv": (3 * width, width),
            "attention": (width, width),
            "expand": (shape.hidden_width, width),
            "contract": (width, shape.hidden_width),
        }
        layer = {**projections, "attention_norm": (width,), "output_norm": (width,)}
        self.pieces = _frozen_table(shape.vocabulary, narrow)
        self.positions = _frozen_table(shape.positions, narrow)
        self.segments = _frozen_table(shape.segments, narrow)
        self.input_norm = Affine(narrow)
        self.widen = Affine(width, narrow) if shape.shared_layers else None
        self.layers = nn.ModuleList(
            nn.ModuleDict({name: Affine(*size) for name, size in layer.items()})
            for _ in range(1 if shape.shared_layers else shape.layers)
        )
        # Each depth has adapters of its own, even where all depths share one layer.
        self.adapters = nn.ModuleDict(
            {
                f"{depth}_{name}": Adapter(*size, rank)
                for depth in range(frozen_layers, shape.layers)
                for name, size in projections.items()
                if rank
            }
        )
        if not rank:
            self.layers[0 if shape.shared_layers else frozen_layers :].requires_grad_()

    def forward(
        self, pieces: Tensor, segments: Tensor, lengths: Sequence[int], dtype: torch.dtype
    ) -> Tensor:
        """Encode windows of these lengths, laid end to end. Returns a vector for each piece."""
        windows = Windows(lengths, pieces.device)
        length = len(pieces)
        pieces, segments = (F.pad(ids, (0, windows.filler)) for ids in (pieces, segments))
        x = self.pieces[pieces].float() + self.positions[windows.positions]
        x = self._norm(x + self.segments[segments % self.shape.segments], self.input_norm)
        x = (F.linear(x, *self.widen.like(x)) if self.widen else x).to(dtype)
        for depth in range(self.shape.layers):
            mixed = windows.attend(self._project(x, depth, "qkv"), self.shape.heads)
            x = self._project(mixed, depth, "attention").add_(x)
            x = self._norm(x, self._part(depth, "attention_norm"))
            # Exact GELU is within 5e-4 of ALBERT's tanh form, and four times as fast on a CPU.
            hidden = F.gelu(self._project(x, depth, "expand"))
            x = self._project(hidden, depth, "contract").add_(x)
            x = self._norm(x, self._part(depth, "output_norm"))
        return x[:length]

    def forget_copies(self) -> None:
        """Call after changing the trained weights."""
        self._kernels.clear()
        for module in self.modules():
            if isinstance(module, Affine) and module.weight.requires_grad:
                module.copies.clear()

    def _part(self, depth: int, name: str) -> Affine:
        return getattr(self.layers[depth % len(self.layers)], name)

    def _project(self, x: Tensor, depth: int, name: str) -> Tensor:
        base, adapter = self._part(depth, name), getattr(self.adapters, f"{depth}_{name}", None)
        if torch.is_grad_enabled():
            y = F.linear(x, *base.like(x))
            return y.addmm_(F.linear(x, adapter.down.to(x)), adapter.up.to(x).T) if adapter else y
        key = adapter or base, x.device, x.dtype
        if (kernel := self._kernels.get(key)) is None:
            weight = base.weight.to(torch.float32, copy=True)
            if adapter:
                weight.addmm_(adapter.up, adapter.down)
            kernel = self._kernels[key] = prepare(weight, base.bias, x, name == "contract")
        return kernel(x)

    def _norm(self, x: Tensor, norm: Affine) -> Tensor:
        return F.layer_norm(x, x.shape[-1:], *norm.like(x), self.shape.norm_epsilon)


def _frozen_table(rows: int, width: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(rows, width), requires_grad=False)
