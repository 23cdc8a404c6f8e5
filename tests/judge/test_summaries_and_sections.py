"""Summaries, sections, breaks and roles."""

import json
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
import spacy
from helpers import ORACLE, numbered
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_sentorder import make_doc, summarize
from spacy_sentorder.decode.calibration import FORMAT_3
from spacy_sentorder.evaluation.summaries import evaluate_summaries
from spacy_sentorder.judge.positions import ppd_breaks, true_quantiles
from spacy_sentorder.judge.sections import rising_runs, section_starts
from spacy_sentorder.judge.summaries import cover
from spacy_sentorder.segment.formats import read
from spacy_sentorder.segment.fragments import stand_alone
from spacy_sentorder.training.samples import Sample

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


@pytest.mark.filterwarnings("ignore:The summary is empty")
@settings(max_examples=30)
@given(st.integers(0, 70))
def test_a_word_budget_holds_and_is_used(oracle, words):
    summary = texts(summarize(oracle(make_doc(oracle, NEWS)), words=words))
    left = words - len(" ".join(summary).split())
    assert 0 <= left < min((len(s.split()) for s in NEWS if s not in summary), default=99)
    assert summary == [sentence for sentence in NEWS if sentence in summary]


@pytest.mark.parametrize("budget", [{}, {"sentences": 9}, {"words": 99}])
def test_no_sentence_is_repeated_however_large_the_budget(oracle, budget):
    doc = oracle("The shop was closed. We went home. The shop was closed. THE SHOP was closed!")
    found = sorted(text.lower()[:-1] for text in texts(summarize(doc, **budget)))
    assert found == ["the shop was closed", "we went home"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("The shop was closed. We went home.", "the shortest has 3"),
        ("# Title\n\n```\nls\n```\n", "no prose"),
        ("Gestern wollten wir Brot kaufen, und deshalb gingen wir zu dem Bäcker.", "--lang"),
    ],
)
def test_an_empty_summary_says_why(oracle, cli, text, reason):
    for docs in (oracle(text), [oracle(text), oracle(text)]):
        with pytest.warns(UserWarning, match=reason):
            assert summarize(docs, words=2) == []
    for options in ([], ["--together"]):
        run = cli("summarize", "--words", 2, *options, stdin=text)
        assert (run.code, run.out) == (2, "") and reason in run.error


@pytest.mark.parametrize(
    "middle",
    [
        "Each storm report from Harwick consists of:\n\n- a date\n- a list of boats.\n- Tides",
        "The rate of storms in Harwick is\n\n$$\nr = n\n$$\n\nwhere n counts the storms.",
        "**Table 1:** Boats that the storm sank. All were insured.\n\n| A |\n| - |\n| 1 |",
        "Figure 2.1. Harwick harbour after the storm.",
        "Success! Well done.",
        "*This page is ours. We thank the harbour. Visit us there.*",
    ],
)
def test_a_summary_holds_only_sentences_that_stand_alone(oracle, middle):
    last = "Table 1 shows that money came in time."
    doc = oracle(f"# News\n\n{NEWS[0]}\n\n{middle}\n\n{last}")
    assert texts(doc._.summary_sents) == texts(summarize(doc, sentences=9))
    for docs in (doc, [doc, oracle(doc.text)]):
        assert {own.strip() for own in texts(summarize(docs, words=999))} == {NEWS[0], last}
    scored = [own for own in doc.sents if own._.summary_score is not None]
    assert {*sorted(scored, key=lambda own: own._.summary_score)[-2:]} == {*doc._.summary_sents}


def test_a_text_of_fragments_still_has_a_summary(oracle):
    slide = "# Plan\n\nWhy?\n\n- Cheaper boats\n- Higher sea wall\n- New harbour lights"
    assert len(oracle(slide)._.summary_sents) == 3


def test_several_docs_give_one_ordered_summary_without_repeats(oracle):
    parts = [NEWS[4], NEWS[0]], [NEWS[1], "Schools in Harwick opened again on day 9."], [NEWS[2]]
    docs = [oracle(make_doc(oracle, part)) for part in parts]
    summary = summarize(docs, sentences=9)
    days = [span.text[-2] for span in summary]
    assert days == sorted(days) and len({"1", "2"} & {*days}) == len({"3", "5"} & {*days}) == 1
    assert summary[-1].doc is docs[1]
    for others in permutations(docs):
        assert texts(summarize(iter(others), sentences=9)) == texts(summary)
    stored = [Doc(doc.vocab).from_bytes(doc.to_bytes()) for doc in docs]
    assert texts(summarize(stored, sentences=9, nlp=oracle)) == texts(summary)
    assert len(summarize(docs)) == 3
    assert 0 < sum(len(span.text.split()) for span in summarize(docs, words=25)) <= 25
    with pytest.raises(TypeError, match="nlp.pipe"):
        summarize(NEWS)


def test_the_command_names_each_sentences_source(cli, write):
    a, b = write("a.md", f"# News\n\n{NEWS[2]}\n"), write("b.txt", f"{NEWS[0]} {NEWS[2]} ")
    lines = cli("summarize", "--together", a, b).out.splitlines()
    assert lines[0] == f"{NEWS[0]} [{b}:1]" and len(lines) == 2
    assert lines[1] in (f"{NEWS[2]} [{a}:3]", f"{NEWS[2]} [{b}:1]")
    for row in map(json.loads, cli("summarize", "--together", "--json", a, b).out.splitlines()):
        assert Path(row["file"]).read_text()[row["start"] : row["end"]] == row["sentence"]


def test_a_long_text_pays_less_for_length_and_words_count_by_their_stems():
    weights, flat = FORMAT_3.summaries._replace(long_text=1.0, stem=5), np.ones(60)
    text = ["The flood of it.", "So it flooded."] + [f"w{i}" for i in range(58)]
    long = cover(text, {"the", "of", "it", "so"}, flat, weights)
    assert long[0] == pytest.approx(-4 * weights.word_cost / 2) and long[1] > long[2]
    two = cover(text, {"the", "of", "it", "so"}, flat, weights, texts=2)
    assert two[0] == pytest.approx(-4 * weights.word_cost)


def test_a_lead_section_stands_in_for_a_missing_summary(oracle):
    article = Sample([*numbered(1, 2, 3), *numbered(1, 2, 3), "It rained."], {"sections": [0, 3]})
    found = evaluate_summaries(oracle, [article, Sample(NEWS, {"sections": [0]})], {})["Lead-3"]
    assert (found["texts"], found["rouge1"]) == (1, 1)


def test_a_negative_budget_is_refused(oracle):
    with pytest.raises(ValueError, match="words must be"):
        summarize(oracle("Hi."), words=-1)
    with pytest.raises(TypeError, match="sentences must be"):
        summarize(oracle("Hi."), sentences="3")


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
    subjects = ["hives and bees", "railway bridges", "income tax", "garden soil", "choir songs"]
    parts = [
        [sentence.replace("went", f"on {subject} went") for sentence in part]
        for part, subject in zip(parts, subjects, strict=False)
    ]
    doc = oracle("\n " + " ".join(sum(parts, [])) + "\n")
    assert "".join(section.text_with_ws for section in doc._.section_spans) == doc.text
    assert [section.text.strip() for section in doc._.section_spans] == list(map(" ".join, parts))


def test_sections_keep_paragraphs_whole():
    logits = np.array([-9, -9, -9, 3, 1, -9, -9, -9.0])
    assert section_starts(logits, [range(8)]) == [3]
    assert section_starts(logits, [range(4), range(4, 8)]) == [4]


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


def test_evidence_that_is_spread_over_some_gaps_starts_one_section_at_its_peak():
    logits = np.full(100, -9.0)
    logits[20], logits[58:63] = -0.8, [-1.5, -1, -0.8, -1, -1.5]
    assert section_starts(logits, []) == [60]
    assert section_starts(logits[55:66], []) == []


def test_a_sure_section_may_be_short_in_a_text_of_long_ones():
    logits = np.full(200, -9.0)
    logits[[100, 104, 108]] = 5, 2, 5
    assert section_starts(logits, []) == [100, 104, 108]


def test_a_fractional_budget_is_never_passed(oracle):
    doc = oracle(" ".join(numbered(*range(8))))
    assert [len(summarize(doc, sentences=k)) for k in (2, 2.0, 2.5, 8 / 3)] == [2] * 4


@pytest.mark.parametrize("half", ["and so", "(and so)", '"and" so'])
def test_the_second_half_of_a_sentence_is_a_fragment_whatever_opens_it(half):
    parts = "The mill stood by the river.", "It had a wheel of oak,", f"{half} it ground corn."
    text = "\n\n".join([*parts, "The miller sold the flour in town."])
    assert stand_alone(text, read(text, "en", "markdown")) == [True, False, False, True]
