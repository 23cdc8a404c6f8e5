"""The sentences that make sense when they are taken out of their text, as for a summary."""

import re
from collections.abc import Sequence
from itertools import compress

from .labels import CAPTION
from .lines import has_stop
from .tree import Leaf, is_cased

_UNFINISHED = tuple(":,;：，；")
_INNER_STOP = re.compile(r"[a-z]{4}[.!?]\s+[A-Z][a-z\s]")
_SHORTEST_UNSTOPPED = 6
"""In words. Less is a list's entry or a title, more often than a sentence that lacks its stop."""
_LEAST_SHARE = 0.25


def stand_alone(text: str, leaves: Sequence[Leaf]) -> list[bool]:
    """Not lead-ins, halves of sentences, captions, a word or two, or quotations of three or more
    sentences. Where those are most of a text, as on slides, all of its prose counts."""
    alone, cased, caption, unfinished = [], is_cased(leaves), False, False
    for leaf, after in zip(leaves, [*leaves[1:], None], strict=False):
        caption = (caption and leaf.goes_on) or bool(CAPTION.match(text, leaf.opens))
        if not leaf.text:
            alone.append(False)
            continue
        # Unlike `opens_low`, this also sees a word after a bracket or a quotation mark.
        resumes = cased and unfinished and leaf.text.split()[0].islower()
        unfinished = not _ends(leaf, after, cased) or (resumes and bool(leaf.depth))
        several = len(_INNER_STOP.findall(leaf.text)) > 1
        remark = leaf.text.isascii() and len(leaf.text.split()) < 3
        alone.append(not (caption or resumes or unfinished or several or remark))
    sizes = [len(leaf.text) for leaf in leaves]
    enough = sum(compress(sizes, alone)) >= _LEAST_SHARE * sum(sizes)
    return alone if enough else list(map(bool, sizes))


def _ends(leaf: Leaf, after: Leaf | None, cased: bool) -> bool:
    if has_stop(leaf.text):
        return True
    if leaf.text.endswith(_UNFINISHED):
        return False
    if after is None and not leaf.depth:
        return True
    display = after and not (after.text or after.heading)
    goes_on = after and cased and after.text[:1].islower()
    return not (display or goes_on) and len(leaf.text.split()) >= _SHORTEST_UNSTOPPED
