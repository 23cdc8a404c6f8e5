"""Apply a permutation of siblings. Nothing else in the package edits a text."""

from collections.abc import Iterator, Mapping, Sequence

from .tree import Leaf

Placements = Mapping[range, range]
"""For a unit's place, the sibling that takes it. Places may lie inside other units."""


def write(text: str, leaves: Sequence[Leaf], placements: Placements) -> str:
    """All that lies between siblings, such as list markers and white space, stays where it is."""
    parts = _Parts(placements)
    pieces: list[str] = []

    def write_unit(extent: range, done: int, end: int) -> None:
        for place, unit in parts.of(extent):
            pieces.append(text[done : leaves[place.start].start])
            start, stop = leaves[unit.start].start, leaves[unit[-1]].end
            if len(unit) > 1:
                write_unit(unit, start, stop)
            else:
                pieces.append(text[start:stop] + leaves[unit.start].stop * _runs_on(leaves, place))
            done = leaves[place[-1]].end
        pieces.append(text[done:end])

    write_unit(range(len(leaves)), 0, len(text))
    return "".join(pieces)


def arrange(n: int, placements: Placements) -> list[int]:
    """The indices of n leaves, in the order that `write` gives them."""
    parts = _Parts(placements)

    def flatten(extent: range) -> Iterator[int]:
        for _, unit in parts.of(extent):
            yield from flatten(unit) if len(unit) > 1 else unit

    return list(flatten(range(n)))


def placed(units: Sequence[range], order: Sequence[int]) -> dict[range, range]:
    """The placements that put these siblings, listed in any order, in this one."""
    places = sorted(units, key=lambda unit: unit.start)
    return {place: units[index] for place, index in zip(places, order, strict=True)}


def _runs_on(leaves: Sequence[Leaf], place: range) -> bool:
    """Whether only a stop would part a sentence in this place from the next."""
    if place.stop == len(leaves) or leaves[place[-1]].stop:
        return False
    return leaves[place.stop].goes_on


class _Parts:
    def __init__(self, placements: Placements) -> None:
        self._placements = placements
        self._by_start: dict[int, list[range]] = {}
        for place in sorted(placements, key=len, reverse=True):
            self._by_start.setdefault(place.start, []).append(place)

    def of(self, extent: range) -> Iterator[tuple[range, range]]:
        """The outermost places inside a unit, each with what fills it."""
        index = extent.start
        while index < extent.stop:
            inner = (place for place in self._by_start.get(index, ()) if len(place) < len(extent))
            place = next(inner, range(index, index + 1))
            yield place, self._placements.get(place, place)
            index = place.stop
