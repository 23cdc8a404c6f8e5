"""Read a text whose sentences were found by something else. Each is prose, less its marker."""

import re
from collections.abc import Sequence

from .lines import Range, blank, has_stop, stop_for
from .markers import is_divider, list_markers, markers_at
from .sentences import OPENERS
from .tree import Leaf

_STRANDED = re.compile(rf"\s[{re.escape(OPENERS)}]+$")
_CONTENT = re.compile(r"[^\s\ufeff](?:.*\S)?", re.DOTALL)


def read_given(text: str, sentences: Sequence[Range]) -> list[Leaf]:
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


def _content(text: str, start: int, end: int) -> Range:
    match = _CONTENT.search(text, start, end)
    return match.span() if match else (start, start)
