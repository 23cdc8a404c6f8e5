"""Work something out once for a Doc, and again only if its tokens or sentences change."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from spacy.attrs import IDX, ORTH, SENT_START, SPACY
from spacy.tokens import Doc

T = TypeVar("T")


def per_doc(compute: Callable[[Doc], T]) -> Callable[[Doc], T]:
    """The result must not refer to the Doc, as a Span does, or neither would ever be freed."""
    results: WeakKeyDictionary[Doc, tuple[int, T]] = WeakKeyDictionary()

    @wraps(compute)
    def remembered(doc: Doc) -> T:
        state = hash(doc.to_array([IDX, SENT_START]).tobytes())
        if (known := results.get(doc)) is None or known[0] != state:
            known = results[doc] = state, compute(doc)
        return known[1]

    return remembered


_texts: WeakKeyDictionary[Doc, str] = WeakKeyDictionary()


def text_of(doc: Doc) -> str:
    """`doc.text`, which spaCy joins anew each time, and slowly, from Token objects."""
    if not (text := _texts.get(doc)):
        strings, tokens = doc.vocab.strings, doc.to_array([ORTH, SPACY]).tolist()
        text = _texts[doc] = "".join([strings[word] + " " * space for word, space in tokens])
    return text
