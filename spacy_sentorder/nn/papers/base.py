"""What the papers' networks share."""

from collections.abc import Sequence
from typing import Any

import torch

from ..base import Network
from .sources import Source

ABSENT = torch.zeros(0, 0)
MOST_SENTENCES = 500


class PaperNetwork(Network):
    """In training it gives only the scores that its paper trains. `score` derives the others."""

    quantiles = 10
    learns_in = "sentence_orderer"

    def __init__(self, source: Source, **options: Any) -> None:
        super().__init__()
        self.source = source
        self.options = options
        self.build(**options)

    def build(self, *args: Any, **options: Any) -> None:
        raise NotImplementedError

    def check_sizes(self, sets: Sequence[Sequence[str]]) -> None:
        if (largest := max(map(len, sets))) > MOST_SENTENCES:
            raise ValueError(
                f"{type(self).__name__} takes {MOST_SENTENCES} sentences at most, not {largest:,}. "
                'Use scope="paragraph", or split the text.'
            )
