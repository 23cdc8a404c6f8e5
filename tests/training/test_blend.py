"""Blends of corpora, and the junk that is made from them."""

import gzip
import json
from collections import Counter

import numpy as np
import pytest
import spacy
import srsly
from helpers import ROOT, numbered
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_sentorder.annotations.examples import truth_of
from spacy_sentorder.annotations.truth import describe
from spacy_sentorder.training.corpus import Corpus
from spacy_sentorder.training.damage import Text
from spacy_sentorder.training.junk import TAUGHT, UNSEEN, junk
from spacy_sentorder.training.mix import Part, blend, read_blend

ARTICLE = {"sentences": [*"abcdefgh"], "paragraphs": [0, 2, 5], "sections": [0, 2]}


@pytest.fixture
def mix(tmp_path):
    def run(records, size, *parts):
        (tmp_path / "c").mkdir(exist_ok=True)
        lines = "\n".join(map(json.dumps, records))
        (tmp_path / "c/train.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
        return list(blend(parts, tmp_path, "train", size, seed=0))

    return run


def test_parts_have_their_shares_and_only_their_records(mix):
    records = [{"sentences": [by, "x"], "by": by} for by in "abc"]
    texts = mix(records, 100, Part("c", 3, only={"by": "a"}), Part("c", 1, only={"by": "b"}))
    assert Counter(text["sentences"][0] for text in texts) == {"a": 75, "b": 25}


def test_a_source_is_capped_while_others_are_left(mix):
    records = [{"sentences": [own, "x"], "source": own} for own in "a" * 200 + "bc" * 10]
    for size, most in ((20, 8), (60, 40)):
        texts = mix(records, size, Part("c", 1, cap=0.4))
        assert (len(texts), sum(text["sentences"][0] == "a" for text in texts)) == (size, most)


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("paragraphs", [{"sentences": [*"cde"]}, {"sentences": [*"fgh"]}]),
        (
            "units",
            [{"sentences": ["a b", "c d e", "f g h"], "sections": [0, 1], "unit": "paragraph"}],
        ),
        ("bodies", [{"sentences": [*"cdefgh"], "sections": [0], "summary": [*"ab"]}]),
    ],
)
def test_forms(mix, form, expected):
    assert mix([ARTICLE], len(expected), Part("c", 1, form=form)) == expected


def test_a_form_names_the_field_that_a_corpus_lacks(mix):
    with pytest.raises(ValueError, match="needs .*paragraphs"):
        mix([{"sentences": [*"abc"]}], 1, Part("c", 1, form="units"))


def test_the_shipped_blends_keep_to_fit_corpora(write):
    parts = [p for file in ROOT.glob("projects/weights/blends/*") for p in read_blend(file)]
    unseen = {"nips", "nips402", "roc", "sind", "openstax", "gum", "translations", "cnndm", "pages"}
    assert parts and not unseen & {part.corpus for part in parts}
    assert all(part.only for part in parts if part.corpus == "acl")
    with pytest.raises(ValueError, match="list of parts"):
        read_blend(write("bad.yml", "- {corpus: c, size: 1}"))


@settings(max_examples=30)
@given(
    st.lists(st.lists(st.text("ab .!é1 ", min_size=1).filter(str.strip), min_size=2), min_size=1)
)
def test_any_texts_give_junk_in_which_nothing_follows(corpus):
    texts = [Text(sentences, describe(len(sentences))) for sentences in corpus]
    for make in (TAUGHT | UNSEEN).values():
        sentences, truth = junk(texts, 0, np.random.default_rng(0), make)
        assert len({*truth["source"]}) == len(sentences) > 1 and truth["place"].all()
        assert all(map(str.strip, sentences))


def test_only_training_gets_junk_and_foreign_sentences(tmp_path):
    srsly.write_jsonl(path := tmp_path / "a.jsonl", [{"sentences": numbered(1, 2, 3)}] * 200)

    def kinds(train):
        truths = map(truth_of, Corpus(path, train=train, foreign=0.3, junk=0.2)(spacy.blank("en")))
        return Counter("junk" if t["place"].all() else len(t) > 3 for t in truths)

    assert kinds(False) == {False: 200}
    assert kinds(True) == pytest.approx({False: 100, True: 60, "junk": 40}, abs=15)
