"""What the papers' networks share."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ..nn.base import Network
from ..nn.checkpoint import LOADERS
from .sources import HubEncoder, Lexicon, Source

ABSENT = torch.zeros(0, 0)
MOST_SENTENCES = 500
_FILE = "files/"


class PaperNetwork(Network):
    """In training it gives only the scores that its paper trains. `score` derives the others."""

    kind: str
    """Its name in a checkpoint."""
    quantiles = 10
    learns_in = "sentence_orderer"

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind:
            cls.kind, LOADERS[kind] = kind, cls.put_together

    def __init__(self, source: Source, **options: Any) -> None:
        super().__init__()
        self.source = source
        self.options = options
        self.build(**options)

    def build(self, *args: Any, **options: Any) -> None:
        raise NotImplementedError

    def take_apart(self, whole: bool) -> tuple[dict[str, Any], dict[str, Tensor]]:
        """It is always stored whole."""
        description = {"network": self.kind, "options": self.options}
        tensors = {n: t for n, t in self.state_dict().items() if not n.startswith("source.model.")}
        if isinstance(self.source, Lexicon):
            return description | {"words": self.source.words}, tensors
        for name, data in self.source.to_files().items():
            tensors[_FILE + name] = torch.frombuffer(bytearray(data), dtype=torch.uint8)
        return description, tensors

    @classmethod
    def put_together(cls, description: dict[str, Any], tensors: dict[str, Tensor]) -> Network:
        source: Source
        if "words" in description:
            source = Lexicon(description["words"], tensors["source.vectors"])
        else:
            names = [name for name in tensors if name.startswith(_FILE)]
            source = HubEncoder.from_files({n: tensors.pop(n).numpy().tobytes() for n in names})
            tensors |= source.state_dict(prefix="source.")
        network = cls(source, **description["options"])
        network.load_state_dict(tensors)
        return network

    def check_sizes(self, sets: Sequence[Sequence[str]]) -> None:
        if (largest := max(map(len, sets))) > MOST_SENTENCES:
            raise ValueError(
                f"{type(self).__name__} takes {MOST_SENTENCES} sentences at most, not {largest:,}. "
                'Use scope="paragraph", or split the text.'
            )
