"""Which nodes of the tree may change places."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, groupby

from .tree import Leaf, Node, build_tree, runs

Siblings = list[range]
"""Two or more units that can take each other's places. A unit is a run of leaves."""
SCOPES = "nested", "doc", "paragraph"
UNITS = "sentence", "paragraph", "section"

_NEARLY_ALL = 0.85
_CLAUSE_ENDS = ",", ";", " and", " or", " und", " oder", " sowie", " et", " ou", " y", " e", " o"


def sibling_sets(
    leaves: Sequence[Leaf], scope: str, pinned: Collection[int] = (), unit: str = "sentence"
) -> list[Siblings]:
    """The sets to order. One may lie inside a unit of another.

    Units of unlike sizes shift what lies between them, so they never pass a pinned leaf.
    """
    tree = build_tree(leaves)
    if unit == "sentence":
        found = _of_sentences(leaves, tree, scope)
    else:
        found = (_of_paragraphs if unit == "paragraph" else _of_sections)(leaves, tree)
    sets: list[Siblings] = []
    for units in found:
        whole = pinned and any(len(unit) > 1 for unit in units)
        sets += _between(units, lambda unit: any(i in pinned for i in unit)) if whole else [units]
    return sets


def outer_blocks(node: Node) -> Iterator[Node]:
    """The paragraphs, lists and fixed blocks that lie in no list."""
    for child in node.children:
        yield from outer_blocks(child) if child.kind == "section" else [child]


def outer_sections(node: Node) -> list[Node]:
    """The outermost that have siblings. A lone section is the title's."""
    sections = [child for child in node.children if child.kind == "section"]
    return outer_sections(sections[0]) if len(sections) == 1 else sections


def holds_paragraphs(leaves: Sequence[Leaf], block: Node) -> bool:
    """Whether it is a list of more than a sentence a line, which counts as one paragraph."""
    return block.kind == "list" and (
        len(block.leaves) > len(block.children)
        or any(leaves[item.start].gap == "paragraph" for item in block.children[1:])
    )


def leads_out(leaves: Sequence[Leaf], item: range) -> bool:
    """Whether it ends in a colon above something, such as code, that isn't indented under it."""
    if item.stop == len(leaves) or not leaves[item[-1]].text.endswith(":"):
        return False
    after = leaves[item.stop]
    return not after.item or after.gap == "barrier"


def _of_sentences(leaves: Sequence[Leaf], tree: Node, scope: str) -> Iterator[Siblings]:
    parents = [node for node in tree.walk() if node.children]
    sizes = [len(node.children) for node in parents if node.kind == "paragraph"]
    if scope == "nested" and sizes.count(1) >= _NEARLY_ALL * len(sizes):
        scope = "doc"
    for parent in parents:
        if parent.kind == "list":
            yield from _items(leaves, parent.children, scope)
        for units in _neighbours(leaves, parent.children):
            for run in [chain(*units)] if scope == "doc" else units:
                own = (range(i, i + 1) for i in run if leaves[i].text)
                yield from _cut(leaves, own, lambda unit: leaves[unit.start].held)
            if scope == "nested":
                yield from _paragraphs(leaves, units)


def _of_paragraphs(leaves: Sequence[Leaf], tree: Node) -> Iterator[Siblings]:
    blocks = list(outer_blocks(tree))
    for units in _neighbours(leaves, blocks):
        yield from _paragraphs(leaves, units)
    for block in blocks:
        if holds_paragraphs(leaves, block):
            yield from _items(leaves, block.children, "nested")


def _of_sections(leaves: Sequence[Leaf], tree: Node) -> Iterator[Siblings]:
    """Sections of unlike levels would swallow one another."""
    for _, level in groupby(outer_sections(tree), lambda node: leaves[node.start].heading):
        if len(units := [node.leaves for node in level]) > 1:
            yield units


def _neighbours(leaves: Sequence[Leaf], nodes: list[Node]) -> Iterator[list[range]]:
    """The runs of paragraphs. A divider or a bare marker keeps its place, but ends no run."""
    blocks = (node for node in nodes if node.children or leaves[node.start].gap == "barrier")
    for is_paragraph, run in groupby(blocks, lambda node: node.kind == "paragraph"):
        if is_paragraph:
            yield [node.leaves for node in run]


def _paragraphs(leaves: Sequence[Leaf], units: list[range]) -> Iterator[Siblings]:
    def stays(unit: range) -> bool:
        introduced = unit.start and _leads_in(leaves[unit.start - 1])
        return bool(introduced) or any(leaves[i].held or not leaves[i].text for i in unit)

    apart = [i for i in range(1, len(units)) if units[i - 1].stop < units[i].start]
    for part in runs(0, apart, len(units)):
        yield from _cut(leaves, units[part.start : part.stop], stays)


def _items(leaves: Sequence[Leaf], items: list[Node], scope: str) -> Iterator[Siblings]:
    long = {item.start for item in items if len(item.children[0].leaves) > 1}

    def stays(unit: range) -> bool:
        own_paragraph = scope == "paragraph" and unit.start in long
        clause = leaves[unit[-1]].text.endswith(_CLAUSE_ENDS)
        return own_paragraph or clause or not leaves[unit.start].text or leads_out(leaves, unit)

    return _cut(leaves, (item.leaves for item in items), stays)


def _leads_in(leaf: Leaf) -> bool:
    return leaf.held and leaf.text.endswith(":")


def _cut(
    leaves: Sequence[Leaf], units: Iterable[range], stays: Callable[[range], bool]
) -> Iterator[Siblings]:
    """The runs of two or more units between barriers, and between units that stay."""
    units = list(units)
    barriers = [i for i, unit in enumerate(units) if leaves[unit.start].gap == "barrier"]
    for part in runs(0, barriers, len(units)):
        yield from _between(units[part.start : part.stop], stays)


def _between(units: list[range], stays: Callable[[range], bool]) -> Iterator[Siblings]:
    for staying, group in groupby(units, stays):
        if not staying and len(run := list(group)) > 1:
            yield run
