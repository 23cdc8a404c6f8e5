"""The corpus reader and the batcher."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch, registry

from ..algorithms.batching import batch_by_size
from ..doc.gold import shuffled_example
from .files import read_texts


class Corpus:
    """Yields shuffled examples from unlabelled texts of two or more sentences.

    With `train`, each call is a new epoch: the texts come in a new order with new shuffles.
    Without it every call gives the same examples, so that scores can be compared.
    """

    def __init__(
        self,
        path: Path,
        *,
        train: bool = False,
        max_sentences: int = 0,
        limit: int = 0,
        seed: int = 0,
    ) -> None:
        self.path = path
        self.train = train
        self.max_sentences = max_sentences
        self.limit = limit
        self.seed = seed
        self._epoch = 0
        self._texts: list[list[str]] = []

    def __call__(self, nlp: Language) -> Iterator[Example]:
        texts = self._read(nlp)
        rng = np.random.default_rng([self.seed, self._epoch])
        if self.train:
            self._epoch += 1
            texts = [run for text in texts for run in cut_runs(text, self.max_sentences, rng)]
        for index in rng.permutation(len(texts))[: self.limit or None]:
            yield shuffled_example(nlp.vocab, [nlp.make_doc(s) for s in texts[index]], rng)

    def _read(self, nlp: Language) -> list[list[str]]:
        if not self._texts:
            self._texts = [text for text in read_texts(self.path, nlp) if len(text) > 1]
        if not self._texts:
            raise ValueError(f"{self.path} holds no text of two or more sentences.")
        return self._texts


def cut_runs(text: list[str], longest: int, rng: np.random.Generator) -> list[list[str]]:
    """Cut a text of over `longest` sentences into runs, at places that change from call to call."""
    if not longest or len(text) <= longest:
        return [text]
    starts = range(-int(rng.integers(longest)), len(text), longest)
    runs = (text[max(start, 0) : start + longest] for start in starts)
    return [run for run in runs if len(run) > 1]


@registry.readers("spacy_sentorder.Corpus.v1")
def create_corpus(
    path: Path | None, train: bool = False, max_sentences: int = 0, limit: int = 0, seed: int = 0
) -> Corpus:
    if path is None:
        raise ValueError("No corpus was given. Pass --paths.train and --paths.dev.")
    if max_sentences < 0 or max_sentences == 1:
        raise ValueError("max_sentences must be 2 or more, or 0 for no limit.")
    return Corpus(Path(path), train=train, max_sentences=max_sentences, limit=limit, seed=seed)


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
