"""Files that earlier releases wrote, which every later one must open."""

import pytest
import spacy
from helpers import ROOT
from spacy.tokens import DocBin

from spacy_sentorder import load, render

FORMAT_1 = ROOT / "tests/fixtures/format-1"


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
