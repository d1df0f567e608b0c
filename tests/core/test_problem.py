from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

from gd_core import Plan, Problem, tune
from gd_core.datasets import far, line
from gd_core.least_squares.exact import design
from tests.core.cases import BUILT_IN, SOLVERS, built_in, data, true_excess

LINE = BUILT_IN["line"]
X, Y = LINE.x[:, 0], LINE.y
REDUNDANT = {
    "a duplicate column": (np.column_stack([X, X]), Y),
    "a multiple of a column": (np.column_stack([X, 3 * X + 1, X**2]), Y),
    "a constant column": (np.column_stack([X, np.full(100, 0.3)]), Y),
    "a column of zeros": (np.column_stack([np.zeros(100), X]), Y),
    "only a constant column": (np.full((100, 1), 7.0), Y),
    "more features than rows": (np.random.RandomState(0).randn(5, 12), Y[:5]),
    "one row": (np.array([[2.0]]), Y[:1]),
}


def test_the_limit_and_the_condition_number_are_the_hessians():
    assert built_in().eta_limit == pytest.approx(0.44964854, abs=1e-8)
    insurance = built_in("insurance", cost="half")
    assert insurance.eta_limit == pytest.approx(0.00188362888, abs=1e-11)
    assert insurance.condition == pytest.approx(2100.74, abs=0.005)
    assert insurance.using("half", True).condition == pytest.approx(1)


@pytest.mark.parametrize("cost, weight", [("mse", 1), ("half", 0.5)])
@pytest.mark.parametrize("scale", [False, True])
def test_the_cost_and_gradient_are_those_of_the_rows(cost, weight, scale):
    x, y = BUILT_IN["houses"].x, BUILT_IN["houses"].y
    X = design((x - x.mean(axis=0)) / x.std(axis=0) if scale else x)
    problem, thetas = Problem(x, y).using(cost, scale), np.random.RandomState(0).randn(3, 5)
    errors = thetas @ X.T - y
    assert problem.cost(thetas) == pytest.approx(weight * np.mean(errors**2, axis=1), rel=1e-11)
    assert problem.gradient(thetas) == pytest.approx(2 * weight * errors @ X / 100, rel=1e-10)
    assert problem.to_data(thetas) @ design(x).T - y == pytest.approx(errors, rel=1e-10)
    assert problem.from_data(problem.to_data(thetas)) == pytest.approx(thetas, rel=1e-10)


@given(data())
def test_the_exact_answer_is_the_least_squares_fit_in_any_units(xy):
    assert true_excess(*xy, Problem(*xy).fit.theta) < 1e-16


def test_rows_in_many_slices_give_the_fit_of_them_all():
    many = line(100_000)
    fit = Problem(many.x, many.y).fit
    theta, squares, *_ = np.linalg.lstsq(design(many.x), many.y)
    assert fit.theta == pytest.approx(theta, rel=1e-12)
    assert (fit.mse, fit.variance) == pytest.approx((squares[0] / 1e5, many.y.var()), rel=1e-12)


def test_unix_times_lose_no_digits():
    seconds = np.arange(50.0)
    theta = Problem(1.7e9 + seconds, 5 + 0.25 * seconds).fit.theta
    assert theta == pytest.approx([5 - 0.25 * 1.7e9, 0.25], rel=1e-13)


def test_a_polynomial_comes_in_rising_powers():
    theta = Problem(X, 1 - 2 * X + 3 * X**3, degree=3).fit.theta
    assert theta == pytest.approx([1, -2, 0, 3], abs=1e-11)


def test_columns_and_flat_arrays_are_the_same_data():
    assert np.array_equal(Problem(X[:, None], Y[:, None]).exact, Problem(list(X), Y).exact)


@pytest.mark.parametrize("name", REDUNDANT)
def test_of_equally_good_fits_svd_gives_the_smallest(name):
    x, y = REDUNDANT[name]
    problem = Problem(x, y)
    assert problem.fit.theta == pytest.approx(np.linalg.pinv(design(x)) @ y, abs=1e-10)
    assert problem.condition == np.inf


def test_duplicate_columns_share_their_slope_beside_a_column_in_other_units():
    once = Problem(np.column_stack([1e9 * X, 1e-9 * X**2]), Y).fit.theta
    twice = Problem(np.column_stack([1e9 * X, 1e9 * X, 1e-9 * X**2]), Y).fit.theta
    assert twice == pytest.approx(once[[0, 1, 1, 2]] / [1, 2, 2, 1], rel=1e-9, abs=0)


def smallest_interpolant(x, y, degree):
    """θ = Xᵀ(XXᵀ)⁻¹y, in exact fractions."""
    X = np.array([[Fraction(value) ** power for power in range(degree + 1)] for value in x])
    system = np.column_stack([X @ X.T, [Fraction(value) for value in y]])
    for i in range(len(x)):
        pivot = system[i] / system[i, i]
        system -= np.outer(system[:, i], pivot)
        system[i] = pivot
    return (X.T @ system[:, -1]).astype(float)


@pytest.mark.parametrize("make", [line, far])
@pytest.mark.parametrize("rows, degree", [(2, 3), (3, 10), (7, 10), (10, 10)])
def test_a_polynomial_through_too_few_rows_is_the_smallest(make, rows, degree):
    few = make(rows)
    expected = smallest_interpolant(few.x[:, 0], few.y, degree)
    assert Problem(few.x, few.y, degree=degree).fit.theta == pytest.approx(
        expected, rel=1e-6, abs=0
    )


@pytest.mark.parametrize("scale", [None, False])
@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("name", REDUNDANT)
def test_of_equally_good_fits_descent_finds_one(name, solver, scale):
    x, y = REDUNDANT[name]
    _, run = tune(Problem(x, y), Plan(solver, scale=scale))
    assert true_excess(x, y, run.theta) <= (1e-9 if solver == "batch" else 5e-3)


@pytest.mark.parametrize(
    "x, y, options, message",
    [
        ([], [], {}, "must be"),
        ([1, 2], [1, 2, 3], {}, r"not \(2,\) and \(3,\)"),
        ([1, np.nan], [1, 2], {}, "x holds a NaN"),
        ([1, 2], [1, np.inf], {}, "y holds a NaN or an infinity"),
        ([1, 1e150], [1, 2], {}, "x is too large or too small"),
        ([0, 1e-150], [1, 2], {}, "x is too large or too small"),
        ([1, 1e20], [1, 2], {"degree": 10}, "x is too large or too small"),
        ([[1, 2], [3, 4]], [1, 2], {"degree": 2}, "degree must be 1"),
        ([1, 2], [1, 2], {"cost": "huber"}, "one of mse, half"),
    ],
)
def test_bad_data_is_refused_with_the_reason(x, y, options, message):
    with pytest.raises(ValueError, match=message):
        Problem(x, y, **options)


@pytest.mark.parametrize("name", ["line", "curve"])
def test_degree_fifteen_agrees_with_exact_fractions(name):
    x, y = BUILT_IN[name].x[:, 0], BUILT_IN[name].y
    X = np.array([[Fraction(value) ** power for power in range(16)] for value in x.round(3)])
    system = np.column_stack([X.T @ X, X.T @ [Fraction(value) for value in y]])
    for i in range(16):
        pivot = system[i] / system[i, i]
        system -= np.outer(system[:, i], pivot)
        system[i] = pivot
    theta = Problem(x.round(3), y, degree=15).fit.theta
    assert theta == pytest.approx(system[:, -1].astype(float), rel=1e-7, abs=0)
