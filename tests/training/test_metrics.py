import numpy as np
import pytest
from helpers import random_scores
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from spacy_sentorder.annotations.truth import describe
from spacy_sentorder.judge import positions
from spacy_sentorder.ml.losses import order_loss, position_loss
from spacy_sentorder.training import metrics
from spacy_sentorder.training.metrics import METRICS, bootstrap_interval, order_metrics


@pytest.mark.parametrize(
    ("ranks", "pmr_acc_tau_rouge_lcs"),
    [
        ([0, 1, 2, 3], (1, 1, 1, 1, 1)),
        ([3, 2, 1, 0], (0, 0, -1, 0, 1 / 4)),
        ([0, 2, 1, 3], (0, 1 / 2, 2 / 3, 5 / 6, 3 / 4)),
        ([4, 0, 1, 2, 3], (0, 0, 1 / 5, 6 / 10, 4 / 5)),
        ([1, 0, 2, 4, 3], (0, 1 / 5, 3 / 5, 8 / 10, 3 / 5)),
    ],
)
def test_worked_examples(ranks, pmr_acc_tau_rouge_lcs):
    assert [order_metrics(ranks)[m] for m in METRICS] == pytest.approx(pmr_acc_tau_rouge_lcs)


@given(st.integers(2, 30).flatmap(lambda n: st.permutations(range(n))))
def test_tau_agrees_with_scipy(ranks):
    assert order_metrics(ranks)["tau"] == pytest.approx(stats.kendalltau(ranks, sorted(ranks))[0])


@pytest.mark.parametrize("ranks", [[], [0], [0, 0], [1, 2]])
def test_only_permutations_are_scored(ranks):
    with pytest.raises(ValueError, match="permutation"):
        order_metrics(ranks)


def test_bootstrap_interval_agrees_with_scipy():
    values = np.random.default_rng(0).normal(size=400)
    theirs = stats.bootstrap((values,), np.mean, method="percentile", rng=0).confidence_interval
    assert bootstrap_interval(values) == pytest.approx(tuple(theirs), abs=0.015)


def test_the_ppd_papers_equations():
    ppd = np.array([[0.5, 0.5, 0], [0, 0.2, 0.8], [0.6, 0, 0.4]])
    assert positions.expected_quantiles(ppd) == pytest.approx([1.5, 2.8, 1.8])
    assert positions.ppd_order(ppd, np.arange(3)) == [0, 2, 1]
    assert positions.ppd_coherence(ppd) == pytest.approx(stats.kendalltau([1, 3, 2], [1, 2, 3])[0])


def test_sentences_share_the_quantiles():
    assert positions.true_quantiles(2, 3) == pytest.approx(np.array([[2, 1, 0], [0, 1, 2]]) / 3)
    assert positions.true_quantiles(4, 2).tolist() == [[1, 0], [1, 0], [0, 1], [0, 1]]


@pytest.mark.parametrize("loss", [order_loss, position_loss])
@pytest.mark.parametrize("sources", [[0, 0, 0, 0], [0, 1, 0, 1]])
def test_gradients_agree_with_finite_differences(loss, sources):
    rng = np.random.default_rng(0)
    scores, truth = random_scores(4, rng), describe(4, [0, 2], [1, 0, -1, 0])[rng.permutation(4)]
    truth["source"] = sources
    value, gradient = loss(scores, truth)
    for logits, expected in zip(scores, gradient, strict=True):
        for index in np.ndindex(logits.shape):
            logits[index] += 1e-6
            assert (loss(scores, truth)[0] - value) / 1e-6 == pytest.approx(
                expected[index], abs=1e-5
            )
            logits[index] -= 1e-6


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=12))
def test_spearman_agrees_with_scipy(pairs):
    first, second = np.array([*pairs, (0, 1), (2, 3)], dtype=float).T
    assert metrics.spearman(first, second) == pytest.approx(stats.spearmanr(first, second)[0])


@pytest.mark.parametrize("wins", [0, 7, 20])
def test_the_wilson_interval_agrees_with_scipy(wins):
    theirs = stats.binomtest(wins, 20).proportion_ci(method="wilson")
    assert metrics.wilson_interval(wins / 20, 20) == pytest.approx(tuple(theirs), abs=1e-4)


def test_pk_and_calibration_error():
    assert metrics.pk([0, 4], [4], 8) == 0
    assert metrics.pk([0, 4], [], 8) == metrics.pk([0, 4], [5], 8) == pytest.approx(2 / 6)
    assert metrics.calibration_error([0.25] * 4, [1, 0, 0, 0]) == 0
    assert metrics.calibration_error([0.1, 1, 1, 1], [0, 1, 1, 0]) == pytest.approx(1.1 / 4)
