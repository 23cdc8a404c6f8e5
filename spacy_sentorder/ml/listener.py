"""The one-pass heads on a spacy-transformers `transformer` that other components share."""

from collections.abc import Callable, Iterable
from itertools import chain, pairwise
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import registry
from thinc.api import ArgsKwargs, Linear, Model, PyTorchWrapper_v2, torch2xp, xp2torch
from thinc.types import Floats2d

from ..annotations.sentences import Sentence, find_sentences
from ..decode.scores import Scores, score_from
from ..nn.base import pair_gradients, to_scores
from ..nn.heads import Heads
from .architectures import SetModel
from .engine import Sets, TrainingSets, as_sets

_REMEDY = 'Set its get_spans to "spacy_sentorder.sentences.v1".'


@registry.architectures("spacy_sentorder.Listener.v1")
def build_listener(
    tok2vec: Model[list[Doc], list[Floats2d]], width: int = 256, quantiles: int = 10
) -> SetModel:
    """`tok2vec` is a spacy-transformers TransformerListener."""
    if not tok2vec.has_ref("listener"):
        raise ValueError("tok2vec must be a spacy-transformers.TransformerListener.v1.")
    heads: Model = PyTorchWrapper_v2(
        Heads(width, width, quantiles, judges=True), _heads_inputs, _heads_outputs
    )
    return Model(
        "sentorder_listener",
        _forward,
        init=_init,
        layers=[tok2vec, Linear(nO=width), heads],
        refs={"tok2vec": tok2vec},
        attrs={"quantiles": quantiles},
    )


def bare_sentences(docs: Iterable[Doc]) -> list[list[Span]]:
    """A span getter that sets list markers and white space apart from each sentence.

    They stay as spans, since spacy-transformers misaligns the tokens after a gap.
    """
    spans = []
    for doc in docs:
        edges = {at for bare in map(_bare, find_sentences(doc)) for at in (bare.start, bare.end)}
        spans.append([doc[start:end] for start, end in pairwise(sorted({0, len(doc), *edges}))])
    return spans


def find_upstream(model: Model, nlp: Language) -> list[Any]:
    """The transformers that a model listens to. One that could see the given order is refused."""
    if model.name != "sentorder_listener":
        return []
    from spacy_transformers.span_getters import get_sent_spans

    wanted = model.layers[0].get_ref("listener").upstream_name  # type: ignore[attr-defined]
    found = []
    for name, component in nlp.components:
        getter = getattr(getattr(component, "model", None), "attrs", {}).get("get_spans")
        if getter and wanted in ("*", name):
            if getter not in (bare_sentences, get_sent_spans):
                raise ValueError(
                    f"'{name}' reads spans that cross sentences, so it would leak their given "
                    f"order. {_REMEDY}"
                )
            model.attrs["reads_markers"] = getter is get_sent_spans
            found.append(component)
    return found


def create_span_getter() -> Callable[[Iterable[Doc]], list[list[Span]]]:
    return bare_sentences


def _bare(sentence: Sentence) -> Span:
    return sentence.moved_to(sentence.span.doc).span


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    tok2vec, narrow, _ = model.layers
    if not tok2vec.get_ref("listener").has_dim("nO"):
        raise ValueError("Add a `transformer` component before those that listen to it.")
    narrow.initialize(X=model.ops.alloc2f(1, tok2vec.get_ref("listener").get_dim("nO")))


def _forward(model: Model, sets: Sets, is_train: bool) -> tuple[list[Scores], Callable]:
    tok2vec, narrow, heads = model.layers
    sets = as_sets(sets)
    spans = [_bare(sentence) for sentence in chain(*sets)]
    if model.attrs.get("reads_markers") and any(
        s.span.doc[s.span.start : bare.start].text.strip()
        for s, bare in zip(chain(*sets), spans, strict=True)
    ):
        raise ValueError(f"The transformer reads list markers, which leak the order. {_REMEDY}")
    if not (sets and all(sets)):  # never in training
        scores = score_from(1, model.predict, sets, model.attrs["quantiles"])
        return scores, lambda gradients: None
    docs = sets.docs if isinstance(sets, TrainingSets) else [*dict.fromkeys(s.doc for s in spans)]
    if not is_train and any(doc._.trf_data is None for doc in docs):
        raise ValueError("This model listens to a `transformer`, which has not run on the Doc.")
    tokens, backprop_tokens = tok2vec(docs, is_train)
    of_doc = dict(zip(docs, tokens, strict=True))
    means = model.ops.xp.stack([of_doc[s.doc][s.start : s.end].mean(axis=0) for s in spans])
    vectors, backprop_narrow = narrow(means, is_train)
    scores, backprop_heads = heads((vectors, [len(s) for s in sets]), is_train)

    def backprop(gradients: list[Scores]) -> None:
        d_tokens = {doc: model.ops.xp.zeros_like(array) for doc, array in of_doc.items()}
        for span, d_mean in zip(spans, backprop_narrow(backprop_heads(gradients)), strict=True):
            d_tokens[span.doc][span.start : span.end] += d_mean / len(span)
        backprop_tokens(list(d_tokens.values()))

    return scores, backprop


def _heads_inputs(model: Model, inputs: Any, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    array, sizes = inputs
    vectors = xp2torch(array, device=next(model.shims[0]._model.parameters()).device)
    # Each sentence was read alone, as a window of its own.
    arguments = vectors.requires_grad_(is_train), sizes, np.arange(len(vectors))
    return ArgsKwargs(arguments, {}), lambda gradients: torch2xp(gradients.args[0])


def _heads_outputs(model: Model, both: Any, is_train: bool) -> tuple[list[Scores], Callable]:
    outputs = both[1]

    def backprop(gradients: list[Scores]) -> ArgsKwargs:
        tensors, parts = zip(*pair_gradients(outputs, gradients), strict=True)
        return ArgsKwargs((tensors,), {"grad_tensors": parts})

    return [to_scores(output) for output in outputs], backprop
