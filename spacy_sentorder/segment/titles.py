"""The lines of a text that are not prose to be ordered, such as a title or a signature."""

import re
from collections.abc import Sequence
from itertools import pairwise

from .labels import HEADING_NUMBER
from .lines import LINE_END, has_stop
from .tree import Leaf
from .wraps import is_title

LONGEST_TITLE = 14
"""In words."""

_SHORT_TITLE = 4
_LOWEST_LEVEL = 9
_CUE = re.compile(r"[^a-z()]{1,40}\((?:[A-Z]\.){2,3}\)")
"""As in "MARY (V.O.)", whose stop ends no sentence."""
_SECTION = re.compile(
    r"""abstract | introduction | background | overview | preface | (?:executive\s)?summary
    | methods? | results | discussion | conclusions? | prologue | epilogue""",
    re.IGNORECASE | re.VERBOSE,
)
_LIST_MARKER = re.compile(r"[^\s>–—\ufeff]")


def settle_lines(text: str, leaves: Sequence[Leaf]) -> list[Leaf]:
    """Fix titles and other unpunctuated lines, and keep a lead-in above what it introduces."""
    if not LINE_END.search(text):
        return list(leaves)
    n = len(leaves)
    # The line ends before each leaf and after the last, where the text's edges count as two.
    breaks = [2, *(len(LINE_END.findall(text, a.end, b.opens)) for a, b in pairwise(leaves)), 2]
    listed = [bool(_LIST_MARKER.search(text, leaf.opens, leaf.start)) for leaf in leaves] + [False]
    stopped = [has_stop(leaf.text) and not _CUE.fullmatch(leaf.text) for leaf in leaves]
    running = 0 in breaks
    spaced_out = min(breaks) > 1
    punctuated = 2 * sum(stopped) >= sum(bool(leaf.text) for leaf in leaves[1:])
    in_blocks = running and max(breaks[1:-1]) > 1
    marked = any(leaf.heading for leaf in leaves)

    settled = list(leaves)
    for i, leaf in enumerate(leaves):
        words = leaf.text.split()
        if n < 2 or not (words and breaks[i + 1]):
            continue
        alone = breaks[i] > 1 and breaks[i + 1] > 1 and not spaced_out
        short_line = breaks[i] and len(words) <= LONGEST_TITLE
        numbered_heading = alone and running and not (listed[i - 1] or listed[i + 1]) and i < n - 1
        colon = leaf.text.endswith(":")
        if not short_line or (listed[i] and not numbered_heading):
            fixed = False
        elif stopped[i]:
            fixed = not i and alone and running and _is_title_question(words)
        elif i:  # In running prose it would merge with whatever came after it.
            fixed = (in_blocks or (punctuated and (running or alone))) and not colon
        else:
            brief = len(words) <= _SHORT_TITLE and not words[0][0].islower()
            titled = running or brief or is_title(words) or colon
            fixed = alone or listed[1] or (punctuated and titled)
        if fixed:
            heading = not i or (breaks[i] > 1 and i < n - 1 and stopped[i + 1])
            # A writer who has markup for headings would have used it on a line that reads as prose.
            heading &= not marked or len(words) <= _SHORT_TITLE or is_title(words)
            level = heading * (_LOWEST_LEVEL if i else 1)
            settled[i] = leaf._replace(text="", gap="barrier", heading=level, item=False, depth=0)
            if i < n - 1:
                settled[i + 1] = leaves[i + 1]._replace(gap="barrier")
        elif colon and i < n - 1 and (running or listed[i + 1] or leaves[i + 1].gap == "barrier"):
            settled[i] = settled[i]._replace(held=True)
    lines = (text[leaf.opens : leaf.end] for leaf in settled if leaf.heading)
    if n and not marked and settled[0].heading and _is_section(*lines):
        settled[0] = settled[0]._replace(heading=_LOWEST_LEVEL)
    return settled


def _is_section(first: str, *later: str) -> bool:
    """Whether the first heading is one of the later ones' kind, and not the title of them all."""

    def form(number: re.Match[str]) -> tuple[str, int]:
        return (number["name"] or "").lower(), number["number"].count(".")

    if not (own := HEADING_NUMBER.match(first)):
        return bool(_SECTION.fullmatch(first))
    others = filter(None, map(HEADING_NUMBER.match, later))
    return own["number"].lower() in ("1", "i", "one") or form(own) in map(form, others)


def _is_title_question(words: list[str]) -> bool:
    return len(words) > 2 and is_title(words) and words[-1][-1] in "?!"
