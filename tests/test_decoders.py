from itertools import permutations

import numpy as np
import pytest
from helpers import earnings, random_scores
from hypothesis import given
from hypothesis import strategies as st

from spacy_sentorder.algorithms.decoders import DECODERS, decode_best, decode_topological
from spacy_sentorder.algorithms.scores import Scores

seeds = st.integers(0, 2**32)


@pytest.mark.parametrize("decoder", DECODERS)
@given(n=st.integers(0, 25), seed=seeds, constant=st.booleans())
def test_output_is_a_permutation(decoder, n, seed, constant):
    scores = Scores.zeros(n, 10) if constant else random_scores(n, np.random.default_rng(seed))
    assert sorted(DECODERS[decoder](scores)) == list(range(n))


@given(n=st.integers(2, 6), seed=seeds)
def test_best_equals_brute_force(n, seed):
    scores = random_scores(n, np.random.default_rng(seed))
    assert tuple(decode_best(scores)) == max(permutations(range(n)), key=earnings(scores))


@pytest.mark.parametrize("seed", range(3))
def test_no_single_move_improves_a_long_order(seed):
    scores = random_scores(20, np.random.default_rng(seed))
    order, earned = decode_best(scores), earnings(scores)
    for source, target in permutations(range(20), 2):
        moved = order.copy()
        moved.insert(target, moved.pop(source))
        assert earned(moved) <= earned(order) + 1e-6


@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize("n", [2, 7, 40, 1200])
def test_consistent_scores_give_their_order(decoder, n):
    ranks = np.random.default_rng(n).permutation(n)
    scores = Scores.zeros(n, 10)._replace(precedence=3.0 * np.sign(ranks - ranks[:, None]))
    assert DECODERS[decoder](scores) == ranks.argsort().tolist()


def test_a_cycle_is_cut_and_the_other_edges_hold():
    edges = np.zeros((5, 5))
    edges[[1, 2, 3], [2, 3, 1]] = 2, 0.1, 2
    edges[4, :4] = edges[1:4, 0] = 2
    scores = Scores.zeros(5, 10)._replace(precedence=edges - edges.T)
    assert decode_topological(scores) == [4, 1, 2, 3, 0]
    assert decode_best(scores) == [4, 3, 1, 2, 0]  # gives up the weakest edge
