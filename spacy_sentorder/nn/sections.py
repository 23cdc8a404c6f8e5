"""A small network that reads a long text as given, without an encoder, for where sections start."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from ..decode.scores import Floats
from ..judge.cohesion import REACHES, cohesion
from ..judge.passages import stitch
from ..judge.sections import SHORT
from .base import own_precision

SHIPPED = Path(__file__).parents[1] / "weights/sections/head.safetensors"
LONGEST = 400
"""In sentences. A longer text is read in parts."""
_OVERLAP = 100
_BUCKETS, _WORD_WIDTH, _WIDTH, _DILATIONS = 16384, 16, 32, (1, 2, 4, 8, 16)
_WORDS, _LETTERS = 60, 7
_TOKEN, _DIGIT = re.compile(r"\w+|[^\w\s]"), re.compile(r"\d")


class Reading(NamedTuple):
    """What the network sees of one text."""

    numbers: Tensor
    """For each sentence: its cohesion, its place and its length."""
    words: Tensor
    counts: Tensor
    """Of each sentence's words."""
    ends: Tensor
    """For each sentence: its first word, its first two, and its last mark."""
    english: bool
    """Its words mean nothing to the network otherwise."""

    @classmethod
    def of(cls, texts: Sequence[str], stop_words: Collection[str], english: bool) -> "Reading":
        n, places = len(texts), np.arange(len(texts))
        sizes = np.full(n, n), places + 1, n - places, np.array([*map(len, texts)]) + 1
        numbers = np.c_[cohesion(texts, stop_words), np.log(sizes).T - 4]
        tokens = [_TOKEN.findall(_DIGIT.sub("0", text.lower())) or [""] for text in texts]
        words = [word[:_LETTERS] for own in tokens for word in own[:_WORDS]]
        ends = [end for t in tokens for end in (f"^{t[0]}", f"^{' '.join(t[:2])}", f"${t[-1]}")]
        counts = torch.tensor([min(len(own), _WORDS) for own in tokens])
        return cls(torch.tensor(numbers).float(), _hashed(words), counts, _hashed(ends), english)


class SectionHead(nn.Module):
    """Dilated convolutions over the sentences, each of which is a sum of its words' vectors."""

    def __init__(self, dropout: float = 0.0) -> None:
        super().__init__()
        self.words = nn.Parameter(0.03 * torch.randn(_BUCKETS, _WORD_WIDTH))
        self.dropout = nn.Dropout(dropout)
        self.first = nn.Conv1d(3 * len(REACHES) + 4 + 2 * _WORD_WIDTH, _WIDTH, 3, padding=1)
        self.layers = nn.ModuleList(
            nn.Conv1d(_WIDTH, _WIDTH, 3, padding=step, dilation=step) for step in _DILATIONS
        )
        self.last = nn.Linear(_WIDTH, 1)

    def forward(self, readings: Sequence[Reading]) -> Tensor:
        """The log-odds that each sentence starts a section, with the texts laid end to end."""
        lengths = [len(own.counts) for own in readings]

        def padded(rows: Tensor) -> Tensor:
            return pad_sequence([*rows.split(lengths)], batch_first=True).mT

        columns = zip(*(own[:4] for own in readings), strict=True)
        numbers, words, counts, ends = map(torch.cat, columns)
        known = torch.cat([torch.full_like(own.counts, own.english) for own in readings])
        topics = padded(self._sums(words, counts, known))
        openings = padded(self._sums(ends, torch.full_like(counts, 3), known))
        real = padded(torch.ones(len(counts), 1))
        x = torch.cat([padded(numbers), topics, openings, _likeness(topics) * real], dim=1)
        x = self.first(x).relu() * real
        for layer in self.layers:
            x = x + layer(x).relu() * real
        return self.last(x.mT[real[:, 0].bool()])[:, 0]

    def _sums(self, words: Tensor, counts: Tensor, known: Tensor) -> Tensor:
        weights = self.dropout((known / counts.sqrt()).repeat_interleave(counts))
        starts = counts.cumsum(0) - counts
        return F.embedding_bag(words, self.words, starts, mode="sum", per_sample_weights=weights)


@torch.no_grad()
@own_precision()
def start_logits(texts: Sequence[str], stop_words: Collection[str], english: bool) -> Floats | None:
    """From the shipped head, unless the text is short."""
    if (n := len(texts)) < SHORT:
        return None
    count = int(np.ceil(max(0, n - LONGEST) / (LONGEST - _OVERLAP))) + 1
    starts = np.linspace(0, max(0, n - LONGEST), count).astype(int).tolist()
    parts = [range(start, min(n, start + LONGEST)) for start in starts]
    readings = (Reading.of(texts[own.start : own.stop], stop_words, english) for own in parts)
    return stitch(parts, [_shipped()([own]).numpy() for own in readings], n)


@cache
def _shipped() -> SectionHead:
    with torch.random.fork_rng([]):
        head = SectionHead()
    head.load_state_dict(load_file(SHIPPED))
    return head.eval()


def _likeness(topics: Tensor) -> Tensor:
    """For each reach, the cosine of the sentences before each gap and those after it."""
    unit, n, found = F.normalize(topics, dim=1), topics.shape[2], []
    for reach in REACHES:
        means = F.avg_pool1d(F.pad(unit, (reach, reach)), reach, 1)
        found.append(F.cosine_similarity(means[..., :n], means[..., reach : reach + n], 1, 1e-3))
    return torch.stack(found, dim=1)


def _hashed(words: Sequence[str]) -> Tensor:
    return torch.tensor([crc32(word.encode()) % _BUCKETS for word in words])
