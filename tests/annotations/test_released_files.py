"""Files that earlier releases wrote, which every later one must open."""

import json

import numpy as np
import pytest
import spacy
from helpers import ROOT
from spacy.tokens import DocBin

from spacy_sentorder import alternatives, load, render

FORMAT_1 = ROOT / "tests/fixtures/format-1"
FORMAT_2 = ROOT / "tests/fixtures/format-2"


@pytest.fixture
def stored():
    return next(DocBin().from_disk(FORMAT_1 / "docs.spacy").get_docs(spacy.blank("en").vocab))


def test_a_docbin_keeps_its_results(stored):
    assert stored._.sent_order == [3, 1, 0, 2]
    assert len(stored._.summary_sents) == 3
    assert "Third cats ran." in render(stored)
    with pytest.raises(ValueError, match="Run 'sentence_orderer' on it again"):
        _ = stored._.order_coherence


@pytest.mark.parametrize("open_it", [lambda: spacy.load("pipeline"), lambda: load("checkpoint")])
def test_a_model_gives_the_same_scores_and_every_newer_result(stored, open_it, monkeypatch):
    monkeypatch.chdir(FORMAT_1)
    doc = open_it()(stored.text)
    assert doc._.precedence == pytest.approx(stored._.precedence, abs=0.005)
    assert doc._.ppd == pytest.approx(stored._.ppd, abs=0.005)
    assert 0 < doc._.order_coherence < 1
    assert doc._.section_spans


@pytest.mark.parametrize("open_it", [lambda: spacy.load("pipeline"), lambda: load("checkpoint")])
def test_format_2_gives_the_results_that_it_stored(open_it, monkeypatch):
    monkeypatch.chdir(FORMAT_2)
    nlp = open_it()
    [stored] = DocBin().from_disk("docs.spacy").get_docs(nlp.vocab)
    doc = nlp(stored.text)
    for name in ("precedence", "ppd", "order_coherence", "order_confidence"):
        assert doc._.get(name) == pytest.approx(stored._.get(name), abs=0.005)
    assert stored._.sent_order == [0, 1, 4, 3, 2]
    assert stored._.revised_text.startswith("Cats And Dogs\n\n")


def test_a_papers_network_of_format_2_gives_the_same_scores():
    doc = load(FORMAT_2 / "ltsort")(
        "Third cats ran. First dogs slept well. Second cats slept here."
    )
    assert doc._.precedence[0] == pytest.approx([0.5, 0.559, 0.604], abs=0.005)


FORMAT_3 = ROOT / "tests/fixtures/format-3"
EXPECTED = json.loads((FORMAT_3 / "expected.json").read_bytes())


def values_of(doc):
    values = {name: doc._.get(name) for name in EXPECTED[0] if name != "alternatives"}
    values |= {name: values[name].tolist() for name in ("precedence", "ppd")}
    values |= {n: [span.text for span in values[n]] for n in ("summary_sents", "section_spans")}
    values["order_moves"] = [[move.sent.text, *move[1:]] for move in values["order_moves"]]
    return values | {
        "alternatives": [[o, pytest.approx(p, rel=1e-9)] for o, p in alternatives(doc, 4)]
    }


def test_docs_of_format_3_keep_their_exact_values():
    docs = DocBin().from_disk(FORMAT_3 / "docs.spacy").get_docs(spacy.blank("en").vocab)
    assert [values_of(doc) for doc in docs] == EXPECTED


@pytest.mark.parametrize("open_it", [lambda: spacy.load("pipeline"), lambda: load("checkpoint")])
def test_format_3_gives_the_results_that_it_stored(open_it, monkeypatch):
    monkeypatch.chdir(FORMAT_3)
    doc = open_it()(
        "Cats And Dogs\n\nThird cats ran. First dogs slept well. Second cats slept here."
    )
    for name in ("precedence", "ppd", "order_coherence", "order_confidence"):
        assert doc._.get(name) == pytest.approx(np.array(EXPECTED[0][name]), abs=0.005)
