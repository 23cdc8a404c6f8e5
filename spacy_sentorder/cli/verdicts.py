"""Check texts, and give plain values that can be printed or cached."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..annotations.cache import text_of
from ..annotations.findings import limit_check, replay_moves, stored_findings, with_moves
from ..annotations.records import ORDER
from ..annotations.sentences import find_leaves, find_sentences
from ..components.pipelines import ORDERER
from ..io.documents import Document
from ..io.faults import Fault
from ..io.files import read_documents
from ..io.formats import STDIN, format_of
from ..io.outputs import is_stream
from ..io.streams import CHECKING, process_documents, why_unanswered
from ..segment.lines import Range, line_starts
from ..segment.switches import ignores_file
from .cache import Cache, describe_model, digest
from .changes import Revision, changed_ranges
from .run import Run
from .settings import Settings

Report = dict[str, Any]
_ROUNDS = 8
_RECORDS = 128


class Verdict(NamedTuple):
    findings: list[Report]
    moves: list[Report]
    texts: list[str]
    """The text before and after its moves, or nothing if it has none."""
    unread: str = ""
    """It is "all" if it has no prose, and "part" if some is in another language."""


@dataclass
class _Excerpt(Document):
    only: list[Range] | None = None

    def to_doc(self, nlp: Language) -> Doc:
        doc = super().to_doc(nlp)
        limit_check(doc, self.only)
        return doc


@dataclass
class Checker:
    run: Run
    settings: Settings
    revision: Revision | None
    cache: Cache | None

    @cached_property
    def nlp(self) -> Language:
        """Opened only once a text needs it."""
        return self.run.open({ORDERER: CHECKING[ORDERER] | self.settings.of_orderer})

    @cached_property
    def _model(self) -> str:
        return describe_model(self.run.model)

    def check_file(self, file: Path) -> Iterator[tuple[Document, Verdict] | Fault]:
        stored = (self.run.reading.kind or format_of(file)) == "docbin"
        read = read_documents(file, self.nlp.vocab if stored else Vocab(), self.run.reading)
        for batch in minibatch(read, _RECORDS):
            if isinstance(first := batch[0], Document) and not first.number:
                verdict = self._check_text(first)
                yield verdict if isinstance(verdict, Fault) else (first, verdict)
            elif self.revision and isinstance(first, Document):
                yield Fault(f"--since compares text, Markdown and LaTeX files, not {file}.")
                return
            else:
                for item, own in zip(batch, self._check(batch), strict=True):
                    yield own if isinstance(own, Fault) else (item, own)

    def settle(self, document: Document, first: Verdict) -> list[Verdict]:
        """The verdict on the text, and on what each round of moves makes of it. It stops at a text
        that it would leave as it is: one without moves, or one that its moves lead back to."""
        verdicts, seen = [first], [*map(_unwrapped, first.texts[:1])]
        while texts := verdicts[-1].texts:
            if (words := _unwrapped(texts[1])) in seen:
                return verdicts[: seen.index(words) + 1]
            if document.number:  # a record is only shown
                return [first, Verdict([], [], [])]
            verdict = self._check_text(replace(document, content=texts[1]))
            if len(seen) > _ROUNDS or isinstance(verdict, Fault):
                return [first]
            verdicts.append(verdict)
            seen.append(words)
        return verdicts

    def _check_text(self, document: Document) -> Verdict | Fault:
        path, text, only = document.path, str(document.content), None
        if ignores_file(text, self.settings.kinds):
            return Verdict([], [], [])
        if self.revision and not (only := changed_ranges(self.revision.text_of(path), text)):
            return Verdict([], [], [])
        excerpt = _Excerpt(path, text, document.kind, only=only)
        if not self.cache or path == STDIN or is_stream(path):
            return self._check([excerpt])[0]
        settings = self.settings._replace(exclude=())
        key = digest(self._model, settings, str(path), text, document.kind, only)
        if known := self.cache.get(path, key):
            return Verdict(**known) if "findings" in known else Fault(**known)
        [verdict] = self._check([excerpt])
        self.cache.put(path, key, verdict._asdict())
        return verdict

    def _check(self, batch: list[Document | Fault]) -> list[Verdict | Fault]:
        if not any(isinstance(item, Document) for item in batch):
            return [item for item in batch if isinstance(item, Fault)]
        return [
            own if isinstance(own, Fault) else self._verdict(*own)
            for own in process_documents(batch, self.nlp)
        ]

    def _verdict(self, document: Document, doc: Doc) -> Verdict | Fault:
        if reason := why_unanswered(doc):
            return document.fault(reason)
        found = [own for own in stored_findings(doc) if own.kind in self.settings.kinds]
        unread = _unread(doc)
        if not found:
            return Verdict([], [], [], unread)
        sentences, text = find_sentences(doc), text_of(doc)
        lines = line_starts(text)

        def place(character: int, prefix: str = "") -> Report:
            line = bisect_right(lines, character)
            return {f"{prefix}line": line, f"{prefix}column": character - lines[line - 1] + 1}

        def about(index: int) -> Report:
            return place(sentences[index].leaf.start) | {"sentence": sentences[index].shown}

        findings = []
        of_sentence: dict[int, Report] = {}
        for own in found:
            message = f"{own.advice} (confidence {own.confidence:.2f}): {own.reason}"
            said = {"confidence": own.confidence, "message": message}
            of_sentence |= dict.fromkeys(range(*own.own), said)
            end = place(sentences[own.own[1] - 1].leaf.end, "end_")
            other = {"other": about(own.other[0]) if own.other else None, "side": own.side}
            findings.append({"kind": own.kind} | about(own.own[0]) | end | said | other)
        if not any(own.side for own in found):
            return Verdict(findings, [], [], unread)
        moves = [
            about(index) | {"source": move.source, "target": move.target} | of_sentence[index]
            for move, index, _ in replay_moves(doc)[0]
        ]
        return Verdict(findings, moves, [text, with_moves(doc, found, wrap=True)], unread)


def _unread(doc: Doc) -> str:
    if not any(leaf.text for leaf in find_leaves(doc)):
        return "all"
    return "part" * ORDER.of_doc(doc)[0]["foreign"]


def _unwrapped(text: str) -> str:
    """A paragraph whose moves are undone may still be wrapped differently."""
    return " ".join(word for word in text.split() if word.strip(">"))
