"""Read the sets to order, whose units may be sentences, items or paragraphs."""

from itertools import chain, takewhile

from ..annotations.sentences import Sentence, leaves_of
from ..decode.calibration import Scales
from ..segment.siblings import Siblings
from ..segment.writer import arrange, placed
from .base import Job, Scored, SentenceSetPipe
from .sets import ScoredSet


def read_orders(
    pipe: SentenceSetPipe, jobs: list[Job], siblings: list[list[Siblings]]
) -> list[Scored]:
    """Sentences are read first. A larger unit is then read with its own in their new order."""
    small = [[units for units in sets if max(map(len, units)) == 1] for sets in siblings]
    large = [[units for units in sets if max(map(len, units)) > 1] for sets in siblings]
    found = _read_units(pipe, jobs, small)
    jobs = [
        (_as_units(sentences, sets, scored["order"], pipe.calibration.scales), {})
        for (sentences, _), sets, scored in zip(jobs, large, found, strict=True)
    ]
    for scored, more in zip(found, _read_units(pipe, jobs, large), strict=True):
        scored["order"] += more["order"]
    return found


def _read_units(
    pipe: SentenceSetPipe, jobs: list[Job], siblings: list[list[Siblings]]
) -> list[Scored]:
    """Read each Doc's sets to order, beside its other sets. A unit goes by its first leaf."""
    heads = ([[unit.start for unit in units] for units in sets] for sets in siblings)
    found = pipe.read_sets(
        [(own, {**wanted, "order": more}) for (own, wanted), more in zip(jobs, heads, strict=True)]
    )
    for scored, units in zip(
        chain(*(own["order"] for own in found)), chain(*siblings), strict=True
    ):
        by_head = {unit.start: unit for unit in units}
        scored.units = [by_head[head] for head in scored.members]
    return found


def _as_units(
    sentences: list[Sentence], sets: list[Siblings], inner: list[ScoredSet], scales: Scales
) -> list[Sentence]:
    """The sentences, with each unit's first reading as all of that unit's first paragraph."""
    if not sets:
        return sentences
    moved: dict[range, range] = {}
    for own in inner:
        moved |= placed(own.units, own.posterior(scales).best().tolist())
    order, read = arrange(len(sentences), moved), sentences.copy()
    goes_on = [leaf.gap == "sentence" and not leaf.item for leaf in leaves_of(sentences)]
    for head, *rest in chain(*sets):
        paragraph = head, *takewhile(goes_on.__getitem__, rest)
        text = " ".join(sentences[order[i]].normal for i in paragraph)
        read[head] = sentences[head].through(sentences[paragraph[-1]], text)
    return read
