from itertools import permutations

import numpy as np
import pytest
from helpers import decode, order_score, random_scores
from hypothesis import given
from hypothesis import strategies as st

from spacy_sentorder.decode.calibration import FORMAT_3
from spacy_sentorder.decode.decoders import DECODERS
from spacy_sentorder.decode.posterior import Posterior
from spacy_sentorder.decode.scores import Scores

seeds = st.integers(0, 2**32)


@pytest.mark.parametrize("decoder", DECODERS)
@given(n=st.integers(0, 25), seed=seeds, constant=st.booleans())
def test_output_is_a_permutation(decoder, n, seed, constant):
    scores = Scores.zeros(n, 10) if constant else random_scores(n, np.random.default_rng(seed))
    assert sorted(decode(scores, decoder=decoder)) == list(range(n))


@given(n=st.integers(2, 6), seed=seeds)
def test_best_equals_brute_force(n, seed):
    scores = random_scores(n, np.random.default_rng(seed))
    assert tuple(decode(scores)) == max(permutations(range(n)), key=order_score(scores))


@pytest.mark.parametrize("seed", range(3))
def test_no_single_move_improves_a_long_order(seed):
    scores = random_scores(20, np.random.default_rng(seed))
    order, gained = decode(scores), order_score(scores)
    for source, target in permutations(range(20), 2):
        moved = order.copy()
        moved.insert(target, moved.pop(source))
        assert gained(moved) <= gained(order) + 1e-6


@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize("n", [2, 7, 40, 1200])
def test_consistent_scores_give_their_order(decoder, n):
    ranks = np.random.default_rng(n).permutation(n)
    scores = Scores.zeros(n, 10)._replace(precedence=3.0 * np.sign(ranks - ranks[:, None]))
    assert decode(scores, decoder=decoder) == ranks.argsort().tolist()


def test_a_cycle_is_cut_and_the_other_edges_hold():
    edges = np.zeros((5, 5))
    edges[[1, 2, 3], [2, 3, 1]] = 2, 0.1, 2
    edges[4, :4] = edges[1:4, 0] = 2
    scores = Scores.zeros(5, 10)._replace(precedence=edges - edges.T)
    assert decode(scores, decoder="topological") == [4, 1, 2, 3, 0]
    assert decode(scores) == [4, 3, 1, 2, 0]  # gives up the weakest edge


@given(n=st.integers(0, 6), seed=seeds, k=st.integers(1, 30))
def test_the_top_orders_and_their_probabilities_equal_brute_force(n, seed, k):
    scores = random_scores(n, np.random.default_rng(seed))
    orders = sorted(permutations(range(n)), key=order_score(scores), reverse=True)
    masses = np.exp([*map(order_score(scores), orders)])
    found, probabilities = zip(*Posterior.of(scores, FORMAT_3.scales).top(k), strict=True)
    assert list(map(tuple, found)) == orders[:k]
    # Only the best order's share is calibrated. The others keep their proportions.
    best, rest = masses[0] ** FORMAT_3.scales.caution, masses[1:].sum() ** FORMAT_3.scales.caution
    expected = np.append(best, rest * masses[1:] / masses[1:].sum()) / (best + rest)
    assert probabilities == pytest.approx(expected[:k])


def test_the_beam_estimates_the_exact_probability(monkeypatch):
    rng = np.random.default_rng(0)
    scores, ranks = random_scores(12, rng), np.arange(12)
    scores = scores._replace(precedence=scores.precedence + 3 * (ranks - ranks[:, None]))
    beam = Posterior.of(scores, FORMAT_3.scales)
    estimate = beam.probability(beam.best())
    monkeypatch.setattr("spacy_sentorder.decode.posterior.EXACT_UP_TO", 12)
    assert estimate == pytest.approx(
        Posterior.of(scores, FORMAT_3.scales).probability(beam.best()), rel=0.2
    )
