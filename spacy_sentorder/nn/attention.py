"""Attention within windows of word pieces that are laid end to end, without padding."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn import functional as F

_SIZE_STEP = 16
"""A CPU compiles and keeps a kernel for each new matrix size, so sizes are rounded up to this."""
_MASKED = -1e4


class Windows:
    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self.lengths, self.device = lengths, device
        self.filler = _rounded(sum(lengths) + _SIZE_STEP - 1) - sum(lengths)
        """How many pieces to add at the end. Their results mean nothing."""
        own = [torch.arange(length) for length in lengths]
        self.positions = F.pad(torch.cat(own), (0, self.filler)).to(device)

    def attend(self, qkv: Tensor, heads: int) -> Tensor:
        if qkv.is_cpu and not torch.is_grad_enabled():
            return self._one_by_one(qkv, heads)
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

    def _one_by_one(self, qkv: Tensor, heads: int) -> Tensor:
        """This stays in the CPU's cache, and rounds a window alike in any batch.

        A window's size is rounded up by taking in the first pieces of the next one, masked.
        """
        parts = qkv.view(len(qkv), 3, heads, -1).permute(1, 2, 0, 3)
        mixed = qkv.new_zeros(len(qkv), heads, parts.shape[-1])
        longest, scale = max(self.lengths), parts.shape[-1] ** -0.5
        mask = F.pad(qkv.new_zeros(longest), (0, _SIZE_STEP), value=_MASKED)
        for start, length in zip(accumulate(self.lengths, initial=0), self.lengths, strict=False):
            rows = slice(start, start + (size := _rounded(length)))
            query, key, value = parts[:, :, rows]
            logits = torch.baddbmm(mask[longest - length :][:size], query, key.mT, alpha=scale)
            mixed[rows] = logits.softmax(-1).bmm(value).transpose(0, 1)
        return mixed.flatten(1)

    @cached_property
    def _padding(self) -> tuple[Tensor, Tensor]:
        """Which places of the padded windows are real, and their indices."""
        real = torch.arange(_rounded(max(self.lengths))) < torch.tensor(self.lengths)[:, None]
        return real.to(self.device), real.flatten().nonzero()[:, 0].to(self.device)


def _rounded(size: int) -> int:
    return size + -size % _SIZE_STEP
