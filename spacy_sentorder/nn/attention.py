"""Attention within windows of word pieces that are laid end to end, without padding."""

from collections.abc import Sequence
from functools import cached_property
from math import e, log2

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from .batching import places_in, starts_of

_SIZE_STEP = 16
"""A CPU compiles and keeps a kernel for each new matrix size, so sizes are rounded up to this."""
_LOGITS = 2**19
"""The most for each thread at a time. More would leave the cache, and be mapped anew each time."""
_MASKED = -1e4
_LARGEST = 1e30


class Windows:
    def __init__(self, lengths: Sequence[int], heads: int, device: torch.device) -> None:
        self.lengths, self.heads, self.device = np.array(lengths), heads, device
        self.sizes = self.lengths + -self.lengths % _SIZE_STEP
        self.filler = int(-self.lengths.sum() % _SIZE_STEP)
        """How many pieces to add at the end. Their results mean nothing."""

    def attend(self, qkv: Tensor, dtype: torch.dtype) -> Tensor:
        """`dtype` is that of the result."""
        if qkv.is_cpu and not torch.is_grad_enabled():
            return self._by_size(qkv, dtype)
        return self._padded(qkv).to(dtype)

    def _padded(self, qkv: Tensor) -> Tensor:
        real, places = self._padding
        padded = qkv.new_zeros(real.numel(), qkv.shape[1]).index_copy_(
            0, places, qkv[: len(places)]
        )
        query, key, value = (
            part.transpose(1, 2) for part in padded.view(*real.shape, 3, self.heads, -1).unbind(2)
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

    @cached_property
    def _padding(self) -> tuple[Tensor, Tensor]:
        """Which places of the padded windows are real, and their indices."""
        real = torch.arange(self.sizes.max()) < torch.as_tensor(self.lengths)[:, None]
        return real.to(self.device), real.flatten().nonzero()[:, 0].to(self.device)

    def _by_size(self, qkv: Tensor, dtype: torch.dtype) -> Tensor:
        """Only windows of one size go together, so each is rounded alike in any batch.

        The logits aren't shifted, as that is most of a softmax's cost. Rows whose logits lay
        too far from 0 for that are done again.
        """
        groups, back = self._groups
        width = qkv.shape[1] // (3 * self.heads)
        unused, scale = qkv.new_zeros(1), log2(e) * width**-0.5
        sums, totals = [], []
        for sources, real in groups:
            query, key, value = F.embedding(sources, qkv.view(-1, width)).unbind()
            weights = torch.baddbmm(unused, query, key.mT, beta=0, alpha=scale).exp2_()
            weights[:, :, -_SIZE_STEP:].mul_(real.to(qkv))
            sums.append(weights.bmm(value).view(-1, width))
            totals.append(weights.sum(-1).view(-1, 1))
        mixed, total = (torch.cat(own).index_select(0, back).to(dtype) for own in (sums, totals))
        mixed /= total
        if not (safe := total.clamp(1 / _LARGEST, _LARGEST) == total).all():
            mixed = mixed.where(safe, self._padded(qkv).view_as(mixed))
        return mixed.view(len(qkv), -1)

    @cached_property
    def _groups(self) -> tuple[list[tuple[Tensor, Tensor]], Tensor]:
        """For each group of heads of one size, where its queries, keys and values lie, and which
        of its last places are real. Then where each piece's heads lie in the results."""
        heads, starts = np.arange(self.heads)[:, None], starts_of(self.lengths)
        groups: list[tuple[Tensor, Tensor]] = []
        firsts, done = np.zeros_like(starts), 0
        for size in np.unique(self.sizes):
            own, places = np.flatnonzero(self.sizes == size), np.arange(size)
            last = self.lengths[own, None, None] - 1
            rows = starts[own, None, None] + np.minimum(places, last)
            sources = (3 * rows + np.arange(3)[:, None, None, None]) * self.heads + heads
            real = (places[-_SIZE_STEP:] <= last).repeat(self.heads, axis=0)
            step = self._heads_at_once(size)
            parts = torch.as_tensor(sources).flatten(1, 2).split(step, dim=1)
            groups += zip(
                map(Tensor.contiguous, parts), torch.as_tensor(real).split(step), strict=True
            )
            firsts[own] = done + np.arange(len(own)) * self.heads * size
            done += len(own) * self.heads * size
        back = (firsts + heads * self.sizes).repeat(self.lengths, axis=1) + places_in(self.lengths)
        return groups, F.pad(torch.as_tensor(back.T.ravel()), (0, self.filler * self.heads))

    def _heads_at_once(self, size: int) -> int:
        """Whole windows or equal parts of one, so that no batch leaves an odd remainder."""
        most = max(1, int(_LOGITS * torch.get_num_threads() // size**2))
        divisors = (count for count in range(most, 0, -1) if self.heads % count == 0)
        return most // self.heads * self.heads or next(divisors)
