"""The parts of a text that are not prose to be ordered, such as headings."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from .lines import STOP, blocks
from .markers import list_markers

Gap = Literal["sentence", "paragraph", "barrier"]
"""What lies before a sentence. No sentence ever crosses a barrier."""

_LONGEST_HEADING = 14
_SHORT_TITLE = 4
_MINOR_WORD = re.compile("an?|and|as|at|but|by|for|from|in|into|of|on|or|the|to|vs|with")
_UNFINISHED = re.compile(r"[,;–—-]$")


class Piece(NamedTuple):
    """A sentence or a fixed block, by its characters."""

    opens: int
    """Where its Span starts, with any marker."""
    start: int
    end: int
    text: str
    """What a model reads; empty for a block that stays in place."""
    gap: Gap
    heading: bool = False


def plain_headings(text: str, starts: Sequence[int]) -> list[Piece]:
    """The short lines without a stop that head punctuated prose, given where sentences start."""
    ends = dict(pairwise([*starts, len(text)]))
    stops = sum(bool(STOP.search(text[a:b].rstrip()[-20:])) for a, b in ends.items())
    markers = dict(list_markers(text))
    all_blocks = blocks(text)
    # Where every line stands alone, or each is one sentence, one may merely have lost its stop.
    spaced_out = len(all_blocks) == len(starts)
    line_each = sum(map(len, all_blocks)) == len(starts)
    found = []
    for number, block in enumerate(all_blocks):
        line, words = block[0], block[0].text.split()
        if (
            line.start not in ends
            or ends[line.start] == len(text)
            or text[line.end : ends[line.start]].strip()
            or ends[line.start] < line.end
            or len(words) > _LONGEST_HEADING
            or not any(char.isalpha() for char in line.text)
            or (line.start in markers and ends[line.start] in markers)
            or STOP.search(line.text)
            or _UNFINISHED.search(line.text)
        ):
            continue
        titled = all(not w[0].islower() or _MINOR_WORD.fullmatch(w) for w in words) and (
            not words[-1][0].islower()
        )
        set_apart = len(block) == 1 and not spaced_out
        if number:
            is_heading = set_apart and not line.text.endswith(":") and line.start not in markers
        else:
            short = len(words) <= _SHORT_TITLE and not words[0][0].islower()
            is_heading = set_apart or titled or short or not line_each or line.text.endswith(":")
        if is_heading:
            found.append(Piece(line.start, line.start, line.end, "", "barrier", heading=True))
    if 2 * stops >= len(starts) - len(found):
        return found
    # Unpunctuated lines can still have a title: one set apart, or above a list.
    first = all_blocks[0]
    clear = (len(first) == 1 and not spaced_out) or ends.get(first[0].start) in markers
    return [piece for piece in found[:1] if clear and piece.start == first[0].start]
