"""The sentences of plain text that must stay in place, or gain a stop if they move."""

import re
import unicodedata
from itertools import pairwise

from .citations import leans_back
from .labels import label_length
from .lines import LINE_END, has_stop, stop_for
from .sentences import paired
from .tree import Leaf, is_cased, paragraphs
from .words import OPENING
from .wraps import BROKEN_WORD, LAST_ADDRESS

_NOTED_STOP = re.compile(r"[a-z]{3}[.!?]\d{1,3}(?:[,–-]\d{1,3})*\Z")
_PAGE_NUMBER = re.compile(r"(?:Page |[-–] ?)?\d{1,4}(?: of \d+| ?[-–])?")
_PROVED = "Q.E.D.", "QED."
_PAGE_FURNITURE = 12
"""The most leaves of footnotes and headers between the halves of a sentence."""


def with_holds(text: str, leaves: list[Leaf]) -> list[Leaf]:
    return _with_stops(text, _with_halves(text, _with_labels(text, leaves)))


def _with_labels(text: str, leaves: list[Leaf]) -> list[Leaf]:
    """A label keeps the sentences after it, unless each sentence has one of its own."""
    for own in paragraphs(leaves):
        lengths = {
            index: length
            for index in own
            if (leaf := leaves[index]).text and not leaf.item
            if (length := label_length(text[leaf.start : leaf.start + 200]))
        }
        if len(lengths) == len(own):
            continue
        for index, length in lengths.items():
            leaf = leaves[index]
            start = leaf.start + length
            if index > own.start or start >= leaf.end:
                leaves[index] = leaf._replace(held=True)
                continue
            words = BROKEN_WORD.sub("", text[start : leaf.end])
            # After a greeting's comma, lower case goes on with the same sentence.
            greeted = text[leaf.start : start].rstrip().endswith(",")
            held = leaf.held or (greeted and words[0].islower())
            leaves[index] = leaf._replace(start=start, text=words, gap="barrier", held=held)
            if own.stop < len(leaves):
                leaves[own.stop] = leaves[own.stop]._replace(gap="barrier")
    return leaves


def _with_halves(text: str, leaves: list[Leaf]) -> list[Leaf]:
    """Hold the parts of a sentence that goes on in the next line of verse, or on the next page."""
    held: set[int] = set()
    unfinished: list[int] = []
    cased, stopped = is_cased(leaves), any(has_stop(leaf.text) for leaf in leaves)
    for index, (before, leaf) in enumerate(pairwise(leaves), 1):
        if not before.text or has_stop(before.text):
            pass
        elif (before.text[-1] == ";" or (stopped and index - 1 in held)) and leaf.goes_on:
            held |= {index - 1, index}
        elif stopped and not leaf.goes_on:
            unfinished.append(index - 1)
        unfinished = [i for i in unfinished if i > index - _PAGE_FURNITURE]
        if unfinished and not (leaf.goes_on or leaf.item):
            resumes = cased and leaf.opens_low
            if resumes or _PAGE_NUMBER.fullmatch(text, leaf.start, leaf.end):
                held |= {*unfinished, index}
    return [leaf._replace(held=True) if i in held else leaf for i, leaf in enumerate(leaves)]


def _with_stops(text: str, leaves: list[Leaf]) -> list[Leaf]:
    """Where line breaks don't end the sentences, each needs a stop and a start of its own."""
    running = any(
        a.text
        and (LINE_END.search(text, a.start, a.end) or not LINE_END.search(text, a.end, b.start))
        for a, b in pairwise(leaves)
    )
    cased = is_cased(leaves)
    for index, leaf in enumerate(leaves if running else ()):
        if cased and leaf.opens_low and leaf.text.split(None, 1)[0] not in OPENING:
            leaves[index] = leaf = leaf._replace(held=True)  # it may be half a sentence
        # An unpaired mark opens or closes a quotation of several paragraphs.
        if paired(leaf.text)[1] or leans_back(leaf.text) or leaf.text in _PROVED:
            leaves[index] = leaf = leaf._replace(held=True)
        if leaf.text and not (has_stop(leaf.text) or _NOTED_STOP.search(leaf.text[-30:])):
            last = unicodedata.normalize("NFC", leaf.text[-4:])[-1]
            if (last.isalnum() or last in "\"'”’»)]%/") and not LAST_ADDRESS.search(leaf.text):
                leaves[index] = leaf._replace(stop=stop_for(last))
            else:
                leaves[index] = leaf._replace(held=True)
    return leaves
