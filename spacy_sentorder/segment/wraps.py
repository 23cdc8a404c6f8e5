"""Tell the line breaks of plain text that end a sentence from those that only wrap it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import pairwise

from .labels import GREETING
from .lines import CLOSING, RAGGED, Line, has_stop
from .markers import is_divider
from .sentences import OPENERS, Spans, paired
from .words import BEFORE_LABELS, DANGLING, MINOR, NEVER_LAST, OPENING

BROKEN_WORD = re.compile(r"(?<=[^\W\d_])[-\u00ad‐]\s*?[\r\n]\s*+(?=[^\W\d_A-ZÀ-Þ])")
LAST_ADDRESS = re.compile(r"\b(?:[a-z]{2,9}://|www\.)\S{1,2000}+(?<=[\w/])(?=[ \t]*(?:[\r\n]|\Z))")
"""A web address that ends its line, where writers leave the stop out."""

_MIN_WRAP_WIDTH = 20
_USUAL_WRAP_WIDTH = 45
_MAX_WRAP_WIDTH = 135
_MAY_GREET = re.compile(r"(?:(?:Good|Greetings|My)(?: \S+){0,3}|\S+),")
_INNER_STOP = re.compile(rf"""(?:[a-z]{{3}}\. | \w[!?]) {CLOSING} \ + ["“(]?[A-Z]""", re.VERBOSE)


def join_blocks(blocks: list[list[Line]]) -> list[list[Line]]:
    """Undo the blank lines that a page break or double spacing leaves inside a sentence."""
    joined: list[list[Line]] = []
    for block in blocks:
        if joined and block[0].text[0].islower() and not has_stop((above := joined[-1][-1]).text):
            broken = above.text[-1] in "-\u00ad‐" and above.text[-2:-1].isalpha()
            long = above.width >= _USUAL_WRAP_WIDTH and not above.text.endswith(":")
            cased = not joined[-1][0].text[0].islower() and block[0].indent <= above.indent
            dangles = _dangles(above) and not GREETING.fullmatch(above.text)
            if broken or dangles or (long and cased and not is_title(above.text.split())):
                joined[-1] += block
                continue
        joined.append(block)
    return joined


def hard_breaks(block: list[Line], markers: Mapping[int, int]) -> Iterator[int]:
    """The starts of the lines that don't continue the line before, other than list items."""
    if len(block) == 1:
        return
    breaks = [(above, line) for above, line in pairwise(block) if line.start not in markers]
    width = max((line.width for line in block if " " in line.text), default=0)
    finished = has_stop(block[-1].text)
    wrapped = _is_wrapped(block, breaks, width)
    usual = _USUAL_WRAP_WIDTH <= width <= _MAX_WRAP_WIDTH and finished
    running = any(_INNER_STOP.search(line.text) for line in block)
    # Moving sentences leaves a wrapped paragraph ragged, but it still has these signs.
    ragged = (finished or not block[0].text[0].islower()) and any(
        line.text[0].islower() and not has_stop(above.text) for above, line in breaks
    )
    quoted = Spans(paired(" ".join(line.text for line in block))[0] if running and breaks else ())
    opener, at = block[0], 0
    for above, line in pairwise(block):
        at += len(above.text) + 1
        if line.start in markers:
            opener = line
            continue
        if is_divider(above.text) or is_divider(line.text) or _parts_at_address(above, line):
            opener = line
            yield line.start
            continue
        stop, full = has_stop(above.text), _is_full(above, line, RAGGED * width)
        opening = opener.text[markers.get(opener.start, opener.start) - opener.start :]
        capitalised = opening.lstrip().lstrip(OPENERS)[:1].isupper()
        greeting = above is block[0] and _may_greet(above) and line.text[0].isupper()
        title = greeting or (above is block[0] and is_title(above.text.split()) and not ragged)
        numbered = above is opener and markers.get(above.start) and above.text[0].isdigit()
        if (
            numbered
            and not (stop or full or line.text[0].islower())
            and is_title(above.text.split())
        ):
            soft = False  # a heading
        elif stop:
            word = _last_word(above)[:-1]
            cited = line.text[0].isdigit() and word.istitle() and word.lower() in BEFORE_LABELS
            soft = cited or (ragged and running) or (full and ". " in above.text[4:])
        else:
            prose = finished and (ragged or running) and not title and above.text[-1] != ":"
            soft = (
                (capitalised and line.text[0].islower())
                or (finished and ragged and not greeting)
                or (prose and bool(_INNER_STOP.search(above.text)))
                or ((prose or (usual and full)) and _goes_on(line))
                or (above.text[-1] == "-" and line.text[0].islower())
            )
        if not (
            soft
            or at in quoted
            or (full and wrapped)
            or (opener.start in markers and line.indent > opener.indent)
            or (_dangles(above) and not greeting)
        ):
            opener = line
            yield line.start


def paragraph_starts(block: list[Line]) -> list[int]:
    """In wrapped text without blank lines, an indent or a short last line parts paragraphs."""
    margin, width = min(line.indent for line in block), max(line.width for line in block)
    ends: list[tuple[Line, Line]] = []
    wraps: list[tuple[Line, Line]] = []
    for above, line in pairwise(block):
        (ends if has_stop(above.text) else wraps).append((above, line))
    full = [(above, line) for above, line in wraps if _is_full(above, line, RAGGED * width)]
    if not (ends and full and _MIN_WRAP_WIDTH <= width <= _MAX_WRAP_WIDTH):
        return []
    indents = {line.indent for _, line in full}
    if indents == {margin} and (found := [ln.start for _, ln in ends if ln.indent > margin]):
        return found
    if margin not in indents:  # a hanging indent
        return [line.start for _, line in ends if line.indent == margin]
    # Edited text and one sentence a line have short lines too, but not only after running prose.
    found = [line.start for above, line in ends if not _is_full(above, line, RAGGED * width)]
    running = {bisect_right(found, line.start) for line in block if _INNER_STOP.search(line.text)}
    return found if len(full) == len(wraps) and 2 * len(running) > len(found) + 1 else []


def may_be_titled(block: list[Line]) -> bool:
    """Whether its first line could as well be a title as the start of a sentence."""
    if len(block) < 2 or block[1].text[0].islower() or has_stop(block[0].text):
        return False
    short = not _is_full(block[0], block[1], RAGGED * max(line.width for line in block))
    return short and is_title(block[0].text.split())


def is_title(words: list[str]) -> bool:
    """Whether they are in title case."""
    capitals = [not word[0].islower() or word in MINOR for word in words]
    return all(capitals) and not (words[0][0].islower() or words[-1][0].islower())


def _is_wrapped(block: list[Line], breaks: list[tuple[Line, Line]], width: int) -> bool:
    """Whether this is prose whose lines mostly end for lack of room."""
    full = [(above, line) for above, line in breaks if _is_full(above, line, RAGGED * width)]
    mid_sentence = [line for above, line in full if not has_stop(above.text)]
    by_machine = all(_is_full(above, line, width) for above, line in breaks)
    punctuated = has_stop(block[-1].text) or any(". " in line.text[4:] for line in block)
    uncased = by_machine or all(line.text.isupper() for line in mid_sentence)
    return (
        _MIN_WRAP_WIDTH <= width <= _MAX_WRAP_WIDTH
        and (punctuated or (by_machine and len(breaks) > 4 and width >= _USUAL_WRAP_WIDTH))
        and len(full) >= 0.7 * len(breaks)
        and len(mid_sentence) >= 0.4 * len(breaks)
        and (any(line.text[0].islower() for line in mid_sentence) or (uncased and punctuated))
    )


def _parts_at_address(above: Line, line: Line) -> bool:
    if LAST_ADDRESS.search(above.text):
        return line.text[0].isupper() and (" " not in above.text or not _goes_on(line))
    return has_stop(above.text) and " " not in line.text and bool(LAST_ADDRESS.search(line.text))


def _may_greet(line: Line) -> bool:
    return bool(GREETING.fullmatch(line.text) or _MAY_GREET.fullmatch(line.text))


def _last_word(line: Line) -> str:
    return line.text[-20:].split()[-1].lstrip(OPENERS)


def _dangles(line: Line) -> bool:
    word = _last_word(line)
    title = word[-1:] == "." and word[:-1].lower() in NEVER_LAST | {"st", "fig", "gen", "rev"}
    opening = word.istitle() and word.lower() in OPENING - {"next", "note", "today"}
    before = line.text.removesuffix(word).rstrip()
    alone = opening and (not before or (" " in before and has_stop(before)))  # but not "1. Why"
    return title or alone or word in DANGLING or word.endswith(",")


def _goes_on(line: Line) -> bool:
    """A capital may belong to a name, but on a word such as "The" it starts a sentence."""
    word = re.split(r"\W", line.text.lstrip(OPENERS)[:30], maxsplit=1)[0]
    return word.lower() not in OPENING or word == "I" or line.text[0] in OPENERS


def _is_full(above: Line, line: Line, width: float) -> bool:
    """Whether the line above had no room for this line's first word."""
    return above.width + 1 + len(line.text.split(None, 1)[0]) > width
