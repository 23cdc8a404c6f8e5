"""The order in which sentences are given must not reach the answer."""

import random

import numpy as np
import pytest
import spacy
import srsly
from helpers import COMPONENTS, WORDS, counted_texts, random_scores
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.training import Example
from thinc.api import Model

from spacy_sentorder import make_doc, order
from spacy_sentorder.decode.decoders import DECODERS
from spacy_sentorder.decode.scores import Scores
from spacy_sentorder.evaluation.common import read_samples
from spacy_sentorder.evaluation.order import evaluate_order
from spacy_sentorder.training.scorers import create_order_scorer


@spacy.registry.architectures("test.Ignorant.v1")
def build_ignorant(name: str):
    rng = np.random.default_rng(0)

    def score(n):
        if name == "constant":
            return Scores.zeros(n, 10)
        return Scores(*map(np.sign, random_scores(n, rng)[:3]))

    return Model(name, lambda model, sets, is_train: ([score(len(s)) for s in sets], None))


def ignorant_pipeline(name, decoder, **orderer):
    nlp = spacy.blank("en")
    model = {"@architectures": "test.Ignorant.v1", "name": name}
    nlp.add_pipe("sentence_orderer", config={"model": model, "decoder": decoder} | orderer)
    nlp.add_pipe("position_distribution", config={"model": model})
    return nlp


sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=20).map(" ".join)


@pytest.fixture(scope="module", params=list(DECODERS))
def pipelines(make_nlp, request):
    decoder = request.param
    refined = [make_nlp(refine=1)] if decoder == "best" else []
    return make_nlp(decoder=decoder), ignorant_pipeline("constant", decoder), *refined


@settings(max_examples=25)
@given(st.lists(sentences, min_size=2, max_size=16), st.randoms())
def test_any_input_order_gives_the_same_answer(pipelines, texts, rng):
    def answers(pipeline, given_order):
        doc = pipeline(make_doc(pipeline, given_order))
        # A few words can look foreign, and are then left as they were given.
        return doc._.unread_language or (
            [sent.text for sent in doc._.ordered_sents],
            [given_order[index] for index in doc._.ppd_order],
            doc._.order_confidence,
            sorted(doc._.ppd.tolist()),
        )

    texts += texts[:1]
    for pipeline in pipelines:
        assert answers(pipeline, texts) == answers(pipeline, rng.sample(texts, len(texts)))


@pytest.mark.parametrize(
    ("model", "decoder"), [("coin", "best"), *(("constant", own) for own in DECODERS)]
)
def test_a_model_that_knows_nothing_scores_zero(model, decoder, tmp_path):
    nlp = ignorant_pipeline(model, decoder, review=[])
    if decoder != "best":  # positions depend on no decoder
        nlp.remove_pipe("position_distribution")
    # The alphabet and the length both give the order away here, as does the index.
    rng = random.Random(0)
    texts = [[f"{'ABCDEF'[i] * (i + 1)} {rng.random()}." for i in range(6)] for _ in range(400)]
    srsly.write_jsonl(tmp_path / "t.jsonl", [{"sentences": text} for text in texts])
    shuffled = evaluate_order(nlp, read_samples(tmp_path / "t.jsonl", nlp))
    unshuffled = nlp.evaluate([Example(make_doc(nlp, t), make_doc(nlp, t)) for t in texts])
    names = dict(zip(COMPONENTS, ("order_tau", "ppd_tau"), strict=True))
    for name in nlp.pipe_names:
        assert [shuffled[name]["tau"], unshuffled[names[name]]] == pytest.approx([0, 0], abs=0.06)
    nlp.select_pipes(enable="sentence_orderer")
    assert sum(order(text, nlp=nlp) == text for text in texts) < 5


def test_paragraph_breaks_dont_leak_into_a_score(make_nlp):
    nlp = make_nlp(scope="paragraph")
    texts = ["\n\n".join(text) for text in counted_texts(100)]
    scores = nlp.evaluate([Example(nlp.make_doc(text), nlp.make_doc(text)) for text in texts])
    assert scores["order_tau"] < 0.7


def test_the_scorer_refuses_unshuffled_examples(nlp):
    doc = nlp("First cats ran. Second dogs slept.")
    with pytest.raises(ValueError, match="not shuffled"):
        create_order_scorer()([Example(doc, doc)])


def test_paragraphs_are_compared_blind_to_the_order_inside_them(make_nlp):
    nlp = make_nlp(["sentence_orderer"], review=[])
    parts = [["Third cats ran.", "Dogs sang here."], ["First dogs slept.", "Birds ran well."]]
    forward, backward = (nlp("\n\n".join(" ".join(p[::step]) for p in parts)) for step in (1, -1))
    assert forward._.ordered_text == backward._.ordered_text
    assert forward._.precedence[0, 2] == backward._.precedence[0, 2]


def test_sentences_that_read_alike_are_ordered_by_how_they_were_typed(nlp):
    twins = ["“Cats” ran.", '"Cats" ran.', "Dogs slept."]
    assert order(twins, nlp=nlp) == order(twins[::-1], nlp=nlp)
