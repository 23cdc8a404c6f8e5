"""The corpus reader and the batcher."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch, registry

from ..annotations.examples import shuffled_example
from ..nn.batching import batch_by_size
from .damage import Text, cut_runs, damaged
from .junk import junk
from .samples import read_corpus, read_texts


@dataclass
class Corpus:
    """Yields shuffled examples from unlabelled texts of two or more sentences.

    With `train`, each call is a new epoch: the texts come in a new order with new shuffles, and
    these shares of them are damaged, put in lower case, given foreign sentences and turned into
    junk. Without it every call gives the same examples, so that scores can be compared.
    """

    path: Path
    train: bool = False
    max_sentences: int = 0
    limit: int = 0
    seed: int = 0
    damage: float = 0.0
    lowercase: float = 0.0
    foreign: float = 0.0
    junk: float = 0.0

    def __post_init__(self) -> None:
        self._epoch = 0
        self._texts: list[Text] = []

    def __call__(self, nlp: Language) -> Iterator[Example]:
        texts = self._read(nlp)
        rng = np.random.default_rng([self.seed, self._epoch])
        if self.train:
            self._epoch += 1
            texts = [run for text in texts for run in cut_runs(text, self.max_sentences, rng)]
        for index in rng.permutation(len(texts))[: self.limit or None].tolist():
            sentences, truth = self._changed(texts, index, rng) if self.train else texts[index]
            if self.train and rng.random() < self.lowercase:
                sentences = [sentence.lower() for sentence in sentences]
            yield shuffled_example(nlp.vocab, [nlp.make_doc(s) for s in sentences], rng, truth)

    def _changed(self, texts: list[Text], index: int, rng: np.random.Generator) -> Text:
        draw = rng.random()
        if draw < self.damage + self.foreign:
            return damaged(texts, index, rng, "" if draw < self.damage else "foreign")
        return junk(texts, index, rng) if draw >= 1 - self.junk else texts[index]

    def _read(self, nlp: Language) -> list[Text]:
        if not self._texts:
            self._texts = [text for text in read_texts(self.path, nlp) if len(text.sentences) > 1]
        if not self._texts:
            raise ValueError(f"{self.path} holds no text of two or more sentences.")
        return self._texts


@registry.readers("spacy_sentorder.Corpus.v1")
def create_corpus(
    path: Path | None,
    train: bool = False,
    max_sentences: int = 0,
    limit: int = 0,
    seed: int = 0,
    damage: float = 0.0,
    lowercase: float = 0.0,
    foreign: float = 0.0,
    junk: float = 0.0,
) -> Corpus:
    if path is None:
        raise ValueError("No corpus was given. Pass --paths.train and --paths.dev.")
    if max_sentences < 0 or max_sentences == 1:
        raise ValueError("max_sentences must be 2 or more, or 0 for no limit.")
    return Corpus(Path(path), train, max_sentences, limit, seed, damage, lowercase, foreign, junk)


@registry.readers("spacy_sentorder.sentences.v1")
def create_sentence_reader(path: Path) -> Callable[[Language], Iterator[str]]:
    """For building a lexicon: `spacy train` shows `initialize` only a sample of the examples."""
    return lambda nlp: (s for text, _ in read_corpus(Path(path), nlp) for s in text)


class Batcher:
    """Batches of about `words` words, of texts of like length, in random order.

    The first `skip` batches are dropped, which is how a resumed run finds its place.
    """

    def __init__(self, words: int, pool: int, skip: int) -> None:
        self.words = words
        self.pool = pool
        self.skip = skip

    def __call__(self, examples: Iterable[Example]) -> Iterator[list[Example]]:
        rng = np.random.default_rng(0)
        for pool in minibatch(examples, self.pool):
            batches = list(batch_by_size([len(example) for example in pool], self.words))
            for index in rng.permutation(len(batches)):
                if self.skip:
                    self.skip -= 1
                else:
                    yield [pool[i] for i in batches[index]]


@registry.batchers("spacy_sentorder.batch_by_length.v1")
def create_batcher(words: int, pool: int = 512, skip: int = 0) -> Batcher:
    return Batcher(words, pool, skip)
