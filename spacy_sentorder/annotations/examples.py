"""Examples whose sentences are shuffled, with the truth about them kept on the reference only."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from ..decode.scores import Ints
from .sentences import PASSAGES, join_sentences
from .truth import Truth, describe, true_order

_TRUTH = "sentorder_truth"


def shuffled_example(
    vocab: Vocab,
    sentences: Sequence[Doc | Span],
    rng: np.random.Generator,
    truth: Truth | None = None,
) -> Example:
    """Shuffle non-blank sentences. Without `truth`, they are one text in its true order."""
    shuffle = rng.permutation(len(sentences))
    predicted = join_sentences(vocab, (sentences[index] for index in shuffle.tolist()))
    reference = predicted.copy()
    reference.user_data[_TRUTH] = (describe(len(sentences)) if truth is None else truth)[shuffle]
    if truth is not None and truth["passage"].all():
        predicted.user_data[PASSAGES] = True
    return Example(predicted, reference)


def is_shuffled(example: Example) -> bool:
    return _TRUTH in example.reference.user_data


def truth_of(example: Example) -> Truth:
    """A row for each sentence of a shuffled example."""
    if not is_shuffled(example):
        raise ValueError(
            "This example was not shuffled, so a score on it could come from its input order. "
            "Read the corpus with spacy_sentorder.Corpus.v1, or score with nlp.evaluate."
        )
    return example.reference.user_data[_TRUTH]


def true_ranks(example: Example) -> Ints:
    """The true index of each sentence of a shuffled example."""
    return true_order(truth_of(example)).argsort()
