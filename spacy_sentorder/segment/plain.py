"""Read plain text: paragraphs, one sentence a line, lists and quoted mail."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import pairwise

from .holds import with_holds
from .labels import HEADERS
from .lines import DASHES, Line, blank, blocks, has_stop
from .markers import is_divider, list_markers, marker_kind
from .sentences import find_cuts
from .titles import settle_lines
from .tree import Leaf, settle_gaps
from .wraps import (
    BROKEN_WORD,
    hard_breaks,
    join_blocks,
    may_be_titled,
    paragraph_starts,
)

_QUOTE = re.compile(r">(?:[ \t]*>)*(?![=<.:_])")
_SIGNATURE = re.compile(r"(?<=[\r\n])-- +(?=[\r\n])")
_SPEECH = re.compile(r"[{0}](?:\S|[^{0}]*+[{0}])".format("".join(DASHES)))
"""A turn whose dash is no list marker, or that a second dash interrupts."""
_COLUMN_GAP = re.compile(r"(?<![.!?\"”\s])(?:\t| {3})")
_DEEPEST = 30


def read_plain(text: str, lang: str) -> list[Leaf]:
    quotes = list(_quoted_lines(text)) if ">" in text else []
    bare = blank(text, [(start, end) for start, end, depth in quotes if depth])
    edges = [line[0] for above, line in pairwise(quotes) if above[2] != line[2]]
    signature = _SIGNATURE.search(bare)
    end = signature.start() if signature and len(bare) - signature.end() < 500 else len(bare)
    leaves: list[Leaf] = []
    for start, stop in pairwise([0, *(edge for edge in edges if edge < end), end]):
        own = [leaf.shifted(start) for leaf in _read_unquoted(bare[start:stop], lang)]
        if own and (quotes or start):
            opens = start + len(text[start:stop]) - len(text[start:stop].lstrip("\ufeff \t\r\n"))
            own[0] = own[0]._replace(opens=opens, gap="barrier" if leaves else None)
        leaves += own
    if end < len(bare):
        leaves.append(Leaf(end, end, len(text.rstrip()), "", "barrier"))
    return with_holds(bare, settle_gaps(text, settle_lines(bare, leaves)))


def _quoted_lines(text: str) -> Iterator[tuple[int, int, int]]:
    """For each line: where its quotation marks start and end, and how many there are."""
    for block in blocks(text):
        marks = [_QUOTE.match(line.text) for line in block]
        for index, (line, mark) in enumerate(zip(block, marks, strict=True)):
            # A wrap can put a greater-than sign at the start of a line too.
            above = block[index - 1].text if index else ":"
            alone = not any(marks[max(0, index - 1) : index] + marks[index + 1 : index + 2])
            if mark and not (alone and not has_stop(above) and above[-1] != ":"):
                yield line.start, line.start + mark.end(), mark[0].count(">")
            else:
                yield line.start - line.indent, line.start, 0


def _read_unquoted(text: str, lang: str) -> list[Leaf]:
    markers = dict(list_markers(text))
    all_blocks = blocks(text)
    if len(markers) == 1 and {(ln.start, ln.end) for b in all_blocks for ln in b} & markers.items():
        markers = {}  # a sentence such as "12."
    punctuated = any(has_stop(block[-1].text) for block in all_blocks)
    margin = min((line.indent for block in all_blocks for line in block), default=0)
    nesting = _Nesting(text, markers)
    starts = sorted(markers)
    leaves: list[Leaf] = []
    for block in (joined := join_blocks(all_blocks)):
        first, end = block[0], block[-1].end
        own = starts[bisect_left(starts, first.start) : bisect_left(starts, end)]
        indented = all(line.indent > margin + 1 for line in block)
        code = indented and not own and not any(has_stop(line.text) for line in block)
        headers = block is not joined[-1] and HEADERS.match(text, first.start)
        rows = block[1:] and joined[1:] and not own
        table = rows and all(_COLUMN_GAP.search(line.text) for line in block)
        if punctuated and (code or headers or table):
            leaves.append(
                Leaf(first.start, first.start, end, "", "barrier", depth=nesting.of(first))
            )
            continue
        lines, opener = {line.start: line for line in block}, len(leaves)
        apart = set() if own else {*paragraph_starts(block)}
        breaks = [*hard_breaks(block, markers)]
        # If an earlier item goes on at the margin, so does the last.
        goes_on = bool(own) and any(own[0] < at < own[-1] for at in breaks)
        for opens, stop in pairwise([*sorted({first.start, *own, *breaks}), end]):
            if opens in markers:
                nesting.open(opens, lines.get(opens))
            elif opens == first.start or not own or (opens > own[-1] and not goes_on):
                nesting.of(lines[opens])
            found = _sentences(text, opens, markers.get(opens, opens), stop, lang, nesting.depth)
            leaves += (
                one._replace(gap="paragraph") if one.opens in apart else one for one in found
            )
        if may_be_titled(block) and leaves[opener].end > first.end:
            leaves[opener] = leaves[opener]._replace(held=True)
    for index, (before, leaf) in enumerate(pairwise(leaves), 1):
        if not before.text and before.gap:
            leaves[index] = leaf._replace(gap="barrier")
    return leaves


class _Nesting:
    """The open lists. An item lies deeper than the last if it is indented, or of a new kind."""

    def __init__(self, text: str, markers: Mapping[int, int]) -> None:
        self._text, self._markers = text, markers
        self._lists: list[tuple[int, int, str]] = []  # where the marker starts and ends; its kind

    @property
    def depth(self) -> int:
        return len(self._lists)

    def open(self, start: int, line: Line | None) -> None:
        marker = self._text[start : self._markers[start]]
        kind = marker_kind(marker, [kind for *_, kind in self._lists])
        left = self._column(line) if line else self._lists[-1][0] if self._lists else 0
        right = left + len(marker)
        for index, (other_left, other_right, other) in reversed(list(enumerate(self._lists))):
            if kind == other and (abs(left - other_left) < 2 or right == other_right):
                del self._lists[index:]
                break
        else:
            self._lists = [each for each in self._lists if each[0] <= left + 1][: _DEEPEST - 1]
        self._lists.append((left, right, kind))

    def of(self, line: Line) -> int:
        """A line without a marker belongs to the items that it is indented under."""
        self._lists = [each for each in self._lists if each[0] < self._column(line)]
        return self.depth

    def _column(self, line: Line) -> int:
        return len(self._text[line.start - line.indent : line.start].lstrip("\ufeff").expandtabs(4))


def _sentences(text: str, opens: int, body: int, end: int, lang: str, depth: int) -> list[Leaf]:
    running = text[body:end]
    leaves = []
    cuts = [] if _SPEECH.match(text, opens, end) else find_cuts(running, lang)
    for cut, stop in pairwise([0, *cuts, len(running)]):
        own = running[cut:stop].lstrip()
        start, own = body + stop - len(own), own.rstrip()
        words = "" if is_divider(own) else BROKEN_WORD.sub("", own)
        item = body > opens and not cut
        places = opens if item else start, start, start + len(own)
        leaves.append(
            Leaf(*(places if own else (opens, body, body)), words, depth=depth, item=item)
        )
    return leaves
