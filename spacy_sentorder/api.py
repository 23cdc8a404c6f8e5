"""The functions that the package exports."""

from collections.abc import Iterable
from functools import cache

import spacy
from spacy.language import Language

from .algorithms.rules import Rule
from .doc.known import set_rules
from .doc.sentences import check_sentences, is_blank, make_doc


def load(name: str = "base") -> Language:
    """An English pipeline with both components, on a shipped model, a folder or a hub id."""
    nlp = spacy.blank("en")
    for component in ("sentence_orderer", "position_distribution"):
        nlp.add_pipe(component, config={"model": {"name": str(name)}})
    nlp.initialize()
    return nlp


def order(
    sentences: Iterable[str],
    *,
    first: int | None = None,
    last: int | None = None,
    before: Iterable[tuple[int, int]] = (),
    nlp: Language | None = None,
) -> list[str]:
    """The same strings in their predicted order. Blank ones keep their places.

    `first` and `last` are indices into `sentences`, and `before` holds pairs of them.
    """
    given = check_sentences(sentences)
    kept = [index for index, sentence in enumerate(given) if not is_blank(sentence)]
    numbers = {index: number for number, index in enumerate(kept)}

    def number(index: int, name: str) -> int:
        if index not in numbers:
            raise ValueError(f"In {name}, {index!r} is not the index of a non-blank sentence.")
        return numbers[index]

    rules = []
    for name, index, place in ((f"first={first}", first, 0), (f"last={last}", last, len(kept) - 1)):
        if index is not None:
            rules.append(Rule(name, number(index, name), place=place))
    for pair in before:
        if isinstance(pair, int) or len(pair) != 2:
            raise TypeError("before takes a list of pairs, such as [(2, 0)].")
        name = f"before=({pair[0]}, {pair[1]})"
        rules.append(Rule(name, number(pair[0], name), before=number(pair[1], name)))

    nlp = _default_pipeline() if nlp is None else nlp
    doc = make_doc(nlp, [given[index] for index in kept])
    set_rules(doc, rules)
    ordered = (given[kept[index]] for index in nlp(doc)._.sent_order)
    return [sentence if is_blank(sentence) else next(ordered) for sentence in given]


@cache
def _default_pipeline() -> Language:
    return load()
