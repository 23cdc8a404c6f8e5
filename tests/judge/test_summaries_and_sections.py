"""Summaries, sections, breaks and roles."""

import numpy as np
import pytest
import spacy
from helpers import ORACLE, numbered
from hypothesis import given
from hypothesis import strategies as st

from spacy_sentorder import make_doc, summarize
from spacy_sentorder.decode.calibration import FORMAT_3
from spacy_sentorder.judge.positions import ppd_breaks, true_quantiles
from spacy_sentorder.judge.sections import rising_runs, section_starts

NEWS = [
    "Storm Ada flooded Harwick harbour and sank twelve boats on day 1.",
    "Storm Ada flooded Harwick harbour and sank twelve boats on day 2.",
    "The mayor promised money for repairs to the sea wall on day 3.",
    "It was as it had been on day 4.",
    "Repairs to the sea wall will take money, the mayor said on day 5.",
]


def texts(spans):
    return [span.text for span in spans]


def test_a_summary_is_central_and_does_not_repeat_itself(oracle):
    doc = oracle(make_doc(oracle, NEWS))
    assert texts(summarize(doc, sentences=2)) == [NEWS[0], NEWS[2]]
    assert summarize(doc) == doc._.summary_sents == summarize(doc, sentences=3)
    assert texts(summarize(doc, sentences=99)) == NEWS


def test_a_summary_of_a_reversed_text_does_not_trust_its_order(oracle):
    assert texts(summarize(oracle(make_doc(oracle, NEWS[::-1])), sentences=1)) == NEWS[:1]


@given(st.integers(0, 70))
def test_a_word_budget_holds_and_is_used(oracle, words):
    summary = texts(summarize(oracle(make_doc(oracle, NEWS)), words=words))
    left = words - len(" ".join(summary).split())
    assert 0 <= left < min((len(s.split()) for s in NEWS if s not in summary), default=99)
    assert summary == [sentence for sentence in NEWS if sentence in summary]


def test_a_negative_budget_is_refused(oracle):
    with pytest.raises(ValueError, match="words must be"):
        summarize(oracle("Hi."), words=-1)


def test_the_papers_methods():
    nlp = spacy.blank("en")
    config = {"model": ORACLE, "summary_method": "ppd", "section_method": "ppd", "summary_size": 2}
    nlp.add_pipe("position_distribution", config=config)
    doc = nlp(" ".join(numbered(*range(0, 30, 2), *range(1, 30, 2))))
    assert texts(doc._.summary_sents) == numbered(0, 1)
    assert [len(list(section.sents)) for section in doc._.section_spans] == [15, 15]
    assert doc._.ppd_breaks == [15]


@pytest.mark.parametrize("sizes", [[6], [5, 4], [7, 30, 5, 12, 9]])
def test_sections_cover_the_doc_and_follow_its_topics(oracle, sizes):
    parts = [numbered(*range(100 * i, 100 * i + size)) for i, size in enumerate(sizes)]
    doc = oracle("\n " + " ".join(sum(parts, [])) + "\n")
    assert "".join(section.text_with_ws for section in doc._.section_spans) == doc.text
    assert [section.text.strip() for section in doc._.section_spans] == list(map(" ".join, parts))


def test_sections_keep_paragraphs_whole():
    logits = np.array([-9, -9, -9, 3, 1, -9, -9, -9.0])
    assert section_starts(logits, [range(8)], FORMAT_3.sections) == [3]
    assert section_starts(logits, [range(4), range(4, 8)], FORMAT_3.sections) == [4]


def test_headings_start_sections(oracle):
    parts = [f"## Part\n\n{' '.join(numbered(n, n + 1))}" for n in (1, 3)]
    doc = oracle("# Title\n\n" + "\n\n".join(parts))
    assert [s.text.strip() for s in doc._.section_spans] == ["# Title\n\n" + parts[0], parts[1]]


@pytest.mark.parametrize("n", [1, 2, 3, 10, 50])
def test_a_sound_text_has_no_breaks_and_one_run(n):
    assert ppd_breaks(true_quantiles(n, 10)) == rising_runs(true_quantiles(n, 10)) == []


def test_roles(oracle):
    doc = oracle(" ".join(numbered(2, 0, 1)))
    assert [sent._.role for sent in doc.sents] == ["closing", "opening", "body"]


def test_a_longer_text_needs_more_evidence_for_a_section():
    logits = np.full(200, -9.0)
    logits[[5, 15]] = 1, 3
    assert section_starts(logits[:20], [], FORMAT_3.sections) == [5, 15]
    assert section_starts(logits, [], FORMAT_3.sections) == [15]
