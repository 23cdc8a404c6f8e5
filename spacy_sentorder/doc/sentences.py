"""The sentences and paragraphs of a Doc, and what of them a model may see."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..algorithms.text import canonical_key, normalize
from .boundaries import ensure_boundaries, layout_of
from .layout import Gap, Piece
from .lines import LINE_END
from .markers import list_markers, markers_at
from .memo import per_doc, text_of
from .splitter import OPENERS

_STRANDED = re.compile(rf"\s[{re.escape(OPENERS)}]+$")
_RULE = re.compile(r"(?:[-*_=~] ?){3,}")
_CONTENT_START = re.compile(r"[^\s\ufeff]").search
_CONTENT = re.compile(r"[^\s\ufeff](?:.*\S)?", re.DOTALL)


@dataclass(frozen=True)
class Sentence:
    span: Span
    normal: str
    """`text` in the form that our models see."""
    start: int
    end: int
    """With `start`, the characters that move: no list marker or white space at either end."""
    text: str
    """What a model reads. It is empty for a heading, code, a divider or a bare marker."""
    gap: Gap | None = None
    """What lies before it, where the layout has settled that."""
    heading: bool = False

    @property
    def shown(self) -> str:
        """As the writer typed it, but on one line and without its list marker."""
        offset = self.span.start_char
        stranded = (
            self.span.doc[self.span.start - 1].text[self.start - offset :]
            if self.start < offset
            else ""
        )
        own = self.span.text[max(0, self.start - offset) : self.end - offset]
        return " ".join((stranded + own or self.span.text).split())

    def moved_to(self, doc: Doc) -> "Sentence":
        """The same sentence in another Doc of the same text."""
        span = doc.char_span(self.start, self.end, alignment_mode="expand")
        return self if span is None else replace(self, span=span)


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
    return Doc(vocab, words=words, spaces=spaces, sent_starts=starts)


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
    """The non-blank sentences, which all indices count."""
    ensure_boundaries(doc)
    return [Span(doc, start, end) for start, end in sentence_bounds(doc)[0]]


@per_doc
def sentence_bounds(doc: Doc) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """In tokens, and in characters."""
    text = text_of(doc)
    spans = [s for s in doc.sents if _CONTENT_START(text, s.start_char, s.end_char)]
    return [(s.start, s.end) for s in spans], [(s.start_char, s.end_char) for s in spans]


def find_sentences(doc: Doc) -> list[Sentence]:
    spans = sentence_spans(doc)
    return [Sentence(span, *rest) for span, rest in zip(spans, _describe(doc), strict=True)]


@per_doc
def _describe(doc: Doc) -> list[tuple[Any, ...]]:
    """The fields of each `Sentence`, after its Span."""
    text = text_of(doc)
    spans = sentence_spans(doc)
    contents = [_content(text, span.start_char, span.end_char) for span in spans]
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
    ranges += [content for content in contents if _RULE.fullmatch(text, *content)]
    # Blanking the markers keeps every offset, and catches those that a parser left mid-sentence.
    chars = list(text)
    for start, end in ranges:
        chars[start:end] = " " * (end - start)
    bare = "".join(chars)
    bodies = (_content(bare, *content) for content in contents)
    pieces = (
        layout_of(span) or Piece(a, a, b, bare[a:b])
        for span, (a, b) in zip(spans, bodies, strict=True)
    )
    return [(normalize(piece.text), *piece[1:]) for piece in pieces]


def blind_order(sentences: Sequence[Sentence], indices: Iterable[int]) -> list[int]:
    """Those of these sentences that have text, arranged by that text alone."""
    readable = [index for index in indices if sentences[index].text]
    return sorted(readable, key=lambda i: (canonical_key(sentences[i].normal), sentences[i].text))


def find_regions(sentences: Sequence[Sentence]) -> list[range]:
    """The runs of sentences between barriers, such as headings."""
    cuts = [index for index, sentence in enumerate(sentences) if sentence.gap == "barrier"]
    return _runs(0, cuts, len(sentences))


def find_paragraphs(doc: Doc, sentences: Sequence[Sentence]) -> list[range]:
    """Blank lines end paragraphs. So do single breaks, in text that has one paragraph a line."""
    text = text_of(doc)

    def breaks(a: Sentence, b: Sentence) -> int:
        if b.gap in ("barrier", "paragraph"):
            return 2
        return 0 if b.gap else len(LINE_END.findall(text, a.end, b.start))

    gaps = [breaks(a, b) for a, b in pairwise(sentences)]
    line_starts = [i for i, gap in enumerate(gaps, 1) if gap]
    found = []
    for block in _runs(0, [i for i in line_starts if gaps[i - 1] > 1], len(sentences)):
        inner = slice(
            bisect_left(line_starts, block.start + 1), bisect_left(line_starts, block.stop)
        )
        lines = _runs(block.start, line_starts[inner], block.stop)
        wrapped = any(LINE_END.search(sentences[i].text) for i in block)
        mostly_prose = 2 * sum(len(line) > 1 for line in lines) >= len(lines)
        found += lines if mostly_prose and not wrapped else [block]
    return found


def rebuild_text(doc: Doc, order: Sequence[int]) -> str:
    """The text with its sentences in this order, and all that lies between them left in place."""
    text = text_of(doc)
    sentences = find_sentences(doc)
    pieces: list[str] = []
    done = 0
    for slot, index in zip(sentences, order, strict=True):
        pieces += text[done : slot.start], text[sentences[index].start : sentences[index].end]
        done = slot.end
    return "".join(pieces) + text[done:]


def _content(text: str, start: int, end: int) -> tuple[int, int]:
    match = _CONTENT.search(text, start, end)
    return match.span() if match else (start, start)


def _runs(start: int, cuts: list[int], stop: int) -> list[range]:
    return [range(a, b) for a, b in pairwise([start, *cuts, stop]) if a < b]
