"""What a check found, as a Doc stores it, and the text with its moves made."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..segment.lines import Range
from ..segment.revisions import Transfer, revise
from ..segment.tree import Leaf
from ..segment.writer import write
from .cache import text_of
from .records import ORDER
from .sentences import find_leaves, sentence_spans

_ONLY = "sentorder_only"


class Move(NamedTuple):
    sent: Span
    source: int
    """The sentence's index once the earlier moves are made."""
    target: int
    """Its index afterwards."""
    confidence: float


class Finding(NamedTuple):
    kind: str
    """ "misplaced", "off-topic" or "repeated"."""
    span: Span
    """A sentence, or a whole step of a procedure."""
    confidence: float
    message: str
    """What to do, and why."""
    move: Move | None = None
    other: Span | None = None
    """The sentence or step beside which it belongs, or the one that it repeats."""
    side: str | None = None
    """ "before" or "after" `other`, if it is misplaced."""


class StoredFinding(NamedTuple):
    """Its ranges are of sentences, each a start and a stop."""

    kind: str
    own: Sequence[int]
    part: Sequence[int]
    """Its paragraph or list."""
    confidence: float
    advice: str
    reason: str
    other: Sequence[int] | None = None
    side: str | None = None
    placements: Sequence[Sequence[int]] = ()
    """The repair of its part, as places and the units that take them. Without any, a misplaced
    sentence joins the paragraph of `other`."""

    @property
    def message(self) -> str:
        return f"{self.advice}: {self.reason}"


def limit_check(doc: Doc, ranges: Sequence[Range] | None) -> None:
    """Have only the paragraphs and lists checked that touch these characters, if any are given."""
    doc.user_data[_ONLY] = ranges


def check_limits(doc: Doc) -> Sequence[Range] | None:
    return doc.user_data.get(_ONLY)


def stored_findings(doc: Doc) -> list[StoredFinding]:
    return [StoredFinding(**r["finding"]) for r in ORDER.of_doc(doc, "finding") if r["finding"]]


def order_findings(doc: Doc) -> list[Finding]:
    found, spans, moves = stored_findings(doc), sentence_spans(doc), _moves(doc)

    def span(start: int, stop: int) -> Span:
        return doc[spans[start].start : spans[stop - 1].end]

    return [
        Finding(
            own.kind,
            span(*own.own),
            own.confidence,
            own.message,
            moves.get(own.own[0]) if own.side else None,
            span(*own.other) if own.other else None,
            own.side,
        )
        for own in found
    ]


def order_moves(doc: Doc) -> list[Move]:
    return list(_moves(doc).values())


def _moves(doc: Doc) -> dict[int, Move]:
    """By the given index of each one's sentence, in the order in which they are made."""
    records, spans = ORDER.of_doc(doc, "move"), sentence_spans(doc)
    steps = sorted((tuple(r["move"]), index) for index, r in enumerate(records) if r["move"])
    return {index: Move(spans[index], *step[1:]) for step, index in steps}


def replay_moves(doc: Doc) -> tuple[list[tuple[Move, int, int]], list[int]]:
    """Each move with the given indices of its sentence and of the last one that it passes; and
    the order once all are made. A divider or a bare marker stays in place."""
    moves, leaves = order_moves(doc), find_leaves(doc)
    named = {index for move in moves for index in (move.source, move.target)}
    slots = [index for index, leaf in enumerate(leaves) if not leaf.is_divider or index in named]
    places, moved = {slot: place for place, slot in enumerate(slots)}, slots.copy()
    steps = []
    for move in moves:
        source, target = places[move.source], places[move.target]
        steps.append((move, moved[source], moved[target]))
        moved.insert(target, moved.pop(source))
    return steps, [moved[places[i]] if i in places else i for i in range(len(leaves))]


def revised_text(doc: Doc) -> str:
    if ORDER.holds(doc, "finding"):
        return with_moves(doc, stored_findings(doc))
    order = replay_moves(doc)[1]  # up to format 3, a Doc held its moves alone
    changed = {range(i, i + 1): range(j, j + 1) for i, j in enumerate(order) if i != j}
    return write(text_of(doc), written_leaves(doc), changed)


def with_moves(doc: Doc, findings: Iterable[StoredFinding], wrap: bool = False) -> str:
    placements: dict[range, range] = {}
    transfers = []
    for own in findings:
        placements |= {range(a, b): range(c, d) for a, b, c, d in own.placements}
        if own.side and own.other and not own.placements:
            transfers.append(Transfer(own.own[0], own.other[0], own.side == "after"))
    return revise(text_of(doc), find_leaves(doc), placements, transfers, wrap)


def written_leaves(doc: Doc) -> list[Leaf]:
    """Up to format 3, no stop was ever added."""
    leaves = find_leaves(doc)
    return leaves if ORDER.holds(doc, "unread") else [leaf._replace(stop="") for leaf in leaves]
