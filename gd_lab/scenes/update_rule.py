"""The rule that makes each step, with the numbers of the step that is playing."""

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.landscape import FormulaRun
from gd_lab.scenes.scene import Json, reading
from gd_lab.text.names import title
from gd_lab.text.numbers import counted, number
from gd_lab.text.symbols import ETA, THETA, coefficient

DIGITS = 6  # enough for a calculator to agree to five


def explanation(experiment: Experiment) -> Json:
    """Its gaps are filled from `numbers`, frame by frame."""
    if not experiment.steps:
        text = ["SVD solves for the bottom of the bowl directly, so there are no steps to play."]
        svd = experiment.plan.solver == "svd"
        return {
            "title": "No steps",
            "lines": text if svd else ["The first step already overflows."],
        }
    size, rule = experiment.batches.size, experiment.plan.rule
    rows = f"all {size:,} rows" if experiment.batches.full else counted(size, "row")
    problem = experiment.problem
    move = "gradient" if rule == "plain" and not problem.pull else "direction"
    r = "r = ŷ − y" + f" and ŷ = {chance(problem)}" * problem.loss.classifies
    lines = [[*gradient_formula(experiment, size), f" over {rows}, where {r}"]]
    if problem.pull:
        pull = number(problem.pull, DIGITS)
        lines.append([f"The lasso adds a pull of {pull} on {coefficient(1)}, which stops at 0."])
    if rule != "plain":
        lines.append([f"{title('rule', rule)} makes the direction from the gradients."])
    units = ", in standardised units" * experiment.problem.scale
    return {
        "title": f"The update rule, at this step{units}",
        "sums": sums(THETA, [coefficient(0), coefficient(1)], move),
        "lines": lines,
        "hint": "Pause to see a step worked out row by row.",
    }


def sums(whole: str, parts: list[str], move: str) -> list[list[str | Json]]:
    """new = old − η · move, and under it the same in numbers for each part of θ."""
    d = len(parts)
    head: list[str | Json] = ["", f"new {whole}", "=", f"old {whole}", "−", ETA, "·", move]
    return [head] + [
        [part, _gap(1 + j), "=", _gap(1 + d + j), "−", _gap(0), "·", _gap(1 + 2 * d + j)]
        for j, part in enumerate(parts)
    ]


def numbers(experiment: Experiment | FormulaRun) -> list[Json]:
    """The rate, then each part of the new θ, of the old θ and of the direction."""
    if not experiment.steps:
        return []
    record = experiment.record
    etas = experiment.etas(record.steps)
    direction: Floats = record.gradients
    if experiment.plan.rule != "plain" or experiment.problem.pull:
        with np.errstate(all="ignore"):
            direction = (record.before - record.path) / etas[:, None]
    columns = np.column_stack([etas, record.path, record.before, direction])
    columns[0, 1 + record.path.shape[1] :] = np.nan  # no step led to the start
    return [reading("", column) for column in columns.T]


def gradient_formula(experiment: Experiment, size: int) -> list[str | Json]:
    """Of the loss and the ridge. The lasso acts afterwards."""
    problem = experiment.problem
    factor, r = row_slope(problem)
    sums = f" (Σ {r}, Σ {r}·{input_name(problem)})"
    if problem.penalty.ridge:
        sums += f" + (0, {number(problem.penalty.ridge, DIGITS)}·{coefficient(1)})"
    return ["gradient = ", {"over": [f"{factor:g}", f"{size:,}"]}, sums]


def row_slope(problem: Problem) -> tuple[float, str]:
    """The derivative of one row's loss, as a factor and what it multiplies."""
    return 2 * problem.loss.square or 1, "sign(r)" if problem.loss.has_corner else "r"


def chance(problem: Problem) -> str:
    return f"σ({coefficient(0)} + {coefficient(1)}·{input_name(problem)})"


def input_name(problem: Problem) -> str:
    return "z" if problem.scale else "x"


def _gap(index: int) -> Json:
    return {"number": index}
