"""The blend of corpora on which the shipped weights are trained."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .corpus import cut_runs
from .files import read_records


class Part(NamedTuple):
    corpus: str
    share: float
    """Of the blend's texts. A corpus that is too small for its share is repeated."""
    longest: int = 15
    """Longer texts are cut into runs of this many sentences at most."""


# Abstracts are learnt early, so most goes to ordinary prose. The long runs teach the heads to
# compare sentences that didn't share a window.
BLEND = (
    Part("wikipedia", 0.42),
    Part("simplewiki", 0.14),
    Part("books", 0.22),
    Part("sotu", 0.03),
    Part("wikinews", 0.01, longest=7),
    Part("wikipedia_articles", 0.04, longest=8),
    Part("wikipedia_articles", 0.007, longest=40),
    Part("acl", 0.083),
    Part("arxiv", 0.05),
)
# The ACL Anthology also hosts other publishers' volumes, some of them under non-commercial terms.
ACL_PUBLISHER = "Association for Computational Linguistics"


def blend(data: Path, split: str, size: int, seed: int) -> Iterator[list[str]]:
    """About `size` texts from `data/<corpus>/<split>.jsonl.gz`."""
    rng = np.random.default_rng(seed)
    for part in BLEND:
        texts = [
            record["sentences"]
            for _, record in read_records(data / part.corpus / f"{split}.jsonl.gz")
            if part.corpus != "acl" or record["publisher"] == ACL_PUBLISHER
        ]
        wanted = round(size * part.share)
        while wanted:
            runs = [run for text in texts for run in cut_runs(text, part.longest, rng)]
            if not runs:
                raise ValueError(f"The {split} split of {part.corpus} holds no usable text.")
            for index in rng.permutation(len(runs))[:wanted]:
                wanted -= 1
                yield runs[index]
