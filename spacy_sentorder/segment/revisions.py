"""Make the moves that a check suggests, a paragraph or a list at a time."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .filling import Fill, fill_of
from .lines import LINE_END
from .tree import Leaf, find_homes
from .writer import Placements, write


class Transfer(NamedTuple):
    """A sentence joins another paragraph. Neither paragraph changes in any other way."""

    sentence: int
    beside: int
    after: bool


def revise(
    text: str,
    leaves: Sequence[Leaf],
    placements: Placements,
    transfers: Sequence[Transfer] = (),
    wrap: bool = False,
) -> str:
    """With `wrap`, each hard-wrapped paragraph that changes is filled again to its own width."""
    homes = find_homes(leaves)

    def fill(extent: range) -> Fill | None:
        own = leaves[extent.start : extent.stop]
        return fill_of(text, own) if wrap and homes[extent.start] == extent else None

    changes: list[tuple[range, str, Fill | None]] = []
    for extent, own in _regions(placements, homes):
        start, end = leaves[extent.start].start, leaves[extent[-1]].end
        inside = [leaves[index].shifted(-start) for index in extent]
        changes.append((extent, write(text[start:end], inside, own), fill(extent)))
    for transfer in transfers:
        source, target = homes[transfer.sentence], homes[transfer.beside]
        left, joined = _transferred(text, leaves, transfer, source, target)
        own_fill, other_fill = fill(source), fill(target)
        if own_fill and not other_fill:
            other_fill = own_fill.for_line(text, leaves[target.start : target.stop])
        changes += (source, left, own_fill), (target, joined, other_fill)

    pieces: list[str] = []
    done = 0
    for extent, new, filled in sorted(changes, key=lambda change: change[0].start):
        pieces += text[done : leaves[extent.start].start], filled.apply(new) if filled else new
        done = leaves[extent[-1]].end
    return "".join([*pieces, text[done:]])


def _regions(placements: Placements, homes: list[range]) -> Iterator[tuple[range, Placements]]:
    """The runs of paragraphs that exchange leaves, each with its placements counted from 0."""
    regions: list[tuple[range, list[range]]] = []
    for place in sorted(placements, key=lambda own: min(own.start, placements[own].start)):
        unit = placements[place]
        start = homes[min(place.start, unit.start)].start
        stop = homes[max(place[-1], unit[-1])].stop
        extent, places = (
            regions.pop() if regions and start < regions[-1][0].stop else (range(start, stop), [])
        )
        places.append(place)
        regions.append((range(extent.start, max(stop, extent.stop)), places))
    for extent, places in regions:
        by = extent.start
        yield extent, {_shifted(own, by): _shifted(placements[own], by) for own in places}


def _shifted(unit: range, by: int) -> range:
    return range(unit.start - by, unit.stop - by)


def _transferred(
    text: str, leaves: Sequence[Leaf], transfer: Transfer, source: range, target: range
) -> tuple[str, str]:
    """The two paragraphs afterwards."""

    def gaps(extent: range) -> list[str]:
        return [text[leaves[a].end : leaves[b].start] for a, b in pairwise(extent)]

    def spliced(extent: range, start: int, end: int, new: str) -> str:
        return text[leaves[extent.start].start : start] + new + text[end : leaves[extent[-1]].end]

    index, moved, beside = transfer.sentence, leaves[transfer.sentence], leaves[transfer.beside]
    last = index == source[-1]
    cut = (leaves[index - 1].end, moved.end) if last else (moved.start, leaves[index + 1].start)
    gap = min(gaps(target) or gaps(source), key=lambda own: bool(LINE_END.search(own)))
    words = text[moved.start : moved.end]
    at, new = (beside.end, gap + words) if transfer.after else (beside.start, words + gap)
    return spliced(source, *cut, ""), spliced(target, at, at, new)
