"""The sentences of a Doc, and what of them a model may see."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..segment.formats import read
from ..segment.fragments import stand_alone
from ..segment.given import read_given, with_structure
from ..segment.normalization import Passage, canonical_key, normalize
from ..segment.tree import Leaf, settle_gaps
from .boundaries import plan_split, split_doc, store_leaves, stored_leaf
from .cache import once_per_doc, per_doc, text_of

PASSAGES = "sentorder_passages"
"""In the `user_data` of a Doc in which each sentence stands for a paragraph or section."""

_CONTENT_START = re.compile(r"[^\s\ufeff]").search
_AFTER_COMMENT = re.compile(r"(?<!\\)%(?![\dA-F]{2}|[%}]).*+\n")
_QUOTED_LINE = re.compile(r"[\r\n][ \t>]*")


class Sentence(NamedTuple):
    span: Span
    leaf: Leaf
    normal: str
    """`text` in the form that our models see."""

    @property
    def text(self) -> str:
        """What a model reads. It is empty for a heading, code, a divider or a bare marker."""
        return self.leaf.text

    @property
    def shown(self) -> str:
        """As the writer typed it, but without its list marker, and on one line unless a LaTeX
        comment would then hide the rest."""
        own = text_of(self.span.doc)[self.leaf.start : self.leaf.end] or self.span.text
        comments = _AFTER_COMMENT.finditer(own) if "%" not in self.text and self.text else ()
        cuts = pairwise([0, *(comment.end() for comment in comments), len(own)])
        return "\n".join(" ".join(_QUOTED_LINE.sub(" ", own[a:b]).split()) for a, b in cuts)

    def moved_to(self, doc: Doc) -> "Sentence":
        """The same sentence in another Doc of the same text."""
        span = doc.char_span(self.leaf.start, self.leaf.end, alignment_mode="expand")
        return self if span is None else self._replace(span=span)

    def as_passage(self) -> "Sentence":
        return self._replace(normal=Passage(self.normal))

    def through(self, last: "Sentence", text: str) -> "Sentence":
        """The sentences from this one to `last` as one, which reads as `text`."""
        span = self.span.doc[self.span.start : last.span.end]
        return Sentence(span, self.leaf._replace(end=last.leaf.end, text=text), normalize(text))


def make_doc(nlp: Language, sentences: Iterable[str]) -> Doc:
    """Return an unprocessed Doc with exactly these sentences, for `nlp(doc)` or `nlp.pipe`."""
    checked = check_sentences(sentences)
    for index, sentence in enumerate(checked):
        if is_blank(sentence):
            raise ValueError(f"Sentence {index} is blank. Remove it: a sentence needs some text.")
    return join_sentences(nlp.vocab, map(nlp.make_doc, checked))


def join_sentences(vocab: Vocab, sentences: Iterable[Doc | Span]) -> Doc:
    words: list[str] = []
    spaces: list[bool] = []
    starts: list[bool | int | None] = []
    for sentence in sentences:
        if words and not words[-1].isspace():
            spaces[-1] = True
        for index, token in enumerate(sentence):
            words.append(token.text)
            spaces.append(bool(token.whitespace_))
            starts.append(index == 0)
    doc = Doc(vocab, words=words, spaces=spaces, sent_starts=starts)
    if words:  # a line break or a quotation mark in one of these says nothing of the others
        text, bounds = text_of(doc), sentence_bounds(doc)[1]
        store_leaves(doc, bounds, settle_gaps(text, read_given(text, bounds)))
    return doc


def is_blank(text: str) -> bool:
    return not _CONTENT_START(text)


def check_sentences(sentences: Iterable[str]) -> list[str]:
    if isinstance(sentences, str):
        raise TypeError("Expected a list of sentences, got one string. For raw text use nlp(text).")
    checked = list(sentences)
    for index, sentence in enumerate(checked):
        if not isinstance(sentence, str):
            raise TypeError(f"Sentence {index} is of type {type(sentence).__name__}, not str.")
    return [str(sentence) for sentence in checked]  # spaCy refuses subclasses such as NumPy's


def sentence_spans(doc: Doc) -> list[Span]:
    """The non-blank sentences, which all indices count. A Doc without boundaries is not changed."""
    bounds = sentence_bounds(doc) if doc.has_annotation("SENT_START") else plan_split(doc)
    return [Span(doc, start, end) for start, end in bounds[0]]


def store_sentences(doc: Doc) -> None:
    """Write the boundaries and leaves that `find_sentences` gives, where the Doc lacks them."""
    if doc.has_annotation("SENT_START"):
        store_leaves(doc, sentence_bounds(doc)[1], find_leaves(doc))
    else:
        split_doc(doc)


@per_doc
def sentence_bounds(doc: Doc) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """In tokens, and in characters."""
    text = text_of(doc)
    spans = [s for s in doc.sents if _CONTENT_START(text, s.start_char, s.end_char)]
    return [(s.start, s.end) for s in spans], [(s.start_char, s.end_char) for s in spans]


def find_sentences(doc: Doc) -> list[Sentence]:
    leaves, normal = find_leaves(doc), _normalizer(doc)
    return list(map(Sentence, sentence_spans(doc), leaves, (normal(own.text) for own in leaves)))


@once_per_doc
def _normalizer(doc: Doc) -> Callable[[str], str]:
    """Each component asks for the same sentences."""
    return lru_cache(None)(normalize)


def find_leaves(doc: Doc) -> list[Leaf]:
    return _given_leaves(doc) if doc.has_annotation("SENT_START") else plan_split(doc)[1]


def leaves_of(sentences: Iterable[Sentence]) -> list[Leaf]:
    return [sentence.leaf for sentence in sentences]


@per_doc
def _given_leaves(doc: Doc) -> list[Leaf]:
    text, bounds = text_of(doc), sentence_bounds(doc)[1]
    stored = [stored_leaf(doc, chars) for chars in bounds]
    leaves = [leaf for leaf in stored if leaf]
    if len(leaves) < len(stored):
        given = with_structure(text, read_given(text, bounds), read(text, doc.lang_ or "en"))
        leaves = [own or leaf for own, leaf in zip(stored, given, strict=True)]
    return leaves if all(leaf.gap for leaf in leaves) else settle_gaps(text, leaves)


def find_fragments(sentences: Sequence[Sentence]) -> set[int]:
    """Those of one Doc's sentences that have text, but that no summary may hold."""
    text = text_of(sentences[0].span.doc) if sentences else ""
    alone = stand_alone(text, leaves_of(sentences))
    return {index for index, own in enumerate(sentences) if own.text and not alone[index]}


def blind_order(sentences: Sequence[Sentence], indices: Iterable[int]) -> list[int]:
    """Those of these sentences that have text, arranged by that text alone."""
    readable = [index for index in indices if sentences[index].text]
    return sorted(readable, key=lambda i: (canonical_key(sentences[i].normal), sentences[i].text))
