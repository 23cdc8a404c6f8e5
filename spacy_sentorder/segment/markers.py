"""Recognise bullets, and the numbers or letters of list items."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import takewhile
from typing import NamedTuple

from .lines import DASHES, RAGGED, Line, Range, blocks, has_stop

_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_LABEL = r"(?:\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})"
_CAPITAL = r"""(?=["“(]?[^\W\d_a-zß-ÿ])"""
_CERTAIN = rf"""
    [•‣⁃◦▪▫●○■□►➢\uf0b7] | o(?=\t)
  | (?: [-*+](?:\ \[[ xX]\])?(?!\ [-*+]\s) | [–—·] | \#\.
      | \({_LABEL}\) | \[{_LABEL}\] | {_LABEL}\.?\) | \*\*{_LABEL}[.)]\*\*
      | (?:\d{{1,3}}|[ivx]{{2,5}}|[IVX]{{2,5}})\. | \d{{1,2}}(?:\.\d{{1,2}})+[.)]
    )(?=\s|$)
  | (?: - | \d{{1,3}}\. | \(?{_LABEL}\) )(?=[A-Z][a-z ])
"""
# These could also be an initial or a quantity, so they count only as a series.
_DOUBTFUL = rf"""
    [a-z]\.(?=\s+(?![a-z]\.))
  | [A-Z]\.(?=\s+(?![A-Z]\.)(?:{_CAPITAL}|\d))
  | (?:Step\ )?\d{{1,3}}(?::|\ [-–])(?=\s)
  | (?:Paragraph|Passage|Sentence)\ (?:\d{{1,3}}|[A-Z])[:.](?=\s)
  | \d{{1,3}}(?:\.\d{{1,2}})*(?=\s+{_CAPITAL})
"""
_MARKER = re.compile(rf"(?:{_CERTAIN})|(?P<doubtful>{_DOUBTFUL})", re.VERBOSE)
_NARROWEST_WRAP = 40
_DIVIDER = re.compile(r"(?:[-*_=~] ?){3,}")
_LAST_LABEL = re.compile(r"\w+(?=\W*$)")
_ENDS_CLAUSE = re.compile(r"""[.!?:…。！？]["'”’)\]]*$""")
_AFTER_CLAUSE = re.compile(r"""[.!?:]["'”’)]*\s+""")


class _Marker(NamedTuple):
    start: int
    end: int
    style: str
    """The marker with its number or letter left out."""
    label: str
    doubtful: bool


def markers_at(text: str, starts: Collection[int]) -> list[Range]:
    """The markers at the starts of these sentences. Their order makes no difference."""
    least = max(3, len(starts) // 2)
    return [(m.start, m.end) for m in _credible(_find(text, starts), least)]


def list_markers(text: str) -> list[Range]:
    """The markers of raw text, where a hard wrap can also start a line with a dash or number."""
    all_blocks = blocks(text)
    candidates = _find(text, [line.start for block in all_blocks for line in block])
    markers = {marker.start: marker for marker in _credible(candidates, least=2)}
    found = set()
    for block in all_blocks:
        wrapped = _wrapped_numbers(block, markers)
        styles = Counter(markers[line.start].style for line in block if line.start in markers)
        in_list, previous = False, ""
        for line in block:
            found.update(_run_in_list(text, line))
            if (marker := markers.get(line.start)) and (in_list or marker not in wrapped):
                running_on = previous and not _ENDS_CLAUSE.search(previous[-20:])
                lower = previous and text[marker.end : line.end].lstrip()[:1].islower()
                nested = in_list and marker.style not in DASHES
                if nested or styles[marker.style] > 1 or not (running_on or lower):
                    in_list = True
                    found.add(marker)
            previous = line.text
    return sorted((marker.start, marker.end) for marker in found)


def marker_kind(marker: str, open_kinds: Collection[str]) -> str:
    """What the markers of one list share. "i." goes on a list of letters, if one is open."""
    if (label := _LAST_LABEL.search(marker)) is None or marker[0] in "-*+" and "[" in marker:
        return "hollow" if marker in "◦○□" else "bullet"
    if label[0].isdigit():
        return _LAST_LABEL.sub("1", re.sub(r"\d+", "1", marker))
    letter, roman = (_LAST_LABEL.sub(m if label[0].islower() else m.upper(), marker) for m in "ai")
    is_roman = set(label[0].lower()) <= set("ivx")
    return roman if is_roman and (roman in open_kinds or letter not in open_kinds) else letter


def is_divider(text: str) -> bool:
    return bool(_DIVIDER.fullmatch(text))


def _wrapped_numbers(block: list[Line], markers: Mapping[int, _Marker]) -> set[_Marker]:
    """The block's numbers, if a wrap may have brought each of them to the start of a line, as in
    "Table / 3. It" or "vom / 1. Mai"."""
    own = [(i, m) for i, line in enumerate(block) if (m := markers.get(line.start))]
    own = [(i, marker) for i, marker in own if marker.style == "_."]
    if not (own and has_stop(block[-1].text)):
        return set()
    full = max(_NARROWEST_WRAP, RAGGED * max(line.width for line in block))
    wraps = (i and block[i - 1].width >= full and block[i - 1].text[-1].isalpha() for i, _ in own)
    return {marker for _, marker in own} if all(wraps) else set()


def _run_in_list(text: str, line: Line) -> list[_Marker]:
    """The markers of a list typed on one line: "Do this: 1. Leave. 2. Lock up."."""
    clauses = {m.end(): m[0][0] for m in _AFTER_CLAUSE.finditer(text, line.start, line.end)}
    markers = [m for m in _find(text, [line.start, *clauses]) if m.end < line.end]
    first = next((m for m in markers if m.start == line.start or clauses[m.start] == ":"), None)
    if first is None or first.style in DASHES:  # these set off who is speaking
        return []
    items = [m for m in markers if m.start >= first.start and m.style == first.style]
    if first.label:
        series = _series({item.label for item in items})
        items = [item for item in items if item.label in series]
    return items if first in items and len(items) >= 2 + first.doubtful else []


def _find(text: str, starts: Collection[int]) -> list[_Marker]:
    found = []
    for match in filter(None, (_MARKER.match(text, start) for start in starts)):
        label = _LAST_LABEL.search(match[0])
        style = _LAST_LABEL.sub("_", match[0])
        found.append(
            _Marker(*match.span(), style, label[0] if label else "", bool(match["doubtful"]))
        )
    return found


def _credible(markers: list[_Marker], least: int) -> list[_Marker]:
    """Drop the doubtful markers that aren't in a series of at least this length."""
    labels: dict[str, set[str]] = {}
    for marker in markers:
        labels.setdefault(marker.style, set()).add(marker.label)
    series = {style: _series(found) for style, found in labels.items()}
    return [
        m
        for m in markers
        if not m.doubtful or (m.label in series[m.style] and len(series[m.style]) >= least)
    ]


def _series(labels: set[str]) -> set[str]:
    """The longest unbroken count from 1, a or i among these labels."""
    letters = "abcdefghijklmnopqrstuvwxyz"
    counts = (
        map(str, range(1, len(labels) + 1)),
        letters,
        letters.upper(),
        _ROMAN,
        map(str.upper, _ROMAN),
    )
    return max((set(takewhile(labels.__contains__, count)) for count in counts), key=len)
