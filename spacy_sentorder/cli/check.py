"""`sentorder check`: report, show or make the suggested moves."""

import io
from bisect import bisect_right
from difflib import unified_diff
from textwrap import shorten
from typing import Any

from spacy.tokens import Doc

from ..annotations.orders import replay_moves
from ..annotations.sentences import find_sentences
from ..io.documents import Document
from ..io.formats import STDIN
from ..io.outputs import is_stream, replace_file
from ..segment.lines import LINE_END
from .run import Processed, write, write_json


def check_texts(processed: Processed, as_json: bool, diff: bool, fix: bool, encoding: str) -> bool:
    """Returns whether any move was suggested."""
    found = False
    for document, doc in processed:
        if fix and (
            document.number
            or document.path == STDIN
            or document.path.suffix == ".gz"
            or is_stream(document.path)
        ):
            raise ValueError(f"--fix rewrites text, Markdown and LaTeX files, not {document.name}.")
        findings = _findings(doc)
        found |= bool(findings)
        if as_json:
            write_json(document, moves=findings, **({"diff": _diff(document, doc)} if diff else {}))
        elif diff:
            write(_diff(document, doc))
        else:
            for finding in findings:
                # A record's place is its line in the file, and no column.
                place = "1" if document.number else "{line}:{column}".format_map(finding)
                write(f"{document.name}:{place}: {finding['message']}\n")
        if fix and findings:
            _fix(document, doc, encoding)
    return found


def _findings(doc: Doc) -> list[dict[str, Any]]:
    if not doc._.order_moves:
        return []
    sentences, text = find_sentences(doc), doc.text
    lines = [int(text.startswith("\ufeff")), *(match.end() for match in LINE_END.finditer(text))]
    findings = []
    for move, index, passed in replay_moves(doc)[0]:
        line = bisect_right(lines, sentences[index].leaf.start)
        moved, other = (shorten(sentences[i].shown, 50, placeholder="...") for i in (index, passed))
        side = "before" if move.target < move.source else "after"
        findings.append(
            {
                "line": line,
                "column": sentences[index].leaf.start - lines[line - 1] + 1,
                "sentence": sentences[index].shown,
                "source": move.source,
                "target": move.target,
                "confidence": move.confidence,
                "message": f'move "{moved}" {side} "{other}" (confidence {move.confidence:.2f})',
            }
        )
    return findings


def _diff(document: Document, doc: Doc) -> str:
    before, after = (io.StringIO(text).readlines() for text in (doc.text, doc._.revised_text))
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
        for line in unified_diff(before, after, document.name, document.name)
    )


def _fix(document: Document, doc: Doc, encoding: str) -> None:
    if document.path.read_bytes() != doc.text.encode(encoding):
        raise ValueError(
            f"{document.path} was not fixed: it has changed since it was read, or {encoding} "
            "would not write its other bytes back as they are (utf-8, utf-16-le and utf-16-be do)."
        )
    replace_file(document.path, doc._.revised_text.encode(encoding))
