"""Log loss, absolute error, ridge and lasso, against published figures and other solvers."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.linear_model import Lasso, LogisticRegression, QuantileRegressor, Ridge

from gd_core import Plan, Problem, decay, descend, diagnose, tune
from gd_core.datasets import classes, exam, line, outlier
from gd_core.least_squares import scan
from gd_core.rules import RULES
from tests.core.cases import SOLVERS

LINE, EXAM, CLASSES, OUTLIER = line(), exam(), classes(), outlier()
SIX = [(0.5, 1.5), (1, 1), (1.5, 0.5), (3, 0.5), (2, 2), (1, 2.5)], [0, 0, 0, 1, 1, 1]
SEEDS, STRENGTHS = st.integers(0, 10**6), st.sampled_from([1e-3, 0.02, 0.3, 10.0])


def random_data(seed, binary=False):
    rng = np.random.RandomState(seed)
    m, k = rng.choice([30, 80, 300]), rng.choice([1, 2, 5])
    x = rng.randn(m, k) + rng.randn(m, 1) / 2
    y = x @ (rng.randn(k) * (rng.rand(k) < 0.7)) / 2 + 0.3 + 2 * rng.randn(m)
    x = (x + rng.choice([0, 3])) * 10 ** rng.uniform(-1, 1, k)
    return x, (y > 0) * 1.0 if binary else y


def theta_of(model, x, y):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model.fit(x, y)
    return np.r_[np.ravel(model.intercept_), np.ravel(model.coef_)]


@pytest.mark.parametrize(
    "data, options, theta",
    [
        (EXAM, {"cost": "log"}, (-4.0777134311, 1.5046454284)),
        (LINE, {"penalty": "ridge", "strength": 10}, (4.6970529206, 2.3831642652)),
        (LINE, {"penalty": "lasso", "strength": 0.25}, (4.7404645487, 2.3412102704)),
        (LINE, {"penalty": "lasso", "strength": 1.5}, (7.1630169196, 0)),
        (LINE, {"cost": "mae"}, (3.7632977896, 3.3691007370)),
    ],
)
def test_the_optimum_is_the_published_one_and_auto_gets_there(data, options, theta):
    problem = Problem(data.x, data.y, **options)
    assert problem.optimum == pytest.approx(theta, rel=1e-10, abs=0)
    near = 0.01 if problem.loss.has_corner else 1e-7
    assert tune(problem, Plan(**options))[1].theta == pytest.approx(theta, rel=near, abs=0)


def test_the_least_costs_are_the_published_ones():
    assert Problem(EXAM.x, EXAM.y, "log").least_cost == pytest.approx(0.4014939232, abs=1e-10)
    assert Problem(LINE.x, LINE.y, "mae").least_cost == pytest.approx(0.8473084470, abs=1e-10)


@given(SEEDS, STRENGTHS, st.sampled_from(["mse", "half"]))
def test_ridge_and_lasso_are_scikit_learns(seed, strength, cost):
    x, y = random_data(seed)
    models = {"ridge": Ridge(strength), "lasso": Lasso(strength, tol=1e-14, max_iter=10**6)}
    for penalty, model in models.items():
        ours = Problem(x, y, cost, penalty=penalty, strength=strength).optimum
        assert ours == pytest.approx(theta_of(model, x, y), rel=1e-7, abs=0)


@given(SEEDS, st.just(0) | STRENGTHS)
def test_logistic_regression_is_scikit_learns(seed, strength):
    x, y = random_data(seed, binary=True)
    problem = Problem(x, y, "log", penalty="ridge", strength=strength)
    model = LogisticRegression(C=1 / (strength or 1e-30), solver="newton-cholesky", tol=1e-13)
    if problem.optimum is not None:
        assert problem.optimum == pytest.approx(theta_of(model, x, y), rel=1e-6, abs=1e-9)


@given(SEEDS, STRENGTHS)
def test_a_logistic_lasso_balances_its_gradient(seed, strength):
    x, y = random_data(seed, binary=True)
    X, theta = np.c_[np.ones(len(y)), x], Problem(x, y, "log", False, 1, "lasso", strength).optimum
    g0, *g = X.T @ (1 / (1 + np.exp(-X @ theta)) - y) / len(y)
    assert abs(g0) < 1e-8
    for slope, pull in zip(theta[1:], g, strict=True):
        assert -pull == pytest.approx(strength * np.sign(slope), abs=1e-7 if slope else strength)


@given(SEEDS, st.just(0) | STRENGTHS, st.booleans())
def test_absolute_error_is_as_low_as_scikit_learn_gets_it(seed, strength, whole):
    x, y = random_data(seed)
    x, y = (np.round(x), np.round(y)) if whole else (x, y)  # ties make the bottom flat
    problem = Problem(x, y, "mae", penalty="lasso", strength=strength)
    theta = theta_of(QuantileRegressor(alpha=strength / 2), x, y)
    cost = np.abs(theta[0] + x @ theta[1:] - y).mean() + strength * np.abs(theta[1:]).sum()
    assert problem.least_cost == pytest.approx(cost, rel=1e-9)


@given(SEEDS, STRENGTHS)
def test_no_point_near_the_optimum_of_absolute_error_with_ridge_is_lower(seed, strength):
    x, y = random_data(seed)
    problem = Problem(x, y, "mae", penalty="ridge", strength=strength)
    for theta in problem.optimum + 1e-5 * np.random.RandomState(0).randn(50, problem.d):
        penalty = strength / (2 * len(y)) * theta[1:] @ theta[1:]
        assert np.abs(theta[0] + x @ theta[1:] - y).mean() + penalty > problem.least_cost - 1e-11


@given(SEEDS)
def test_there_is_no_optimum_exactly_where_a_linear_program_separates(seed):
    rng = np.random.RandomState(seed)
    m, k = rng.choice([4, 8, 20]), rng.choice([1, 2, 3])
    x = np.round(2 * rng.randn(m, k)) * 10.0 ** rng.randint(-2, 3)
    y = (x[:, 0] + rng.choice([0.1, 1]) * x.std() * rng.randn(m) > 0) * 1.0
    margins = np.c_[np.ones(m), x] * (2 * y - 1)[:, None]
    best = linprog(-margins.sum(axis=0), A_ub=-margins, b_ub=np.zeros(m), bounds=(-1, 1))
    assert (Problem(x, y, "log").optimum is None) == (-best.fun > 1e-9)


def test_separable_classes_never_converge_and_are_offered_ridge():
    given = Plan(eta=0.1, epochs=10_000, start=(0, 0, 0), cost="log")
    plan, run = tune(Problem(*SIX), given)
    assert run.theta == pytest.approx([-14.222409982, 5.2812302918, 5.0781560752], rel=1e-10)
    (advice,) = diagnose(plan, run, given)
    assert (run.outcome, advice.cause, advice.fix["penalty"]) == (
        "unfinished",
        "separable",
        "ridge",
    )
    assert tune(run.problem, replace(given, **advice.fix))[1].outcome == "converged"


def test_a_lasso_takes_the_textbooks_proximal_steps():
    X, theta = np.c_[np.ones(100), LINE.x], np.array([9.0, -2.0])
    run = descend(Problem(LINE.x, LINE.y, penalty="lasso", strength=0.5), 0.3, start=theta)
    for after in run.path[1:]:
        theta = theta - 0.3 * X.T @ (X @ theta - LINE.y) / 50
        theta[1] = np.sign(theta[1]) * max(abs(theta[1]) - 0.3 * 2 * 0.5, 0)
        assert after == pytest.approx(theta, rel=1e-10)


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_takes_a_lasso_to_an_exact_zero(rule):
    _, run = tune(Problem(LINE.x, LINE.y), Plan(rule=rule, penalty="lasso", strength=1.5))
    assert run.outcome == "converged" and run.theta[1] == 0


@pytest.mark.parametrize("rule", ["plain", "momentum"])
@pytest.mark.parametrize("size", [None, 1, 7])
def test_ridge_is_scanned_as_the_loop_takes_it(size, rule, monkeypatch):
    problem, paths = Problem(LINE.x, LINE.y, penalty="ridge", strength=30), []
    for pays in (True, False):
        monkeypatch.setattr(scan, "pays", lambda *_, pays=pays: pays)
        paths.append(descend(problem, decay(1, 50), size, 9, rule=rule).path)
    assert paths[0] == pytest.approx(paths[1], rel=1e-10)


@pytest.mark.parametrize("solver, rule", [*((s, "plain") for s in SOLVERS), ("batch", "adam")])
@pytest.mark.parametrize("penalty", ["none", "ridge", "lasso"])
@pytest.mark.parametrize("data, cost", [(CLASSES, "log"), (OUTLIER, "mae"), (LINE, "mse")])
def test_auto_converges(data, cost, penalty, solver, rule):
    plan = Plan(solver, cost=cost, penalty=penalty, strength=0.1, rule=rule)
    assert tune(Problem(data.x, data.y), plan)[1].outcome == "converged"


@pytest.mark.parametrize("pair", [[0, 1], [1, 2]])
@pytest.mark.parametrize("rows", [100, 30_000])
@pytest.mark.parametrize("cost, penalty", [("log", "none"), ("mae", "ridge"), ("mse", "lasso")])
def test_a_contour_has_one_cost(cost, penalty, rows, pair):
    data = classes(rows)
    problem = Problem(data.x, data.y, cost, penalty=penalty, strength=0.02)
    rises = problem.unit * np.array([0.05, 0.5, 5])
    curves = problem.bowl.contours(pair, np.array([[-9, -9], [9, 9]]), rises)
    for curve, rise in zip(curves, rises, strict=True):
        thetas = np.tile(problem.exact, (curve.shape[1], 1))
        thetas[:, pair] = curve.T
        near = 0.015 if rows == 100 else 0.05  # of many rows, a sample is drawn
        assert problem.cost(thetas) - problem.least_cost == pytest.approx(rise, rel=near)


def test_huge_scores_give_no_overflow():
    run = descend(Problem(EXAM.x * 1e6, EXAM.y, "log"), 1e3, start=(0, 1e3))
    assert np.isfinite(run.costs).all() and run.outcome != "converged"


@pytest.mark.parametrize(
    "plan, message",
    [
        (Plan(cost="log"), "only 0 and 1"),
        (Plan("svd", cost="mae"), "SVD solves only squared error"),
        (Plan("svd", penalty="lasso"), "SVD solves only squared error"),
        (Plan(penalty="ridge", strength=-1), "strength ≥ 0"),
    ],
)
def test_what_cannot_apply_says_why(plan, message):
    with pytest.raises(ValueError, match=message):
        tune(Problem(LINE.x, LINE.y), plan)
