"""What the two components share: running, training and scoring a model over sets of sentences."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from thinc.api import Model, Optimizer

from ..algorithms.scores import Ints, Scores
from ..doc.extensions import register_extensions
from ..doc.gold import is_shuffled, shuffled_example, true_ranks
from ..doc.sentences import Sentence, blind_order, find_sentences, sentence_spans
from ..ml.architectures import SetModel

DEFAULT_MODEL = {"@architectures": "spacy_sentorder.OnePass.v1", "name": "base"}


class ScoredSet(NamedTuple):
    extent: range
    """The indices, in the Doc, of sentences that are judged together."""
    members: list[int]
    """Those of them that have text, in the canonical order, which the scores follow."""
    scores: Scores


class Prediction(NamedTuple):
    sentences: list[Sentence]
    sets: list[ScoredSet]


class SentenceSetPipe(TrainablePipe):
    model: SetModel

    def __init__(
        self, nlp: Language, name: str, model: Model, scorer: Callable[..., Any] | None
    ) -> None:
        super().__init__(nlp.vocab, model, name)
        self.scorer = scorer
        register_extensions(force=True)

    def find_sets(self, doc: Doc, sentences: list[Sentence]) -> list[range]:
        return [range(len(sentences))] if sentences else []

    def text_loss(self, scores: Scores, ranks: Ints) -> tuple[float, Scores]:
        raise NotImplementedError

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        plans = []
        for doc in docs:
            sentences = find_sentences(doc)
            extents = self.find_sets(doc, sentences)
            plans.append((sentences, [(e, blind_order(sentences, e)) for e in extents]))
        inputs = [[found[i] for i in members] for found, sets in plans for _, members in sets]
        scores = iter(self.model.predict(inputs))
        return [
            Prediction(found, [ScoredSet(*plan, next(scores)) for plan in sets])
            for found, sets in plans
        ]

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        self.model.initialize()

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        sets, ranks = _training_sets(examples)
        if sets:
            scores, backprop = self.model.begin_update(sets)
            loss, gradients = self._mean_loss(scores, ranks)
            backprop(gradients)
            losses[self.name] += loss
            if sgd:
                self.finish_update(sgd)
        return losses

    def get_loss(self, examples: Iterable[Example], scores: list[Scores]) -> tuple[float, Any]:
        return self._mean_loss(scores, _training_sets(examples)[1])

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score on shuffled text. Examples from a reader that doesn't shuffle are run again."""
        rng = np.random.default_rng(0)
        shuffled, redone = [], []
        for example in examples:
            if is_shuffled(example):
                shuffled.append(example)
            else:
                redone.append(shuffled_example(self.vocab, sentence_spans(example.reference), rng))
        for example, doc in zip(redone, self.pipe(e.predicted for e in redone), strict=True):
            example.predicted = doc
        return super().score(shuffled + redone, **kwargs)

    def _mean_loss(self, scores: list[Scores], ranks: list[Ints]) -> tuple[float, list[Scores]]:
        """Each text counts by its number of sentences, so that long ones are worth their cost."""
        total = sum(map(len, ranks))
        loss, gradients = 0.0, []
        for text_scores, text_ranks in zip(scores, ranks, strict=True):
            text_loss, gradient = self.text_loss(text_scores, text_ranks)
            share = len(text_ranks) / total
            loss += share * text_loss
            gradients.append(Scores(*(share * part for part in gradient)))
        return loss, gradients


def check_choice(setting: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise ValueError(f"{setting} must be {' or '.join(map(repr, choices))}, not {value!r}.")
    return value


def _training_sets(examples: Iterable[Example]) -> tuple[list[Sequence[Sentence]], list[Ints]]:
    """The model's inputs, never in their true order, and the true index of each sentence."""
    sets: list[Sequence[Sentence]] = []
    all_ranks: list[Ints] = []
    for example in examples:
        sentences = find_sentences(example.reference)
        indices = range(len(sentences))
        if is_shuffled(example):
            members = [index for index in indices if sentences[index].text]
            ranks = true_ranks(example)[members]
        else:
            members = blind_order(sentences, indices)
            ranks = np.array(members)
        if len(members) > 1:
            sets.append([sentences[index].moved_to(example.predicted) for index in members])
            all_ranks.append(ranks.argsort().argsort())
    return sets, all_ranks
