"""What the two components share: running, training and scoring a model over sets of sentences."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple, cast

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from thinc.api import Model, Optimizer

from ..algorithms.scores import Scores
from ..algorithms.truth import Truth, describe, true_order
from ..doc.extensions import register_extensions
from ..doc.gold import is_shuffled, shuffled_example, truth_of
from ..doc.sentences import Sentence, blind_order, find_sentences, sentence_spans
from ..ml.architectures import SetModel, network_of
from ..ml.engine import Sets, TrainingSets, guard_forks
from ..ml.listener import find_upstream
from .sets import ScoredSet

DEFAULT_MODEL = {"@architectures": "spacy_sentorder.OnePass.v1", "name": "base"}


class Prediction(NamedTuple):
    sentences: list[Sentence]
    sets: dict[str, list[ScoredSet]]
    """By their purpose."""


class SentenceSetPipe(TrainablePipe):
    model: SetModel
    factory: str

    def __init__(
        self, nlp: Language, name: str, model: Model, scorer: Callable[..., Any] | None
    ) -> None:
        super().__init__(nlp.vocab, model, name)
        self.scorer = scorer
        self._upstream = find_upstream(model, nlp)
        guard_forks()
        register_extensions(force=True)

    def find_sets(self, doc: Doc, sentences: list[Sentence]) -> dict[str, list[range]]:
        """The runs of sentences to score, by purpose. One that serves several is read once."""
        raise NotImplementedError

    def text_loss(self, scores: Scores, truth: Truth) -> tuple[float, Scores]:
        raise NotImplementedError

    def read(self, sets: Sets) -> list[Scores]:
        return self.model.predict(sets)

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        plans = []
        for doc in docs:
            found = find_sentences(doc)
            extents = self.find_sets(doc, found)
            members = {e: blind_order(found, e) for e in dict.fromkeys(chain(*extents.values()))}
            plans.append((found, extents, members))
        inputs = [[found[i] for i in m] for found, _, members in plans for m in members.values()]
        scores = iter(self.read(inputs))
        predictions = []
        for found, extents, members in plans:
            scored = {e: ScoredSet(e, indices, next(scores)) for e, indices in members.items()}
            sets = {purpose: [scored[e] for e in own] for purpose, own in extents.items()}
            predictions.append(Prediction(found, sets))
        return predictions

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        sentences: Callable[[Language], Iterable[str]] | None = None,
    ) -> None:
        """A model with a lexicon counts its words in `sentences`, or else in the examples."""

        def read() -> Iterator[str]:
            if sentences and nlp:
                yield from sentences(nlp)
            else:
                yield from (s.text for e in get_examples() for s in find_sentences(e.reference))

        if nlp:
            self._upstream = find_upstream(self.model, nlp)
        self.model.initialize(X=cast(Any, (self.vocab, read())))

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
        if (network := network_of(self.model)) and network.learns_in not in (None, self.factory):
            raise ValueError(f"{type(network).__name__} learns only in '{network.learns_in}'.")
        sets, truths = self._training_sets(examples)
        if sets:
            scores, backprop = self.model.begin_update(sets)
            loss, gradients = self._mean_loss(scores, truths)
            backprop(gradients)
            losses[self.name] += loss
            if sgd:
                self.finish_update(sgd)
        return losses

    def get_loss(self, examples: Iterable[Example], scores: list[Scores]) -> tuple[float, Any]:
        return self._mean_loss(scores, self._training_sets(examples)[1])

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score on shuffled text. Examples from a reader that doesn't shuffle are run again."""
        rng = np.random.default_rng(0)
        shuffled, redone = [], []
        for example in examples:
            if is_shuffled(example):
                shuffled.append(example)
            else:
                redone.append(shuffled_example(self.vocab, sentence_spans(example.reference), rng))
        docs: Iterable[Doc] = (example.predicted for example in redone)
        for component in (*self._upstream, self):
            docs = component.pipe(docs)
        for example, doc in zip(redone, docs, strict=True):
            example.predicted = doc
        return super().score(shuffled + redone, **kwargs)

    def _training_sets(
        self, examples: Iterable[Example]
    ) -> tuple[list[Sequence[Sentence]], list[Truth]]:
        """The model's inputs and the truth about each sentence. Only teacher forcing sorts them."""
        sets = TrainingSets()
        truths: list[Truth] = []
        network = network_of(self.model)
        for example in examples:
            sets.docs.append(example.predicted)
            sentences = find_sentences(example.reference)
            indices = range(len(sentences))
            if is_shuffled(example):
                members = [index for index in indices if sentences[index].text]
                truth = truth_of(example)[members]
            else:
                members = blind_order(sentences, indices)
                truth = describe(len(members))[np.argsort(members).argsort()]
            if network and network.teacher_forced:
                order = true_order(truth)
                members, truth = [members[index] for index in order], truth[order]
            if len(members) > 1:
                sets.append([sentences[index].moved_to(example.predicted) for index in members])
                truths.append(truth)
        return sets, truths

    def _mean_loss(self, scores: list[Scores], truths: list[Truth]) -> tuple[float, list[Scores]]:
        """Each text counts by its number of sentences, so that long ones are worth their cost."""
        total = sum(map(len, truths))
        loss, gradients = 0.0, []
        for text_scores, truth in zip(scores, truths, strict=True):
            text_loss, gradient = self.text_loss(text_scores, truth)
            share = len(truth) / total
            loss += share * text_loss
            gradients.append(Scores(*(share * part for part in gradient)))
        return loss, gradients


def check_choice(setting: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise ValueError(f"{setting} must be {' or '.join(map(repr, choices))}, not {value!r}.")
    return value
