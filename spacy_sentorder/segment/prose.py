"""Cut a marked-up paragraph into sentences that are valid in each other's places.

A sentence that might not be is joined to its neighbour, or held where it is.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from types import MappingProxyType
from typing import NamedTuple

from .apparatus import has_prefix
from .citations import leans_back
from .labels import label_length
from .lines import Range, blank, has_stop
from .markers import marker_kind
from .sentences import OPAQUE, Spans, ends_surely, find_cuts, paired, starts_surely
from .tree import Leaf

_SPACE = re.compile(r"\s+")
_AFTER_LABEL = re.compile(r"(?<=:)\s+|\s?:\s+|\s[-–—]\s+")


@dataclass
class Markup:
    """What a parser found in a paragraph, by offsets into it."""

    stand_ins: list[tuple[int, int, str, bool]] = field(default_factory=list)
    """Characters, what a reader sees for them, and whether that is code and not words."""
    bonds: list[Range] = field(default_factory=list)
    """These are never cut."""
    breaks: list[Range] = field(default_factory=list)
    """These count as white space, and so stay in place between sentences."""
    anchors: list[Range] = field(default_factory=list)
    """A sentence with one of these inside it is held."""
    styled: dict[int, tuple[int, bool]] = field(default_factory=dict)
    """By the start of emphasis: its end, and whether it is bold."""
    loose: bool = False
    """Something is opened and not closed, and could pair up differently in another order."""

    def show(self, start: int, end: int, text: str = "", code: bool = False) -> None:
        self.stand_ins.append((start, end, text, code))
        self.bonds.append((start, end))

    def aside(self, start: int, end: int) -> None:
        """A comment, which is not read and never moves."""
        self.breaks.append((start, end))
        self.anchors.append((start, end))


class Paragraph(NamedTuple):
    leaves: list[Leaf]
    labelled: bool
    lone: bool
    """Whether it is one sentence, which could be another list item's."""
    marker: str = ""
    """The kind of the list marker or dash that opens it, and that would stay if it moved."""


class _View:
    """A paragraph as it reads, and where in the source each of its characters comes from."""

    def __init__(self, source: str, markup: Markup) -> None:
        shown: list[str] = []
        masked: list[str] = []
        self.origins: list[int] = []
        done = 0
        for start, end, text, code in [*sorted(markup.stand_ins), (len(source), 0, "", False)]:
            if start >= done:
                shown += source[done:start], text
                masked += source[done:start], OPAQUE * len(text) if code else text
                self.origins += [*range(done, start), *[start] * len(text)]
                done = end
        self.shown, self.masked = "".join(shown), "".join(masked)

    def between(self, start: int, end: int) -> slice:
        return slice(bisect_left(self.origins, start), bisect_left(self.origins, end))


def read_paragraph(
    source: str,
    offset: int,
    markup: Markup,
    lang: str,
    markers: Mapping[int, int] = MappingProxyType({}),
    fits: Callable[[str], bool] = bool,
) -> Paragraph:
    """Read a paragraph that lies at `offset`.

    `markers` has the end of each list marker in it, by its start. `fits` says whether a
    sentence's source is valid at any place in a paragraph.
    """
    spaced = blank(source, markup.breaks)
    view, bonds, anchors = _View(spaced, markup), Spans(markup.bonds), Spans(markup.anchors)
    first = len(spaced) - len(spaced.lstrip())
    if not view.shown.strip():
        return Paragraph([], False, False)
    markers = {start: end for start, end in markers.items() if start not in bonds}
    cuts = sorted(markers.keys() - {first}) if markers else _cuts(spaced, view, bonds, lang)
    loose = markup.loose or paired(view.masked)[1]
    marker = marker_kind(spaced[first : markers[first]], ()) if first in markers else ""
    label = _label_end(spaced, first, view, markup)
    if cuts and first < label < cuts[0] and label not in bonds:
        markers = {first: label} | markers
    headed = label == first and _is_run_in_heading(spaced, first, cuts, markup)

    leaves: list[Leaf] = []
    for opens, stop in pairwise([first, *cuts, len(spaced)]):
        own = spaced[markers.get(opens, opens) : stop].lstrip()
        start, own = stop - len(own), own.rstrip()
        end = start + len(own)
        part = view.between(start, end)
        masked = view.masked[part].rstrip()
        listed = opens in markers and start != label
        own_line = (
            first in markers
            and listed
            and not spaced[max(0, opens - 8) : opens].rpartition("\n")[2].strip()
        )
        portable = not (loose or anchors.overlap(start, end) or end in bonds) and fits(own)
        free = (
            portable
            and (listed or (starts_surely(masked) and not leans_back(masked)))
            and (own_line or ends_surely(masked, lang))
            and _label_end(spaced, start, view, markup) == start
            and not (opens == first and headed)
        )
        if leaves and re.search(r"\w", source[leaves[-1].end - offset : opens]):
            between = source[leaves[-1].end - offset : opens]
            at, comment = offset + opens - len(between.lstrip()), between.strip()
            leaves.append(Leaf(at, at, at + len(comment), "", "sentence"))
        text = view.shown[part].strip()
        places = offset + opens, offset + start, offset + end
        leaves.append(Leaf(*places, text, "sentence", held=not free or start < label))
    return Paragraph(leaves, label > first, portable and not cuts, marker)


def _cuts(source: str, view: _View, bonds: Spans, lang: str) -> list[int]:
    """Markup that closes after a stop stays before the cut, and markup that opens goes after."""
    cuts = []
    for before, cut in pairwise([0, *find_cuts(view.masked, lang)]):
        left = view.masked[before:cut].rstrip()
        right = view.masked[cut : cut + 60]
        own_line = "\n" in view.masked[before + len(left) : cut] and has_prefix(right)
        if not (ends_surely(left, lang) and (starts_surely(right) or own_line)):
            continue
        start, end = view.origins[before + len(left) - 1] + 1, view.origins[cut]
        gaps = [gap.end() for gap in _SPACE.finditer(source, start, end) if gap.end() not in bonds]
        if not gaps and left[-1] > "\u3000" and start == end and end not in bonds:
            gaps = [end]
        cuts += gaps[-1:]
    return cuts


def _is_run_in_heading(source: str, first: int, cuts: list[int], markup: Markup) -> bool:
    """Whether the paragraph opens in bold, or with a few emphasised words as a sentence."""
    if first not in markup.styled or (cuts and cuts[0] in markup.styled):
        return False
    end, bold = markup.styled[first]
    return bold or (bool(cuts) and cuts[0] - end < 4 and len(source[first:end].split()) < 6)


def _label_end(source: str, start: int, view: _View, markup: Markup) -> int:
    """Where the words after a label at `start` begin; `start` itself if there is none."""
    end = markup.styled.get(start, (start,))[0]
    if end > start:
        inside = view.masked[view.between(start, end)]
        after = _AFTER_LABEL.match(inside[-1:] + source[end : end + 200], 1)
        if after and len(inside) < 80 and not has_stop(inside):
            return end + after.end() - 1
    return start + label_length(source[start : start + 200])
