"""The commands that print something about each text."""

from pathlib import Path

from spacy.tokens import Doc

from ..annotations.sentences import find_sentences
from ..annotations.summary import summarize
from ..io.outputs import replace_file
from ..visualize.picture import render_page
from .run import Processed, write, write_json

_MOST_PICTURES = 200


def print_orders(processed: Processed, as_json: bool) -> None:
    for number, (document, doc) in enumerate(processed):
        text = doc._.ordered_text.removeprefix("\ufeff")
        if as_json:
            sentences = find_sentences(doc)
            write_json(
                document,
                sent_order=(order := doc._.sent_order),
                ordered_sents=[sentences[index].shown for index in order],
                ordered_text=text,
                order_confidence=doc._.order_confidence,
            )
        else:
            if isinstance(document.content, list):
                text = "\n".join(document.content[index].strip() for index in doc._.sent_order)
            unended = bool(text) and not text.endswith(("\n", "\r"))
            write("\n" * bool(number) + text + "\n" * unended)


def print_summaries(
    processed: Processed, as_json: bool, sentences: int | None, words: int | None
) -> None:
    for number, (document, doc) in enumerate(processed):
        chosen = {span.start for span in summarize(doc, sentences=sentences, words=words)}
        summary = {i: s.shown for i, s in enumerate(find_sentences(doc)) if s.span.start in chosen}
        if as_json:
            write_json(document, summary=list(summary.values()), indices=list(summary))
        else:
            write("\n" * bool(number) + "".join(f"{line}\n" for line in summary.values()))


def print_sections(processed: Processed, as_json: bool) -> None:
    for number, (document, doc) in enumerate(processed):
        spans = doc._.section_spans
        texts = [span.text.removeprefix("\ufeff").strip() for span in spans]
        if as_json:
            indices = {s.span.start: index for index, s in enumerate(find_sentences(doc))}
            sections = [
                {
                    "first_sentence": indices.get(span.start, 0),
                    "start": span.start_char,
                    "text": text,
                }
                for span, text in zip(spans, texts, strict=True)
            ]
            write_json(document, sections=sections)
        else:
            parts = [f"[Section {i}]\n{text}\n" for i, text in enumerate(texts, 1)]
            write("\n" * bool(number) + "\n".join(parts))


def write_pictures(processed: Processed, as_json: bool, output: Path | None) -> None:
    docs: list[tuple[str, Doc]] = []
    for document, doc in processed:
        if as_json and not output:
            write_json(document, html=render_page([(document.name, doc)]))
        elif len(docs) < _MOST_PICTURES:
            docs.append((document.name, doc))
        else:
            raise ValueError(f"One page holds {_MOST_PICTURES} texts at most. Give it fewer.")
    if output and docs:
        replace_file(output, render_page(docs).encode(errors="replace"))
    elif docs:
        write(render_page(docs))
