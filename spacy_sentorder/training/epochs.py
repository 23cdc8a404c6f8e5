"""What an epoch holds, and how it is cut into batches. Nothing here needs spaCy."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from ..nn.batching import batch_by_size
from ..segment.normalization import Passage, normalize
from .damage import Text, cut_runs, damaged
from .junk import junk

_TOKEN = re.compile(r"\w+|\S")


@dataclass(kw_only=True)
class Sampler:
    """With `train`, these shares of the texts are damaged, put in lower case, given foreign
    sentences and turned into junk."""

    train: bool = False
    max_sentences: int = 0
    limit: int = 0
    seed: int = 0
    damage: float = 0.0
    lowercase: float = 0.0
    foreign: float = 0.0
    junk: float = 0.0

    def draw(self, texts: Sequence[Text], rng: np.random.Generator) -> Iterator[Text]:
        """One epoch's texts in random order, each with its sentences not yet shuffled."""
        if self.train:
            texts = [run for text in texts for run in cut_runs(text, self.max_sentences, rng)]
        for index in rng.permutation(len(texts))[: self.limit or None].tolist():
            sentences, truth = self._changed(texts, index, rng) if self.train else texts[index]
            if self.train and rng.random() < self.lowercase:
                sentences = [sentence.lower() for sentence in sentences]
            yield Text(sentences, truth)

    def endless(self, texts: Sequence[Text]) -> Iterator[Text]:
        for epoch in count():
            yield from self.draw(texts, np.random.default_rng([self.seed, epoch]))

    def _changed(self, texts: Sequence[Text], index: int, rng: np.random.Generator) -> Text:
        draw = rng.random()
        if draw < self.damage + self.foreign:
            return damaged(texts, index, rng, "" if draw < self.damage else "foreign")
        return junk(texts, index, rng) if draw >= 1 - self.junk else texts[index]


def shuffled(text: Text, rng: np.random.Generator) -> Text:
    """As a network must be given it."""
    sentences, truth = text.take(rng.permutation(len(text.sentences)).tolist())
    normal = zip(map(normalize, sentences), truth["passage"], strict=True)
    return Text([Passage(own) if whole else own for own, whole in normal], truth)


def count_words(text: Text) -> int:
    return len(_TOKEN.findall(" ".join(text.sentences)))


def batch_by_length[T](
    items: Iterable[T], length: Callable[[T], int], words: int, pool: int
) -> Iterator[list[T]]:
    """Batches of about `words` words, of items of like length, in random order."""
    rng, stream = np.random.default_rng(0), iter(items)
    while held := list(islice(stream, pool)):
        batches = list(batch_by_size([*map(length, held)], words))
        for index in rng.permutation(len(batches)):
            yield [held[i] for i in batches[index]]
