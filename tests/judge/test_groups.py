"""Long sets are grouped by topic, and each group is read again."""

import random

import numpy as np
from helpers import WORDS, numbered, oracle_pipeline, random_scores
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_sentorder import make_doc, order
from spacy_sentorder.judge.groups import LARGEST_GROUP, LONG_SET, find_groups


@settings(max_examples=20)
@given(st.integers(2, 60), st.booleans())
def test_groups_are_small_and_apart(n, tied):
    scores = random_scores(n, np.random.default_rng(n))
    scores = scores.zeros_like() if tied else scores._replace(together=abs(scores.precedence))
    groups = find_groups(scores, [WORDS[i % 3] for i in range(n)], ())
    members = [index for group in groups for index in group]
    assert len({*members}) == len(members) and (groups or n < 4)
    assert all(1 < len(group) <= LARGEST_GROUP for group in groups)


def test_a_second_reading_of_each_topic_mends_what_the_first_missed(monkeypatch):
    pipe = (nlp := oracle_pipeline(review=[])).get_pipe("sentence_orderer")
    text, sizes = numbered(*(100 * topic + i for topic in range(4) for i in range(7))), []

    def read(sets, real=pipe.read):
        sizes.extend(map(len, sets))
        return [
            own._replace(
                precedence=own.precedence * (own.together < 0),
                successor=0 * own.successor,
                link=0 * own.link,
            )
            if len(own.together) >= LONG_SET
            else own
            for own in real(sets)
        ]

    monkeypatch.setattr(pipe, "read", read)
    assert order(text[::-1], nlp=nlp) == text
    assert sizes == [28, 7, 7, 7, 7]


def test_the_given_order_reaches_no_group(make_nlp):
    nlp, rng = make_nlp(["sentence_orderer"], review=[]), random.Random(0)
    text = [" ".join(rng.sample(WORDS, 2)) + "." for _ in range(LONG_SET + 5)]
    docs = [nlp(make_doc(nlp, own)) for own in (text, text[::-1], rng.sample(text, len(text)))]
    assert len({(doc._.ordered_text, doc._.order_confidence) for doc in docs}) == 1
