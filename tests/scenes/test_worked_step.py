"""On every cost and penalty, the board and the sentence agree with a plain loop over the rows."""

import numpy as np
import pytest

from gd_lab.scenes import descend, update_rule
from gd_lab.settings import from_query
from gd_lab.text.narration import narration
from tests.scenes.test_scenes import experiment, numbers
from tests.scenes.test_stepping import sum_of

ETA = 0.2
COSTS = {"log": "data=exam&cost=log", "mae": "data=outlier&cost=mae", "mse": "data=line"}
PENALTIES = [("none", 0), ("ridge", 5), ("lasso", 0.1), ("lasso", 3)]


def by_hand(cost, penalty, strength, rule, x, y):
    """For each step: the rows' ŷ, their two sums, the smooth gradient, and the new θ."""
    theta, v, s, m, factor = np.array([1.0, 2.0]), np.zeros(2), 0, len(y), 1 + (cost == "mse")
    for t in range(1, 11):
        p = theta[0] + theta[1] * x
        guess = 1 / (1 + np.exp(-p)) if cost == "log" else p
        r = np.sign(guess - y) if cost == "mae" else guess - y
        sums = np.array([r.sum(), r @ x])
        smooth = factor / m * (sums + np.array([0, strength * theta[1]]) * (penalty == "ridge"))
        g, theta, pull = smooth.copy(), theta.copy(), factor * strength * (penalty == "lasso")
        landing = theta[1] - ETA * g[1]
        g[1] += pull * np.sign(landing)
        if abs(landing) < ETA * pull:
            theta[1] = g[1] = v[1] = 0
        v, s = 0.9 * v + g * (0.1 if rule == "adam" else 1), 0.999 * s + 0.001 * g**2
        adam = v / (1 - 0.9**t) / ((s / (1 - 0.999**t)) ** 0.5 + 1e-8)
        theta = theta - ETA * {"plain": g, "momentum": v, "adam": adam}[rule]
        yield guess, sums, smooth, theta


@pytest.mark.parametrize("rule", ["plain", "momentum", "adam"])
@pytest.mark.parametrize(("penalty", "strength"), PENALTIES)
@pytest.mark.parametrize("cost", COSTS)
def test_a_calculator_reproduces_each_board(cost, penalty, strength, rule):
    query = f"{COSTS[cost]}&penalty={penalty}&lambda={strength}&rule={rule}"
    query += f"&eta={ETA}&epochs=10&start=1,2"
    run = experiment(query)
    boards = descend.scene(run, from_query(query)).worked_steps["by_step"]
    steps = by_hand(cost, penalty, strength, rule, run.problem.x[:, 0], run.problem.y)
    for step, (guess, sums, gradient, theta) in enumerate(steps, start=1):
        board = boards[step]
        header, first, *_, total = board["table"]
        assert len(header) == len(first) == len(total)
        assert numbers(first[3]) == pytest.approx([guess[0]], rel=1e-5)
        assert numbers(" ".join(total[-2:])) == pytest.approx(sums, rel=1e-5, abs=1e-9)
        (formula,) = (line for line in board["lines"] if isinstance(line, list))
        assert numbers(formula[-1]) == pytest.approx(gradient, rel=1e-5, abs=1e-9)
        new, old, eta, direction = sum_of(board)
        assert new == pytest.approx(theta, rel=1e-5, abs=1e-9)
        assert new == pytest.approx(old - eta * direction, abs=2e-4)
    eta, *columns = (each["values"][1:] for each in update_rule.numbers(run))
    new, old, direction = np.reshape(columns, (3, 2, -1))
    assert new == pytest.approx(old - eta * direction)


@pytest.mark.parametrize("eta", [0.05, 0.4, 1.5])
@pytest.mark.parametrize(("penalty", "strength"), PENALTIES)
@pytest.mark.parametrize("cost", COSTS)
def test_the_playing_sentence_is_borne_out(cost, penalty, strength, eta):
    run = experiment(f"{COSTS[cost]}&penalty={penalty}&lambda={strength}&eta={eta}&epochs=200")
    record, of = run.record, run.problem.cost
    sentences, which = narration(run)
    for i, old, new in list(zip(which, record.before, record.path, strict=True))[1:-1]:
        said, past_the_floor = sentences[i], of(new - 1e-6 * (new - old)) < of(new)
        if "lands" in said:
            assert past_the_floor and (of(new) > of(old)) == ("higher" in said)
        if "downhill" in said or "shorter" in said:
            assert of(new) < of(old)
        assert penalty == "none" or "fit" not in said


def test_separable_classes_are_never_said_to_be_near_a_bottom():
    sentences, which = narration(experiment("table=x,y;0,0;1,0;1,1;2,1&cost=log&eta=1&epochs=3000"))
    assert "no bottom" in sentences[which[-1]]
    assert not any("bottom" in sentences[i] for i in which[:-1])
