"""Read the sets to order, whose units may be sentences, items, paragraphs or sections."""

from itertools import chain, takewhile

from ..annotations.cache import text_of
from ..annotations.sentences import (
    PASSAGES,
    Sentence,
    find_leaves,
    find_sentences,
    join_sentences,
    leaves_of,
)
from ..decode.calibration import Scales
from ..decode.scores import MAX_ORDERED
from ..judge.groups import LONG_SET, find_groups, with_groups
from ..segment.outline import movable, section_text
from ..segment.siblings import Siblings
from ..segment.writer import arrange, placed
from .base import Job, Scored, SentenceSetPipe
from .sets import ScoredSet


def read_orders(
    pipe: SentenceSetPipe, jobs: list[Job], siblings: list[list[Siblings]]
) -> list[Scored]:
    """Sentences are read first. A larger unit is then read with its own in their new order."""
    small: list[list[Siblings]] = []
    large: list[list[Siblings]] = []
    for (sentences, _), sets in zip(jobs, siblings, strict=True):
        sets = [run for units in sets for run in _movable(sentences, units)]
        small.append([units for units in sets if _are_sentences(sentences, units)])
        large.append([units for units in sets if not _are_sentences(sentences, units)])
    found = _read_units(pipe, jobs, small)
    jobs = [
        (_as_units(sentences, sets, scored["order"], pipe.calibration.scales), {})
        for (sentences, _), sets, scored in zip(jobs, large, found, strict=True)
    ]
    for scored, more in zip(found, _read_units(pipe, jobs, large), strict=True):
        scored["order"] += more["order"]
    return found


def order_apart(pipe: SentenceSetPipe, sentences: list[Sentence]) -> list[Sentence]:
    """Sentences from several Docs, in their predicted order. Those of one keep its order."""
    if all(own.span.doc is sentences[0].span.doc for own in sentences):
        return sorted(sentences, key=lambda own: own.span.start)
    if len(sentences) > MAX_ORDERED:
        raise ValueError(f"Can't order {len(sentences):,} sentences; the limit is {MAX_ORDERED:,}.")
    [doc] = pipe.run_upstream([join_sentences(pipe.vocab, (own.span for own in sentences))])
    joined = [
        new._replace(leaf=new.leaf._replace(text=own.text), normal=own.normal)
        for new, own in zip(find_sentences(doc), sentences, strict=True)
    ]
    [[scored]] = pipe.read_sets([(joined, {"order": [range(len(joined))]})])[0].values()
    return [sentences[scored.members[i]] for i in scored.posterior(pipe.calibration.scales).best()]


def _are_sentences(sentences: list[Sentence], units: Siblings) -> bool:
    if PASSAGES in sentences[0].span.doc.user_data:
        return False
    return all(len(unit) == 1 and sentences[unit.start].text for unit in units)


def _movable(sentences: list[Sentence], units: Siblings) -> list[Siblings]:
    """Only the text shows whether a section's markup lets it move."""
    first = sentences[units[0].start]
    if first.text:
        return [units]
    leaves = find_leaves(doc := first.span.doc)
    unread = any(leaf.text for leaf in leaves) and not any(own.text for own in sentences)
    return [] if unread else list(movable(text_of(doc), leaves, units))


def _read_units(
    pipe: SentenceSetPipe, jobs: list[Job], siblings: list[list[Siblings]]
) -> list[Scored]:
    """Read each Doc's sets to order, beside its other sets. A unit goes by its first leaf."""
    heads = ([[unit.start for unit in units] for units in sets] for sets in siblings)
    found = pipe.read_sets(
        [(own, {**wanted, "order": more}) for (own, wanted), more in zip(jobs, heads, strict=True)]
    )
    _read_groups(pipe, [sentences for sentences, _ in jobs], [own["order"] for own in found])
    for scored, units in zip(
        chain(*(own["order"] for own in found)), chain(*siblings), strict=True
    ):
        by_head = {unit.start: unit for unit in units}
        scored.units = [by_head[head] for head in scored.members]
    return found


def _read_groups(
    pipe: SentenceSetPipe, texts: list[list[Sentence]], found: list[list[ScoredSet]]
) -> None:
    """Replace each long set by one that also holds a reading of each of its topics."""
    for sentences, sets in zip(texts, found, strict=True):
        for index, whole in enumerate(sets):
            if len(whole.scores.together) >= LONG_SET and whole.scores.link.size:
                normal = [sentences[member].normal for member in whole.members]
                groups = find_groups(whole.scores, normal, pipe._stop_words)
                wanted = {"groups": [[whole.members[i] for i in group] for group in groups]}
                read = (own.scores for own in pipe.read_sets([(sentences, wanted)])[0]["groups"])
                scores = with_groups(whole.scores, zip(groups, read, strict=True))
                sets[index] = ScoredSet(whole.members, scores)


def _as_units(
    sentences: list[Sentence], sets: list[Siblings], inner: list[ScoredSet], scales: Scales
) -> list[Sentence]:
    """The sentences, with each unit's first reading as all of that unit's first paragraph, or as
    its section."""
    if not sets:
        return sentences
    moved: dict[range, range] = {}
    for own in inner:
        moved |= placed(own.units, own.posterior(scales).best().tolist())
    order, read = arrange(len(sentences), moved), sentences.copy()
    leaves = leaves_of(sentences)
    for head, *rest in chain(*sets):
        if sentences[head].text:
            part = head, *takewhile(lambda i: leaves[i].goes_on, rest)
            text = " ".join(sentences[order[i]].normal for i in part)
        else:
            part = head, *rest
            text = section_text(text_of(sentences[head].span.doc), [leaves[i] for i in part])
        read[head] = sentences[head].through(sentences[part[-1]], text).as_passage()
    return read
