"""The fastest way that a device has to multiply by weights which won't change."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from .devices import cpu_has

Kernel = Callable[[Tensor], Tensor]

_LEAST_FOR_INT8 = 256
"""In a narrower layer, rounding the input costs as much as int8 saves."""
_INT8_FLAGS = "avx512_vnni", "avx_vnni", "amx_int8"
_GELU_DEPTH, _GELU_ZERO = 0.172, 24
_COARSE = 12
"""A row is rounded too coarsely if its steps are this many times the usual."""


def in_float(weight: Tensor, bias: Tensor) -> Kernel:
    """A linear layer whose input and output have the type of `bias`."""
    if _has_onednn(weight.device) and _works(_packed_float, bias.dtype):
        return _packed_float(weight, bias)
    return partial(F.linear, weight=weight.to(bias), bias=bias)


def _packed_float(weight: Tensor, bias: Tensor) -> Kernel:
    packed = torch.ops.mkldnn._reorder_linear_weight(weight.to(bias), 1024)
    return lambda x: torch.ops.mkldnn._linear_pointwise(x, packed, bias, "none", [], "")


def uses_int8(width: int, device: torch.device) -> bool:
    return width >= _LEAST_FOR_INT8 and _has_onednn(device) and _works(_packed_int8, torch.float32)


@cache
def _works(pack: Callable[[Tensor, Tensor], Kernel], dtype: torch.dtype) -> bool:
    """These operators are private to torch, so any release may drop or change them."""
    weight, x = torch.eye(8).roll(1, 0), torch.linspace(-1, 1, 16).view(2, 8)
    try:
        found = pack(weight.clone(), torch.zeros(8, dtype=dtype))(x.to(dtype, copy=True))
        return bool((found.float() - F.linear(x, weight)).abs().max() < 0.05)
    except (AttributeError, RuntimeError, TypeError):
        return False


def _packed_int8(weight: Tensor, bias: Tensor) -> Kernel:
    return in_int8(weight, bias, after_gelu=False, gains=None)


def _largest_weight() -> int:
    """Without instructions made for int8, two products are summed in 16 bits, and must fit."""
    return 127 if cpu_has(*_INT8_FLAGS) else 63


def _has_onednn(device: torch.device) -> bool:
    x86 = device.type == "cpu" and cpu_has("avx2")
    return x86 and torch.backends.mkldnn.is_available()


def in_int8(weight: Tensor, bias: Tensor, after_gelu: bool, gains: Tensor | None) -> Kernel:
    """A linear layer from fp32 to the type of `bias`. It overwrites `weight`, and with
    `after_gelu` its input too.

    Each row of the input is scaled alone, so that no piece's result depends on its batch. `gains`
    are those of a norm below. The features that they blow up are shrunk again, or they would leave
    few levels for the others.
    """
    if gains is not None:
        gains = (gains.float().abs() / gains.float().abs().median().clamp(1e-12)).clamp(1)
        weight *= gains
    # GELU barely goes below 0, so nearly all 256 levels can lie above it.
    zero, least_step = (_GELU_ZERO, _GELU_DEPTH / _GELU_ZERO) if after_gelu else (128, 1e-12)
    offset = torch.full(weight.shape[1:], zero + 0.5)

    # One huge weight ruins the others of its row, so what they lose gets a product of its own.
    scales = _scales(weight)
    coarse = (scales > _COARSE * scales.median()).nonzero()[:, 0]
    own = scales[coarse, None]
    lost = weight[coarse] - (weight[coarse] / own).round() * own
    mend = _product(lost, _scales(lost), zero, bias.dtype) if len(coarse) else None
    product = _product(weight, scales, zero, bias.dtype)

    def multiply(x: Tensor) -> Tensor:
        x = x if gains is None else x / gains
        spare = x if after_gelu else x.abs()
        steps = spare.amax(1, keepdim=True).div_(255 - zero).clamp_(least_step)
        # Straight from floats to bytes is several times slower.
        rounded = torch.addcmul(offset, x, steps.reciprocal(), out=spare).short().byte()
        y = product(rounded)
        if mend:
            y.index_add_(1, coarse, mend(rounded))
        return torch.addcmul(bias, y, steps.to(y), out=y)

    return multiply


def with_gradient(weight: Tensor, bias: Tensor, after_gelu: bool, gains: Tensor | None) -> Kernel:
    """As `in_int8`, but it overwrites nothing, and passes a gradient back to its input."""
    there = in_int8(weight.to(torch.float32, copy=True), bias.float(), after_gelu, gains)
    back = _packed_int8(weight.T.to(torch.float32, copy=True).contiguous(), torch.zeros(1))
    return lambda x: _BothWays.apply(x.clone() if after_gelu else x, there, back)


class _BothWays(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, there: Kernel, back: Kernel) -> Tensor:
        ctx.back = back
        return there(x)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return ctx.back(gradients[0].contiguous()), None, None


def _scales(weight: Tensor) -> Tensor:
    return torch.maximum(weight.amax(1), -weight.amin(1)).clamp(1e-12) / _largest_weight()


def _product(weight: Tensor, scales: Tensor, zero: int, dtype: torch.dtype) -> Kernel:
    """Of bytes, in which `zero` stands for 0."""
    packed = torch.ops.onednn.qlinear_prepack(weight.div_(scales[:, None]).round_().char(), None)
    zeros = torch.zeros(len(scales), dtype=torch.long)
    return lambda x: torch.ops.onednn.qlinear_pointwise(
        x, 1.0, zero, packed, scales, zeros, None, 1.0, 0, dtype, "none", [], ""
    )
