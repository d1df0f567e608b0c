import numpy as np
import pytest

from gd_core.datasets import line
from gd_lab.runs import race
from gd_lab.runs.experiment import Experiment, record
from gd_lab.runs.study import prepare
from gd_lab.settings import from_query


def runs_of(query):
    settings = from_query(query)
    study = prepare(settings)
    plans, _ = race.plans(settings, study.problem)
    return [Experiment(study, record(study.problem, plan)) for plan in plans]


@pytest.mark.parametrize(("clock", "per_step"), [("steps", 1), ("epochs", 1), ("rows", 100)])
def test_the_winner_arrives_when_a_textbook_loop_does(clock, per_step):
    data = line()
    X, y = np.c_[np.ones(100), data.x], data.y
    least, theta, steps = np.linalg.lstsq(X, y)[1][0] / 100, np.zeros(2), 0
    while np.mean((X @ theta - y) ** 2) > 1.05 * least:
        theta, steps = theta - 0.2 * 2 / 100 * X.T @ (X @ theta - y), steps + 1
    runs = runs_of("start=0,0&eta=0.2&epochs=100&pin=eta%3D0.05%26epochs%3D500")
    assert race.winner(runs, clock) == (1, steps * per_step)


def test_a_race_in_which_no_run_arrives_has_no_winner():
    assert race.winner(runs_of("eta=1e-6&epochs=3"), "steps") is None
