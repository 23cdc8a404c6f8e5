"""What a section, a chunk or any other Span is about: its headings and its label."""

from bisect import bisect_left, bisect_right
from collections import Counter
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..judge.labels import Phrase, label, phrases, stem
from ..segment.outline import given_title, title_of
from ..segment.tree import Leaf
from .cache import per_doc, text_of
from .sentences import find_leaves


class _Outline(NamedTuple):
    leaves: list[Leaf]
    paths: list[list[str]]
    """The headings over each leaf, and a heading's own."""

    def within(self, span: Span) -> list[int]:
        first = bisect_right(self.leaves, span.start_char, key=lambda leaf: leaf.end)
        return [*range(first, bisect_left(self.leaves, span.end_char, key=lambda own: own.opens))]

    def heading(self, span: Span) -> int | None:
        """The last of the headings that open it, after any front matter."""
        found = None
        for index in self.within(span):
            if self.leaves[index].heading:
                found = index
            elif self.leaves[index].text or found is not None or index:
                break
        return found


def headings(span: Span) -> list[str]:
    """Those over its text, from the outermost."""
    outline = _outline(span.doc)
    own = outline.heading(span)
    return [
        t for i in (outline.within(span)[:1] if own is None else [own]) for t in outline.paths[i]
    ]


def section_label(span: Span) -> str:
    """The heading that opens it, or else its most telling words, or else the heading over it."""
    outline, over = _outline(span.doc), "".join(headings(span)[-1:])
    if over and (outline.heading(span) is not None or outline.within(span)[:1] == [0]):
        return over
    inside = (outline.leaves[index] for index in outline.within(span))
    found = [_phrases(span.doc, _part(leaf, span)) for leaf in inside]
    return label(found, _stems(span.doc)) or over


def _part(leaf: Leaf, span: Span) -> str:
    """The prose of it that lies in the Span."""
    start, end = max(leaf.start, span.start_char), min(leaf.end, span.end_char)
    whole = not leaf.text or (start, end) == (leaf.start, leaf.end)
    return leaf.text if whole else text_of(span.doc)[start:end]


def _phrases(doc: Doc, text: str) -> list[Phrase]:
    return list(phrases(text, lambda word: doc.vocab[word].is_stop))


@per_doc
def _stems(doc: Doc) -> Counter[str]:
    runs = (run for leaf in find_leaves(doc) for run in _phrases(doc, leaf.text))
    return Counter(stem(word) for run in runs for word in run.words)


@per_doc
def _outline(doc: Doc) -> _Outline:
    leaves, paths = find_leaves(doc), []
    path = [(0, given_title(text_of(doc), first)) for first in leaves[:1]]
    for leaf in leaves:
        if leaf.heading:
            title = title_of(text_of(doc), leaf)
            outer = (own for own in path if own[0] < leaf.heading and own != (0, title))
            path = [*outer, (leaf.heading, title)]
        paths.append([title for _, title in path if title])
    return _Outline(leaves, paths)
