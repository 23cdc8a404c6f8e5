"""How results are kept on a Doc.

Spans in `doc._` break serialisation and arrays break `to_json`, so each component leaves one record
of plain values on each sentence, and every public attribute is derived from those. A record also
says where its sentence stood, so that a merged or re-split Doc is noticed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

from .sentences import sentence_bounds, store_sentences

Record = dict[str, Any]

_writers: WeakKeyDictionary[Doc, dict[str, str]] = WeakKeyDictionary()
"""Kept beside the Doc and not in it, so that a copy or a stored Doc can be processed again."""


@dataclass(frozen=True)
class Records:
    """The records that one component keeps, under one Span extension."""

    extension: str
    component: str
    narrowed_by: str
    """The settings that make it leave results out."""

    def write(self, doc: Doc, spans: Sequence[Span], records: Sequence[Record], by: str) -> None:
        """`by` is the name of the component in its pipeline."""
        if (first := _writers.setdefault(doc, {}).setdefault(self.extension, by)) != by:
            raise ValueError(
                f"'{by}' would overwrite the results of '{first}' on this Doc. Run one at a time "
                "with nlp.select_pipes, each on its own Doc or on a doc.copy()."
            )
        store_sentences(doc)
        whole = {"count": len(spans), "chars": _length(doc)}
        for index, (span, record) in enumerate(zip(spans, records, strict=True)):
            span._.set(self.extension, record | whole | {"index": index})

    def of_sentence(self, span: Span, field: str = "index") -> Record:
        record = span._.get(self.extension)
        if record is None or record["chars"] != _length(span.doc):
            raise self._missing(span.doc, "This Span is not a sentence that was processed")
        if not _still_stands(span, record):
            raise self._missing(span.doc, "This Doc was split again")
        self._require(field, [record])
        return record

    def of_doc(self, doc: Doc, field: str = "index") -> list[Record]:
        if not isinstance(doc, Doc):
            raise TypeError(
                f"Expected a processed Doc, as nlp(text) gives, not {type(doc).__name__}."
            )
        if not doc.has_annotation("SENT_START"):
            raise self._missing(doc, "This Doc has lost its sentence boundaries")
        records = self._stored(doc)
        for index, record in enumerate(records):
            if record is None or (record["index"], record["count"]) != (index, len(records)):
                raise self._missing(doc, "This Doc was merged, cut or split again")
        self._require(field, records)
        return records

    def unread(self, doc: Doc) -> str | None:
        """The text's language, if the model could not read it."""
        return next((record.get("unread") for record in self.of_doc(doc)), None)

    def holds(self, doc: Doc, field: str = "index") -> bool:
        """Whether the Doc's first sentence has this result."""
        records = self._stored(doc) if doc.has_annotation("SENT_START") else []
        return bool(records) and field in (records[0] or ())

    def _stored(self, doc: Doc) -> list[Any]:
        """By the keys that a saved Doc holds too. Going through `span._` is many times slower."""
        data: dict[Any, Any] = doc.user_data
        return [data.get(("._.", self.extension, *chars)) for chars in sentence_bounds(doc)[1]]

    def _require(self, field: str, records: Sequence[Record]) -> None:
        if records and field not in records[0]:
            raise self.lacking()

    def lacking(self) -> ValueError:
        return ValueError(
            f"This Doc doesn't hold that result. Run '{self.component}' on it again, with the "
            f"default {self.narrowed_by}."
        )

    def _missing(self, doc: Doc, cause: str) -> ValueError:
        if any(isinstance(key, tuple) and self.extension in key for key in doc.user_data):
            return ValueError(
                f"{cause}, so its results are missing or stale. "
                f"Run '{self.component}' on the Doc again, and read them from `doc.sents`."
            )
        return ValueError(
            f"'{self.component}' has not run on this Doc. "
            f'Add it with nlp.add_pipe("{self.component}"), or enable it, and process the text.'
        )


def _still_stands(span: Span, record: Record) -> bool:
    bounds = sentence_bounds(span.doc)[0] if span.doc.has_annotation("SENT_START") else []
    return len(bounds) == record["count"] and bounds[record["index"]] == (span.start, span.end)


def _length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1]) if len(doc) else 0


ORDER = Records("sentorder_order", "sentence_orderer", "`reorder` and `review`")
"""`rank`; `flow`; `move`, which is None or holds the move's number, source, target and
confidence; and `finding`, which is None or a `StoredFinding` that starts at this sentence.
The first record also has the Doc's `sets`, `confidence` and `unread` language, and `foreign`,
which says whether any of its prose was passed over for being in another."""
POSITION = Records("sentorder_position", "position_distribution", "`sections_only`")
"""`ppd`; `tie_break`, the sentence's place in the canonical order; `summary`, a flag;
`summary_score`; `prominence`; `fragment`, which keeps it out of summaries; `section`, a flag on
each section's first sentence; and `topic_change`, the log-odds that a section starts there, or
None. The first record also has the `unread` language."""
