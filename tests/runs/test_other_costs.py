"""Races and rate sweeps on log loss, absolute error and penalties."""

import numpy as np
import pytest

from gd_lab.errors import InputError
from gd_lab.runs import race, rate_sweep
from gd_lab.runs.experiment import Experiment, record
from gd_lab.runs.study import prepare
from gd_lab.settings import from_query
from gd_lab.text import comparison


def raced(query):
    settings = from_query(query)
    study = prepare(settings, straight=True)
    entrants = race.entrants(settings, study.problem)
    runs = [Experiment(study, record(study.problem, each.plan, False)) for each in entrants]
    said = comparison.winner(runs, race.result(runs, "steps"), "steps")
    return runs, " ".join(["".join(said), *comparison.lineup(entrants, runs, settings)])


def test_two_classes_are_raced_on_the_log_loss():
    runs, said = raced("data=exam")
    assert {(run.plan.cost, run.record.outcome) for run in runs} == {("log", "converged")}
    assert "of the least cost" in said


def test_runs_with_different_optima_are_drawn_on_the_first_ones_cost_and_say_so():
    runs, said = raced("data=outlier&pin=cost=mae&pin=penalty=ridge%26lambda=50")
    assert "own least cost" in said and "the cost of mae cost, no penalty" in said
    data, (a, b) = runs[0].study.data, runs[1].theta
    last = race.on_one_bowl(runs)[2][1][-1]
    assert last == pytest.approx(np.abs(a + b * data.x[:, 0] - data.y).mean())


def test_log_loss_does_not_race_another_cost():
    with pytest.raises(InputError, match="cannot race"):
        raced("data=exam&pin=cost=log&pin=cost=mse")


def test_nobody_wins_on_separable_classes():
    assert raced("table=x,y;1,0;2,0;3,1;4,1")[1].startswith("No run can arrive")


@pytest.mark.parametrize("query", ["data=exam", "cost=mae", "table=x,y;1,0;2,0;3,1;4,1"])
def test_no_rate_is_called_diverging_on_a_cost_whose_slope_is_bounded(query):
    settings = from_query(query)
    problem = prepare(settings).problem
    known = record(problem, settings.plan_for(problem), advise=False)
    assert "diverging" not in rate_sweep.compute(problem, known.plan, 30, known.outcome).verdicts
