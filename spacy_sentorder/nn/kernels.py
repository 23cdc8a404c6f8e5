"""The fastest way that a device has to multiply by weights which won't change."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional as F

Kernel = Callable[[Tensor], Tensor]

_LEAST_FOR_INT8 = 768
"""In a narrower layer, rounding the input costs as much as int8 saves."""
_INT8_FLAGS = "avx512_vnni", "avx_vnni", "amx_int8"
"""Without one of these instruction sets, sums of int8 products overflow."""
_GELU_DEPTH, _GELU_ZERO = 0.172, 24


def prepare(weight: Tensor, bias: Tensor, like: Tensor, after_gelu: bool) -> Kernel:
    """A linear layer for inputs of this device and type. It may overwrite `weight`, in fp32."""
    bias = bias.to(like)
    flags = torch.cpu.get_capabilities()
    if not (like.is_cpu and flags.get("avx2") and torch.backends.mkldnn.is_available()):
        return partial(F.linear, weight=weight.to(like), bias=bias)
    if uses_int8(min(weight.shape)):
        return _in_int8(weight, bias, after_gelu)
    packed = torch.ops.mkldnn._reorder_linear_weight(weight.to(like), 1024)
    return lambda x: torch.ops.mkldnn._linear_pointwise(x, packed, bias, "none", [], "")


def uses_int8(width: int) -> bool:
    return width >= _LEAST_FOR_INT8 and any(map(torch.cpu.get_capabilities().get, _INT8_FLAGS))


def _in_int8(weight: Tensor, bias: Tensor, after_gelu: bool) -> Kernel:
    """Each row of the input is scaled alone, so that no piece's result depends on its batch."""
    scales = torch.maximum(weight.amax(1), -weight.amin(1)).clamp(1e-12) / 127
    packed = torch.ops.onednn.qlinear_prepack(weight.div_(scales[:, None]).round_().char(), None)
    zeros = torch.zeros(len(scales), dtype=torch.long)
    # GELU barely goes below 0, so nearly all 256 levels can lie above it.
    zero = _GELU_ZERO if after_gelu else 128

    def multiply(x: Tensor) -> Tensor:
        if after_gelu:
            steps = (x.amax(1, keepdim=True) / (253 - zero)).clamp_(_GELU_DEPTH / zero)
        else:
            steps = (x.abs().amax(1, keepdim=True) / 126).clamp_(1e-12)
        rounded = x.to(torch.float32, copy=True).mul_(1 / steps.float()).add_(zero + 0.5).byte()
        y = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, zero, packed, scales, zeros, None, 1.0, 0, x.dtype, "none", [], ""
        )
        return torch.addcmul(bias, y, steps, out=y)

    return multiply
