"""The corpus reader and the batcher."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..annotations.examples import shuffled_example
from .damage import Text
from .epochs import Sampler, batch_by_length
from .samples import read_corpus, read_texts


@dataclass
class Corpus(Sampler):
    """Yields shuffled examples from unlabelled texts of two or more sentences.

    With `train`, each call is a new epoch: the texts come in a new order with new shuffles.
    Without it every call gives the same examples, so that scores can be compared.
    """

    path: Path

    def __post_init__(self) -> None:
        self._epoch = 0
        self._texts: list[Text] = []

    def __call__(self, nlp: Language) -> Iterator[Example]:
        texts = self._read(nlp)
        rng = np.random.default_rng([self.seed, self._epoch])
        self._epoch += self.train
        for sentences, truth in self.draw(texts, rng):
            yield shuffled_example(nlp.vocab, [nlp.make_doc(s) for s in sentences], rng, truth)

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
    return Corpus(
        Path(path),
        train=train,
        max_sentences=max_sentences,
        limit=limit,
        seed=seed,
        damage=damage,
        lowercase=lowercase,
        foreign=foreign,
        junk=junk,
    )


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
        for batch in batch_by_length(examples, len, self.words, self.pool):
            if self.skip:
                self.skip -= 1
            else:
                yield batch


@registry.batchers("spacy_sentorder.batch_by_length.v1")
def create_batcher(words: int, pool: int = 512, skip: int = 0) -> Batcher:
    return Batcher(words, pool, skip)
