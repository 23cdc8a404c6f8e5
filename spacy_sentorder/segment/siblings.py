"""Which nodes of the tree may change places."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, groupby

from .tree import Leaf, Node, build_tree, runs

Siblings = list[range]
"""Two or more units that can take each other's places. A unit is a run of leaves."""
SCOPES = "nested", "doc", "paragraph"
UNITS = ("sentence",)

_NEARLY_ALL = 0.85


def sibling_sets(
    leaves: Sequence[Leaf], scope: str, pinned: Collection[int] = (), unit: str = "sentence"
) -> list[Siblings]:
    """The sets to order. One may lie inside a unit of another.

    Units of unlike sizes shift what lies between them, so they never pass a pinned leaf.
    """
    parents = [node for node in build_tree(leaves).walk() if node.children]
    sizes = [len(node.children) for node in parents if node.kind == "paragraph"]
    if scope == "nested" and sizes.count(1) >= _NEARLY_ALL * len(sizes):
        scope = "doc"
    found: list[Siblings] = []
    for parent in parents:
        if parent.kind == "list":
            found += _items(leaves, parent.children, scope)
        # A divider or a bare marker keeps its place, but sentences may pass it.
        blocks = (n for n in parent.children if n.children or leaves[n.start].gap == "barrier")
        for is_paragraph, nodes in groupby(blocks, lambda node: node.kind == "paragraph"):
            if is_paragraph:
                found += _prose(leaves, list(nodes), scope)
    sets: list[Siblings] = []
    for units in found:
        whole = pinned and any(len(unit) > 1 for unit in units)
        sets += (
            _cut(leaves, units, lambda unit: any(i in pinned for i in unit)) if whole else [units]
        )
    return sets


def sentence_runs(leaves: Sequence[Leaf]) -> list[list[int]]:
    """The leaves among which a single sentence can be moved without leaving its paragraph."""
    return [
        [unit.start for unit in run]
        for units in sibling_sets(leaves, "paragraph")
        for run in _cut(leaves, units, lambda unit: len(unit) > 1)
    ]


def _prose(leaves: Sequence[Leaf], paragraphs: list[Node], scope: str) -> Iterator[Siblings]:
    """The sets of some paragraphs that follow one another."""

    def stays(unit: range) -> bool:
        introduced = unit.start and _leads_in(leaves[unit.start - 1])
        return bool(introduced) or any(leaves[i].held or not leaves[i].text for i in unit)

    units = [paragraph.leaves for paragraph in paragraphs]
    for run in [chain(*units)] if scope == "doc" else units:
        own = (range(i, i + 1) for i in run if leaves[i].text)
        yield from _cut(leaves, own, lambda unit: leaves[unit.start].held)
    if scope == "nested":
        apart = [i for i in range(1, len(units)) if units[i - 1].stop < units[i].start]
        for part in runs(0, apart, len(units)):
            yield from _cut(leaves, units[part.start : part.stop], stays)


def _items(leaves: Sequence[Leaf], items: list[Node], scope: str) -> Iterator[Siblings]:
    long = {item.start for item in items if len(item.children[0].leaves) > 1}

    def stays(unit: range) -> bool:
        own_paragraph = scope == "paragraph" and unit.start in long
        return own_paragraph or not leaves[unit.start].text

    return _cut(leaves, (item.leaves for item in items), stays)


def _leads_in(leaf: Leaf) -> bool:
    return leaf.held and leaf.text.endswith(":")


def _cut(
    leaves: Sequence[Leaf], units: Iterable[range], stays: Callable[[range], bool]
) -> Iterator[Siblings]:
    """The runs of two or more units between barriers, and between units that stay."""
    run: Siblings = []
    for unit in units:
        staying = stays(unit)
        if staying or leaves[unit.start].gap == "barrier":
            if len(run) > 1:
                yield run
            run = []
        if not staying:
            run.append(unit)
    if len(run) > 1:
        yield run
