"""The Thinc shim. It starts empty, because factories also run in `spacy.load`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, cast

import torch
from thinc.api import Optimizer, Shim, get_torch_default_device

from ..decode.calibration import Calibration
from ..decode.scores import Scores
from ..nn import checkpoint
from ..nn.base import Network
from ..nn.devices import find_device
from ..nn.network import Settings
from ..nn.store import Store
from .engine import Engine, Sets, shared_engine, texts
from .optimizers import step_settings

current_store: ContextVar[Store | None] = ContextVar("current_store", default=None)
"""Where weights are saved and found, in place of the bytes that Thinc passes to and from a shim."""


class NetworkShim(Shim):
    """Loads its source, a checkpoint's name or the settings of a new network, when first used.

    Without a source it must be given an engine, or saved bytes.
    """

    def __init__(self, source: str | Settings | None) -> None:
        super().__init__(None)
        self.source = source
        self.device = get_torch_default_device()
        self.fitted: Calibration | None = None
        """In place of the network's own calibration, which other pipelines may share."""

    @property
    def engine(self) -> Engine:
        return self.load()

    def hold(self, engine: Engine) -> None:
        self._model = engine

    def load(self) -> Engine:
        if self._model is None:
            source = self.source
            if source is None:
                raise ValueError("This model is untrained. Call nlp.initialize, or load one.")
            if isinstance(source, str):
                self.from_bytes(checkpoint.locate(source).read_bytes())
            else:
                key = source, torch.initial_seed()
                self._model = shared_engine(
                    key, lambda: checkpoint.new_network(source), self.device
                )
        return cast(Engine, self._model)

    def __call__(self, inputs: Sets, is_train: bool) -> tuple[list[Scores], Callable[..., Any]]:
        lang = next((members[0].span.doc.lang_ for members in inputs if members), "")
        check_language(self.engine.network, lang)
        if not (is_train and inputs):
            return self.engine.predict(inputs), lambda gradients: None
        self._model = self.engine.for_training(inputs[0][0].span.doc)
        return self._model.trainer.forward(texts(inputs))

    def finish_update(self, optimizer: Optimizer) -> None:
        """Step a torch optimiser with the settings of Thinc's, which is far slower."""
        if self._model and self._model.trainer:
            self._model.trainer.step(optimizer.learn_rate, **step_settings(optimizer))
            self._model.results.clear()

    def to_device(self, device_type: str, device_id: int) -> None:
        self.move(find_device(f"gpu:{device_id}" if device_type == "gpu" else "cpu"))

    def move(self, device: torch.device) -> None:
        """Other pipelines may share the network, so a copy goes there."""
        moved, self.device = device != self.device, device
        if moved and self._model:
            self.from_bytes(self.to_bytes())

    def to_bytes(self) -> bytes:
        network, store = self.engine.network, current_store.get()
        return checkpoint.dumps(network, whole=True, calibration=self.fitted, store=store)

    def from_bytes(self, data: bytes) -> "NetworkShim":
        key, self.fitted = sha256(data).digest(), None
        load = partial(checkpoint.loads, data, current_store.get())
        self._model = shared_engine(key, load, self.device)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_model": self.to_bytes() if self._model else None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if self._model:
            self.from_bytes(self._model)


@contextmanager
def weights_beside(folder: Path) -> Iterator[None]:
    """Around saving or loading the model of the component in this folder. In a pipeline's folder
    the components share their weights, and anywhere else each holds its own."""
    store = Store(folder)
    in_pipeline = all((folder.parent / name).is_file() for name in ("config.cfg", "meta.json"))
    token = current_store.set(store if in_pipeline or store.is_used() else None)
    try:
        yield
    finally:
        current_store.reset(token)
    store.tidy()


def check_language(network: Network, lang: str) -> None:
    if network.languages and not {"xx", lang} & {*network.languages} and lang not in ("", "xx"):
        known = ", ".join(map(repr, network.languages))
        raise ValueError(
            f"This model reads {known} text, but the pipeline's language (--lang) is '{lang}'. "
            "See 'Other languages' in spacy-sentorder's docs/api.md for the models that read it."
        )
