"""Findings on whole documents: false alarms on sound ones, and finds where a fault is planted."""

from collections.abc import Callable, Iterator, Sequence
from statistics import median

import numpy as np
from numpy.random import Generator
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.findings import limit_check
from ..training import faults
from ..training.faults import Planted
from ..training.pages import Page, page_of
from ..training.samples import Sample
from .common import Results, Row, at_least, estimate

Plant = Callable[[Page, Generator, Sequence[Page]], Planted | None]
FAULTS: dict[str, tuple[str, Plant]] = {
    "moved": ("misplaced", lambda page, rng, _: faults.moved(page, rng)),
    "swapped steps": ("misplaced", lambda page, rng, _: faults.swapped_steps(page, rng)),
    "other paragraph": ("misplaced", lambda page, rng, _: faults.transferred(page, rng)),
    "other text": ("off-topic", faults.foreign),
    "other text, alone": ("off-topic", faults.lone),
    "repeated": ("repeated", lambda page, rng, _: faults.repeated(page, rng, nearly=False)),
    "nearly repeated": ("repeated", lambda page, rng, _: faults.repeated(page, rng, nearly=True)),
}
"""Each with the kind of finding that it should get."""
_BATCH = 16


def evaluate_findings(nlp: Language, samples: Sequence[Sample]) -> Results:
    """Each document is checked as it is, and once more for each kind of fault."""
    pages = [page_of(sample, nlp.lang or "en") for sample in at_least(2, samples)]
    planted = {name: score_fault(nlp, pages, name) for name in FAULTS}
    return score_sound(nlp, pages) | {name: row for name, row in planted.items() if row}


def score_sound(nlp: Language, pages: Sequence[Page]) -> Results:
    """The longer half is scored apart too, to show whether false alarms grow with length."""
    docs = nlp.pipe((nlp.tokenizer(page.text) for page in pages), batch_size=_BATCH)
    found = [(len(doc), bool(doc._.order_findings)) for doc in docs]
    middle = median(size for size, _ in found)
    groups = {"sound": 0, "  longer half": middle}
    flags = {name: [own for size, own in found if size >= least] for name, least in groups.items()}
    return {name: {"texts": len(own), **estimate("flagged", own)} for name, own in flags.items()}


def score_fault(nlp: Language, pages: Sequence[Page], name: str) -> Row:
    """`flagged` counts any finding in the fault's paragraph, which alone is checked. `named` needs
    the right kind, on the very sentence."""
    (kind, plant), rng = FAULTS[name], np.random.default_rng(0)
    planted = [fault for page in pages if (fault := plant(page, rng, pages))]

    def docs() -> Iterator[Doc]:
        for fault in planted:
            limit_check(doc := nlp.tokenizer(fault.page.text), [fault.extent])
            yield doc

    flagged, named = [], []
    for fault, doc in zip(planted, nlp.pipe(docs(), batch_size=_BATCH), strict=True):
        (start, end), found = fault.extent, doc._.order_findings
        flagged.append(
            any(start < own.span.end_char and own.span.start_char < end for own in found)
        )
        spans = (own.span for own in found if own.kind == kind)
        named.append(any(span.start_char <= fault.start < span.end_char for span in spans))
    if not planted:
        return {}
    return {"texts": len(planted), **estimate("flagged", flagged), **estimate("named", named)}
