"""The numbers of a run that a lesson can make claims about, and set goals for."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_lab.errors import InputError
from gd_lab.runs import scores
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.landscape import FormulaRun


@dataclass(frozen=True)
class Measure:
    """`of` gives one value for the run, or one for each recorded step."""

    label: str
    of: Callable[[Any], float | str | Floats | Ints]
    unit: str = ""


def _above(run: Experiment, costs: Floats) -> Floats:
    least = max(run.problem.least_cost, 1e-20 * run.problem.unit)
    with np.errstate(over="ignore"):
        return (100 * (costs / least - 1)).clip(min=0)


def _wobble(run: Experiment) -> float:
    """Unlike the last cost, this cannot be low by luck."""
    return float(_above(run, run.every_cost[math.ceil(0.8 * run.steps) :]).max())


def _arrival(run: Experiment) -> float:
    """The first recorded step from which every step's cost is within 1 % of the least."""
    outside = np.flatnonzero(_above(run, run.every_cost) > 1)
    steps = run.record.steps
    return float(np.r_[steps[steps > outside.max(initial=-1)], np.inf][0])


def _held(run: Experiment) -> Floats:
    if (costs := run.held_out_costs(run.record.path)) is None:
        raise InputError("A held-out cost needs held-out rows: set holdout.")
    return costs


def _optimum(run: Experiment) -> Floats:
    if run.problem.optimum is None:
        raise InputError("These classes are separable, so there is no exact θ.")
    return run.problem.optimum


def _accuracy(run: Experiment) -> Floats:
    if not run.problem.loss.classifies:
        raise InputError("An accuracy needs the log loss.")
    return 100 * scores.accuracy(run.study.problem, run.problem.to_data(run.record.path))


def _y(run: FormulaRun) -> Floats:
    if run.problem.d < 2:
        raise InputError("This formula has no y.")
    return run.record.path[:, 1]


def _predictions(run: Experiment) -> Floats:
    return run.problem.predict(run.record.path[-1], run.problem.x)


MEASURES = {
    "outcome": Measure("the outcome", lambda run: run.record.outcome),
    "steps": Measure("the number of steps", lambda run: run.record.steps),
    "rows_seen": Measure(
        "the count of rows seen", lambda run: run.batches.rows_seen(run.record.steps)
    ),
    "eta": Measure("η", lambda run: run.etas(run.record.steps)),
    "cost": Measure("the cost", lambda run: run.record.costs),
    "above": Measure("the gap to the least cost", lambda run: _above(run, run.record.costs), " %"),
    "wobble": Measure("the widest gap to the least cost in the last fifth", _wobble, " %"),
    "arrival": Measure("the number of steps to settle within 1 %", _arrival),
    "held_cost": Measure("the held-out cost", _held),
    "best_held_cost": Measure("the lowest held-out cost", lambda run: float(_held(run).min())),
    "accuracy": Measure("the accuracy", _accuracy, " %"),
    "lowest": Measure("the lowest prediction", lambda run: float(_predictions(run).min())),
    "highest": Measure("the highest prediction", lambda run: float(_predictions(run).max())),
    "least_cost": Measure("the least cost", lambda run: run.problem.least_cost),
    "eta_limit": Measure("the largest stable η", lambda run: run.problem.eta_limit),
    "condition": Measure("the condition number", lambda run: run.problem.condition),
    "rows": Measure("the number of training rows", lambda run: run.problem.m),
}

# A run on a formula has only these.
OF_A_FORMULA = {
    **{name: MEASURES[name] for name in ("outcome", "steps", "eta")},
    "x": Measure("x", lambda run: run.record.path[:, 0]),
    "y": Measure("y", _y),
    "f": Measure("f", lambda run: run.record.costs),
    "there": Measure("the number of steps to get there", lambda run: run.there_by),
}

# These have a value for each coefficient, along their last axis: theta0, theta1, ...
VECTORS = {
    "theta": Measure("θ", lambda run: run.problem.to_data(run.record.path)),
    "gradient": Measure("gradient ", lambda run: run.record.gradients),
    "exact": Measure("the exact θ", _optimum),
}
