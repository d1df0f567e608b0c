"""A path that someone else's loop took, measured on the lab's cost."""

from dataclasses import dataclass

import numpy as np

from gd_core import Plan
from gd_core.arrays import Floats, Ints
from gd_core.problem import LARGEST
from gd_lab.errors import InputError
from gd_lab.runs import thinning
from gd_lab.runs.experiment import Experiment, Record
from gd_lab.runs.study import Study

LARGEST_COST = 1e250  # as for a start; it leaves the axes room before a float overflows


@dataclass(frozen=True)
class OwnPath(Experiment):
    """Only its θ and their costs are known. Its plan names the cost, and nothing of the steps."""

    first_nan: int | None  # the first step that holds a NaN or an infinity
    is_too_large: bool  # whether the θ after the last is finite, but cannot be drawn
    stands_still: bool  # whether it has several θ, and all are equal

    def etas(self, steps: Ints) -> Floats:
        return np.full(len(steps), np.nan)


def measured(study: Study, plan: Plan, path: Floats, every_step: int) -> OwnPath:
    """The path (n, d), in the data's units, for as long as it can be drawn."""
    plan = Plan(cost=plan.cost, penalty=plan.penalty, strength=plan.strength, scale=False)
    sizes = np.abs(path, order="F").max(axis=1)  # numpy is quickest along long columns
    first_nan = _first(~np.isfinite(sizes))
    with np.errstate(all="ignore"):
        squared_errors = study.problem.cost(path)  # the one cost that takes no pass over the rows
    end = _first(~((sizes < LARGEST) & (squared_errors < LARGEST_COST)))
    if end == 0:
        fault = "holds a NaN or an infinity" if first_nan == 0 else "is too large to compute with"
        raise InputError(f"The first θ of path {fault}, so there is nothing to draw.")
    path, close = path[:end], range(every_step + 1)
    last = len(path) - 1
    steps, round_steps = thinning.recorded_steps(last, close), thinning.round_steps(last)
    unknown = np.empty((len(steps), 0))
    record = Record(
        plan,
        outcome="unfinished",  # never said: what counts as converged depends on the steps' rows
        advice=[],
        steps=steps,
        path=path[steps],
        costs=plan.posed(study.problem).cost(path[steps]),
        before=path[(steps - 1).clip(min=0)],
        gradients=unknown,
        rows=unknown.astype(np.int64),
        round_steps=round_steps,
        round_path=path[round_steps],
        memories=unknown,
        close=close,
    )
    stands_still = end is None and last > 0 and bool((path == path[0]).all())
    return OwnPath(study, record, first_nan, end != first_nan, stands_still)


def _first(mask: np.ndarray) -> int | None:
    return int(mask.argmax()) if mask.any() else None
