"""The text as it was written, cut into lines, with each finding marked where it stands."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..annotations.findings import StoredFinding, replay_moves, stored_findings
from ..annotations.records import ORDER
from ..segment.lines import LINE_END
from ..segment.tree import Leaf


class Piece(NamedTuple):
    role: str
    """ "text" or "marked" with characters; "label", "target" or "section" with an index."""
    value: Any


def findings_of(doc: Doc) -> list[StoredFinding] | None:
    """None if the Doc was not checked. Up to format 3, it held only moves."""
    if not ORDER.holds(doc, "move") or ORDER.unread(doc):
        return None
    if ORDER.holds(doc, "finding"):
        return stored_findings(doc)
    found = []
    for move, index, passed in replay_moves(doc)[0]:
        own, side = [index, index + 1], "before" if move.target < move.source else "after"
        words = f"move it {side} sentence {passed + 1}", "it reads better there"
        other = [passed, passed + 1]
        found.append(StoredFinding("misplaced", own, own, move.confidence, *words, other, side))
    return found


def marked_lines(
    text: str, leaves: Sequence[Leaf], findings: Sequence[StoredFinding], sections: Sequence[int]
) -> list[list[Piece]]:
    """`sections` are the indices of the leaves that open one."""
    # At one place, what closes a sentence comes before what opens the next.
    closing: dict[int, list[Piece]] = defaultdict(list)
    opening: dict[int, list[Piece]] = defaultdict(list)
    for number, index in enumerate(sections):
        opening[leaves[index].opens].append(Piece("section", number))
    for number, own in enumerate(findings):
        closing[leaves[own.own[1] - 1].end].insert(0, Piece("label", number))
        if own.other and own.side == "before":
            opening[leaves[own.other[0]].opens].append(Piece("target", number))
        elif own.other:
            closing[leaves[own.other[1] - 1].end].append(Piece("target", number))
    marked = [leaves[i] for i in sorted({i for own in findings for i in range(*own.own)})]
    edges = [edge for leaf in marked for edge in (leaf.start, leaf.end)]
    breaks = {found.start(): found.end() for found in LINE_END.finditer(text)}
    cuts = sorted({0, len(text), *edges, *closing, *opening, *breaks, *breaks.values()})
    lines: list[list[Piece]] = [[]]
    for start, end in pairwise([*cuts, len(text)]):
        lines[-1] += closing[start] + opening[start]
        if start in breaks:
            lines.append([])
        elif start < end:
            role = "marked" if bisect_right(edges, start) % 2 else "text"
            lines[-1].append(Piece(role, text[start:end]))
    return lines if lines[-1] else lines[:-1]
