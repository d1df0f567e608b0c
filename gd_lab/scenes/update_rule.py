"""The rule that makes each step, with the numbers of the step that is playing."""

import numpy as np

from gd_core.arrays import Floats
from gd_lab.runs.experiment import Experiment
from gd_lab.scenes.scene import Json, reading
from gd_lab.text.names import title
from gd_lab.text.numbers import counted
from gd_lab.text.symbols import ETA, THETA, coefficient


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
    move = "gradient" if rule == "plain" else "direction"
    sums = [["", f"new {THETA}", "=", f"old {THETA}", "−", ETA, "·", move]] + [
        [coefficient(j), _gap(1 + j), "=", _gap(3 + j), "−", _gap(0), "·", _gap(5 + j)]
        for j in range(2)
    ]
    lines = [[*gradient_formula(experiment, size), f" over {rows}, where r = ŷ − y"]]
    if rule != "plain":
        lines.append([f"{title('rule', rule)} makes the direction from the gradients."])
    units = ", in standardised units" * experiment.problem.scale
    return {
        "title": f"The update rule, at this step{units}",
        "sums": sums,
        "lines": lines,
        "hint": "Pause to see a step worked out row by row.",
    }


def numbers(experiment: Experiment) -> list[Json]:
    """The rate, then two each of the new θ, the old θ and the direction."""
    if not experiment.steps:
        return []
    record = experiment.record
    etas = experiment.etas(record.steps)
    direction: Floats = record.gradients
    if experiment.plan.rule != "plain":
        with np.errstate(all="ignore"):
            direction = (record.before - record.path) / etas[:, None]
    columns = np.column_stack([etas, record.path, record.before, direction])
    columns[0, [0, 3, 4, 5, 6]] = np.nan  # no step led to the start
    return [reading("", column) for column in columns.T]


def gradient_formula(experiment: Experiment, size: int) -> list[str | Json]:
    x = "z" if experiment.problem.scale else "x"
    factor = {"over": [f"{2 * experiment.problem.loss.square:g}", f"{size:,}"]}
    return ["gradient = ", factor, f" (Σ r, Σ r·{x})"]


def _gap(index: int) -> Json:
    return {"number": index}
