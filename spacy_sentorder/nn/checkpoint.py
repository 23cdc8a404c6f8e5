"""The checkpoint format: one safetensors file, whose tensor `description` holds JSON.

A light checkpoint holds what was trained and names its encoder. A whole one, as in a saved
pipeline, holds the encoder and its tokenizer too. The papers' networks are always whole. With a
`Store`, the tensors lie in files that several checkpoints share, which the description names.
"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save

from ..decode.calibration import FORMAT_3, Calibration
from .base import Network
from .encoder import EncoderShape
from .hub import fetch, load_pretrained
from .network import OnePass, Settings
from .store import Store

FORMAT = 4
FILENAME = "checkpoint.safetensors"
SHIPPED = {
    path.parent.name: path
    for path in sorted(Path(__file__).parents[1].glob(f"weights/*/{FILENAME}"))
}


def locate(name: str) -> Path:
    """The checkpoint file of a shipped model, a folder or a hub repository, in that order."""
    if name in SHIPPED:
        return SHIPPED[name]
    if Path(name, "config.cfg").is_file() and not Path(name, FILENAME).is_file():
        raise ValueError(
            f"{name} is a saved pipeline. Open it with spacy.load, or make a checkpoint of it: "
            f"python -m spacy_sentorder.cli.workflow export {name} FOLDER"
        )
    is_hub_id = name.count("/") == 1 and name[0].isalnum() and not Path(name).parent.is_dir()
    if not (is_hub_id or Path(name).is_dir()):
        raise FileNotFoundError(
            f"There is no model '{name}'. Name {', '.join(map(repr, SHIPPED))}, "
            f"a folder that holds {FILENAME}, or a hub id such as 'owner/model'."
        )
    return fetch(name, FILENAME)


def new_network(settings: Settings) -> OnePass:
    """A pretrained encoder under untrained adapters and heads."""
    pretrained = load_pretrained(settings.encoder, settings.revision)
    network = OnePass(settings, pretrained.shape, pretrained.tokenizer)
    encoder = {f"encoder.{name}": tensor for name, tensor in pretrained.tensors.items()}
    return _filled(network, network.state_dict() | encoder)


def dumps(
    network: Network,
    *,
    whole: bool,
    languages: Sequence[str] = (),
    calibration: Calibration | None = None,
    store: Store | None = None,
) -> bytes:
    """`languages` and `calibration` take the place of the network's own."""
    description, tensors = network.take_apart(whole)
    description |= {
        "format": FORMAT,
        "languages": list(languages or network.languages),
        "calibration": (calibration or network.calibration).to_dict(),
    }
    tensors = {name: tensor.cpu() for name, tensor in tensors.items()}
    if store:
        # Networks that were trained apart still share their frozen part.
        trained = {n: tensors.pop(n) for n in network.trained_parameters() if n in tensors}
        description["parts"], tensors = [store.put(save(own)) for own in (tensors, trained)], {}
    encoded = bytearray(json.dumps(description).encode())
    return save(tensors | {"description": torch.frombuffer(encoded, dtype=torch.uint8)})


def loads(data: bytes, store: Store | None = None) -> Network:
    try:
        tensors = load(data)
        description = json.loads(tensors.pop("description").numpy().tobytes())
        version = description["format"]
    except (SafetensorError, KeyError, ValueError) as error:
        raise ValueError(
            f"The model file is cut short, or is not a spacy-sentorder checkpoint ({error})."
        ) from error
    if version not in range(1, FORMAT + 1):
        raise ValueError(
            f"The checkpoint has format {version}. Upgrade spacy-sentorder to open it."
        )
    description = description if version == FORMAT else _migrated(description)
    if (kind := description["network"]) not in LOADERS:
        raise ValueError(f"The checkpoint holds a '{kind}' network. Import the code that made it.")
    for part in description.get("parts", ()):
        if store is None:
            raise ValueError("This model's weights lie beside it. Open it with spacy.load.")
        tensors |= load(store.get(part))
    network = LOADERS[kind](description, tensors)
    network.languages = tuple(description["languages"])
    network.calibration = Calibration.from_dict(description["calibration"])
    return network.eval()


def _migrated(description: dict[str, Any]) -> dict[str, Any]:
    """From formats 1 to 3, which had one language at most, and shared their calibration."""
    language = description.get("settings", description).pop("language", None)
    if description["format"] == 1:
        description["settings"]["judges"] = False
    added = {"languages": [language] if language else [], "calibration": FORMAT_3.to_dict()}
    return {"network": "one_pass"} | description | added


def _load_one_pass(description: dict[str, Any], tensors: dict[str, torch.Tensor]) -> Network:
    settings = Settings(**description["settings"])
    if "shape" in description:
        network = OnePass(settings, EncoderShape(**description["shape"]), description["tokenizer"])
    else:
        network = new_network(settings)
        tensors |= {n: p for n, p in network.named_parameters() if not p.requires_grad}
    return _filled(network, tensors)


def _filled(network: OnePass, tensors: dict[str, torch.Tensor]) -> OnePass:
    """Frozen weights keep the precision that they came in, and trained ones are fp32."""
    trained = network.trained_parameters()
    tensors = {name: t.float() if name in trained else t for name, t in tensors.items()}
    network.load_state_dict(tensors, assign=True)
    return network.eval()


LOADERS: dict[str, Callable[[dict[str, Any], dict[str, torch.Tensor]], Network]] = {
    "one_pass": _load_one_pass
}
"""By a description's `network`. Each other kind of network adds its own."""
