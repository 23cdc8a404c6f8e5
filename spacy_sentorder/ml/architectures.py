"""The registered architectures. Each maps sets of sentences to their scores."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from spacy.util import registry
from thinc.api import Model

from ..decode.calibration import FORMAT_3, Calibration
from ..decode.scores import Scores
from ..nn import checkpoint
from ..nn.base import Network
from ..nn.network import Settings
from .engine import Sets, as_sets
from .shim import NetworkShim

SetModel = Model[Sets, list[Scores]]


@registry.architectures("spacy_sentorder.OnePass.v1")
def build_one_pass(name: str) -> SetModel:
    """A trained model: a shipped one's name, or a folder or hub id that holds a checkpoint."""
    return wrap("one_pass", NetworkShim(name))


@registry.architectures("spacy_sentorder.NewOnePass.v1")
def build_new_one_pass(
    encoder: str,
    revision: str | None = None,
    frozen_layers: int = 0,
    rank: int = 32,
    width: int = 256,
    quantiles: int = 10,
    sentence_pieces: int = 64,
    merge_after: int | None = None,
    dropout: float = 0.0,
) -> SetModel:
    """An untrained model on a pretrained encoder from the hub or a folder."""
    settings = Settings(
        encoder,
        revision,
        frozen_layers,
        rank,
        width,
        quantiles,
        sentence_pieces,
        merge_after=merge_after,
        dropout=dropout,
    )
    return wrap("one_pass", NetworkShim(settings))


def export_checkpoint(model: Model | None, folder: Path, language: str | None) -> None:
    data = checkpoint_bytes(model, language)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / checkpoint.FILENAME).write_bytes(data)


def checkpoint_bytes(model: Model | None, language: str | None) -> bytes:
    """What was trained, without the encoder. `language` is the one that it was trained on."""
    if (network := network_of(model)) is None:
        raise ValueError("This model can't be exported as a checkpoint. Use the saved pipeline.")
    languages = [language] if language and language not in network.languages else []
    return checkpoint.dumps(
        network, whole=False, languages=languages, calibration=calibration_of(model)
    )


def network_of(model: Model | None) -> Network | None:
    """None for an architecture that doesn't rest on one of ours."""
    shim = model.shims[0] if model and model.shims else None
    return shim.engine.network if isinstance(shim, NetworkShim) else None


def calibration_of(model: Model | None) -> Calibration:
    """Any other architecture keeps it among the model's attributes, which Thinc saves."""
    if model and (network := network_of(model)):
        return cast(NetworkShim, model.shims[0]).fitted or network.calibration
    stored = model.attrs.get("calibration") if model else None
    return Calibration.from_dict(stored) if stored else FORMAT_3


def set_calibration(model: Model, calibration: Calibration) -> None:
    if network_of(model):
        cast(NetworkShim, model.shims[0]).fitted = calibration
    else:
        model.attrs["calibration"] = calibration.to_dict()


def wrap(name: str, shim: NetworkShim, init: Callable | None = None) -> SetModel:
    return Model(name, _forward, init=init or _init, shims=[shim])


def _forward(model: Model, sets: Any, is_train: bool) -> tuple[Any, Callable]:
    return model.shims[0](as_sets(sets), is_train)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    for shim in model.shims:
        if isinstance(shim, NetworkShim):
            shim.load()
