"""Whether rounding decides where a run ends. If it does, a script must round as the lab does."""

import numpy as np

from gd_core import Problem
from gd_lab.runs.experiment import Experiment

NUDGE = 1 - 1e-15
LONGEST_TRIAL = 100_000  # steps; a longer run is given the careful script untried


def steers(experiment: Experiment) -> bool:
    """Whether the path changes when the data's last digits do.

    The adaptive rules divide by the gradient's size, so near the bottom they can be chaotic.
    """
    problem, record, rule = experiment.problem, experiment.record, experiment.plan.rule
    if rule == "plain":  # the lab takes these steps many at a time, which no short script can copy
        return False
    # These blow up a gradient that is all rounding, which a nudged run may round alike by chance.
    if rule == "rmsprop" or (not experiment.plan.linear and problem.fit.rank < problem.d):
        return True
    if experiment.steps > LONGEST_TRIAL:
        return True
    nudged = Problem(problem.x * NUDGE, problem.y * NUDGE**2, degree=problem.degree)
    run = experiment.plan.run(nudged)
    if run.steps != experiment.steps:
        return True
    drift = run.problem.to_data(run.path[record.steps]) - problem.to_data(record.path)
    return bool(np.any(np.abs(drift) > 1e-11 * np.abs(experiment.theta)))


def blurs_tol(experiment: Experiment) -> bool:
    """Whether `tol` is finer than the rounding in a loss that hardly changes any more."""
    problem, cost = experiment.problem, experiment.cost
    blur = 1e-12 * max(cost, np.sqrt(cost) * np.abs(problem.y).max())
    repeats = experiment.batches.full or experiment.plan.sampling == "ordered"
    return bool((experiment.plan.tol or 0) <= blur and (repeats or cost < 1e-12 * problem.unit))
