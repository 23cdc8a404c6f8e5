"""The commands that print something about each text."""

import sys
from bisect import bisect_right
from collections.abc import Collection
from pathlib import Path

from spacy.tokens import Doc

from ..annotations.cache import text_of
from ..annotations.chunks import chunks
from ..annotations.labels import ordered_labels
from ..annotations.sentences import find_sentences
from ..annotations.sets import ordered_sets
from ..annotations.summary import summarize, summarize_together, why_empty
from ..components.pipelines import Settings
from ..components.positions import reader_of
from ..components.units import order_apart
from ..io.documents import Document
from ..io.faults import Fault
from ..io.formats import format_of, name_of
from ..io.outputs import replace_file
from ..segment.languages import wrong_language
from ..segment.lines import LINE_END
from ..visualize.picture import render_page
from .run import Processed, Run, say, write, write_json

_MOST_PICTURES = 200
_IMAGES = ".png", ".jpg", ".jpeg", ".svg", ".pdf"
_NOTHING_MOVES = {
    "paragraph": "it has no two neighbouring paragraphs that can change places",
    "section": "it has no two sections, under headings of one level, that can change places",
}


def print_orders(processed: Processed, as_json: bool, unit: str, labels: bool) -> None:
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
                **({"labels": ordered_labels(doc, unit)} if labels else {}),
            )
        else:
            if labels:
                text = "\n".join(", ".join(row) for row in ordered_labels(doc, unit))
            elif isinstance(document.content, list):
                text = "\n".join(document.content[index].strip() for index in doc._.sent_order)
            found = LINE_END.search(text)
            unended = bool(text) and not text.endswith(("\n", "\r"))
            write("\n" * bool(number) + text + (found[0] if found else "\n") * unended)
        if not ordered_sets(doc):
            if unit in _NOTHING_MOVES:
                say(f"{document.name} is unchanged: {_NOTHING_MOVES[unit]}.")
        elif sys.stderr.isatty() and not as_json:
            say(f"{document.name}: {_confidence(doc._.order_confidence)}")


def _confidence(chance: float) -> str:
    shown = "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"
    doubt = " It is probably wrong somewhere, so check it." * (chance < 0.5)
    return f"confidence {shown} that this whole order is right.{doubt}"


def print_summaries(
    run: Run, processed: Processed, as_json: bool, sentences: int | None, words: int | None
) -> None:
    printed = False
    for document, doc in processed:
        chosen = {span.start for span in summarize(doc, sentences=sentences, words=words)}
        summary = {i: s.shown for i, s in enumerate(find_sentences(doc)) if s.span.start in chosen}
        if not summary:
            run.accept(document.fault(why_empty([doc])))
        elif as_json:
            write_json(document, summary=list(summary.values()), indices=list(summary))
        else:
            lines = "".join(f"{line}\n" for line in summary.values())
            write("\n" * printed + _caption(run, document) + lines)
            printed = True


def print_joint_summary(
    processed: Processed, as_json: bool, sentences: int | None, words: int | None
) -> None:
    sources, reader = {}, None
    for document, doc in processed:
        sources[doc], reader = document, reader_of(doc)
    chosen = summarize_together([*sources], sentences=sentences, words=words)
    if not (chosen and reader):
        raise ValueError(why_empty([*sources]))
    for sentence in order_apart(reader, chosen):
        document = sources[doc := sentence.span.doc]
        start, end = sentence.leaf.start, sentence.leaf.end
        line = document.number or 1 + len(LINE_END.findall(text_of(doc), 0, start))
        if as_json:
            write_json(document, line=line, start=start, end=end, sentence=sentence.shown)
        else:
            write(f"{sentence.shown} [{name_of(document.path)}:{line}]\n")


def process_for_chunks(run: Run, settings: Settings) -> Processed:
    """As `Run.process`, but a text with no sentence ends is taken too."""
    files, nlp = run.find(), run.open(settings)
    for outcome in run.outcomes(run.read(files, nlp), nlp):
        if not isinstance(outcome, Fault) and (language := outcome[1]._.unread_language):
            outcome = outcome[0].fault(wrong_language(language, outcome[1].lang_))
        if accepted := run.accept(outcome):
            yield accepted


def print_sections(run: Run, processed: Processed, as_json: bool, max_words: int | None) -> None:
    for number, (document, doc) in enumerate(processed):
        spans = chunks(doc, max_words=max_words) if max_words else doc._.section_spans
        whole, starts = text_of(doc), [span.start_char for span in spans]
        ends = [*starts[1:], len(whole)][: len(spans)]
        texts = [whole[a:b].removeprefix("\ufeff") for a, b in zip(starts, ends, strict=True)]
        if as_json:
            firsts = [sentence.span.start for sentence in find_sentences(doc)]
            sections = [
                {
                    "first_sentence": max(0, bisect_right(firsts, span.start) - 1),
                    "start": start,
                    "end": end,
                    "headings": span._.headings,
                    "label": span._.section_label,
                    "text": text if max_words else text.strip(),
                }
                for span, start, end, text in zip(spans, starts, ends, texts, strict=True)
            ]
            write_json(document, sections=sections)
        else:
            parts = [
                f"[Section {i}] {span._.section_label}".rstrip() + f"\n{text.strip()}\n"
                for i, (span, text) in enumerate(zip(spans, texts, strict=True), 1)
            ]
            write("\n" * bool(number) + _caption(run, document) + "\n".join(parts))


def _caption(run: Run, document: Document) -> str:
    """Its name, where it may be one of many and a person is reading."""
    alone = not document.number and run.given == [document.path]
    return f"{document.name}:\n" if sys.stdout.isatty() and not alone else ""


def check_page_name(output: Path | None) -> None:
    if output and (format_of(output) or output.suffix.lower() in _IMAGES):
        raise ValueError(f"--output gets a web page, not {output.suffix}. Name an .html file.")


def write_pictures(
    processed: Processed, as_json: bool, output: Path | None, kinds: Collection[str]
) -> None:
    docs: list[tuple[str, Doc]] = []
    for document, doc in processed:
        if as_json and not output:
            write_json(document, html=render_page([(document.name, doc)], kinds))
        elif len(docs) < _MOST_PICTURES:
            docs.append((document.name, doc))
        else:
            raise ValueError(f"One page holds {_MOST_PICTURES} texts at most. Give it fewer.")
    if output and docs:
        replace_file(output, render_page(docs, kinds).encode(errors="replace"))
    elif docs:
        write(render_page(docs, kinds))
