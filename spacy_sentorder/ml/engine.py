"""A loaded network, shared by all components that hold the same weights."""

import os
import threading
import weakref
from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial
from typing import Any, cast
from weakref import WeakKeyDictionary, WeakValueDictionary

import torch
from spacy.tokens import Doc

from ..annotations.sentences import Sentence, blind_order, find_sentences
from ..decode.scores import Scores
from ..nn import checkpoint
from ..nn.base import Network
from ..nn.trainer import Trainer

Sets = Sequence[Sequence[Sentence]]

_loaded: "WeakValueDictionary[Hashable, Engine]" = WeakValueDictionary()
_loading = threading.Lock()


class TrainingSets(list[Sequence[Sentence]]):
    """With all the Docs of their batch, even those too short to give a set."""

    def __init__(self) -> None:
        self.docs: list[Doc] = []


class Engine:
    """Never changes its weights, unless it `trains`. A copy keeps its `origin` alive."""

    def __init__(
        self, network: Network, trains: bool = False, origin: "Engine | None" = None
    ) -> None:
        self.network = network
        self.origin = origin
        self.trainer = Trainer(network) if trains else None
        self.results: WeakKeyDictionary[Doc, dict[Hashable, Scores]] = WeakKeyDictionary()
        self._copies: WeakKeyDictionary[Doc, weakref.ref[Engine]] = WeakKeyDictionary()

    def predict(self, sets: Sets) -> list[Scores]:
        """Score each set. A result waits beside its Doc until a second component collects it.

        Sets of the same sentences, such as shuffles of one text, are read once. More is read of a
        `Passage` than of a sentence with the same text.
        """
        keys = [tuple((own.text, type(own.normal)) for own in members) for members in sets]
        waiting = [self.results.setdefault(s[0].span.doc, {}) if s else {} for s in sets]
        found = [results.pop(key, None) for results, key in zip(waiting, keys, strict=True)]
        new = [index for index, scores in enumerate(found) if scores is None]
        unread = {keys[index]: sets[index] for index in new}
        read = dict(zip(unread, self.network.predict(texts([*unread.values()])), strict=True))
        for index in new:
            found[index] = waiting[index][keys[index]] = read[keys[index]]
        return [scores for scores in found if scores is not None]

    def for_training(self, batch: Doc) -> "Engine":
        """A private copy. Components that start on the same batch get the same one."""
        if self.trainer:
            return self
        copy = self._copies[batch]() if batch in self._copies else None
        if copy is None:
            network = checkpoint.loads(checkpoint.dumps(self.network, whole=True))
            copy = Engine(network.to(self.network.device), trains=True, origin=self)
            self._copies[batch] = weakref.ref(copy)
        return copy


def as_sets(inputs: Any) -> Sets:
    """A Doc, as `spacy debug model` gives, stands for the set of its sentences."""
    if not (inputs and isinstance(inputs[0], Doc)):
        return cast(Sets, inputs)
    found = map(find_sentences, inputs)
    return [[own[i] for i in blind_order(own, range(len(own)))] for own in found]


def texts(sets: Sets) -> list[list[str]]:
    return [[sentence.normal for sentence in members] for members in sets]


def shared_engine(weights: Hashable, load: Callable[[], Network], device: torch.device) -> Engine:
    """The engine for the weights that this key stands for, loaded unless one is in use."""
    with _loading:
        if (engine := _loaded.get((weights, device))) is None:
            engine = _loaded[weights, device] = Engine(load().to(device))
        return engine


@cache
def guard_forks() -> None:
    """torch's thread pool hangs in a forked child, such as those of `nlp.pipe(n_process=2)`."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))
