"""Draw a processed Doc: its position distributions, its order and its precedence matrix."""

import struct
import zlib
from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..annotations.orders import replay_moves
from ..annotations.records import ORDER, POSITION
from ..annotations.sentences import Sentence, find_sentences
from ..decode.scores import MAX_ORDERED, Floats
from ..judge.positions import expected_quantiles
from .pages import fill

_NUMBERS_UP_TO = 16
"""A larger precedence matrix is drawn as an image."""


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


def render_page(docs: Sequence[tuple[str, Doc]]) -> str:
    return fill("picture.html", texts=[{"name": name} | _describe(doc) for name, doc in docs])


def _describe(doc: Doc) -> dict[str, Any]:
    ordered, placed = ORDER.holds(doc), POSITION.holds(doc)
    if not (ordered or placed):
        ORDER.of_doc(doc)  # says what to do, unless there is simply no text
    sentences = find_sentences(doc)
    return {
        "sentences": [{"text": s.shown, "fixed": not s.text} for s in sentences],
        "positions": _positions(doc, sentences) if placed else None,
        "order": _order(doc, len(sentences)) if ordered else None,
    }


def _positions(doc: Doc, sentences: list[Sentence]) -> dict[str, Any]:
    ppd = doc._.ppd
    expected = expected_quantiles(ppd)
    across = 100 * (expected - 0.5) / ppd.shape[1]
    read = np.flatnonzero([bool(sentence.text) for sentence in sentences])
    # The dashed line passes from row to row, at these points of their top and bottom edges.
    edges = np.interp(np.arange(len(ppd) + 1) - 0.5, read, across[read]) if len(read) else across
    sections = doc._.section_spans if POSITION.holds(doc, "section") else []
    numbers = {span.start: number for number, span in enumerate(sections, 1) if len(sections) > 1}
    summary, breaks = {span.start for span in doc._.summary_sents}, set(doc._.ppd_breaks)
    rows = [
        {
            "shades": np.sqrt(ppd[index]).round(2).tolist(),
            "expected": expected[index],
            "x": across[index].round(1),
            "edges": edges[index : index + 2].round(1).tolist(),
            "section": numbers.get(sentence.span.start if index else 0),
            "summary": sentence.span.start in summary,
            "break": index in breaks,
        }
        for index, sentence in enumerate(sentences)
    ]
    return {"rows": rows, "quantiles": ppd.shape[1]}


def _order(doc: Doc, n: int) -> dict[str, Any]:
    moves = replay_moves(doc)[0] if ORDER.holds(doc, "move") else []
    precedence = doc._.precedence if n <= MAX_ORDERED else None
    numbered = n <= _NUMBERS_UP_TO
    return {
        "indices": (indices := doc._.sent_order),
        "ranks": np.argsort(indices).tolist(),
        "confidence": doc._.order_confidence if ORDER.holds(doc, "confidence") else None,
        "coherence": doc._.order_coherence if ORDER.holds(doc, "flow") else None,
        "moves": {index: (move, passed) for move, index, passed in moves},
        "matrix": precedence.tolist() if precedence is not None and numbered else None,
        "image": _png(precedence) if precedence is not None and not numbered else None,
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
