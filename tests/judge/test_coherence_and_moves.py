"""Coherence, moves, alternatives and insertion, on a model that knows the truth."""

from itertools import permutations
from math import factorial

import numpy as np
import pytest
from helpers import counted_texts, numbered, oracle_pipeline
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_sentorder import alternatives, insertion_point, make_doc
from spacy_sentorder.decode.calibration import Scales
from spacy_sentorder.decode.posterior import Posterior
from spacy_sentorder.judge.moves import best_repair, longest_rising
from spacy_sentorder.judge.passages import cut_passages, stitch


def run(nlp, *numbers):
    return nlp(make_doc(nlp, numbered(*numbers)))


def applied(doc):
    sentences = [sent.text for sent in doc.sents]
    for move in doc._.order_moves:
        assert sentences[move.source] == move.sent.text
        assert 0.5 < move.confidence <= 1
        sentences.insert(move.target, sentences.pop(move.source))
    return sentences


@pytest.mark.parametrize("n", [3, 8, 60])
def test_damage_lowers_coherence_at_any_length(oracle, n):
    sound = list(range(n))
    scores = [run(oracle, *o)._.order_coherence for o in (sound, [1, 0, *sound[2:]], sound[::-1])]
    assert 1 >= scores[0] > scores[1] > scores[2] >= 0
    assert scores[0] > 0.8 and scores[2] < 0.2


def test_coherence_is_the_mean_flow_and_sees_across_paragraphs(oracle):
    doc = oracle("\n\n".join(numbered(0, 1, 3, 2)))
    flows = [sent._.order_flow for sent in doc.sents]
    assert doc._.order_coherence == pytest.approx(np.mean(flows))
    assert min(flows[:2]) > max(flows[2:])


@settings(max_examples=60)
@given(st.integers(2, 9).flatmap(lambda n: st.permutations(range(n))))
def test_moves_are_the_fewest_that_restore_the_text(oracle, given_order):
    doc = run(oracle, *given_order)
    after = [int(sentence.split()[1]) for sentence in applied(doc)]
    needed, left = (len(own) - len(longest_rising(own)) for own in (given_order, after))
    assert len(doc._.order_moves) == needed - left
    # Two long runs that have changed places break too few links to pay for all of their moves.
    assert not left or needed > 2
    assert doc._.revised_text == " ".join(applied(doc))


def test_moves_stay_in_their_paragraphs_however_long(oracle):
    paragraphs = [[103, 101, 102], [1, 0], [*range(200, 230), 232, 230, 231, *range(233, 260)]]
    doc = oracle("\n\n".join(" ".join(numbered(*p)) for p in paragraphs))
    assert doc._.revised_text == "\n\n".join(" ".join(numbered(*sorted(p))) for p in paragraphs)
    assert len(doc._.order_moves) == 3


@given(st.permutations(range(5)), st.integers(0, 4))
def test_moves_leave_a_pinned_sentence_at_its_index(oracle, given_order, pin):
    doc = make_doc(oracle, numbered(*given_order))
    list(doc.sents)[pin]._.pinned = True
    assert applied(oracle(doc))[pin] == numbered(*given_order)[pin]


def test_an_unsure_model_suggests_nothing(nlp):
    assert not any(nlp(" ".join(text[::-1]))._.order_moves for text in counted_texts(10))


def test_review_can_be_turned_off():
    doc = run(oracle_pipeline(review=[]), 1, 0)
    assert doc._.sent_order == [1, 0]
    for name in ("order_moves", "order_coherence"):
        with pytest.raises(ValueError, match="and `review`"):
            doc._.get(name)


def test_alternatives_cover_every_order_once(nlp):
    doc = nlp(" ".join(counted_texts(1)[0][:4]))
    orders, probabilities = zip(*alternatives(doc, 100), strict=True)
    assert sorted(orders) == [list(order) for order in permutations(range(4))]
    assert list(probabilities) == sorted(probabilities, reverse=True)
    assert sum(probabilities) == pytest.approx(1)
    assert (orders[0], probabilities[0]) == (
        doc._.sent_order,
        pytest.approx(doc._.order_confidence),
    )
    with pytest.raises(ValueError, match="k must be"):
        alternatives(doc, 0)


def test_alternatives_obey_paragraphs_and_pins(make_nlp):
    nlp = make_nlp(scope="paragraph")
    first, second = (text[:3] for text in counted_texts(2))
    doc = make_doc(nlp, [*first[:2], first[2] + "\n\n", *second])
    list(doc.sents)[4]._.pinned = True
    every = alternatives(nlp(doc), 50)
    assert len(every) == factorial(3) * 2
    assert sum(p for _, p in every) == pytest.approx(1)
    assert all(order[4] == 4 and max(order[:3]) == 2 for order, _ in every)
    assert [order for order, _ in alternatives(doc, 4)] == [order for order, _ in every[:4]]


def test_alternatives_of_a_long_text(oracle):
    found = alternatives(run(oracle, *range(40, 0, -1)), 5)
    assert found[0][0] == list(range(39, -1, -1))
    assert len({tuple(order) for order, _ in found}) == 5


@pytest.mark.parametrize("n", [0, 1, 4, 30])
def test_insertion_point(oracle, n):
    for place in {0, n // 2, n}:
        sentences = numbered(*(number for number in range(n + 1) if number != place))
        assert insertion_point(sentences, *numbered(place), nlp=oracle) == place


def test_insertion_point_counts_blanks_and_dividers(oracle):
    first, new, last = numbered(1, 2, 3)
    assert insertion_point(["", "* * *", first, last], new, nlp=oracle) == 3
    with pytest.raises(ValueError, match="new must be"):
        insertion_point([first], " ", nlp=oracle)


def test_refining_reads_the_predicted_order_and_averages_the_readings():
    nlp, readings = oracle_pipeline(refine=2, review=[]), []
    model = nlp.get_pipe("sentence_orderer").model
    forward = model._func

    def surer_each_time(model, sets, is_train):
        readings.append([sentence.text for sentence in sets[0]])
        [scores], _ = forward(model, sets, is_train)
        return [scores._replace(precedence=scores.precedence * len(readings) / 4)], None

    model._func = surer_each_time
    doc = run(nlp, 2, 0, 3, 1)
    assert readings[1:] == [numbered(0, 1, 2, 3)] * 2 != readings[:1] * 2
    assert doc._.precedence[1, [0, 2, 3]] == pytest.approx(1 / (1 + np.exp(-(1 + 2 + 3) / 3)))


@given(st.lists(st.integers(1, 900), max_size=120), st.integers(0, 2))
def test_passages_cover_a_text(lengths, margin):
    passages = cut_passages(lengths, margin)
    assert all(0 < len(passage) <= 24 for passage in passages)
    if not margin:
        assert [index for passage in passages for index in passage] == list(range(len(lengths)))
    stitched = stitch(passages, [np.array(passage) for passage in passages], len(lengths))
    assert stitched.tolist() == list(range(len(lengths)))


def test_a_sentence_is_judged_in_the_passage_that_has_most_context_for_it():
    passages = [range(6), range(2, 8)]
    assert stitch(passages, [np.zeros(6), np.ones(6)], 8).tolist() == [0] * 5 + [1] * 3


@pytest.mark.parametrize(("n", "wins"), [(3, True), (12, False)])
def test_a_longer_paragraph_needs_more_evidence_for_a_move(n, wins):
    """The same four nats of evidence say that the first two sentences are swapped."""
    pairs = np.tril(np.full((n, n), -20.0), -1)
    pairs[0, 1], pairs[1, 0] = -4, 0
    posterior = Posterior(pairs, np.zeros((n + 1, n + 1)), Scales(1, 1, 1))
    assert (best_repair(posterior, margin=1).odds > 1) == wins
