"""What the tasks share."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from sys import maxsize
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.sentences import make_doc
from ..components.base import SentenceSetPipe
from ..io.records import DEFAULT, Reading
from ..segment.languages import wrong_language
from ..training.metrics import bootstrap_interval
from ..training.samples import Sample, read_corpus, starts_of

Row = dict[str, Any]
Results = dict[str, Row]
"""The figures of each system."""
LENGTHS = {
    "2-5": range(2, 6),
    "6-10": range(6, 11),
    "11-20": range(11, 21),
    "21-50": range(21, 51),
    "51+": range(51, maxsize),
}
"""In sentences."""


def read_samples(
    path: Path,
    nlp: Language,
    limit: int = 0,
    paragraphs: bool = False,
    reading: Reading = DEFAULT,
    reader: Callable[[Path, Language, Reading], Iterable[Sample]] = read_corpus,
) -> list[Sample]:
    """A corpus's texts, or their paragraphs of 3 or more sentences; with a limit, a random few.

    Where some records have the pipeline's `lang`, only those count.
    """
    samples, read = [], list(reader(path, nlp, reading))
    for sentences, record in [own for own in read if own.record.get("lang") == nlp.lang] or read:
        if paragraphs and (starts := starts_of(record, "paragraphs")):
            bounds = pairwise([*starts, len(sentences)])
            samples += [Sample(sentences[a:b], {}) for a, b in bounds if b - a > 2]
        elif sentences:
            samples.append(Sample(sentences, record))
    return [samples[i] for i in np.random.default_rng(0).permutation(len(samples))[: limit or None]]


def check_readable(nlp: Language, samples: Sequence[Sample], name: Path) -> None:
    """Refuse a corpus that is mostly in a language which the model doesn't read."""
    pipe = next(own for _, own in nlp.pipeline if isinstance(own, SentenceSetPipe))
    some = samples[:: len(samples) // 50 + 1]
    found = Counter(pipe.readable(make_doc(nlp, sample.sentences)).unread for sample in some)
    if 2 * found.pop(None, 0) < len(some):
        raise ValueError(f"{name}: {wrong_language(found.most_common(1)[0][0], nlp.lang)}")


def at_least(n: int, samples: Iterable[Sample]) -> list[Sample]:
    if found := [sample for sample in samples if len(sample.sentences) >= n]:
        return found
    raise ValueError(f"The corpus holds no text of {n} or more sentences.")


def process(nlp: Language, texts: Iterable[Sequence[str]]) -> Iterator[Doc]:
    return iter(nlp.pipe(make_doc(nlp, text) for text in texts))


def estimate(name: str, values: Sequence[float]) -> Row:
    """The mean over texts, with its 95% interval."""
    return {name: fmean(values), f"{name}_interval": bootstrap_interval(values)}
