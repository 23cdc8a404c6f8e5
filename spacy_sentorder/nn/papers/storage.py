"""Build the papers' networks, and take them apart for a checkpoint."""

from typing import Any

import torch
from torch import Tensor

from .base import PaperNetwork
from .pairs import BTSort, LTSort
from .pointer import AttentionOrder
from .positions import PositionModel
from .sources import HubEncoder, Lexicon, Source

NETWORKS: dict[str, type[PaperNetwork]] = {
    "btsort": BTSort,
    "ltsort": LTSort,
    "aon": AttentionOrder,
    "ppd": PositionModel,
}
_FILE = "files/"


def take_apart(network: PaperNetwork) -> tuple[dict[str, Any], dict[str, Tensor]]:
    kind = next(name for name, own in NETWORKS.items() if type(network) is own)
    description = {"network": kind, "options": network.options}
    tensors = {n: t for n, t in network.state_dict().items() if not n.startswith("source.model.")}
    if isinstance(network.source, Lexicon):
        return description | {"words": network.source.words}, tensors
    for name, data in network.source.to_files().items():
        tensors[_FILE + name] = torch.frombuffer(bytearray(data), dtype=torch.uint8)
    return description, tensors


def put_together(description: dict[str, Any], tensors: dict[str, Tensor]) -> PaperNetwork:
    source: Source
    if "words" in description:
        source = Lexicon(description["words"], tensors["source.vectors"])
    else:
        names = [name for name in tensors if name.startswith(_FILE)]
        source = HubEncoder.from_files({n: tensors.pop(n).numpy().tobytes() for n in names})
        tensors |= source.state_dict(prefix="source.")
    network = NETWORKS[description["network"]](source, **description["options"])
    network.load_state_dict(tensors)
    network.language = description.get("language")
    return network.eval()
