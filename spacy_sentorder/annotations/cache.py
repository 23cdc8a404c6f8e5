"""Work something out once for a Doc, and again only if its tokens or sentences change.

A getter receives only the Doc, and `user_data` would be saved with it, so these caches are weak.
"""

from collections.abc import Callable
from functools import wraps
from weakref import WeakKeyDictionary

from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.tokens import Doc


def per_doc[T](compute: Callable[[Doc], T]) -> Callable[[Doc], T]:
    """The result must not refer to the Doc, as a Span does, or neither would ever be freed."""
    results: WeakKeyDictionary[Doc, tuple[bytes, T]] = WeakKeyDictionary()

    @wraps(compute)
    def cached(doc: Doc) -> T:
        state = doc.to_array(SENT_START).astype("int8").tobytes()
        if (known := results.get(doc)) is None or known[0] != state:
            known = results[doc] = state, compute(doc)
        return known[1]

    return cached


def once_per_doc[T](compute: Callable[[Doc], T]) -> Callable[[Doc], T]:
    """For what no new split or retokenising can change."""
    results: WeakKeyDictionary[Doc, T] = WeakKeyDictionary()

    @wraps(compute)
    def cached(doc: Doc) -> T:
        if (known := results.get(doc)) is None:
            known = results[doc] = compute(doc)
        return known

    return cached


@once_per_doc
def text_of(doc: Doc) -> str:
    """`doc.text`, which spaCy joins anew each time, and slowly, from Token objects."""
    strings, tokens = doc.vocab.strings, doc.to_array([ORTH, SPACY]).tolist()
    return "".join([strings[word] + " " * space for word, space in tokens])
