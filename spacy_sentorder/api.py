"""The functions that the package exports."""

import warnings
from collections.abc import Iterable
from functools import cache
from numbers import Real

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from .annotations import summary
from .annotations.boundaries import store_leaves
from .annotations.cache import text_of
from .annotations.constraints import set_rules
from .annotations.sentences import PASSAGES, check_sentences, is_blank, make_doc, sentence_bounds
from .annotations.sets import ordered_sets
from .components.base import SentenceSetPipe
from .components.orderer import SentenceOrderer
from .components.pipelines import ORDERER, POSITIONS, blank_pipeline, load_models
from .components.positions import reader_of
from .components.units import order_apart
from .decode.rules import Rule
from .segment.choices import check_choice
from .segment.formats import read
from .segment.languages import wrong_language
from .segment.outline import section_text
from .segment.siblings import UNITS
from .segment.tree import Leaf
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
    before: Iterable[tuple[int, int]] | None = (),
    unit: str | None = None,
    nlp: Language | None = None,
) -> list[str]:
    """The same strings in their predicted order. Blank ones keep their places.

    `first` and `last` are indices into `sentences`, and `before` holds pairs of them. `unit`
    says what each string is; by default, the pipeline's unit.
    """
    given = check_sentences(sentences)
    kept = [index for index, sentence in enumerate(given) if not is_blank(sentence)]
    numbers = {index: number for number, index in enumerate(kept)}

    def number(index: int, name: str) -> int:
        if (
            not isinstance(index, int | np.integer)
            or (own := numbers.get(index + len(given) * (index < 0))) is None
        ):
            raise ValueError(f"In {name}, {index!r} is not the index of a non-blank sentence.")
        return own

    rules = []
    for name, index, place in ((f"first={first}", first, 0), (f"last={last}", last, len(kept) - 1)):
        if index is not None:
            rules.append(Rule(name, number(index, name), place=place))
    for pair in () if before is None else before:
        if isinstance(pair, int) or len(pair) != 2:
            raise TypeError("before takes a list of pairs, such as [(2, 0)].")
        name = f"before=({pair[0]}, {pair[1]})"
        if number(pair[0], name) == number(pair[1], name):
            raise ValueError(f"No order can satisfy {name}. It names one sentence twice.")
        rules.append(Rule(name, number(pair[0], name), before=number(pair[1], name)))

    nlp = _pipeline(nlp)
    doc = _one_set(nlp, [given[index] for index in kept], unit)
    set_rules(doc, rules)
    doc = _readable(nlp(doc)) if rules else nlp(doc)
    if language := doc._.unread_language:
        warnings.warn(f"Nothing was moved. {wrong_language(language, doc.lang_)}", stacklevel=2)
    ordered = (given[kept[index]] for index in doc._.sent_order)
    return [sentence if is_blank(sentence) else next(ordered) for sentence in given]


def insertion_point(
    sentences: Iterable[str], new: str, *, unit: str | None = None, nlp: Language | None = None
) -> int:
    """The index at which `new` fits best among sentences, or larger units, in a fixed order."""
    given = check_sentences(sentences)
    if not isinstance(new, str) or is_blank(new):
        raise ValueError(f"new must be a string with some text, not {new!r}.")
    kept = [index for index, sentence in enumerate(given) if not is_blank(sentence)]
    nlp = _pipeline(nlp)
    doc = _one_set(nlp, [*(given[index] for index in kept), new], unit)
    for own in ordered_sets(_readable(nlp(doc))):
        members, posterior = [member.start for member in own.units], own.posterior()
        *rest, last = np.argsort(members).tolist()
        if members[last] == len(kept):
            place = posterior.insertion_scores(np.array(rest, dtype=int), last).argmax()
            return kept[members[rest[place - 1]]] + 1 if place else 0
    return len(given)


def summarize(
    doc: Doc | Iterable[Doc],
    *,
    sentences: int | None = None,
    words: int | None = None,
    nlp: Language | None = None,
) -> list[Span]:
    """The best sentences that fit both budgets, without repeats. A warning says why, if none does.

    One Doc's stand in text order. Those of several, whose `span.doc` is each one's source, are
    ordered by `nlp`; by default, by the model that read them, or `base` if that is gone.
    """
    for name, budget in (("sentences", sentences), ("words", words)):
        if not isinstance(budget, Real | None):
            raise TypeError(f"{name} must be a number, not {budget!r}.")
        if budget is not None and budget < 0:
            raise ValueError(f"{name} must be 0 or more, not {budget}.")
    docs = [doc] if isinstance(doc, Doc) else list(doc)
    if not all(isinstance(own, Doc) for own in docs):
        raise TypeError("Expected a Doc or several. For raw texts use nlp.pipe(texts).")
    if len(docs) == 1:
        spans = summary.summarize(docs[0], sentences=sentences, words=words)
    else:
        chosen = summary.summarize_together(docs, sentences=sentences, words=words)
        if len(chosen) > 1:
            chosen = order_apart(_model_for(chosen[0].span.doc, nlp), chosen)
        spans = [sentence.span for sentence in chosen]
    if not spans and 0 not in (sentences, words):
        warnings.warn(f"The summary is empty. {summary.why_empty(docs)}", stacklevel=2)
    elif unread := [number for number, own in enumerate(docs) if own._.unread_language]:
        warnings.warn(f"Docs {unread} are in another language, and were left out.", stacklevel=2)
    return spans


def calibrate(nlp: Language, texts: Iterable[Iterable[str]]) -> None:
    """Fit the pipeline's confidence, coherence, moves and sections on held-out texts, each a list
    of sentences in their true order."""
    kept = ([s for s in check_sentences(text) if not is_blank(s)] for text in texts)
    calibration.calibrate(nlp, [Sample(sentences, {}) for sentences in kept])


def _model_for(doc: Doc, nlp: Language | None) -> SentenceSetPipe:
    if nlp is None and (reader := reader_of(doc)):
        return reader
    for _, pipe in _pipeline(nlp, doc.lang_ or "en").pipeline:
        if isinstance(pipe, SentenceSetPipe):
            return pipe
    raise ValueError(f"The pipeline has no {ORDERER}.")


def _readable(doc: Doc) -> Doc:
    if language := doc._.unread_language:
        raise ValueError(wrong_language(language, doc.lang_))
    return doc


def _one_set(nlp: Language, texts: list[str], unit: str | None) -> Doc:
    """A Doc with a sentence for each text, laid out so that the pipeline orders them as one set."""
    moved = next((p.unit for _, p in nlp.pipeline if isinstance(p, SentenceOrderer)), "sentence")
    if large := check_choice("unit", unit or moved, UNITS) != "sentence":
        found = (read(text, nlp.lang or "en") for text in texts)
        texts = [
            section_text(text, leaves) if any(own.text or own.heading for own in leaves) else text
            for text, leaves in zip(texts, found, strict=True)
        ]
    doc = make_doc(nlp, [" ".join(text.split()) for text in texts])
    if moved != "sentence":
        bounds, heading = sentence_bounds(doc)[1], int(moved == "section")
        leaves = [Leaf(a, a, b, text_of(doc)[a:b], "paragraph", heading) for a, b in bounds]
        doc.user_data.clear()
        store_leaves(doc, bounds, leaves)
    if large:
        doc.user_data[PASSAGES] = True
    return doc


def _pipeline(nlp: Language | None, lang: str = "en") -> Language:
    if not isinstance(nlp, Language | None):
        raise TypeError(f'nlp takes a pipeline, such as load("fast"), not {nlp!r}.')
    return _default_pipeline(lang) if nlp is None else nlp


@cache
def _default_pipeline(lang: str) -> Language:
    return blank_pipeline("base", {ORDERER: {"review": []}}, lang)
