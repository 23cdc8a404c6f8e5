"""Attention within windows of word pieces that are laid end to end, without padding."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from math import e, log2

import torch
from torch import Tensor
from torch.nn import functional as F

_SIZE_STEP = 16
"""A CPU compiles and keeps a kernel for each new matrix size, so sizes are rounded up to this."""
_MASKED = -1e4
_LARGEST = 1e30


class Windows:
    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self.lengths, self.device = lengths, device
        self.filler = _rounded(sum(lengths) + _SIZE_STEP - 1) - sum(lengths)
        """How many pieces to add at the end. Their results mean nothing."""

    def attend(self, qkv: Tensor, heads: int, dtype: torch.dtype) -> Tensor:
        """`dtype` is that of the result."""
        quick = qkv.is_cpu and not torch.is_grad_enabled()
        mixed = self._one_by_one(qkv, heads, dtype) if quick else None
        return self._together(qkv, heads).to(dtype) if mixed is None else mixed

    def _together(self, qkv: Tensor, heads: int) -> Tensor:
        real, places = self._padding
        padded = qkv.new_zeros(real.numel(), qkv.shape[1]).index_copy_(
            0, places, qkv[: len(places)]
        )
        query, key, value = (
            part.transpose(1, 2) for part in padded.view(*real.shape, 3, heads, -1).unbind(2)
        )
        if qkv.is_cpu:
            # At these lengths plain products are twice as fast as the CPU's fused kernel.
            logits = (query * query.shape[-1] ** -0.5) @ key.transpose(2, 3)
            mixed = (
                logits.add_(~real[:, None, None] * logits.new_tensor(_MASKED)).softmax(-1) @ value
            )
        else:
            mixed = F.scaled_dot_product_attention(query, key, value, real[:, None, None])
        packed = mixed.transpose(1, 2).flatten(2).flatten(0, 1).index_select(0, places)
        return F.pad(packed, (0, 0, 0, self.filler))

    def _one_by_one(self, qkv: Tensor, heads: int, dtype: torch.dtype) -> Tensor | None:
        """This stays in the CPU's cache, and rounds a window alike in any batch.

        A window's size is rounded up by taking in the first pieces of the next one, at no weight.
        Its logits aren't shifted, as that is most of a softmax's cost. None means that they lay
        too far from 0 for that.
        """
        parts = qkv.view(len(qkv), 3, heads, -1).permute(1, 2, 0, 3)
        mixed = qkv.new_zeros(len(qkv), heads, parts.shape[-1], dtype=dtype)
        totals = mixed.new_ones(len(qkv), heads, 1)
        unused, scale = qkv.new_zeros(1), log2(e) * parts.shape[-1] ** -0.5
        for start, length in zip(accumulate(self.lengths, initial=0), self.lengths, strict=False):
            rows = slice(start, start + _rounded(length))
            query, key, value = parts[:, :, rows].contiguous()
            weights = torch.baddbmm(unused, query, key.mT, beta=0, alpha=scale).exp2_()
            weights[:, :, length:] = 0
            rows = slice(start, start + length)
            totals[rows, :, 0] = weights.sum(-1).T[:length]
            mixed[rows] = weights.bmm(value).transpose(0, 1)[:length]
        safe = totals.min() > 1 / _LARGEST and totals.max() < _LARGEST
        return mixed.div_(totals).flatten(1) if safe else None

    @cached_property
    def _padding(self) -> tuple[Tensor, Tensor]:
        """Which places of the padded windows are real, and their indices."""
        real = torch.arange(_rounded(max(self.lengths))) < torch.tensor(self.lengths)[:, None]
        return real.to(self.device), real.flatten().nonzero()[:, 0].to(self.device)


def _rounded(size: int) -> int:
    return size + -size % _SIZE_STEP
