"""One descent at many learning rates, side by side."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from gd_core.arrays import Floats
from gd_core.auto.plan import Plan
from gd_core.descent import loop
from gd_core.problem import Problem
from gd_core.progress import report
from gd_core.rules import RULES
from gd_core.sampling import Sampler


def sweep(problem: Problem, plan: Plan, etas: Floats, steps: int) -> tuple[Floats, Floats]:
    """Paths (steps + 1, rates, d) and costs, with the plan's schedule scaled to begin at each η.

    A path that overflows has an infinite cost from there on.
    """
    with np.errstate(all="ignore"):
        paths = np.concatenate(list(_pieces(problem, plan, etas, steps)))
        costs = problem.cost(paths.reshape(-1, problem.d)).reshape(paths.shape[:2])
    return paths, np.where(np.isnan(costs), np.inf, costs)


def swept_shortfalls(problem: Problem, plan: Plan, etas: Floats, steps: int) -> Floats:
    """How far from converged each point of `sweep` is, without keeping its paths."""
    judge, batches = problem.arrival.shortfall, plan.batches(problem)
    with np.errstate(all="ignore"):
        pieces = (piece.reshape(-1, problem.d) for piece in _pieces(problem, plan, etas, steps))
        return np.concatenate([judge(piece, batches) for piece in pieces]).reshape(-1, len(etas))


def _pieces(problem: Problem, plan: Plan, etas: Floats, steps: int) -> Iterator[Floats]:
    """The start, and then the paths some steps at a time: (n, rates, d)."""
    starts = np.tile(plan.origin(problem), (len(etas), 1))
    yield starts[None]
    shape = plan.rate(np.arange(steps, dtype=float)) / plan.rate_at(0)
    rates = shape[:, None, None] * etas[:, None]
    sampler = Sampler(plan.batches(problem), plan.seed, problem.d)
    thetas = loop(problem, starts, rates, sampler, RULES[plan.rule].step, plan.beta)
    at_once = sampler.at_once(problem.rows_in_full_batch)
    for done in range(0, steps, at_once):
        report(done / steps)
        yield np.array(list(islice(thetas, at_once)))
