"""Draw a processed Doc: its findings, its blind order and its position distributions."""

import struct
import zlib
from base64 import b64encode
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import count
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..annotations.cache import text_of
from ..annotations.records import ORDER, POSITION
from ..annotations.sentences import Sentence, find_sentences, leaves_of
from ..decode.scores import MAX_ORDERED, Floats
from ..judge.positions import expected_quantiles
from ..segment.lines import LINE_END
from ..segment.outline import title_of
from ..segment.switches import KINDS, ignores_file
from .draft import findings_of, marked_lines
from .pages import fill

_NUMBERS_UP_TO = 16
"""A larger precedence matrix is drawn as an image."""
_STEPS, _MOST_TICKS = np.array([5, 10, 20]), 8
_STRETCH = 25
"""In sentences. A longer text gets navigation."""
_TITLE = 60


class Picture(str):
    """A whole HTML page, which Jupyter shows inline."""

    def _repr_html_(self) -> str:
        return (
            self[self.index("<style>") : self.index("</head>")]
            + self[self.index("<body>") + 6 : self.rindex("</body>")]
        )


def render(doc: Doc) -> Picture:
    """A self-contained HTML picture of whichever components have run on the Doc."""
    return Picture(render_page([("", doc)]))


def render_page(docs: Sequence[tuple[str, Doc]], kinds: Collection[str] = KINDS) -> str:
    # A notebook shows many pictures on one page, so each text's anchors are its own.
    texts = [
        {"name": name, "id": f"t{number}-{zlib.crc32(text_of(doc).encode(errors='replace')):x}"}
        | _describe(doc, kinds)
        for number, (name, doc) in enumerate(docs)
    ]
    return fill("picture.html", texts=texts)


def _describe(doc: Doc, kinds: Collection[str]) -> dict[str, Any]:
    ordered, placed = ORDER.holds(doc), POSITION.holds(doc)
    if not (ordered or placed):
        ORDER.of_doc(doc)  # says what to do, unless there is simply no text
    sentences, findings = find_sentences(doc), findings_of(doc)
    findings = findings and [own for own in findings if own.kind in kinds]
    sections = _sections(doc, sentences)
    lines = marked_lines(text_of(doc), leaves_of(sentences), findings or [], sections)
    line_ends = [line.start() for line in LINE_END.finditer(text_of(doc))]
    homes = Counter(bisect_right(sections, own.own[0]) - 1 for own in findings or [])
    return {
        "sentences": [{"text": _shown(s), "fixed": not s.text} for s in sentences],
        "unread": doc._.unread_language if sentences else None,
        "checked": findings is not None,
        "ignored": ignores_file(text_of(doc), kinds),
        "kinds": [kind for kind in KINDS if kind in kinds],
        "findings": [
            {"line": bisect_right(line_ends, sentences[own.own[0]].leaf.start) + 1, "found": own}
            for own in findings or []
        ],
        "lines": lines,
        "sections": {
            index: {"title": _title(sentences[index]), "number": n, "findings": homes[n]}
            for n, index in enumerate(sections)
        },
        "positions": _positions(doc, sentences) if placed else None,
        "order": _order(doc, len(sentences)) if ordered else None,
    }


def _shown(sentence: Sentence) -> str:
    """Code and tables are whole in the text above, and only named in the charts."""
    return sentence.shown if sentence.text or sentence.leaf.heading else _cut(sentence.shown)


def _title(sentence: Sentence) -> str:
    """Front matter gives none."""
    if sentence.leaf.heading:
        return title_of(text_of(sentence.span.doc), sentence.leaf)
    return _cut(sentence.shown) if sentence.text else ""


def _cut(words: str) -> str:
    return words if len(words) <= _TITLE else f"{words[:_TITLE].rsplit(' ', 1)[0]}…"


def _sections(doc: Doc, sentences: list[Sentence]) -> list[int]:
    """Where a long text's navigation leads: its headings, found sections, or even stretches."""
    if len(sentences) <= _STRETCH:
        return []
    starts = [i for i, sentence in enumerate(sentences) if i and sentence.leaf.heading]
    if len(starts) < 2:
        starts = [index for index in _found_sections(doc, sentences) if index] or starts
    return [0, *(starts or range(_STRETCH, len(sentences), _STRETCH))]


def _found_sections(doc: Doc, sentences: list[Sentence]) -> list[int]:
    spans = doc._.section_spans if POSITION.holds(doc, "section") else []
    starts = {span.start for span in spans[1:]}
    return [i for i, own in enumerate(sentences) if starts and (not i or own.span.start in starts)]


def _positions(doc: Doc, sentences: list[Sentence]) -> dict[str, Any]:
    ppd = doc._.ppd
    expected = expected_quantiles(ppd)
    across = 100 * (expected - 0.5) / ppd.shape[1]
    read = np.flatnonzero([bool(sentence.text) for sentence in sentences])
    # The dashed line passes from row to row, at these points of their top and bottom edges.
    edges = np.interp(np.arange(len(ppd) + 1) - 0.5, read, across[read]) if len(read) else across
    numbers = {index: number for number, index in enumerate(_found_sections(doc, sentences), 1)}
    summary, breaks = {span.start for span in doc._.summary_sents}, set(doc._.ppd_breaks)
    rows = [
        {
            "shades": np.sqrt(ppd[index]).round(2).tolist(),
            "expected": expected[index],
            "x": across[index].round(1),
            "edges": edges[index : index + 2].round(1).tolist(),
            "section": numbers.get(index),
            "summary": sentence.span.start in summary,
            "break": index in breaks,
        }
        for index, sentence in enumerate(sentences)
    ]
    return {"rows": rows, "quantiles": ppd.shape[1]}


def _order(doc: Doc, n: int) -> dict[str, Any]:
    precedence = doc._.precedence if n <= MAX_ORDERED else None
    numbered = n <= _NUMBERS_UP_TO
    step = next(own for power in count() for own in 10**power * _STEPS if n <= own * _MOST_TICKS)
    return {
        "indices": doc._.sent_order,
        "confidence": doc._.order_confidence if ORDER.holds(doc, "confidence") else None,
        "coherence": doc._.order_coherence if ORDER.holds(doc, "flow") else None,
        "matrix": precedence.tolist() if precedence is not None and numbered else None,
        "image": _png(precedence) if precedence is not None and not numbered else None,
        "ticks": [1, *range(step, n + 1, step)],
    }


def _png(values: Floats) -> str:
    """A matrix of probabilities as a grey image in base64, with 1 as black."""

    def chunk(kind: bytes, body: bytes) -> bytes:
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    rows = np.pad((255 * (1 - values)).round().astype(np.uint8), ((0, 0), (1, 0)))
    header = struct.pack(">IIBBBBB", *values.shape, 8, 0, 0, 0, 0)
    chunks = (
        chunk(b"IHDR", header),
        chunk(b"IDAT", zlib.compress(rows.tobytes())),
        chunk(b"IEND", b""),
    )
    return b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(chunks)).decode()
