"""One text of the input, with where it came from."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.boundaries import split_doc
from ..annotations.sentences import check_sentences, is_blank, make_doc
from .faults import Fault, fault_at, which_record
from .formats import name_of

MAX_CHARACTERS = 10_000_000
_MOST_MARKS = 2000
_MARKS = re.compile(rf"(?<![^\w\s])(?<!_)(?:[^\w\s]|_){{{_MOST_MARKS}}}")


@dataclass
class Document:
    """A text file, a record or a stored Doc."""

    path: Path
    content: str | list[str] | Doc
    kind: str | None = None
    """The reader of its markup. With None, the text's own marks choose one."""
    number: int | None = None
    """A record's line or row, or a Doc's place in its file, from 1."""
    record: dict[str, Any] | None = None
    line: str = ""
    """The record as one line of JSON; as it was written, if it came as one."""
    place: int | None = None
    """A record's place in its file, from 1, where all lie on one line."""

    @property
    def name(self) -> str:
        line = f":{self.number}" if self.number else ""
        return name_of(self.path) + line + (f" (record {self.place:,})" if self.place else "")

    @property
    def size(self) -> int:
        """In characters, roughly."""
        if isinstance(self.content, Doc):
            return len(self.content) and self.content[-1].idx
        return len(self.content) if isinstance(self.content, str) else sum(map(len, self.content))

    def fault(self, cause: object) -> Fault:
        return fault_at(self.path, self.number, f"{cause}{which_record(self.place)}")

    def to_doc(self, nlp: Language) -> Doc:
        if isinstance(self.content, Doc):
            return self.content
        if self.size > MAX_CHARACTERS:
            raise ValueError(f"It has over {MAX_CHARACTERS:,} characters. Split it.")
        parts = [self.content] if isinstance(self.content, str) else self.content
        if any(map(_MARKS.search, parts)):  # spaCy's tokenizer takes quadratic time on these
            raise ValueError(f"It has a run of {_MOST_MARKS:,} punctuation marks. Cut it.")
        try:
            if isinstance(self.content, list):
                return make_doc(nlp, self.content)
            doc = nlp.tokenizer(self.content)
        except UnicodeEncodeError:
            raise ValueError("It holds half a character, such as a cut emoji.") from None
        return split_doc(doc, self.kind) if self.kind else doc


def from_record(
    path: Path, number: int, record: Any, line: str, text_field: str | None
) -> Document | Fault:
    """`text_field` holds a string or a list of sentences. By default it is "sentences", or "text"
    where those are missing or empty. A null is an empty text, as in a table."""
    fields = _holder(record, text_field) if isinstance(record, dict) else {}
    names = ["text"] if "text" in fields and not fields.get("sentences") else ["sentences", "text"]
    for name in [text_field] if text_field else names:
        content = [] if fields.get(name, "") is None else fields.get(name)
        if isinstance(content, list):
            try:
                content = [s for s in check_sentences(content) if not is_blank(s)]
            except TypeError as error:
                return fault_at(path, number, error)
        if isinstance(content, list) or (
            isinstance(content, str) and (text_field or name == "text")
        ):
            return Document(path, content, number=number, record=record, line=line)
    wanted = text_field or "text"
    if wanted in fields:
        found = type(fields[wanted]).__name__
        cause = f'expected "{wanted}" to be a string, but it is of type {found}.'
        hint = ' From pandas, save it with orient="records".' * (found == "dict")
        return fault_at(path, number, cause + hint)
    expected = (
        f'"{text_field}"' if text_field else '"sentences" (a list of strings) or "text" (a string)'
    )
    others = (
        f" It has {', '.join(list(fields)[:12])}; --text-field names another." if fields else ""
    )
    return fault_at(path, number, f"expected {expected}.{others}")._replace(textless=True)


def _holder(record: dict[str, Any], text_field: str | None) -> dict[str, Any]:
    """The record, or for a path into it such as "page.body", just the value there."""
    if not text_field or text_field in record:
        return record
    value: Any = record
    for name in text_field.split("."):
        if value is not None and not (isinstance(value, dict) and name in value):
            return record
        value = value and value[name]
    return {text_field: value}
