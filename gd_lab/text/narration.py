"""What is happening at each recorded step of a straight-line run, in words for a first day."""

import numpy as np

from gd_core.arrays import Ints
from gd_core.penalties import slopes
from gd_lab.runs.experiment import Experiment
from gd_lab.text.names import title
from gd_lab.text.numbers import counted
from gd_lab.text.sentences import CLOSE

ROUNDING = 1e-12  # a share of a cost that is too small to mean anything
FLATTER = 0.25  # of the first gradient's length


def narration(experiment: Experiment) -> tuple[list[str], Ints]:
    """Sentences, and which of them applies at each step of the record: the first that holds."""
    record, problem = experiment.record, experiment.problem
    line = "curve" if problem.loss.classifies else "line"
    if not experiment.steps:
        best = "the line of least cost" if problem.penalty else "the best line"
        solved = f"No descent is needed: a formula gives {best} at once."
        stuck = "The very first step is too long to compute."
        return [solved if experiment.plan.solver == "svd" else stuck], np.zeros(1, int)
    with np.errstate(all="ignore"):
        near = record.costs <= (1 + CLOSE) * problem.least_cost + ROUNDING * problem.unit
        near &= problem.bowl.has_bottom and record.outcome != "diverged"
        stays_near = np.logical_and.accumulate(near[::-1])[::-1]
        plain = experiment.batches.full and experiment.plan.rule == "plain"
        on_the_way = (
            _step_by_step(experiment, line, ~stays_near)
            if plain
            else _on_the_whole(experiment, line)
        )
        start = f"The cost says how badly that {line} fits"
        start += ", plus a penalty" * bool(problem.penalty)
        claims = {
            f"Gradient descent starts from a guess. {start}.": record.steps == 0,
            _ending(experiment, line): record.steps == experiment.steps,
            "Almost at the bottom: the cost is nearly as low as it can go.": stays_near,
            **on_the_way,
            "The cost is hardly changing.": np.ones_like(near),
        }
    return list(claims), np.argmax(list(claims.values()), axis=0)


def _ending(experiment: Experiment, line: str) -> str:
    problem = experiment.problem
    if not problem.bowl.has_bottom:
        return "The run is over. This cost has no bottom: some larger θ always costs less."
    best = "costs much less" if problem.penalty else "fits these points much better"
    return {
        "converged": f"It has reached the bottom of the bowl: no {line} {best}.",
        "unfinished": "The run is over, but it has not settled at the bottom of the bowl.",
        "diverged": "The run is over. With steps this long, it does not settle at the bottom.",
    }[experiment.record.outcome]


def _step_by_step(experiment: Experiment, line: str, wanted: np.ndarray) -> dict[str, np.ndarray]:
    """Only the `wanted` steps are measured, since each may take a pass over the rows."""
    record, problem = experiment.record, experiment.problem
    # Where the record has two steps in a row, each already holds what the other needs.
    joined = np.diff(record.steps) == 1
    earlier, later = np.roll(record.costs, 1), np.roll(record.gradients, -1, axis=0)
    if (missing := wanted & np.r_[False, ~joined]).any():
        earlier[missing] = problem.cost(record.before[missing])
    if (missing := wanted & np.r_[~joined, False]).any():
        later[missing] = problem.gradient(record.path[missing])
    change = record.costs / earlier - 1
    falls, rises = change < -ROUNDING, change > ROUNDING
    moves = record.path - record.before
    later += problem.pull * np.sign(slopes(np.where(record.path == 0, record.before, record.path)))
    overshoots = np.sum(later * moves, axis=1) > 0
    steepness = np.linalg.norm(moves, axis=1) / experiment.etas(record.steps)
    flatter = steepness < FLATTER * steepness[1]
    # A penalty can lower the cost while the fit itself worsens.
    worsens, better, improving, each = (
        ("the cost rises", "the cost still falls", "The cost is still falling", "lowers it")
        if problem.penalty
        else (
            "the fit worsens",
            f"the {line} still fits better",
            f"The {line} is still improving",
            f"makes the {line} fit better",
        )
    )
    return {
        f"The step is too long: it jumps across the valley and lands higher, so {worsens}.": rises,
        f"The step jumps across the valley, but lands lower, so {better}.": falls & overshoots,
        f"The ground is flatter here, so the steps are shorter. {improving}.": falls & flatter,
        f"Gradient descent steps downhill on the cost, and each step {each}.": falls,
    }


def _on_the_whole(experiment: Experiment, line: str) -> dict[str, np.ndarray]:
    """Such a run goes up and down from step to step, faster than anyone could read of it."""
    costs, batches = experiment.record.costs, experiment.batches
    if batches.full:
        how = f"{title('rule', experiment.plan.rule)} steers by earlier gradients too."
    else:
        how = f"Steps look at only {counted(batches.size, 'row')}, so they can go astray."
    better, worse = (
        ("costs less", "costs more")
        if experiment.problem.penalty
        else ("fits better", "fits worse")
    )
    return {
        f"{how} The {line} {better} than it did at the start.": costs < costs[0],
        f"{how} The {line} {worse} than it did at the start.": costs > costs[0],
    }
