"""The parts in which a draft is checked: paragraphs, numbered steps and runs of bullets."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from .lines import LINE_END
from .siblings import leads_out
from .tree import Leaf, Node, build_tree, runs

_NUMBER = re.compile(r"[\s>\ufeff]*(?:Step )?[(\[*]{0,2}(\d+|[A-Za-z]|[ivxIVX]+)[-–.:)\]* ]*\s*")
_ENUMERATE = re.compile(r"\\begin\{enumerate\}(?:\[[^\]]*\])?\s*\Z")
_UNSEEN = re.compile(r"\[[^\]]+\]:|\\(?:end|label)\b|(?:[-*_] ?){3,}(?:[\r\n]|\Z)")
_LOOKS_BACK = re.compile(
    r"""\A\W*(?:this|these|that|those|here|it|which|where)\b
    | \b(?:above|previous|preceding | (?:this|these|that|the)\ (?:\w+\ )?
        (?:command|code|example|snippet|output|listing|table|figure|script|program)s?)\b""",
    re.IGNORECASE | re.VERBOSE,
)


class Part(NamedTuple):
    kind: Literal["prose", "steps", "bullets"]
    units: list[range]
    """The leaves of each sentence or item."""
    held: frozenset[int] = frozenset()
    """The places, among the units, of those that stay and that no other passes."""

    @property
    def heads(self) -> list[int]:
        return [unit.start for unit in self.units]

    @property
    def leaves(self) -> range:
        return range(self.units[0].start, self.units[-1].stop)

    def holding(self, pins: Collection[int]) -> "Part":
        pinned = {place for place, unit in enumerate(self.units) if any(i in pins for i in unit)}
        return self._replace(held=self.held | pinned)

    def cut(self, places: range) -> "Part":
        held = frozenset(place - places.start for place in self.held if place in places)
        return Part(self.kind, self.units[places.start : places.stop], held)


def find_parts(text: str, leaves: Sequence[Leaf]) -> list[Part]:
    """In text order. A step's own paragraphs are parts too."""
    parts: list[Part] = []
    for node in build_tree(leaves).walk():
        if node.kind == "list":
            parts += _lists(text, leaves, node.children)
        blocks = node.children if node.kind != "paragraph" else []
        for prose, nodes in groupby(blocks, lambda own: _is_prose(leaves, own)):
            if prose:
                parts += _paragraphs(text, leaves, [i for own in nodes for i in own.leaves])
    listed = {unit for part in parts if part.kind != "prose" for unit in part.units}
    alone = (p for p in parts if p.kind != "prose" or p.units[1:] or p.units[0] not in listed)
    return sorted(alone, key=lambda part: part.units[0].start)


def step_number(text: str, leaf: Leaf) -> str | None:
    """The number or letter of the item that it opens."""
    marker = _NUMBER.fullmatch(text, leaf.opens, leaf.start) if leaf.item else None
    return marker[1] if marker else None


def _is_prose(leaves: Sequence[Leaf], node: Node) -> bool:
    """A divider or a bare marker keeps its place, but sentences may pass it."""
    return node.kind == "paragraph" or not (node.children or leaves[node.start].gap == "barrier")


def _paragraphs(text: str, leaves: Sequence[Leaf], indices: list[int]) -> Iterator[Part]:
    cuts = [place for place, index in enumerate(indices) if leaves[index].gap != "sentence"]
    for run in runs(0, cuts, len(indices)):
        if own := [indices[place] for place in run if leaves[indices[place]].text]:
            held = {place for place, index in enumerate(own) if leaves[index].held}
            first, last = leaves[own[0]], leaves[own[-1]]
            if text.startswith(("**", "__", r"\textbf"), first.start) or (
                _is_display(text, leaves, own[0] - 1, first) and _LOOKS_BACK.search(first.text)
            ):
                held.add(0)
            if _is_display(text, leaves, own[-1] + 1, last):
                held.add(len(own) - 1)
            yield Part("prose", [range(index, index + 1) for index in own], frozenset(held))


def _is_display(text: str, leaves: Sequence[Leaf], index: int, beside: Leaf) -> bool:
    """Whether this leaf is of a list, code or the like, which the sentence beside it may name."""
    if not (leaf := _next_seen(text, leaves, index, beside)) or leaf.heading:
        return False
    if leaf.text or leaf.depth < beside.depth or (leaf.item and leaf.depth == beside.depth):
        return leaf.depth > beside.depth
    return leaf.gap == "barrier" and not _UNSEEN.match(text, leaf.start, leaf.end)


def _next_seen(text: str, leaves: Sequence[Leaf], index: int, beside: Leaf) -> Leaf | None:
    """This leaf, or if it is a comment, the next one that lies further from `beside`."""
    while 0 <= index < len(leaves):
        if (leaf := leaves[index]).text or not text.startswith(("<!--", "{/*", "%"), leaf.start):
            return leaf
        index += 1 if leaf.start > beside.start else -1
    return None


def _lists(text: str, leaves: Sequence[Leaf], items: list[Node]) -> Iterator[Part]:
    """Any step can move, with all that it holds. Of other items, only single sentences can."""
    first = leaves[items[0].start]
    counted = bool(_ENUMERATE.search(text, max(0, first.opens - 200), first.opens))
    run: list[range] = []
    kind: tuple[bool, int] | None = None
    for item in items:
        leaf = leaves[item.start]
        numbered = step_number(text, leaf) is not None
        free = bool(leaf.text) and (numbered or (len(item.leaves) == 1 and not leaf.held))
        free = free and not _introduces(text, leaves, item.leaves)
        # Its later lines are indented for its own marker.
        indented = any(LINE_END.search(text, *_chars(leaves, own)) for own in (*run, item.leaves))
        own = numbered or counted, leaf.start - leaf.opens
        goes_on = kind and kind[0] == own[0] and (kind == own or not indented)
        if not (free and goes_on and (leaf.gap != "barrier" or numbered)):
            yield from _list_part(run, kind)
            run = []
        run, kind = run + [item.leaves] * free, own
    yield from _list_part(run, kind)


def _introduces(text: str, leaves: Sequence[Leaf], item: range) -> bool:
    """Writers often leave a step's code, or its own items, too little indented to lie in it."""
    first = leaves[item.start]
    if leads_out(leaves, item):
        return True
    if not (step_number(text, first) and (after := _next_seen(text, leaves, item.stop, first))):
        return False
    if after.item:
        return after.depth >= first.depth and not step_number(text, after)
    quoted = text.startswith(">", after.opens) and not text.startswith(">", first.opens)
    return quoted or _is_display(text, leaves, item.stop, first._replace(depth=0))


def _chars(leaves: Sequence[Leaf], unit: range) -> tuple[int, int]:
    return leaves[unit.start].start, leaves[unit[-1]].end


def _list_part(units: list[range], kind: tuple[bool, int] | None) -> list[Part]:
    return [Part("steps" if kind[0] else "bullets", units)] if kind and len(units) > 1 else []
