"""The functions that the package exports."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from .annotations.constraints import set_rules
from .annotations.sentences import check_sentences, is_blank, make_doc
from .annotations.sets import ordered_sets
from .components.pipelines import ORDERER, POSITIONS, blank_pipeline, load_models
from .decode.rules import Rule
from .segment.languages import wrong_language
from .training import calibration
from .training.samples import Sample


def load(name: str = "base", lang: str = "en") -> Language:
    """A pipeline with both components, on a shipped model, a folder or a hub id."""
    nlp = blank_pipeline(str(name), {ORDERER: {}, POSITIONS: {}}, lang)
    nlp.initialize()
    load_models(nlp)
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
    doc = _one_set(nlp, [given[index] for index in kept])
    set_rules(doc, rules)
    doc = _readable(nlp(doc)) if rules else nlp(doc)
    ordered = (given[kept[index]] for index in doc._.sent_order)
    return [sentence if is_blank(sentence) else next(ordered) for sentence in given]


def insertion_point(sentences: Iterable[str], new: str, *, nlp: Language | None = None) -> int:
    """The index at which `new` fits best among sentences that keep their order."""
    given = check_sentences(sentences)
    if not isinstance(new, str) or is_blank(new):
        raise ValueError(f"new must be a string with some text, not {new!r}.")
    kept = [index for index, sentence in enumerate(given) if not is_blank(sentence)]
    nlp = _default_pipeline() if nlp is None else nlp
    for own in ordered_sets(
        _readable(nlp(_one_set(nlp, [*(given[index] for index in kept), new])))
    ):
        members, posterior = [unit.start for unit in own.units], own.posterior()
        *rest, last = np.argsort(members)
        if members[last] == len(kept):
            place = posterior.insertion_scores(np.array(rest, dtype=int), last).argmax()
            return kept[members[rest[place - 1]]] + 1 if place else 0
    return len(given)


def calibrate(nlp: Language, texts: Iterable[Iterable[str]]) -> None:
    """Fit the pipeline's confidence, coherence, moves and sections on held-out texts, each a list
    of sentences in their true order."""
    kept = ([s for s in check_sentences(text) if not is_blank(s)] for text in texts)
    calibration.calibrate(nlp, [Sample(sentences, {}) for sentences in kept])


def _readable(doc: Doc) -> Doc:
    if language := doc._.unread_language:
        raise ValueError(wrong_language(language, doc.lang_))
    return doc


def _one_set(nlp: Language, sentences: list[str]) -> Doc:
    """On one line, so that they are one set under any scope."""
    return make_doc(nlp, [" ".join(sentence.split()) for sentence in sentences])


@cache
def _default_pipeline() -> Language:
    return blank_pipeline("base", {ORDERER: {"review": []}})
