import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes

from gd_core import Plan, Problem, diagnose, tune

X, Y = load_diabetes(return_X_y=True, scaled=False)


def slopes_are_near(x, y, theta):
    """By the textbook's standard errors, s² (XᵀX)⁻¹."""
    X = np.c_[np.ones(len(y)), x]
    best = np.linalg.lstsq(X, y)[0]
    s2 = np.sum((X @ best - y) ** 2) / (len(y) - len(best))
    allowed = np.maximum(0.05 * np.abs(best), 0.5 * np.sqrt(s2 * np.diag(np.linalg.inv(X.T @ X))))
    return bool(np.all((np.abs(theta - best) <= allowed)[1:]))


@pytest.mark.parametrize("solver", ["sgd", "minibatch"])
@pytest.mark.parametrize("columns", [*([j] for j in range(10)), [0, 1, 2], [*range(10)]], ids=str)
def test_auto_finds_the_slopes_of_weakly_correlated_data(columns, solver):
    _, run = tune(Problem(X[:, columns], Y), Plan(solver))
    assert run.outcome == "converged" and slopes_are_near(X[:, columns], Y, run.theta)


@given(st.integers(0, 10**6), st.integers(1, 4), st.booleans())
def test_a_slope_is_near_enough_by_its_share_or_its_standard_error(seed, k, scale):
    rng = np.random.RandomState(seed)
    x = (rng.randn(60, k) + rng.randn(60, 1) + 3) * 10 ** rng.uniform(-2, 2, k)
    y = x @ (rng.randn(k) / x.std(axis=0)) + 10 ** rng.uniform(-1, 1) * rng.randn(60)
    problem = Problem(x, y, scale=scale)
    for theta in problem.fit.theta * (1 + 0.1 * rng.randn(20, k + 1)):
        errors = problem.arrival.slope_errors(problem.from_data(theta))
        assert (errors.max() <= 1) == slopes_are_near(x, y, theta)


def test_a_wrong_slope_at_nearly_the_least_cost_is_unfinished_and_named():
    start = (Y.mean() - 0.767 * X[:, 0].mean(), 0.767)
    plan, run = tune(Problem(X[:, 0], Y), Plan("sgd", eta=1e-12, epochs=1, start=start))
    assert run.excess < 5e-3 and run.outcome == "unfinished"
    assert "the slope is 0.767, and the optimum is 1.105" in diagnose(plan, run)[0].text


@pytest.mark.parametrize("solver", ["batch", "sgd", "minibatch"])
def test_a_slope_of_exactly_zero_can_be_reached(solver):
    _, run = tune(Problem(X[:, :2], 3 + 2 * X[:, 0]), Plan(solver))
    assert (run.outcome, run.theta[2]) == ("converged", pytest.approx(0, abs=0.01))
