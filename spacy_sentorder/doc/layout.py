"""The lines of a text that are not prose to be ordered, such as a title or a signature."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from .lines import LINE_END, STOP
from .markers import list_markers

Gap = Literal["sentence", "paragraph", "barrier"]
"""What lies before a sentence. No sentence ever crosses a barrier."""

_LONGEST_LINE, _SHORT_TITLE = 14, 4
_MINOR_WORD = re.compile("an?|and|as|at|but|by|for|from|in|into|of|on|or|the|to|vs|with")
_LIST_MARKER = re.compile(r"[^\s>–—\ufeff]")


class Piece(NamedTuple):
    """A sentence or a fixed block, by its characters."""

    opens: int
    """Where its Span starts, with any marker."""
    start: int
    end: int
    text: str
    """What a model reads; empty for a block that stays in place."""
    gap: Gap | None = None
    heading: bool = False


def plain_pieces(text: str, starts: Sequence[int]) -> list[Piece]:
    markers = dict(list_markers(text))
    pieces = []
    for opens, stop in pairwise([*starts, len(text)]):
        body = text[markers.get(opens, opens) : stop].lstrip()
        start, own = stop - len(body), body.rstrip()
        pieces.append(Piece(opens, start, start + len(own), own))
    return pieces


def settle_lines(text: str, pieces: Sequence[Piece]) -> list[Piece]:
    """Fix titles and other unpunctuated lines, and keep a lead-in above what it introduces."""
    n = len(pieces)
    # The line ends before each piece and after the last, where the text's edges count as two.
    breaks = [2, *(len(LINE_END.findall(text, a.end, b.opens)) for a, b in pairwise(pieces)), 2]
    listed = [bool(_LIST_MARKER.search(text, p.opens, p.start)) for p in pieces] + [False]
    stopped = [bool(STOP.search(piece.text[-20:])) for piece in pieces]
    running = 0 in breaks
    spaced_out = min(breaks) > 1
    punctuated = 2 * sum(stopped) >= sum(bool(piece.text) for piece in pieces[1:])

    settled = list(pieces)
    for i, piece in enumerate(pieces):
        words = piece.text.split()
        if n < 2 or not (any(map(str.isalnum, piece.text)) and breaks[i + 1]):
            continue
        alone = breaks[i] > 1 and breaks[i + 1] > 1 and not spaced_out
        short_line = breaks[i] and len(words) <= _LONGEST_LINE
        numbered_heading = alone and running and not (listed[i - 1] or listed[i + 1]) and i < n - 1
        if not short_line or (listed[i] and not numbered_heading):
            fixed = False
        elif stopped[i]:
            fixed = not i and alone and running and _is_title_question(words)
        elif i:  # In running prose it would merge with whatever came after it.
            fixed = punctuated and (running or alone) and not piece.text.endswith(":")
        else:
            brief = len(words) <= _SHORT_TITLE and not words[0][0].islower()
            titled = running or brief or _title_case(words) or piece.text.endswith(":")
            fixed = alone or listed[1] or (punctuated and titled)
        leads_in = (
            piece.text.endswith(":") and i < n - 1 and (listed[i + 1] or not pieces[i + 1].text)
        )
        if fixed:
            heading = not i or (breaks[i] > 1 and i < n - 1 and stopped[i + 1])
            settled[i] = piece._replace(text="", gap="barrier", heading=heading)
        elif leads_in and not listed[i]:
            settled[i] = piece._replace(gap="barrier")
        else:
            continue
        if i < n - 1:
            settled[i + 1] = pieces[i + 1]._replace(gap="barrier")
    return settled


def _is_title_question(words: list[str]) -> bool:
    return len(words) > 2 and _title_case(words) and words[-1][-1] in "?!"


def _title_case(words: list[str]) -> bool:
    capitals = [not word[0].islower() or bool(_MINOR_WORD.fullmatch(word)) for word in words]
    return all(capitals) and not (words[0][0].islower() or words[-1][0].islower())
