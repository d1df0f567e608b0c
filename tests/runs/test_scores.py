import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from gd_core import Problem
from gd_lab.runs import scores


@given(st.integers(0, 10**6))
def test_the_scores_are_scikit_learns(seed):
    rng = np.random.RandomState(seed)
    x, y, theta = rng.randn(30, 2) + 5, rng.randn(30), rng.randn(3) / 3
    rows, guesses = Problem(x, y, scale=True), theta[0] + x @ theta[1:]
    assert scores.r2(rows, theta) == pytest.approx(metrics.r2_score(y, guesses))
    assert scores.rmse(rows, theta) == pytest.approx(metrics.root_mean_squared_error(y, guesses))
    assert scores.loss(rows, "mae", theta) == pytest.approx(metrics.mean_absolute_error(y, guesses))
    rows, chances = Problem(x, y > 0), 1 / (1 + np.exp(-guesses))
    assert scores.accuracy(rows, theta) == pytest.approx(metrics.accuracy_score(y > 0, guesses > 0))
    assert scores.loss(rows, "log", theta) == pytest.approx(metrics.log_loss(y > 0, chances))


@pytest.mark.parametrize("y, theta", [([2, 2, 2], [1, 1]), ([0, 1e-90, 0], [1e120, 0])])
def test_r2_is_undefined_for_a_constant_y_or_an_overflow(y, theta):
    assert np.isnan(scores.r2(Problem([1, 2, 3], y), np.array(theta, dtype=float)))
