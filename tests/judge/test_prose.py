"""Coherence is low for what is not prose, in whatever order it stands."""

from itertools import batched

import numpy as np
import pytest
from helpers import oracle_pipeline, random_scores
from hypothesis import given
from hypothesis import strategies as st

from spacy_sentorder import make_doc
from spacy_sentorder.evaluation.junk import evaluate_junk
from spacy_sentorder.judge.prose import COLUMNS, prose_evidence
from spacy_sentorder.training.calibration import calibrate
from spacy_sentorder.training.samples import Sample

ANIMALS = ["cat", "dog", "horse", "mouse", "sheep", "goat", "camel", "tiger", "otter", "badger"]


def stories(count):
    rng = np.random.default_rng(0)
    forms = (
        "On day 0 a {} met the {}.",
        "By day 1 the {} had found a {}.",
        "Day 2 was for {} or {}.",
    )
    return [[form.format(*rng.choice(ANIMALS, 2)) for form in forms] for _ in range(count)]


@pytest.fixture(scope="module")
def fitted():
    calibrate(nlp := oracle_pipeline(), [Sample(own, {}) for own in stories(120)], fits="others")
    return nlp


@given(st.lists(st.text("the cat.", max_size=30), min_size=2, max_size=6), st.integers(0, 99))
def test_the_evidence_ignores_the_order(sentences, seed):
    rng = np.random.default_rng(seed)
    scores, order = random_scores(len(sentences), rng), rng.permutation(len(sentences))
    evidence = prose_evidence(scores, sentences, {"the"})
    assert evidence.shape == (COLUMNS,)
    shuffled = prose_evidence(scores.take(order), [sentences[i] for i in order], {"the"})
    assert shuffled == pytest.approx(evidence)


def test_a_language_with_no_list_of_stop_words_is_not_taken_to_lack_them():
    [text], scores = stories(1), random_scores(3, np.random.default_rng(0))
    listed = prose_evidence(scores, text, {"on", "a", "the", "by", "had", "was", "for", "or"})
    assert prose_evidence(scores, text, set()).tolist() == listed.tolist()
    assert prose_evidence(scores, text, {"und"}).tolist() != listed.tolist()


@pytest.mark.parametrize("words", ["cheap camel hats goat shoes", "and the goat " * 6])
def test_junk_scores_low_though_its_order_is_right(fitted, oracle, words):
    bad = [f"Item {number} {words}." for number in range(3)]
    assert oracle(make_doc(oracle, bad))._.order_coherence > 0.9
    real, junk = (fitted(make_doc(fitted, own))._.order_coherence for own in (*stories(1), bad))
    assert junk < 0.5 < 0.8 < real


def test_evaluation_cuts_where_nine_tenths_of_the_prose_stay(fitted):
    results = evaluate_junk(fitted, [Sample(own, {}) for own in stories(42)])
    assert (results["taught"]["texts"], results["unseen"]["texts"]) == (24, 18)
    assert results["prose"]["dropped"] <= 0.1 and results["  loop"]["dropped"] == 1
    assert results["  loop"]["median"] < results["prose"]["cut"] <= results["prose"]["median"]


def test_long_texts_give_long_junk_and_rows_of_their_own(oracle):
    long = [[*a, *b, *c, *d] for a, b, c, d in batched(stories(56), 4, strict=True)]
    results = evaluate_junk(oracle, [Sample(own, {}) for own in (*long, *stories(14))])
    assert [results[f"  prose of {n} sentences"]["texts"] for n in ("2-5", "11-20")] == [14, 14]
    assert results["  junk of 11-20 sentences"]["texts"] >= 8
