"""The document tree. A reader gives its leaves, and each leaf says how it hangs on the tree.

A Doc stores just the leaves, one on each sentence, so the tree survives wherever sentences do.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from .lines import LINE_END

Gap = Literal["sentence", "paragraph", "barrier"]
"""What lies before a leaf. Nothing ever crosses a barrier."""
Kind = Literal["document", "section", "list", "item", "paragraph", "sentence", "fixed"]


class Leaf(NamedTuple):
    """A sentence or a fixed block, by its characters."""

    opens: int
    """Where its Span starts, with any list marker or label."""
    start: int
    end: int
    """With `start`, the characters that can move."""
    text: str
    """What a model reads; empty for a fixed block."""
    gap: Gap | None = None
    """None leaves it to the line breaks."""
    heading: int = 0
    """A heading's level, from 1."""
    depth: int = 0
    """How many list items it lies in."""
    item: bool = False
    """Whether it opens a list item."""
    held: bool = False
    """Whether it is a sentence that must keep its place in its paragraph, as a lead-in must."""
    stop: str = ""
    """The final stop that it lacks, and needs if it is moved before another sentence."""
    trailing: int = 0
    """How many of a heading's last characters are other text, which a parser ran it into."""

    @property
    def is_divider(self) -> bool:
        """Or a bare marker. It keeps its place, but sentences may pass it."""
        return not self.text and self.gap != "barrier"

    @property
    def is_bare_heading(self) -> bool:
        return bool(self.heading) and not self.trailing

    @property
    def goes_on(self) -> bool:
        """Whether it continues the paragraph or item of the leaf before."""
        return self.gap == "sentence" and not self.item

    @property
    def opens_low(self) -> bool:
        """Whether its first word is in lower case, as "iPhone" is not."""
        return bool(self.text) and self.text[0].islower() and self.text.split(None, 1)[0].islower()

    def shifted(self, by: int) -> "Leaf":
        return Leaf(self.opens + by, self.start + by, self.end + by, *self[3:])


@dataclass
class Node:
    kind: Kind
    start: int
    stop: int = 0
    """With `start`, the indices of its leaves."""
    children: list["Node"] = field(default_factory=list)

    @property
    def leaves(self) -> range:
        return range(self.start, self.stop)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


def build_tree(leaves: Sequence[Leaf]) -> Node:
    """Of leaves whose gaps are settled."""
    path = [Node("document", 0)]
    levels: list[int] = []  # of the open sections
    depth = 0  # the number of open items

    def close(*kinds: Kind) -> bool:
        return path[-1].kind in kinds and bool(path.pop())

    def open_(kind: Kind, index: int) -> None:
        path[-1].children.append(Node(kind, index))
        path.append(path[-1].children[-1])

    for index, leaf in enumerate(leaves):
        if not leaf.goes_on or leaf.depth < depth:
            close("paragraph")
        while depth > max(0, leaf.depth - leaf.item):
            close("list")
            depth -= close("item")
        if leaf.item:
            if path[-1].kind != "list":
                open_("list", index)
            open_("item", index)
            depth += 1
        else:
            close("list")
        if leaf.heading and not depth:
            while levels and levels[-1] >= leaf.heading and close("section"):
                levels.pop()
            open_("section", index)
            levels.append(leaf.heading)
        if leaf.text and path[-1].kind != "paragraph":
            open_("paragraph", index)
        path[-1].children.append(Node("sentence" if leaf.text else "fixed", index, index + 1))
        for node in path:
            node.stop = index + 1
    return path[0]


def settle_gaps(text: str, leaves: Sequence[Leaf]) -> list[Leaf]:
    """Blank lines end paragraphs. So do single breaks, in text that has one paragraph a line."""

    def breaks(a: Leaf, b: Leaf) -> int:
        if b.gap in ("barrier", "paragraph"):
            return 2
        return 0 if b.gap else len(LINE_END.findall(text, a.end, b.start))

    gaps = [breaks(a, b) for a, b in pairwise(leaves)]
    line_starts = [i for i, gap in enumerate(gaps, 1) if gap]
    firsts: set[int] = set()
    for block in runs(0, [i for i in line_starts if gaps[i - 1] > 1], len(leaves)):
        inner = slice(*(bisect_left(line_starts, i) for i in (block.start + 1, block.stop)))
        lines = runs(block.start, line_starts[inner], block.stop)
        unlisted = [line for line in lines if not leaves[line.start].depth]
        own = next(filter(_are_paragraphs, (lines, unlisted)), [])
        wrapped = own and any(
            leaves[i].text and LINE_END.search(text, leaves[i].start, leaves[i].end) for i in block
        )
        firsts.update(part.start for part in ([block] if wrapped else [block, *own]))
    return [
        leaf if leaf.gap else leaf._replace(gap="paragraph" if index in firsts else "sentence")
        for index, leaf in enumerate(leaves)
    ]


def _are_paragraphs(lines: list[range]) -> bool:
    return 2 * sum(len(line) > 1 for line in lines) >= len(lines) > 1


def paragraphs(leaves: Sequence[Leaf]) -> list[range]:
    """All leaves, cut where a paragraph starts. A list of one-sentence items counts as one."""
    return runs(0, [i for i, leaf in enumerate(leaves) if leaf.gap != "sentence"], len(leaves))


def is_cased(leaves: Sequence[Leaf]) -> bool:
    """Whether a start in lower case is the exception."""
    return 2 * sum(leaf.text[:1].islower() for leaf in leaves) < len(leaves)


def find_homes(leaves: Sequence[Leaf]) -> list[range]:
    """For each leaf, those of its paragraph in the tree. A fixed block is alone."""
    homes = [range(index, index + 1) for index in range(len(leaves))]
    for node in build_tree(leaves).walk():
        if node.kind == "paragraph":
            homes[node.start : node.stop] = [node.leaves] * len(node.leaves)
    return homes


def runs(start: int, cuts: Sequence[int], stop: int) -> list[range]:
    return [range(a, b) for a, b in pairwise([start, *cuts, stop]) if a < b]


def fixed(text: str, start: int, end: int, depth: int = 0, heading: int = 0) -> list[Leaf]:
    """These characters as one fixed leaf, unless they are blank."""
    block = text[start:end].rstrip()
    last = start + len(block)
    first = last - len(block.removeprefix("\ufeff").lstrip())
    return [Leaf(first, first, last, "", "barrier", heading, depth)] if first < last else []


def cover(text: str, leaves: Sequence[Leaf]) -> list[Leaf]:
    """Whatever a reader passed over between its blocks is fixed, and nothing crosses it."""
    covered: list[Leaf] = []
    for leaf in leaves:
        done, depth = (covered[-1].end, covered[-1].depth) if covered else (0, 0)
        inside = leaf.goes_on
        passed = [] if inside else fixed(text, done, leaf.opens, min(depth, leaf.depth))
        covered += passed
        after_block = covered and not covered[-1].text and covered[-1].gap == "barrier"
        covered.append(leaf._replace(gap="barrier") if after_block else leaf)
    return covered + fixed(text, covered[-1].end if covered else 0, len(text))
