"""The blend of corpora on which the shipped weights are trained."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..annotations.truth import describe
from ..io.lines import read_lines
from .damage import Text, cut_runs


class Part(NamedTuple):
    corpus: str
    share: float
    """Of the blend's texts. A corpus that is too small for its share is repeated."""
    longest: int = 15
    """Longer texts are cut into runs of this many sentences at most."""


# Abstracts are learnt early, so most goes to ordinary prose. Runs from whole articles teach
# sections, and how to order a long text.
BLEND = (
    Part("wikipedia", 0.36),
    Part("simplewiki", 0.1),
    Part("books", 0.22),
    Part("sotu", 0.03),
    Part("wikinews", 0.02, longest=8),
    Part("wikipedia_articles", 0.1, longest=14),
    Part("wikipedia_articles", 0.02, longest=40),
    Part("acl", 0.09),
    Part("arxiv", 0.06),
)
# The ACL Anthology also hosts other publishers' volumes, some of them under non-commercial terms.
ACL_PUBLISHER = "Association for Computational Linguistics"
_URL = re.compile(r"https?:|www\.|github\.")


def blend(
    data: Path, split: str, size: int, seed: int, abstracts: float = 1.0
) -> Iterator[dict[str, Any]]:
    """The records of about `size` texts from `data/<corpus>/<split>.jsonl.gz`.

    `abstracts` multiplies the weight of the corpora of abstracts.
    """
    rng = np.random.default_rng(seed)
    weights = [part.share * (abstracts if part.corpus in ("acl", "arxiv") else 1) for part in BLEND]
    for part, weight in zip(BLEND, weights, strict=True):
        texts = [
            _text(record)
            for record in map(json.loads, read_lines(data / part.corpus / f"{split}.jsonl.gz"))
            if part.corpus != "acl" or record["publisher"] == ACL_PUBLISHER
        ]
        wanted = round(size * weight / sum(weights))
        while wanted:
            runs = [run for text in texts for run in cut_runs(text, part.longest, rng)]
            if not runs:
                raise ValueError(f"The {split} split of {part.corpus} holds no usable text.")
            # In the corpus's order, so that neighbours in the blend are on like subjects.
            for index in sorted(rng.permutation(len(runs))[:wanted]):
                wanted -= 1
                yield runs[index].to_record()


def _text(record: dict[str, Any]) -> Text:
    """Abstracts so often close with a link that a model would live on it, so that one goes."""
    sentences = record["sentences"]
    if _URL.search(sentences[-1]):
        sentences = sentences[:-1]
    return Text(sentences, describe(len(sentences), record.get("sections")))
