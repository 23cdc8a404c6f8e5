"""Find where the sentences of raw text start.

sentencex handles punctuation. This module decides which line breaks end a sentence and which are
hard wraps, so that sentencex sees only running text.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

import sentencex
from spacy.lang.en.stop_words import STOP_WORDS

from .lines import STOP, Line, blocks
from .markers import list_markers

_MIN_WRAP_WIDTH = 20
_USUAL_WRAP_WIDTH = 45
_MAX_WRAP_WIDTH = 135
_RAGGED = 0.8
"""Lines wrapped by hand or in a proportional font reach this share of the longest one."""
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof|St|Mt|Gen|Sen|Rev|Capt|Fig|vs|cf|e\.g|i\.e)\.$")
_DANGLING = re.compile(r"(?:,|\b(?:a|an|the|of|and|or|but|whose|than|its|their))$")
_GREETING = re.compile(r"(?:\S+ ){0,3}\S+,")
_CLOSED_ASIDE = re.compile(r"""\([^()]*[.!?]["”’]?\) +(?=["“‘(]?[A-Z])""")
# sentencex keeps quotes and brackets whole, and would take inches, '90s and smileys for them.
_QUOTE_OR_LOOKALIKE = re.compile(
    r"""(?=["'()])(?:(?P<quote>(?<!\w)"[^"]*")|(?<=\d)"|(?<=\s[:;])[()]"""
    r"""|'(?=\d\ds?\b|(?:[Tt]il|[Tt]is|em)\b))"""
)
_CLOSING_MARKUP = re.compile(r"(?<=[.!?\"”’)])(?:[*_]+|</\w+>|\x1b\[[\d;]*m|&nbsp;)+(?= |$)")
_URL = re.compile(r"https?://\S*[\w/]")
OPENERS = "\"'“‘«([¿¡"


def sentence_starts(text: str, lang: str) -> list[int]:
    """Character offsets, in rising order. A list item's sentence starts at its marker."""
    markers = dict(list_markers(text))
    breaks = set(markers)
    for block in blocks(text):
        breaks.add(block[0].start)
        breaks.update(_hard_breaks(block, markers))
    starts = []
    for start, end in pairwise([*sorted(breaks), len(text)]):
        body = markers.get(start, start)
        starts.append(start)
        starts += [body + offset for offset in _split_running_text(text[body:end], lang)]
    return starts


def _hard_breaks(block: list[Line], markers: dict[int, int]) -> Iterator[int]:
    """The starts of the lines that don't continue the line before, other than list items."""
    width = max((line.width for line in block if " " in line.text), default=0)
    wrapped = _is_wrapped(block, markers, width)
    usual = _USUAL_WRAP_WIDTH <= width <= _MAX_WRAP_WIDTH and _has_stop(block[-1])
    opener = block[0]
    for above, line in pairwise(block):
        if line.start in markers:
            opener = line
            continue
        tail, stop = above.text[-20:], _has_stop(above)
        opening = opener.text[markers.get(opener.start, opener.start) - opener.start :]
        capitalised = opening.lstrip().lstrip(OPENERS)[:1].isupper()
        greeting = above is block[0] and _GREETING.fullmatch(above.text) and line.text[0].isupper()
        if not (
            (
                _is_full(above, line, _RAGGED * width)
                and (wrapped or (stop and _has_inner_stop(above)))
            )
            or (opener.start in markers and line.indent > opener.indent)
            or (capitalised and not stop and line.text[0].islower())
            or (usual and not stop and _is_full(above, line, _RAGGED * width) and _goes_on(line))
            or _TITLE.search(tail)
            or (_DANGLING.search(tail) and not greeting)
        ):
            opener = line
            yield line.start


def _is_wrapped(block: list[Line], markers: dict[int, int], width: int) -> bool:
    """Whether this is punctuated prose whose lines mostly end for lack of room."""
    breaks = [(above, line) for above, line in pairwise(block) if line.start not in markers]
    full = [(above, line) for above, line in breaks if _is_full(above, line, _RAGGED * width)]
    mid_sentence = [line for above, line in full if not _has_stop(above)]
    return (
        _MIN_WRAP_WIDTH <= width <= _MAX_WRAP_WIDTH
        and (_has_stop(block[-1]) or any(map(_has_inner_stop, block)))
        and len(full) >= 0.7 * len(breaks)
        and len(mid_sentence) >= 0.4 * len(breaks)
        and (
            any(line.text[0].islower() for line in mid_sentence)
            or all(_is_full(above, line, width) for above, line in breaks)
        )
    )


def _goes_on(line: Line) -> bool:
    """A capital may belong to a name, but on a word such as "The" it starts a sentence."""
    word = re.split(r"\W", line.text, maxsplit=1)[0]
    return bool(word) and word.lower() not in STOP_WORDS


def _is_full(above: Line, line: Line, width: float) -> bool:
    """Whether the line above had no room for this line's first word."""
    return above.width + 1 + len(line.text.split(None, 1)[0]) > width


def _has_stop(line: Line) -> bool:
    return bool(STOP.search(line.text[-20:]))


def _has_inner_stop(line: Line) -> bool:
    return ". " in line.text[4:]  # past any list marker


def _split_running_text(text: str, lang: str) -> list[int]:
    """Where the second and later sentences start."""
    # Every run of white space becomes one space, so that wraps and indents change nothing.
    words = list(re.finditer(r"\S+", text))
    flat = " ".join(word[0] for word in words).encode(errors="replace").decode()
    flat = _QUOTE_OR_LOOKALIKE.sub(lambda match: match["quote"] or "_", flat)
    flat = _URL.sub(lambda match: "x" * len(match[0]), flat)
    # Emphasis or a colour that closes after a stop belongs to that sentence.
    flat = _CLOSING_MARKUP.sub(lambda match: " " * len(match[0]), flat)
    places = [*accumulate((len(word[0]) + 1 for word in words), initial=0)]
    cuts = {piece["start_index"] for piece in sentencex.get_sentence_boundaries(lang, flat)}
    # sentencex lets a parenthesis that is a whole sentence run on into the next one.
    for cut in sorted(cuts):
        while aside := _CLOSED_ASIDE.match(flat, cut):
            cuts.add(cut := aside.end())
    starts = set()
    for cut in cuts:
        if cut >= 2 and flat[cut - 1] in OPENERS and flat[cut - 2] == " " and flat[cut] != " ":
            cut -= 1
        while flat[cut : cut + 1] == " ":
            cut += 1
        if 0 < cut < len(flat):
            index = bisect_right(places, cut) - 1
            starts.add(words[index].start() + cut - places[index])
    return sorted(starts)
