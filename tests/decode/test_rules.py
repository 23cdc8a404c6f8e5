from itertools import permutations

import numpy as np
import pytest
from helpers import counted_texts, decode, numbered, order_score, random_scores
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_sentorder import make_doc, order
from spacy_sentorder.decode.calibration import FORMAT_3
from spacy_sentorder.decode.posterior import Posterior
from spacy_sentorder.decode.rules import Rule, plan
from spacy_sentorder.decode.scores import Scores

SENTENCES = ["Cats ran.", "Dogs slept.", "Birds sang.", "Cats slept.", "Dogs ran."]


def obeys(found, rules):
    return all(
        found.index(sentence) == place
        if before is None
        else found.index(sentence) < found.index(before)
        for _, sentence, place, before in rules
    )


@settings(max_examples=400)
@given(st.integers(0, 2**32))
def test_rules_agree_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(2, 7))
    rules = [
        Rule(f"<{i}>", a, place=int(rng.integers(n)))
        if rng.random() < 0.3
        else Rule(f"<{i}>", a, before=b)
        for i in range(rng.integers(1, 6))
        for a, b in [rng.choice(n, 2, replace=False).tolist()]
    ]
    scores = random_scores(n, rng)
    if allowed := [p for p in permutations(range(n)) if obeys(p, rules)]:
        assert tuple(decode(scores, plan(n, rules))) == max(allowed, key=order_score(scores))
    else:
        with pytest.raises(ValueError, match="No order") as error:
            plan(n, rules)
        named = [rule for rule in rules if rule.name in str(error.value)]
        assert not any(obeys(p, named) for p in permutations(range(n)))


@given(st.integers(0, 2**32))
def test_rules_hold_in_long_texts(seed):
    rng = np.random.default_rng(seed)
    hidden = rng.permutation(30).tolist()
    rules = [Rule("", hidden[i], place=i) for i in rng.choice(30, 5).tolist()]
    for _ in range(rng.integers(60)):
        a, b = sorted(rng.choice(30, 2, replace=False))
        rules.append(Rule("", hidden[a], before=hidden[b]))
    assert obeys(decode(random_scores(30, rng), plan(30, rules)), rules)


def test_first_last_and_before_hold(nlp):
    for first, last, early, late in list(permutations(range(5), 4))[::7]:
        found = order(SENTENCES, first=first, last=last, before=[(early, late)], nlp=nlp)
        assert (found[0], found[-1]) == (SENTENCES[first], SENTENCES[last])
        assert found.index(SENTENCES[early]) < found.index(SENTENCES[late])


def test_indices_count_blank_strings(nlp):
    assert order(["Cats ran.", "", "Dogs ran."], first=2, nlp=nlp) == ["Dogs ran.", "", "Cats ran."]


@pytest.mark.parametrize("scope", ["doc", "paragraph"])
def test_pinned_sentences_keep_their_index(make_nlp, scope):
    nlp = make_nlp(scope=scope)
    first, second = counted_texts(2)
    for index in range(len(first + second)):
        doc = make_doc(nlp, [*first[:-1], first[-1] + "\n\n", *second])
        list(doc.sents)[index]._.pinned = True
        assert nlp(doc)._.sent_order[index] == index


def test_a_pin_works_before_the_text_is_split(nlp):
    for index in range(5):
        doc = nlp.make_doc(" ".join(SENTENCES))
        doc[3 * index : 3 * index + 2]._.pinned = True
        assert nlp(doc)._.sent_order[index] == index


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"first": 1, "last": 1}, "satisfy first=1 and last=1."),
        ({"first": 1, "last": 4, "before": [(0, 2), (3, 1)]}, "satisfy first=1 and before=(3, 1)."),
        ({"before": [(0, 1), (3, 4), (1, 0)]}, "satisfy before=(0, 1) and before=(1, 0)."),
        ({"before": [(2, 2)]}, "satisfy before=(2, 2)."),
        ({"last": 5}, "In last=5, 5 is not the index"),
        ({"before": (0, 1)}, "list of pairs"),
    ],
)
def test_impossible_rules_are_named(nlp, rules, message):
    with pytest.raises((ValueError, TypeError)) as error:
        order(SENTENCES, nlp=nlp, **rules)
    assert message in str(error.value)


def test_the_topological_decoder_refuses_rules(make_nlp):
    with pytest.raises(ValueError, match='need decoder="best"'):
        order(SENTENCES, first=0, nlp=make_nlp(decoder="topological"))


def test_rules_against_a_very_sure_model_leave_the_rest_uncertain():
    """Every order that the rule allows is too unlikely for a float, and the two are level."""
    before = np.array([[0, 9000, 9000], [-9000, 0, 0], [-9000, 0, 0]], dtype=float)
    scores = Scores.zeros(3, 10)._replace(precedence=before)
    posterior = Posterior.of(scores, FORMAT_3.scales, plan(3, [Rule("last", 0, place=2)]))
    assert [probability for _, probability in posterior.top(6)] == pytest.approx([0.5, 0.5])


def test_an_index_may_count_from_the_end(oracle):
    sentences = numbered(3, 1, 2)
    assert order(sentences, first=-1, before=None, nlp=oracle) == numbered(2, 1, 3)
    for index in (-4, [1], 0.5):
        with pytest.raises(ValueError, match="not the index"):
            order(sentences, first=index, nlp=oracle)
    with pytest.raises(ValueError, match="twice"):
        order(sentences, before=[(2, -1)], nlp=oracle)
    with pytest.raises(TypeError, match="takes a pipeline"):
        order(sentences, nlp="fast")
