"""The checkpoint format: one safetensors file, whose tensor `description` holds JSON.

A light checkpoint holds what was trained and names its encoder. A whole one, as in a saved
pipeline, holds the encoder and its tokenizer too. The papers' networks are always whole.
"""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, cast

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save

from .base import Network
from .encoder import EncoderShape
from .hub import fetch, load_pretrained
from .network import OnePass, Settings
from .papers.base import PaperNetwork
from .papers.storage import put_together, take_apart

FORMAT = 3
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
            f"There is no model '{name}'. Set model.name to {', '.join(map(repr, SHIPPED))}, "
            f"a folder that holds {FILENAME}, or a hub id such as 'owner/model'."
        )
    return fetch(name, FILENAME)


def new_network(settings: Settings) -> OnePass:
    """A pretrained encoder under untrained adapters and heads."""
    pretrained = load_pretrained(settings.encoder, settings.revision)
    network = OnePass(settings, pretrained.shape, pretrained.tokenizer)
    encoder = {f"encoder.{name}": tensor for name, tensor in pretrained.tensors.items()}
    return _filled(network, network.state_dict() | encoder)


def dumps(network: Network, *, whole: bool, language: str | None = None) -> bytes:
    if isinstance(network, PaperNetwork):
        description, tensors = take_apart(network)
        description["language"] = language or network.language
    else:
        description, tensors = _one_pass_parts(cast(OnePass, network), whole, language)
    encoded = bytearray(json.dumps({"format": FORMAT} | description).encode())
    return save(tensors | {"description": torch.frombuffer(encoded, dtype=torch.uint8)})


def _one_pass_parts(
    network: OnePass, whole: bool, language: str | None
) -> tuple[dict[str, Any], dict[str, torch.Tensor]]:
    settings = replace(network.settings, language=language or network.settings.language)
    description: dict[str, Any] = {"settings": asdict(settings)}
    if not whole:
        return description, {name: p.half() for name, p in network.trained_parameters().items()}
    description |= {"shape": asdict(network.encoder.shape), "tokenizer": network.reader.json}
    return description, {name: _smallest(t) for name, t in network.state_dict().items()}


def _smallest(tensor: torch.Tensor) -> torch.Tensor:
    """Weights that were trained in fp16 lose nothing in it, and take half the room."""
    half = tensor.half()
    return half if torch.equal(half.to(tensor), tensor) else tensor


def loads(data: bytes) -> Network:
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
    if "network" in description:
        return put_together(description, tensors)
    settings = Settings(**description["settings"] | ({"judges": False} if version == 1 else {}))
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
