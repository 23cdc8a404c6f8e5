"""Give a raw Doc its sentence boundaries, and keep on each sentence what its layout says of it."""

from typing import cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from thinc.types import Ints2d

from .layout import Piece, plain_pieces, settle_lines
from .lines import LINE_END
from .markdown import looks_like_markdown, markdown_pieces
from .memo import text_of
from .splitter import sentence_starts

LAYOUT = "sentorder_layout"


def markdown_doc(nlp: Language, text: str) -> Doc:
    """Return an unprocessed Doc of Markdown, in which only prose can move."""
    doc = nlp.tokenizer(text)
    ensure_boundaries(doc, markdown=True)
    return doc


def ensure_boundaries(doc: Doc, *, markdown: bool = False) -> None:
    """Split a Doc into sentences, unless something has done so."""
    if doc.has_annotation("SENT_START"):
        return
    text, lang = text_of(doc), doc.lang_ or "en"
    tokens = doc.to_array("IDX")
    pieces = markdown_pieces(text, lang) if markdown or looks_like_markdown(text) else []
    if markdown or (pieces and not _only_indented(text, pieces)):
        starts = [piece.opens for piece in pieces]
    else:
        starts = sentence_starts(text, lang)
        pieces = plain_pieces(text, starts) if LINE_END.search(text) else []
    pieces = [p for p in settle_lines(text, _aligned(pieces, set(tokens.tolist()))) if p.gap]
    flags = np.where(np.isin(tokens, starts[1:]), 1, -1)
    flags[0] = 1
    doc.from_array(["SENT_START"], cast(Ints2d, flags.astype(np.uint64)[:, None]))

    by_start = {piece.opens: piece for piece in pieces}
    for span in doc.sents if pieces else ():
        if piece := by_start.get(span.start_char if span.start else starts[0]):
            span._.set(LAYOUT, _shifted(piece, -span.start_char)._asdict())


def layout_of(span: Span) -> Piece | None:
    stored = span._.get(LAYOUT) if span.doc.user_data else None
    return _shifted(Piece(**stored), span.start_char) if stored else None


def _only_indented(text: str, pieces: list[Piece]) -> bool:
    """Plain text with an underlined title and indented paragraphs would parse as all code."""
    blocks = [piece for piece in pieces if not piece.heading]
    indented = (not p.text and text.endswith(("    ", "\t"), 0, p.opens) for p in blocks)
    return bool(blocks) and all(indented) and "#" not in text


def _shifted(piece: Piece, by: int) -> Piece:
    return piece._replace(opens=piece.opens + by, start=piece.start + by, end=piece.end + by)


def _aligned(pieces: list[Piece], tokens: set[int]) -> list[Piece]:
    """A piece that starts inside a token joins the one before."""
    aligned = pieces[:1]
    for piece in pieces[1:]:
        if piece.opens in tokens:
            aligned.append(piece)
        else:
            last = aligned[-1]
            text = last.text and piece.text and f"{last.text} {piece.text}"
            aligned[-1] = last._replace(end=piece.end, text=text)
    return aligned


Span.set_extension(LAYOUT, default=None, force=True)
