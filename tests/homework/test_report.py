"""What the report says is so."""

import re
from dataclasses import replace

import numpy as np
import pytest

from tests.homework.students import Lab, exercise, solve


def numbers(text):
    return [float(each) for each in re.findall(r"-?\d[\d.e+-]*", text.replace("−", "-"))]


@pytest.mark.parametrize("cost", ["mse", "half", "mae", "log"])
@pytest.mark.parametrize("ridge", [0, 2])
def test_the_lines_to_change_make_right_code(cost, ridge):
    task = exercise(2, cost, ridge=ridge, epochs=5)
    code = Lab(task.query()).report(solve(task, "plus")).code
    names = {"np": np, "sigmoid": lambda p: 1 / (1 + np.exp(-p)), "eta": task.eta, "y": task.y}
    names |= {"X": np.c_[np.ones(23), task.x], "m": 23, "theta": task.first}
    for _ in range(task.epochs):
        exec(code, names)
    assert names["theta"] == pytest.approx(solve(task))


@pytest.mark.parametrize(("ours", "theirs"), [("mse", "half"), ("half", "mse")])
def test_the_other_convention_is_named_and_then_matches(ours, theirs):
    theta = solve(task := exercise(cost=theirs))
    assert f"set the cost to that ({theirs})" in Lab(task.query(cost=ours)).says(theta)
    assert Lab(task.query()).check(theta).verdict == "matches"


def test_where_several_fit_the_suggested_steps_tell_them_apart():
    task = exercise(eta=0.1, epochs=3000)
    said = Lab(task.query()).says(solve(task, "sum"))
    assert "Several mistakes fit" in said and "Fewer steps show more: run 3 epochs" in said
    said = Lab(task.query()).says(solve(task, "b then w").round(4))
    assert said.startswith("✓ It matches") and "one after another" in said and "3 epochs" in said
    short = replace(task, epochs=3)
    for made, verdict in {"sum": "sum_not_mean", "b then w": "one_after_another"}.items():
        fits = Lab(short.query()).check(solve(short, made).round(4)).fits
        assert [each.verdict for each in fits] == [verdict]


def test_fewer_steps_are_not_suggested_where_they_would_not_help():
    task = exercise(m=2)  # a sum of two rows is twice their mean
    assert "fewer steps would not tell them apart" in Lab(task.query()).says(solve(task, "sum"))


@pytest.mark.parametrize(
    "task", [exercise(start=(1, 2)), exercise(2, "log", ridge=2), exercise(cost="mse", batch=2)]
)
def test_an_unknown_theta_gets_step_one_worked_out(task):
    said = Lab(task.query()).report(np.full(len(task.first), 17.123))
    start, guesses, errors, gradient, eta, new = (numbers(value) for _, value in said.first_step)
    size = task.batch or len(task.y)
    expected = task.first[0] + task.x[: min(size, 3)] @ task.first[1:]
    expected = 1 / (1 + np.exp(-expected)) if task.cost == "log" else expected
    one_step = solve(replace(task, x=task.x[:size], y=task.y[:size], epochs=1))
    assert (start, eta) == (task.first.tolist(), [task.eta])
    assert guesses == pytest.approx(expected, rel=1e-5)
    assert errors == pytest.approx(expected - task.y[: len(errors)], rel=1e-5)
    assert gradient == pytest.approx((task.first - one_step) / task.eta, rel=1e-5)
    assert new == pytest.approx(one_step, rel=1e-5)


def test_the_optimum_is_called_so_where_the_run_has_not_reached_it():
    task = exercise()
    best = np.polyfit(task.x[:, 0], task.y, 1)[::-1].round(4)
    assert "Your θ is the exact optimum" in Lab(task.query()).says(best)
