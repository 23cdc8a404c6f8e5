"""Blend corpora into one, as for the shipped weights."""

import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import srsly

from ..annotations.truth import describe
from ..io.lines import read_lines
from ..segment.choices import check_choice
from .damage import Text, cut_runs

Record = dict[str, Any]

_URL = re.compile(r"https?:|www\.|github\.")
_HEAD, _TAIL = 96, 32
"""The words that are kept of a paragraph's start and end. A model reads no more in training."""


class Part(NamedTuple):
    corpus: str
    share: float
    """Its weight among the blend's texts. A corpus that is too small for it is repeated."""
    longest: int = 15
    """Longer texts are cut into runs of this many sentences at most."""
    form: str = "texts"
    """One of `FORMS`."""
    cap: float = 1.0
    """The largest share of this part that one `source` may have, while others are left."""
    only: Mapping[str, Any] = {}
    """Fields and values that a record must have."""


def read_blend(path: Path) -> list[Part]:
    try:
        parts = [Part(**part) for part in srsly.read_yaml(path)]
    except TypeError as error:
        fields = ", ".join(Part._fields)
        raise ValueError(f"{path} must be a list of parts with {fields} ({error}).") from None
    for part in parts:
        check_choice("form", part.form, FORMS)
    return parts


def blend(parts: Sequence[Part], data: Path, split: str, size: int, seed: int) -> Iterator[Record]:
    """The records of about `size` texts from `data/<corpus>/<split>.jsonl.gz`."""
    rng = np.random.default_rng(seed)
    for part in parts:
        records = map(json.loads, read_lines(data / part.corpus / f"{split}.jsonl.gz"))
        chosen = (record for record in records if part.only.items() <= record.items())
        try:
            texts = [(text, record) for record in chosen for text in FORMS[part.form](record)]
        except KeyError as error:
            raise ValueError(f"As {part.form}, {part.corpus} needs the field {error}.") from None
        wanted = round(size * part.share / sum(own.share for own in parts))
        while wanted:
            runs = [(run, of) for text, of in texts for run in cut_runs(text, part.longest, rng)]
            if not runs:
                raise ValueError(f"The {split} split of {part.corpus} holds no usable text.")
            sources = [record.get("source") for _, record in runs]
            # In the corpus's order, so that neighbours in the blend are on like subjects.
            for index in sorted(_draw(sources, wanted, part.cap, rng)):
                wanted -= 1
                run, record = runs[index]
                summary = {"summary": lead_of(record)} if part.form == "bodies" else {}
                yield run.to_record() | summary


def _draw(
    sources: list[str | None], wanted: int, cap: float, rng: np.random.Generator
) -> list[int]:
    taken: Counter[str | None] = Counter()

    def past_cap(index: int) -> bool:
        taken[sources[index]] += 1
        return taken[sources[index]] > cap * wanted

    return sorted(rng.permutation(len(sources)).tolist(), key=past_cap)[:wanted]


def lead_of(record: Record) -> list[str]:
    """The first section, which is all of a text that has only one."""
    return record["sentences"][: [*record["sections"], None][1]]


def _whole(record: Record) -> list[Text]:
    """Abstracts so often close with a link that a model would live on it, so that one goes."""
    sentences = record["sentences"]
    if _URL.search(sentences[-1]):
        sentences = sentences[:-1]
    return [Text(sentences, describe(len(sentences), record.get("sections")))]


def _paragraphs(record: Record) -> list[Text]:
    return [Text(own, describe(len(own))) for own in paragraphs_of(record) if len(own) > 2]


def _units(record: Record) -> list[Text]:
    words = (" ".join(paragraph).split() for paragraph in paragraphs_of(record))
    units = [" ".join(own[:_HEAD] + own[_HEAD:][-_TAIL:]) for own in words]
    sections = [bisect_left(record["paragraphs"], own) for own in record.get("sections", [0])]
    return [Text(units, describe(len(units), sections, passages=True))]


def _body(record: Record) -> list[Text]:
    [text] = _whole(record)
    body = range(len(lead_of(record)), len(text.sentences))
    return [text.take(body)] if len(body) > 1 else []


def paragraphs_of(record: Record) -> list[list[str]]:
    sentences = record["sentences"]
    return [sentences[a:b] for a, b in pairwise([*record["paragraphs"], len(sentences)])]


FORMS: dict[str, Callable[[Record], list[Text]]] = {
    "texts": _whole,
    "paragraphs": _paragraphs,
    "units": _units,
    "bodies": _body,
}
"""What a record gives: itself; each of its paragraphs; one text with each paragraph in the place
of a sentence; or what follows its first section, which becomes the summary."""
