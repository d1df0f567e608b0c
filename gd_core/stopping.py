"""What ends a run before its last epoch: `tol`, or a cost that is about to overflow."""

from collections.abc import Iterable

import numpy as np

from gd_core.arrays import Floats
from gd_core.method import Method
from gd_core.objective import Objective
from gd_core.progress import report

PATIENCE = 5  # epochs
GROWTH = 1e60  # a cost that has grown this much is lost, and still far from overflowing


def stalling(loss: float, best: float, stalled: int, tol: float) -> tuple[float, int]:
    """After an epoch: the best loss so far, and how many in a row did not beat it by `tol`."""
    return min(best, loss), (stalled + 1 if loss > best - tol else 0)


def until_stopped(
    filling: Iterable[int], path: Floats, problem: Objective, method: Method
) -> tuple[Floats, Floats | None]:
    """The path up to where the run ends, and the next θ if that had no cost or too large a one.

    `filling` writes the steps into the path, and now and then yields how many are done.
    """
    ceiling = min(GROWTH * max(abs(float(problem.cost(path[0]))), problem.unit), 1e300)
    patience = None if method.tol is None else _Patience(problem, method, method.tol, path.shape[1])
    checked = 0
    report(0)
    for done in filling:
        sound = checked + _count_under(ceiling, problem, path[checked + 1 : done + 1])
        if patience and (last := patience.runs_out(path[checked:sound])):
            return path[: last + 1], None
        if sound < done:
            return path[: sound + 1], path[sound + 1]
        if (checked := done) < method.steps:
            report(done / method.steps)
    return path, None


def _count_under(ceiling: float, problem: Objective, thetas: Floats) -> int:
    """How many θ come before the first whose cost reaches the ceiling."""
    if problem.cost_bound(thetas) < ceiling:
        return len(thetas)
    return int(np.argmin(np.append(np.abs(problem.cost(thetas)) < ceiling, False)))


class _Patience:
    """scikit-learn's rule: stop once the epochs' mean loss has stalled PATIENCE times in a row.

    A step's loss is the cost of its own rows, at the θ that it set out from.
    """

    def __init__(self, problem: Objective, method: Method, tol: float, d: int) -> None:
        self.problem, self.tol, self.sampler = problem, tol, method.sampler(d)
        self.epochs, self.best, self.stalled = 0, np.inf, 0
        self.under_way = np.empty(0)  # the losses of an epoch that has not ended yet

    def runs_out(self, thetas: Floats) -> int | None:
        """The step to stop at, if it has come, given where the next steps set out from."""
        batches, problem = self.sampler.batches, self.problem
        if batches.full:
            losses = problem.cost(thetas)
        else:
            losses = problem.batch_costs(thetas, self.sampler.take(len(thetas)))
        losses = np.concatenate([self.under_way, losses])
        ended, self.under_way = np.split(losses, [len(losses) - len(losses) % batches.per_epoch])
        for loss in ended.reshape(-1, batches.per_epoch).mean(axis=1).tolist():
            self.epochs += 1
            self.best, self.stalled = stalling(loss, self.best, self.stalled, self.tol)
            if self.stalled == PATIENCE:
                return self.epochs * batches.per_epoch
        return None
