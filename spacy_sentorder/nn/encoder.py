"""A BERT-style encoder on unpadded word pieces, trained whole or through low-rank adapters."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from . import kernels
from .attention import Windows
from .kernels import Kernel, uses_int8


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
    def __init__(
        self, shape: EncoderShape, rank: int, frozen_layers: int, dropout: float = 0.0
    ) -> None:
        super().__init__()
        self.shape = shape
        self.dropout = nn.Dropout(dropout)
        self._kernels: dict[Hashable, Kernel] = {}
        self._frozen_kernels: dict[Hashable, Kernel] = {}
        self._frozen_layers = 0 if shape.shared_layers and not rank else frozen_layers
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
            self.layers[self._frozen_layers :].requires_grad_()

    def embed(self, pieces: Tensor, segments: Tensor, positions: Tensor) -> Tensor:
        x = F.embedding(pieces, self.pieces).float() + F.embedding(positions, self.positions)
        x += F.embedding(segments % self.shape.segments, self.segments)
        x = self._norm(x, self.input_norm)
        return F.linear(x, *self.widen.like(x)) if self.widen else x

    def forward(
        self, x: Tensor, lengths: Sequence[int], depths: range, dtype: torch.dtype
    ) -> Tensor:
        """Run these layers on windows of these lengths, laid end to end, from fp32 to fp32."""
        if torch.is_grad_enabled() and (frozen := self._frozen_layers - depths.start) > 0:
            with torch.no_grad():
                x = self._layers(x, lengths, depths[:frozen], dtype)
            depths = depths[frozen:]
        return self._layers(x, lengths, depths, dtype)

    def _layers(
        self, x: Tensor, lengths: Sequence[int], depths: range, dtype: torch.dtype
    ) -> Tensor:
        windows = Windows(lengths, self.shape.heads, x.device)
        # Between products in int8, a CPU is both faster and more exact in fp32 than in bf16.
        in_int8 = not torch.is_grad_enabled() and uses_int8(self.shape.width, x.device)
        carried = torch.float32 if in_int8 else dtype
        x = F.pad(x.to(carried), (0, 0, 0, windows.filler))
        # Exact GELU is within 5e-4 of ALBERT's tanh form, and four times as fast on a CPU.
        gelu = F.gelu if torch.is_grad_enabled() else torch.ops.aten.gelu_
        for depth in depths:
            project = partial(self._project, depth, in_int8)
            mixed = windows.attend(project("qkv", x, dtype), carried)
            x = self.dropout(project("attention", mixed, carried)).add_(x)
            x = self._norm(x, self._part(depth, "attention_norm"))
            hidden = gelu(project("expand", x, carried))
            x = self.dropout(project("contract", hidden, carried)).add_(x)
            x = self._norm(x, self._part(depth, "output_norm"))
        return x[: sum(lengths)].float()

    def forget_copies(self) -> None:
        """Call after changing the trained weights."""
        self._kernels.clear()
        for module in self.modules():
            if isinstance(module, Affine) and module.weight.requires_grad:
                module.copies.clear()

    def _part(self, depth: int, name: str) -> Affine:
        return getattr(self.layers[depth % len(self.layers)], name)

    def _project(
        self, depth: int, in_int8: bool, name: str, x: Tensor, dtype: torch.dtype
    ) -> Tensor:
        """`dtype` is that of the result."""
        base, adapter = self._part(depth, name), getattr(self.adapters, f"{depth}_{name}", None)
        trained = base.weight.requires_grad
        if not torch.is_grad_enabled():
            kept = self._kernels if adapter or trained else self._frozen_kernels
            if (key := (adapter or base, x.device, dtype, in_int8)) not in kept:
                weight, bias = base.weight.to(torch.float32, copy=True), base.bias.to(dtype)
                if adapter:
                    weight.addmm_(adapter.up, adapter.down)
                kept[key] = (
                    kernels.in_int8(weight, bias, *self._input_of(depth, name))
                    if in_int8
                    else kernels.in_float(weight, bias)
                )
            return kept[key](x)
        # Without bf16, a CPU trains adapters twice as fast if the products beside them are in int8.
        if not trained and x.dtype == torch.float32 and uses_int8(self.shape.width, x.device):
            if base not in self._frozen_kernels:
                self._frozen_kernels[base] = kernels.with_gradient(
                    base.weight, base.bias, *self._input_of(depth, name)
                )
            y = self._frozen_kernels[base](x)
        else:
            y = F.linear(x, *base.like(x))
        return y.addmm_(F.linear(x, adapter.down.to(x)), adapter.up.to(x).T) if adapter else y

    def _input_of(self, depth: int, name: str) -> tuple[bool, Tensor | None]:
        """Whether a projection follows GELU, and the gains of the norm that shaped its input."""
        # What this norm blows up is still large when it reaches the next layer.
        below = {"expand": depth, "qkv": depth - 1}.get(name, -1)
        gains = self._part(below, "attention_norm").weight if below >= 0 else None
        return name == "contract", gains

    def _norm(self, x: Tensor, norm: Affine) -> Tensor:
        return F.layer_norm(x, x.shape[-1:], *norm.like(x), self.shape.norm_epsilon)


def _frozen_table(rows: int, width: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(rows, width), requires_grad=False)
