"""The functions that the package exports."""

from collections.abc import Iterable
from functools import cache

import spacy
from spacy.language import Language

from .doc.sentences import check_sentences, is_blank, make_doc


def load(name: str = "base") -> Language:
    """An English pipeline with both components, on a shipped model, a folder or a hub id."""
    nlp = spacy.blank("en")
    for component in ("sentence_orderer", "position_distribution"):
        nlp.add_pipe(component, config={"model": {"name": str(name)}})
    nlp.initialize()
    return nlp


def order(sentences: Iterable[str], *, nlp: Language | None = None) -> list[str]:
    """The same strings in their predicted order. Blank ones keep their places."""
    nlp = _default_pipeline() if nlp is None else nlp
    given = check_sentences(sentences)
    texts = [sentence for sentence in given if not is_blank(sentence)]
    ordered = (texts[index] for index in nlp(make_doc(nlp, texts))._.sent_order)
    return [sentence if is_blank(sentence) else next(ordered) for sentence in given]


@cache
def _default_pipeline() -> Language:
    return load()
