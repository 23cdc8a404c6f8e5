"""Train the section head."""

from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, chain, islice

import numpy as np
import torch
from torch.nn import functional as F

from ..judge.sections import SHORT
from ..nn.batching import batch_by_size
from ..nn.sections import LONGEST, Reading, SectionHead
from ..segment.normalization import normalize
from .mix import Record

_SENTENCES, _RATE, _DECAY, _DROPOUT = 1200, 0.006, 0.1, 0.4
_WORDLESS = 0.1
"""The share of batches whose words are hidden, as those of another language will be."""
_JOINED = 3, 13


def train_head(
    records: Sequence[Record], stop_words: Collection[str], epochs: int, steps: int | None = None
) -> SectionHead:
    """From texts that name their sections. Those that don't are joined, a few at a time.

    `steps` stops it early.
    """
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    readings, labels = [], []
    for sentences, starts in _texts(records, rng):
        if SHORT <= len(sentences) <= LONGEST:
            readings.append(Reading.of([*map(normalize, sentences)], stop_words, english=True))
            labels.append(torch.tensor(np.isin(range(len(sentences)), [*filter(None, starts)])))
    if not readings:
        raise ValueError(f"The section head needs texts of {SHORT} to {LONGEST} sentences.")
    batches, head = list(batch_by_size([*map(len, labels)], _SENTENCES)), SectionHead(_DROPOUT)
    optimizer = torch.optim.AdamW(head.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, epochs * len(batches))
    for number in islice(chain(*(rng.permutation(len(batches)) for _ in range(epochs))), steps):
        english = bool(rng.random() > _WORDLESS)
        logits = head([readings[i]._replace(english=english) for i in batches[number]])
        true = torch.cat([labels[i] for i in batches[number]]).float()
        F.binary_cross_entropy_with_logits(logits, true).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return head.eval()


def joined(parts: Sequence[Sequence[str]]) -> tuple[list[str], list[int]]:
    """One text, and where each part starts in it."""
    return [*chain(*parts)], [0, *accumulate(map(len, parts[:-1]))]


def _texts(
    records: Sequence[Record], rng: np.random.Generator
) -> Iterator[tuple[list[str], list[int]]]:
    yield from ((own["sentences"], own["sections"]) for own in records if "sections" in own)
    plain = [own["sentences"] for own in records if "sections" not in own]
    left = rng.permutation(len(plain))
    while len(left):
        chosen, left = np.split(left, [rng.integers(*_JOINED)])
        yield joined([plain[index] for index in chosen])
