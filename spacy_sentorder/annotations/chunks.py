"""Chunks for retrieval, from the changes of topic that `position_distribution` left on a Doc."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc, Span

from ..judge.chunks import choose_cuts
from ..segment.lines import LINE_END, has_stop
from ..segment.tree import Leaf, runs
from .cache import text_of
from .records import POSITION
from .sentences import find_leaves, sentence_spans
from .words import WordCounts, word_counts

# What a cut gains, on the scale of a change of topic.
_PARAGRAPH, _UNREAD, _SURE = 3.0, -4.0, 6.0
_PARTED = -30.0
"""Below a heading or a lead-in, or above an item's own items."""
_INSIDE = -10.0
"""At the best kind of place in a sentence or block that is too long alone."""
_IN_LINE = -100.0
"""Inside a line of code or a table's row, which no saving of other cuts is worth."""


def chunks(doc: Doc, *, max_words: int) -> list[Span]:
    """Consecutive Spans that cover the Doc, none longer than that. Each heading and section starts
    one, and a section that is too long is cut where its topic changes most."""
    if not isinstance(max_words, int | np.integer):
        raise TypeError(f"max_words must be an integer, not {max_words!r}.")
    if max_words < 1:
        raise ValueError(f"max_words must be 1 or more, not {max_words}.")
    records, leaves = POSITION.of_doc(doc, "topic_change"), find_leaves(doc)
    starts = [span.start if index else 0 for index, span in enumerate(sentence_spans(doc))]
    for index, leaf in enumerate(leaves):  # a parser's sentence may not start at its heading
        if index and leaf.heading:
            found_at = doc.char_span(leaf.opens, leaf.opens + 1, alignment_mode="expand")
            starts[index] = found_at.start if found_at else starts[index]
    starts.append(len(doc))
    counts, firsts, gains, titled = word_counts(doc), [], [0.0], False
    for index, (before, leaf) in enumerate(pairwise(leaves), 1):
        gains.append(_gain(before, leaf, records[index]["topic_change"]))
        titled = titled or bool(before.text or before.heading)  # and not only front matter
        if not before.is_bare_heading and (records[index]["section"] or (leaf.heading and titled)):
            firsts.append(index)
    found = []
    for section in runs(0, firsts, len(leaves)):
        places: dict[int, float] = {}
        for index in section:
            places[starts[index]] = gains[index]
            if counts.of(span := doc[starts[index] : starts[index + 1]]) > max_words:
                places.update(_places_inside(span, leaves[index], counts, max_words))
        tokens = [*places, starts[section.stop]]
        own = np.array([*places.values(), 0])
        cuts = choose_cuts(own, counts.begun[tokens], counts.ended[tokens], max_words)
        found += [doc[tokens[start] : tokens[stop]] for start, stop in pairwise(cuts)]
    return found


def _gain(before: Leaf, leaf: Leaf, change: float | None) -> float:
    if before.heading or before.text.endswith(":") or leaf.depth > before.depth > 0:
        return _PARTED
    gain = _UNREAD if change is None else min(max(change, -_SURE), _SURE)
    # An item's later paragraphs and code belong to it.
    return gain + _PARAGRAPH * (leaf.gap != "sentence" and (leaf.item or not leaf.depth))


def _places_inside(
    span: Span, leaf: Leaf, counts: WordCounts, limit: int
) -> Iterator[tuple[int, float]]:
    """The best token to cut before in each short stretch, which bounds the search."""
    text, stretch = text_of(span.doc), max(1, limit // 8)
    passed = (counts.begun[span.start : span.end] - counts.begun[span.start]).sum(axis=1).tolist()
    best: dict[int, tuple[float, int]] = {}
    end = span.start_char
    for token, words in zip(span, passed, strict=True):
        if token.is_space:
            continue
        if words:
            before = text[max(0, end - 8) : end]
            space = text[end : token.idx]
            gain = _INSIDE - 3.0 * _badness(before, space, bool(leaf.text))
            gain += _IN_LINE * (not leaf.text and not LINE_END.search(space))
            best[words // stretch] = max(best.get(words // stretch, (-np.inf, 0)), (gain, token.i))
        end = token.idx + len(token)
    return ((token, gain) for gain, token in best.values())


def _badness(before: str, space: str, prose: bool) -> int:
    """Prose is best cut after a stop, and code or a table between lines."""
    breaks, stopped, paused = (
        len(LINE_END.findall(space)),
        has_stop(before),
        before[-1] in ",;:，；",
    )
    if not space:
        return 6 - (stopped or paused)
    kinds = (stopped, paused, breaks) if prose else (breaks > 1, breaks, False, stopped)
    return next((rank for rank, holds in enumerate(kinds) if holds), 4)
