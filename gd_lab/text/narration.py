"""What is happening at each recorded step of a straight-line run, in words for a first day."""

import numpy as np

from gd_core.arrays import Ints
from gd_lab.runs.experiment import Experiment
from gd_lab.text.names import title
from gd_lab.text.numbers import counted
from gd_lab.text.sentences import CLOSE

ROUNDING = 1e-12  # a share of a cost that is too small to mean anything
FLATTER = 0.25  # of the first gradient's length
ENDINGS = {
    "converged": "It has reached the bottom of the bowl: no line fits these points much better.",
    "unfinished": "The run is over, but it has not settled at the bottom of the bowl.",
    "diverged": "The run is over. With steps this long, it does not settle at the bottom.",
}


def narration(experiment: Experiment) -> tuple[list[str], Ints]:
    """Sentences, and which of them applies at each step of the record: the first that holds."""
    record, problem = experiment.record, experiment.problem
    if not experiment.steps:
        solved = "No descent is needed: a formula gives the best line at once."
        stuck = "The very first step is too long to compute."
        return [solved if experiment.plan.solver == "svd" else stuck], np.zeros(1, int)
    with np.errstate(all="ignore"):
        near = record.costs <= (1 + CLOSE) * problem.least_cost + ROUNDING * problem.unit
        stays_near = np.logical_and.accumulate(near[::-1])[::-1] & (record.outcome != "diverged")
        plain = experiment.batches.full and experiment.plan.rule == "plain"
        claims = {
            "Gradient descent starts from a guess. The cost says how badly that line fits.": (
                record.steps == 0
            ),
            ENDINGS[record.outcome]: record.steps == experiment.steps,
            "Almost at the bottom: the cost is nearly as low as it can go.": stays_near,
            **(_step_by_step(experiment) if plain else _on_the_whole(experiment)),
            "The cost is hardly changing.": np.ones_like(near),
        }
    return list(claims), np.argmax(list(claims.values()), axis=0)


def _step_by_step(experiment: Experiment) -> dict[str, np.ndarray]:
    record, problem = experiment.record, experiment.problem
    change = record.costs / problem.cost(record.before) - 1
    falls, rises = change < -ROUNDING, change > ROUNDING
    overshoots = np.sum(problem.gradient(record.path) * record.gradients, axis=1) < 0
    steepness = np.linalg.norm(record.gradients, axis=1)
    flatter = steepness < FLATTER * np.linalg.norm(problem.gradient(record.path[0]))
    return {
        "The step is too long: it jumps across the valley and lands higher, so the fit worsens.": (
            rises
        ),
        "The step jumps across the valley, but lands lower, so the line still fits better.": (
            falls & overshoots
        ),
        "The ground is flatter here, so the steps are shorter. The line is still improving.": (
            falls & flatter
        ),
        "Gradient descent steps downhill on the cost, and each step makes the line fit better.": (
            falls
        ),
    }


def _on_the_whole(experiment: Experiment) -> dict[str, np.ndarray]:
    """Such a run goes up and down from step to step, faster than anyone could read of it."""
    costs, batches = experiment.record.costs, experiment.batches
    if batches.full:
        how = f"{title('rule', experiment.plan.rule)} steers by earlier gradients too."
    else:
        how = f"Steps look at only {counted(batches.size, 'row')}, so they can go astray."
    return {
        f"{how} The line fits better than it did at the start.": costs < costs[0],
        f"{how} The line fits worse than it did at the start.": costs > costs[0],
    }
