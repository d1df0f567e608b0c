"""One plan run at many learning rates, with a verdict on each rate."""

from dataclasses import dataclass

import numpy as np

from gd_core import Plan, Problem
from gd_core.arrays import Floats, Ints
from gd_core.auto.plan import MAX_ROWS_SEEN
from gd_core.auto.sweep import sweep
from gd_lab.errors import InputError
from gd_lab.runs.thinning import thinned

# The rates that are tried, as multiples of the stable limit. Most lie near it, where the path
# changes fastest.
OF_THE_LIMIT = np.r_[np.geomspace(1e-3, 0.2, 50), np.geomspace(0.205, 1.25, 105), 1.4, 1.6, 2]
# A rule like Adam has no limit, and moves about η a step. So its rates are multiples of the
# distance from the start to the optimum.
OF_THE_DISTANCE = np.geomspace(1e-3, 5, len(OF_THE_LIMIT))


@dataclass(frozen=True)
class RateSweep:
    """The first steps of a plan at each of many starting rates."""

    etas: Floats  # (rates,), rising; the plan's own is among them
    steps: Ints  # (kept steps,)
    paths: Floats  # (rates, kept steps, 2)
    costs: Floats  # (rates, kept steps)
    limit: float  # the largest stable rate, or infinity
    best: int  # the index of the rate that ends lowest
    verdicts: list[str]  # what each rate does, in a word

    @property
    def horizon(self) -> int:
        """The number of steps after which the rates are judged."""
        return int(self.steps[-1])

    @property
    def nbytes(self) -> int:
        return 12_000 + self.paths.nbytes + self.costs.nbytes


def compute(problem: Problem, plan: Plan, horizon: int) -> RateSweep:
    """Take `horizon` steps at each rate, from crawling to diverging."""
    problem = problem.using(plan.cost, bool(plan.scale))
    limit, batches = plan.stable_below(problem), plan.batches(problem)
    etas = _rates(problem, plan, limit)
    most = 10 * MAX_ROWS_SEEN // (len(etas) * batches.size)
    if not batches.full and (horizon > most or batches.size > 100_000):
        raise InputError(
            f"A sweep takes batches of at most 100,000 rows, and with these at most {most:,} steps."
        )
    paths, costs = sweep(problem, plan, etas, horizon)
    steps = thinned(horizon + 1, first=40, most=64, geometric=True)
    paths, costs = paths[steps].swapaxes(0, 1), costs[steps].T.clip(max=1e300)
    best = _best(costs, rounding=1e-14 * problem.unit)
    verdicts = _verdicts(etas, paths, costs, best, limit, sampled=not batches.full)
    return RateSweep(etas, steps, paths, costs, limit, best, verdicts)


def _rates(problem: Problem, plan: Plan, limit: float) -> Floats:
    """The rates to try, to three digits so that they can be typed in, and the plan's own."""
    if np.isfinite(limit):
        etas = limit * OF_THE_LIMIT
    else:
        etas = (np.abs(problem.exact - plan.origin(problem)).max() or 1.0) * OF_THE_DISTANCE
    return np.unique([plan.rate_at(0), *(float(f"{eta:.3g}") for eta in etas)])


def _best(costs: Floats, rounding: float) -> int:
    """The rate that ends lowest. Of several that tie but for rounding, the soonest there."""
    lowest = costs[:, -1] <= costs[:, -1].min() + rounding
    return int(np.where(lowest, costs.sum(axis=1), np.inf).argmin())


def _verdicts(
    etas: Floats, paths: Floats, costs: Floats, best: int, limit: float, sampled: bool
) -> list[str]:
    """For each rate, the first of these words that fits it, or else "steady"."""
    with np.errstate(all="ignore"):
        moves = np.diff(paths[:, :12], axis=1)
        turns_back = np.sum(moves[:, 1:] * moves[:, :-1], axis=-1) < 0
    too_large, rising = etas > etas[best], costs[:, -1] > costs[:, -2]
    tests = {
        "diverging": too_large & (costs[:, -1] > costs[:, 0]) | (etas > limit) & rising,
        "best": np.abs(np.log(etas / etas[best])) < 0.06,  # within about 6 % of it
        "noisy": too_large & sampled,
        "zigzag": too_large & (2 * turns_back.sum(axis=1) > turns_back.shape[1]),
        "overshooting": too_large,
        "crawling": etas < etas[best] / 12,
    }
    verdicts: list[str] = np.select(list(tests.values()), list(tests), "steady").tolist()
    return verdicts
