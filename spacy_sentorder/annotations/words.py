"""Count a Doc's words for a budget."""

import re
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ..decode.scores import Ints
from .cache import per_doc, text_of
from .sentences import find_leaves


class WordCounts(NamedTuple):
    """By white space and by the tokenizer, so that a budget holds in both. Each has a row for each
    token and for the Doc's end, and a column for each way of counting."""

    begun: Ints
    ended: Ints

    def of(self, span: Span) -> int:
        return int((self.begun[span.end] - self.ended[span.start]).max())


@per_doc
def word_counts(doc: Doc) -> WordCounts:
    """Code and tables are counted by white space alone."""
    text, columns = text_of(doc), doc.to_array(["IDX", "IS_PUNCT", "IS_SPACE"]).astype(int)
    chars = np.append(columns[:, 0], len(text))
    words = np.array([word.span() for word in re.finditer(r"\S+", text)], dtype=int).reshape(-1, 2)
    begun, ended = words[:, 0].searchsorted(chars), words[:, 1].searchsorted(chars, "right")
    counted = 1 - columns[:, 1:].max(axis=1)
    for leaf in find_leaves(doc):
        if not leaf.text:
            start, stop = chars.searchsorted([leaf.start, leaf.end])
            counted[start:stop] = np.diff(begun[start : stop + 1])
    tokens = np.append(0, counted.cumsum())
    return WordCounts(np.column_stack([begun, tokens]), np.column_stack([ended, tokens]))
