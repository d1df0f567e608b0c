import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_core import Function, constant, decay, descend, invscaling
from gd_core.least_squares.forecast import as_linear
from gd_core.rules import RULES
from tests.core.cases import BUILT_IN, built_in


def height(theta):
    x, y = theta
    return (1 - x) ** 2 + 100 * (y - x**2) ** 2


def slope(theta):
    x, y = theta
    return [-2 * (1 - x) - 400 * x * (y - x**2), 200 * (y - x**2)]


ROSENBROCK = Function(height, slope)
PARABOLA = Function(lambda theta: theta**2, lambda theta: 2 * theta)
SCHEDULES = {
    "constant": (constant(2e-4), lambda t: 2e-4),
    "decay": (decay(0.02, 100), lambda t: 0.02 / (t + 100)),
    "invscaling": (invscaling(2e-4), lambda t: 2e-4 / (t + 1) ** 0.25),
}


def plain_loop(rule, eta, steps, beta=0.9):
    """torch.optim's algorithms as its manual states them, a number at a time."""
    path, v, s = [[-1.2, 1.0]], [0, 0], [0, 0]
    for t in range(1, steps + 1):
        theta = list(path[-1])
        for j, g in enumerate(slope(theta)):
            v[j] = beta * v[j] + (1 - beta if rule == "adam" else 1) * g
            keep = {"rmsprop": 0.99, "adam": 0.999}.get(rule)
            s[j] = keep * s[j] + (1 - keep) * g**2 if keep else s[j] + g**2
            directions = {
                "plain": g,
                "momentum": v[j],
                "nesterov": g + beta * v[j],
                "adagrad": g / (s[j] ** 0.5 + 1e-10),
                "rmsprop": g / (s[j] ** 0.5 + 1e-8),
                "adam": v[j] / (1 - beta**t) / ((s[j] / (1 - 0.999**t)) ** 0.5 + 1e-8),
            }
            theta[j] -= eta(t - 1) * directions[rule]
        path.append(theta)
    return np.array(path)


@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("rule", RULES)
def test_a_function_is_descended_as_by_a_plain_loop(rule, schedule):
    rate, eta = SCHEDULES[schedule]
    run = descend(ROSENBROCK, rate, epochs=300, start=[-1.2, 1], rule=rule)
    expected = plain_loop(rule, eta, 300)
    assert run.path == pytest.approx(expected, rel=1e-11)
    assert run.costs == pytest.approx(height(expected.T), rel=1e-10)


def test_momentum_finds_the_bottom_of_rosenbrocks_valley():
    run = descend(ROSENBROCK, 0.001, epochs=5000, start=[-1.2, 1], rule="momentum")
    assert (run.outcome, run.theta) == ("converged", pytest.approx([1, 1], abs=1e-6))


@given(st.sampled_from(list(RULES)), st.floats(0.001, 0.2), st.floats(-10, 10))
def test_least_squares_written_as_a_function_takes_the_problems_path(rule, eta, intercept):
    X, y = np.c_[np.ones(100), BUILT_IN["line"].x], BUILT_IN["line"].y
    written = Function(lambda t: np.mean((X @ t - y) ** 2), lambda t: X.T @ (X @ t - y) / 50)
    ours, theirs = (
        descend(each, eta, epochs=20, start=[intercept, 0], rule=rule)
        for each in (built_in(), written)
    )
    assert ours.path == pytest.approx(theirs.path, rel=1e-8, abs=1e-9)


@pytest.mark.parametrize(
    "eta, epochs, end, outcome",
    [
        (0.2, 10, 0.060466176, "unfinished"),
        (1.1, 10, 61.917364224, "diverged"),
        (1.0, 10, 10, "unfinished"),  # from wall to wall, for ever
        (0.2, 99, 0, "converged"),
        (0.2, 0, 10, "unfinished"),
    ],
)
def test_a_function_is_judged_by_its_gradient(eta, epochs, end, outcome):
    run = descend(PARABOLA, eta, epochs=epochs, start=10)
    assert (run.outcome, run.theta) == (outcome, pytest.approx([end]))


def test_tol_stops_a_function_too():
    run = descend(PARABOLA, 0.25, epochs=1000, start=[8], tol=1.0)
    assert run.steps == 9  # the losses are 64, 16, 4, 1, and then five that gain less than 1


def test_a_function_that_overflows_in_the_math_module_ends_as_diverged():
    steep = Function(lambda t: math.cosh(t[0]) + math.sin(t[0]), lambda t: math.sinh(t[0]))
    run = descend(steep, 1, start=[4])
    assert run.outcome == "diverged" and np.isfinite(run.costs).all()


@pytest.mark.parametrize(
    "function, start, message",
    [
        (PARABOLA, None, "Give a start"),
        (PARABOLA, [1, 2], "cost must give 1 number"),
        (Function(np.sum, np.sum), [1, 2], "gradient 2, not 1 and 1"),
        (Function(np.log, np.reciprocal), [-1], "must be finite at the start"),
    ],
)
def test_an_unfit_start_is_named(function, start, message):
    with pytest.raises(ValueError, match=message):
        descend(function, 0.1, start=start)


@pytest.mark.parametrize("rule", ["plain", "momentum", "nesterov"])
@pytest.mark.parametrize("beta", [0, 0.5, 0.9])
def test_a_rules_room_is_where_its_runs_begin_to_grow(rule, beta):
    limit = as_linear(RULES[rule].step, beta).room  # the parabola's own limit is 1
    below, above = (
        descend(PARABOLA, share * limit, epochs=800, start=1, rule=rule, beta=beta).cost
        for share in (0.99, 1.01)
    )
    assert below < 1e-3 and above > 1e3
