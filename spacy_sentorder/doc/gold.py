"""Examples whose sentences are shuffled, with the true order kept on the reference only."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from ..algorithms.scores import Ints
from .sentences import join_sentences

_TRUE_RANKS = "sentorder_true_ranks"


def shuffled_example(
    vocab: Vocab, sentences: Sequence[Doc | Span], rng: np.random.Generator
) -> Example:
    """Shuffle non-blank sentences, given in their true order."""
    ranks = rng.permutation(len(sentences)).tolist()
    predicted = join_sentences(vocab, (sentences[rank] for rank in ranks))
    reference = predicted.copy()
    reference.user_data[_TRUE_RANKS] = ranks
    return Example(predicted, reference)


def is_shuffled(example: Example) -> bool:
    return _TRUE_RANKS in example.reference.user_data


def true_ranks(example: Example) -> Ints:
    """The true index of each sentence of a shuffled example."""
    if not is_shuffled(example):
        raise ValueError(
            "This example was not shuffled, so a score on it could come from its input order. "
            "Read the corpus with spacy_sentorder.Corpus.v1, or score with nlp.evaluate."
        )
    return np.array(example.reference.user_data[_TRUE_RANKS])
