"""Give a raw Doc its sentence boundaries, and keep on each sentence its leaf of the tree."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from thinc.types import Ints2d

from ..segment.formats import read
from ..segment.lines import Range
from ..segment.tree import Leaf
from .cache import per_doc, text_of

LAYOUT = "sentorder_layout"


def markdown_doc(nlp: Language, text: str) -> Doc:
    """Return an unprocessed Doc of Markdown, in which only prose can move."""
    return split_doc(nlp.tokenizer(text), "markdown")


def latex_doc(nlp: Language, text: str) -> Doc:
    """Return an unprocessed Doc of LaTeX, in which only prose can move."""
    return split_doc(nlp.tokenizer(text), "latex")


def split_doc(doc: Doc, kind: str | None = None) -> Doc:
    """Split a Doc into sentences, unless something has done so. `kind` names a reader."""
    if not doc.has_annotation("SENT_START"):
        bounds, leaves = _read(doc, kind) if kind else plan_split(doc)
        flags = np.full(len(doc), -1)
        flags[[0, *(start for start, _ in bounds)]] = 1
        doc.from_array(["SENT_START"], cast(Ints2d, flags.astype(np.uint64)[:, None]))
        spans = (Span(doc, *tokens) for tokens in bounds)
        store_leaves(doc, ((span.start_char, span.end_char) for span in spans), leaves)
    return doc


@per_doc
def plan_split(doc: Doc) -> tuple[list[Range], list[Leaf]]:
    """Each sentence's tokens and leaf, without changing the Doc."""
    return _read(doc, None)


def store_leaves(doc: Doc, chars: Iterable[Range], leaves: Iterable[Leaf]) -> None:
    """On the sentences with these characters, where they have none."""
    text = text_of(doc)
    for (start, end), leaf in zip(chars, leaves, strict=True):
        if not doc.user_data.get(key := _key(start, end)):
            # What lies before a Doc's start is known only once it is merged with another.
            leaf = leaf._replace(gap=None) if not start and leaf.gap == "paragraph" else leaf
            doc.user_data[key] = _stored(leaf, text, start)


def _read(doc: Doc, kind: str | None) -> tuple[list[Range], list[Leaf]]:
    text, tokens = text_of(doc), doc.to_array("IDX").tolist()
    leaves = _aligned(read(text, doc.lang_ or "en", kind), tokens)
    leaves = [leaf for leaf in leaves if text[leaf.opens : leaf.end].replace("\ufeff", "").strip()]
    firsts = [bisect_left(tokens, leaf.opens) if i else 0 for i, leaf in enumerate(leaves)]
    return list(pairwise([*firsts, len(doc)])), leaves


def stored_leaf(doc: Doc, chars: Range) -> Leaf | None:
    """Of the sentence with these characters."""
    if not (stored := doc.user_data.get(_key(*chars))):
        return None
    leaf = Leaf(**{"text": None} | stored).shifted(chars[0])
    return leaf if "text" in stored else leaf._replace(text=text_of(doc)[leaf.start : leaf.end])


def _key(start: int, end: int) -> Any:
    """Where `span._` keeps the value. Going through that is many times slower."""
    return "._.", LAYOUT, start, end


def _stored(leaf: Leaf, text: str, start: int) -> dict[str, Any]:
    """Its offsets count from its Span, so that they hold in a merged Doc."""
    usual = Leaf._field_defaults | {"text": text[leaf.start : leaf.end]}
    fields = leaf.shifted(-start)._asdict().items()
    return {name: value for name, value in fields if name not in usual or value != usual[name]}


def _aligned(leaves: list[Leaf], tokens: list[int]) -> list[Leaf]:
    """Make each leaf open at a token. One that two leaves share goes to the sentence."""
    aligned = leaves[:1]
    for leaf in leaves[1:]:
        last, index = aligned[-1], bisect_right(tokens, leaf.opens)
        token = tokens[index - 1]
        if token == leaf.opens > last.opens:
            aligned.append(leaf)
        elif not leaf.text:
            if index < len(tokens) and last.opens < tokens[index] < leaf.end:
                aligned.append(leaf._replace(opens=tokens[index], start=tokens[index]))
        elif token > last.opens and (token >= last.end or not last.text):
            aligned[-1] = last._replace(end=min(last.end, token))
            aligned.append(leaf._replace(opens=token))
        elif not last.text:
            aligned[-1] = leaf._replace(opens=last.opens, item=leaf.item or last.item)
        else:
            held = last.held or leaf.held or leaf.gap != "sentence"
            joined = {"end": leaf.end, "text": f"{last.text} {leaf.text}", "stop": leaf.stop}
            aligned[-1] = last._replace(held=held, **joined)  # type: ignore[arg-type]
    return aligned


Span.set_extension(LAYOUT, default=None, force=True)
