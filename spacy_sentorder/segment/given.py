"""Read a text whose sentences were found by something else."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from .lines import Range, blank, has_stop, stop_for
from .markers import is_divider, list_markers, markers_at
from .sentences import OPENERS
from .tree import Leaf

_STRANDED = re.compile(rf"\s[{re.escape(OPENERS)}]+$")
_CONTENT = re.compile(r"[^\s\ufeff](?:.*\S)?", re.DOTALL)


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
    read = [leaf for leaf in read if not leaf.is_divider]
    opens, ends = [leaf.opens for leaf in read], [leaf.end for leaf in read]
    walls = _walls(read)
    leaves, done, fenced = list(given), 0, False
    for index, leaf in enumerate(given):
        under = read[bisect_right(ends, leaf.start) : bisect_left(opens, leaf.end)]
        if not (leaf.text and under):
            continue
        first, last = under[0], under[-1]
        walled = fenced or bisect_right(walls, leaf.start) > bisect_left(walls, done)
        fenced = not all(own.text for own in under) or any(
            own.item or own.gap != "sentence" for own in under[1:]
        )
        if not any(own.text for own in under):
            leaf = leaf._replace(text="", heading=first.heading * (leaf.start <= first.start))
        else:
            cut = (first, first.start < leaf.start), (last, leaf.end < last.end)
            broken = any(inside and _has_markup(text, own) for own, inside in cut)
            labelled = leaf.start < first.start
            held = fenced or broken or labelled or any(own.held for own in under)
            leaf = leaf._replace(held=held)
        leaves[index] = leaf._replace(gap="barrier") if walled or fenced else leaf
        done = leaf.end
    return leaves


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
