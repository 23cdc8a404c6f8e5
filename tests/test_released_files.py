"""Files that earlier releases wrote, which every later one must open."""

import pytest
import spacy
from helpers import ROOT
from spacy.tokens import DocBin

from spacy_sentorder import load, render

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
