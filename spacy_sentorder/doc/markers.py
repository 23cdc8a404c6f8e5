"""Recognise bullets, and the numbers or letters of list items."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

Range = tuple[int, int]

_LABEL = r"(?:\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})"
_MARKER = re.compile(
    r"(?![A-Za-z]\. [A-Za-z]\.)"  # two initials
    r"(?:[•‣⁃◦▪▫●○■□►➢\uf0b7]"
    rf"|(?:[-*+](?: \[[ xX]\])?|[–—·]|\({_LABEL}\)|\[{_LABEL}\]|{_LABEL}[.)]"
    rf"|\d{{1,2}}(?:\.\d{{1,2}})+[.)])(?=\s|$)"
    rf"|\d{{1,3}}[.)](?=[A-Z][a-z ]))"
)
_INITIAL = re.compile(r"[A-Za-z]\.")
_LINE = re.compile(r"[^\S\r\n]*\ufeff?([^\r\n]*)(?:\r\n?|\n|$)")
_ENDS_CLAUSE = re.compile(r"""[.!?:…。！？]["'”’)\]]*\s*$""")
_AFTER_STOP = re.compile(r"""[.!?]["'”’)]*[^\S\r\n]+""")


class Line(NamedTuple):
    start: int
    """Where the line's text begins, after any indent."""
    text: str
    indent: int

    @property
    def width(self) -> int:
        return self.indent + len(self.text)

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def blocks(text: str) -> list[list[Line]]:
    """The runs of lines between blank lines."""
    found: list[list[Line]] = [[]]
    for match in _LINE.finditer(text):
        if stripped := match[1].rstrip():
            found[-1].append(Line(match.start(1), stripped, match.start(1) - match.start()))
        elif found[-1]:
            found.append([])
    return [block for block in found if block]


def markers_at(text: str, starts: Iterable[int]) -> list[Range]:
    """The markers among these places, each of which is known to start a sentence or a line.

    "J." is an initial unless "I." or "K." is there too.
    """
    matches = [match for start in starts if (match := _MARKER.match(text, start))]
    labels = {match[0] for match in matches}
    return [m.span() for m in matches if not _INITIAL.match(m[0]) or _neighbours(m[0]) & labels]


def list_markers(text: str) -> list[Range]:
    """The markers of raw text, where a hard wrap can also start a line with a dash or number."""
    all_blocks = blocks(text)
    ends = dict(markers_at(text, (line.start for block in all_blocks for line in block)))
    found = []
    for block in all_blocks:
        labels = {ln.start: text[ln.start : ends[ln.start]] for ln in block if ln.start in ends}
        styles = Counter(map(_style, labels.values()))
        in_list, previous = False, ""
        for line in block:
            found += _run_in_list(text, line)
            if label := labels.get(line.start):
                running_on = previous and not _ENDS_CLAUSE.search(previous[-20:])
                lower = previous and line.text[len(label) :].lstrip()[:1].islower()
                nested = in_list and label not in ("–", "—")
                if nested or styles[_style(label)] > 1 or not (running_on or lower):
                    in_list = True
                    found.append((line.start, ends[line.start]))
            previous = line.text
    return sorted(set(found))


def _run_in_list(text: str, line: Line) -> list[Range]:
    """The markers of a list typed on one line: "1. We left. 2. It rained."."""
    if not (first := _MARKER.match(text, line.start)):
        return []
    found = [first]
    for stop in _AFTER_STOP.finditer(text, first.end(), line.end):
        match = _MARKER.match(text, stop.end())
        if match and match.end() < line.end and match[0] == _shifted(found[-1][0], 1):
            found.append(match)
    return [match.span() for match in found] if len(found) > 1 else []


def _style(label: str) -> str:
    return re.sub(r"\w+", "_", label)


def _shifted(label: str, step: int) -> str:
    """The label `step` items further on. A bullet stays as it is."""
    return re.sub(
        r"\d+|\b[A-Za-z]\b",
        lambda m: str(int(m[0]) + step) if m[0].isdigit() else chr(ord(m[0]) + step),
        label,
        count=1,
    )


def _neighbours(label: str) -> set[str]:
    roman = {"i.": "ii.", "v.": "iv.", "x.": "ix.", "I.": "II.", "V.": "IV.", "X.": "IX."}
    return {_shifted(label, -1), _shifted(label, 1), roman.get(label, "")}
