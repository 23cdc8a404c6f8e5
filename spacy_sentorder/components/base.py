"""What the two components share: running, training and scoring a model over sets of sentences."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import minibatch
from thinc.api import Model, Optimizer

from ..annotations.examples import is_shuffled, shuffled_example, truth_of
from ..annotations.extensions import register_extensions
from ..annotations.sentences import Sentence, blind_order, find_sentences, leaves_of, sentence_spans
from ..annotations.truth import Truth, describe, true_order
from ..decode.calibration import Calibration
from ..decode.scores import Scores
from ..ml.architectures import SetModel, build_one_pass, calibration_of, network_of
from ..ml.devices import place
from ..ml.engine import Sets, TrainingSets, guard_forks
from ..ml.listener import find_upstream
from ..ml.losses import mean_loss
from ..ml.shim import weights_beside
from ..nn.base import own_precision
from .languages import without_foreign
from .sets import ScoredSet

DEFAULT_MODEL = {"@architectures": "spacy_sentorder.OnePass.v1", "name": "base"}


Wanted = Mapping[str, Sequence[Sequence[int]]]
"""Sets of sentence indices, by their purpose."""
Job = tuple[list[Sentence], Wanted]
Scored = dict[str, list[ScoredSet]]


class Prediction(NamedTuple):
    sentences: list[Sentence]
    sets: Scored
    unread: str | None
    """The text's language, if the model can't read it."""
    foreign: bool = False
    """Whether any prose was fixed for being in another language."""


class SentenceSetPipe(TrainablePipe):
    model: SetModel
    factory: str

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model | str,
        scorer: Callable[..., Any] | None,
        device: str | None = None,
    ) -> None:
        model = build_one_pass(model) if isinstance(model, str) else model
        super().__init__(nlp.vocab, model, name)
        self.scorer = scorer
        self.device = device
        self._upstream = find_upstream(model, nlp)
        self._stop_words = nlp.Defaults.stop_words
        guard_forks()
        register_extensions(force=True)

    def text_loss(self, scores: Scores, truth: Truth) -> tuple[float, Scores]:
        raise NotImplementedError

    @property
    def device(self) -> str | None:
        return self._device

    @device.setter
    def device(self, name: str | None) -> None:
        place(self.model, name)
        self._device = name

    @property
    def calibration(self) -> Calibration:
        return calibration_of(self.model)

    def run_upstream(self, docs: Iterable[Doc]) -> Iterable[Doc]:
        """Through the transformers that its model listens to, if any."""
        for component in self._upstream:
            docs = component.pipe(docs)
        return docs

    def read(self, sets: Sets) -> list[Scores]:
        return self.model.predict(sets)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """A Doc that fails goes to the error handler alone, and not with its batch."""
        for docs in minibatch(stream, batch_size):
            yield from self._annotated(docs)

    def _annotated(self, docs: list[Doc]) -> Iterator[Doc]:
        try:
            self.set_annotations(docs, self.predict(docs))
        except Exception as error:
            if len(docs) == 1 or isinstance(error, OSError):  # such as a failed download
                self.get_error_handler()(self.name, self, docs, error)
                return
        else:
            yield from docs
            return
        yield from self._annotated(docs[: len(docs) // 2])
        yield from self._annotated(docs[len(docs) // 2 :])

    def readable(self, doc: Doc) -> Prediction:
        """The Doc's sentences, with no sets yet."""
        sentences = find_sentences(doc)
        kept, unread = without_foreign(sentences, doc.lang_, self._stop_words)
        foreign = leaves_of(kept) != leaves_of(sentences)
        if foreign and (network := network_of(self.model)) and "xx" in network.languages:
            return Prediction(sentences, {}, None)
        return Prediction(kept, {}, unread, foreign)

    @own_precision()
    def read_sets(self, jobs: Sequence[Job]) -> list[Scored]:
        """Score the wanted sets of each Doc's sentences. One that serves twice is read once."""
        plans: list[dict[tuple[int, ...], list[int]]] = []
        inputs: list[list[Sentence]] = []
        for sentences, wanted in jobs:
            distinct = dict.fromkeys(map(tuple, chain(*wanted.values())))
            plans.append({own: blind_order(sentences, own) for own in distinct})
            inputs += ([sentences[index] for index in members] for members in plans[-1].values())
        scores, found = iter(self.read(inputs)), []
        for (_, wanted), plan in zip(jobs, plans, strict=True):
            scored = {own: ScoredSet(members, next(scores)) for own, members in plan.items()}
            found.append({job: [scored[tuple(s)] for s in sets] for job, sets in wanted.items()})
        return found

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

    @own_precision()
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
            loss, gradients = mean_loss(self.text_loss, scores, truths)
            backprop(gradients)
            losses[self.name] += loss
            if sgd:
                self.finish_update(sgd)
        return losses

    def get_loss(self, examples: Iterable[Example], scores: list[Scores]) -> tuple[float, Any]:
        return mean_loss(self.text_loss, scores, self._training_sets(examples)[1])

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score on shuffled text. Examples from a reader that doesn't shuffle are run again."""
        rng = np.random.default_rng(0)
        shuffled, redone = [], []
        for example in examples:
            if is_shuffled(example):
                shuffled.append(example)
            else:
                redone.append(shuffled_example(self.vocab, sentence_spans(example.reference), rng))
        docs = self.pipe(self.run_upstream(example.predicted for example in redone))
        for example, doc in zip(redone, docs, strict=True):
            example.predicted = doc
        return super().score(shuffled + redone, **kwargs)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        with weights_beside(Path(path)):
            super().to_disk(path, exclude=exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        with weights_beside(Path(path)):
            return super().from_disk(path, exclude=exclude)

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
            for index in compress(members, truth["passage"]):
                sentences[index] = sentences[index].as_passage()
            if len(members) > 1:
                sets.append([sentences[index].moved_to(example.predicted) for index in members])
                truths.append(truth)
        return sets, truths
