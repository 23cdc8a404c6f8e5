"""Read a text whose sentences were found by something else."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from .citations import leans_back
from .lines import LINE_END, Range, blank, has_stop, stop_for
from .markers import is_divider, list_markers, markers_at
from .sentences import OPENERS, Spans, paired
from .tree import Leaf

_STRANDED = re.compile(rf"\s[{re.escape(OPENERS)}]+$")
_CONTENT = re.compile(r"[^\s\ufeff](?:.*\S)?", re.DOTALL)
_UNSPACED = "\u2e80"
"""Chinese and Japanese characters start here."""


def read_given(text: str, sentences: Sequence[Range]) -> list[Leaf]:
    """Each is prose, less its marker."""
    contents = [_content(text, *sentence) for sentence in sentences]
    for i in range(1, len(contents)):
        (start, end), (next_start, next_end) = contents[i - 1 : i + 1]
        # The sentencizer strands an opening quote or bracket on the sentence before.
        if end == next_start and (stranded := _STRANDED.search(text, max(start, end - 4), end)):
            contents[i - 1 : i + 1] = (
                _content(text, start, stranded.start()),
                (stranded.start() + 1, next_end),
            )
    # A marker with nothing after it is a sentence, such as "12.", unless the text has a list.
    ends = dict(contents)
    ranges = [(a, b) for a, b in markers_at(text, ends) if b < ends[a]]
    ranges += listed if len(listed := list_markers(text)) > 1 else []
    ranges += [(a, b) for a, b in contents if is_divider(text[a:b])]
    # Blanking the markers keeps every offset, and catches those that a parser left mid-sentence.
    bare = blank(text, ranges)
    leaves = [Leaf(a, a, b, bare[a:b]) for a, b in (_content(bare, *own) for own in contents)]
    # A splitter that goes by stops leaves only the text's last sentence without one.
    if leaves and leaves[-1].text[-1:].isalnum() and all(has_stop(own.text) for own in leaves[:-1]):
        leaves[-1] = leaves[-1]._replace(stop=stop_for(leaves[-1].text))
    return leaves


def with_structure(text: str, given: Sequence[Leaf], read: Sequence[Leaf]) -> list[Leaf]:
    """Keep in place whatever would break the structure that a reader found in the same text."""
    if not (LINE_END.search(text) or any(leaf.text and _has_markup(text, leaf) for leaf in read)):
        read = [Leaf(0, 0, len(text), text)]
    read = [leaf for leaf in read if not leaf.is_divider]
    opens, ends = [leaf.opens for leaf in read], [leaf.end for leaf in read]
    walls, bonds = _walls(read), _bonds(text, read)
    leaves, done, fenced = list(given), 0, False
    for index, leaf in enumerate(given):
        if not leaf.text:
            continue
        under = read[bisect_right(ends, max(leaf.start, done)) : bisect_left(opens, leaf.end)]
        if under and under[-1].heading and under[-1].end > leaf.end:
            # One sentence gets the heading whole: the next, unless this one starts with it.
            leaf = leaf._replace(end=under.pop().opens if under[1:] else under[0].end)
        if not under or under[0].start >= leaf.end:
            at = max(leaf.start, done)
            leaves[index] = Leaf(at, at, at, "")
            continue
        walled = fenced or bisect_right(walls, leaf.start) > bisect_left(walls, done)
        fenced = not all(own.text for own in under) or any(
            own.item or own.gap != "sentence" for own in under[1:]
        )
        leaf = _fitted(text, leaf, under)
        if leaf.text:
            parted = any(at in bonds or _is_tight(text, at) for at in (leaf.start, leaf.end))
            leaf = leaf._replace(held=leaf.held or fenced or parted)
        leaves[index] = leaf._replace(gap="barrier") if walled or fenced else leaf
        done = leaf.end
    return _with_citations(text, leaves)


def _with_citations(text: str, leaves: list[Leaf]) -> list[Leaf]:
    """One that was cut from its claim stays, and so does the claim."""
    for index, (claim, leaf) in enumerate(pairwise(leaves.copy())):
        inline = claim.text and not LINE_END.search(text, claim.end, leaf.start)
        if inline and leans_back(leaf.text):
            leaves[index : index + 2] = claim._replace(held=True), leaf._replace(held=True)
    return leaves


def _fitted(text: str, leaf: Leaf, under: Sequence[Leaf]) -> Leaf:
    """A given sentence, without the markers and labels that a reader left out at its ends."""
    first, last = under[0], under[-1]
    end = min(leaf.end, last.end)
    if headings := [own for own in under if own.heading]:
        heading = min(headings, key=lambda own: own.heading)
        start, trailing = heading.opens, max(0, end - heading.end)
        return Leaf(start, start, end, "", heading=heading.heading, trailing=trailing)
    if not any(own.text for own in under):
        return leaf._replace(text="")
    start = max(leaf.start, first.start)
    if (start, end) == (first.start, last.end) and any(_has_markup(text, own) for own in under):
        words = " ".join(own.text for own in under if own.text)
    else:
        words = leaf.text[start - leaf.start : end - leaf.start]
    cut = (first, first.start < start), (last, end < last.end)
    broken = any(inside and _has_markup(text, own) for own, inside in cut)
    held = broken or any(own.held for own in under) or not any(map(str.isalnum, words))
    return leaf._replace(start=start, end=end, text=words, held=held)


def _bonds(text: str, read: Sequence[Leaf]) -> Spans:
    """The quotations, brackets and emphasis."""
    found = ((leaf.start, paired(text[leaf.start : leaf.end])[0]) for leaf in read if leaf.text)
    return Spans((at + start, at + end) for at, own in found for start, end in own)


def _is_tight(text: str, at: int) -> bool:
    """Whether a cut here has no space, in a script that puts one between sentences."""
    around = text[max(0, at - 1) : at + 1].replace("\ufeff", " ")
    return len(around) > 1 and all(not own.isspace() and own < _UNSPACED for own in around)


def _walls(read: Sequence[Leaf]) -> list[int]:
    """Where barriers lie. Given sentences have no items that could move whole, so only those of
    one sentence may change places."""
    alone = [
        leaf.item and not after.goes_on for leaf, after in pairwise([*read, Leaf(0, 0, 0, "")])
    ]
    return [
        leaf.opens
        for (before, leaf), both in zip(pairwise(read), pairwise(alone), strict=True)
        if leaf.gap == "barrier" or leaf.depth != before.depth or (leaf.item and not all(both))
    ]


def _has_markup(text: str, leaf: Leaf) -> bool:
    return leaf.text.split() != text[leaf.start : leaf.end].split()


def _content(text: str, start: int, end: int) -> Range:
    match = _CONTENT.search(text, start, end)
    return match.span() if match else (start, start)
