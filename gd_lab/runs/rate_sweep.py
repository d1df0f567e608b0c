"""One plan run at many learning rates, with a verdict on each rate."""

from dataclasses import dataclass, replace

import numpy as np

from gd_core import Plan, Problem
from gd_core.arrays import Floats, Ints
from gd_core.auto.plan import MAX_ROWS_SEEN
from gd_core.auto.sweep import sweep
from gd_core.objective import Outcome
from gd_lab.errors import InputError
from gd_lab.runs.thinning import thinned

# The rates that are tried, as multiples of the full-batch limit. Most lie near it, where the path
# changes fastest.
OF_THE_LIMIT = np.r_[np.geomspace(1e-3, 0.2, 50), np.geomspace(0.205, 1.25, 105), 1.4, 1.6, 2]
# A rule like Adam has no limit, and moves about η a step. So its rates are multiples of the
# distance from the start to the optimum.
OF_THE_DISTANCE = np.geomspace(1e-3, 5, len(OF_THE_LIMIT))

ROUNDING = 1e-14  # of the problem's unit of cost; smaller differences mean nothing
NEAR_BEST = 0.05  # a cost that is about the best is at most this share above it
STOPS_PER_VERDICT = 3  # presses of a clicker


@dataclass(frozen=True)
class RateSweep:
    """The first steps of a plan at each of many starting rates."""

    setting: str  # the one that the rate is proportional to
    values: Floats  # (rates,): that setting at each rate
    etas: Floats  # (rates,), rising
    own: int  # the index of the plan's own rate
    steps: Ints  # (kept steps,)
    paths: Floats  # (rates, kept steps, 2)
    costs: Floats  # (rates, kept steps)
    limit: float  # the constant rate above which full batches diverge, or infinity
    best: int  # the index of the rate that ends lowest
    verdicts: list[str]  # what each rate does, in a word
    stops: list[int]  # the indexes that a clicker visits

    @property
    def horizon(self) -> int:
        """The number of steps after which the rates are judged."""
        return int(self.steps[-1])

    @property
    def nbytes(self) -> int:
        return 14_000 + self.paths.nbytes + self.costs.nbytes


def compute(problem: Problem, plan: Plan, horizon: int, outcome: Outcome) -> RateSweep:
    """Take `horizon` steps at each rate. `outcome` is how the plan's own, whole run ends."""
    problem = plan.posed(problem)
    limit, batches = plan.stable_below(problem), plan.batches(problem)
    setting = "t0" if "t0" in plan.takes else "eta"
    per_unit = (replace(plan, t0=1) if setting == "t0" else replace(plan, eta=1)).rate_at(0)
    # To three digits, so that the setting can be typed in.
    grid = [float(f"{eta / per_unit:.3g}") for eta in _rates(problem, plan, limit)]
    values = np.unique([getattr(plan, setting), *grid])
    etas, own = values * per_unit, int(np.searchsorted(values, getattr(plan, setting)))
    most = 10 * MAX_ROWS_SEEN // (len(OF_THE_LIMIT) * batches.size)
    if not (batches.full and problem.loss.square) and (horizon > most or batches.size > 100_000):
        raise InputError(
            f"A sweep takes batches of at most 100,000 rows, and with these at most {most:,} steps."
        )
    paths, costs = (each.swapaxes(0, 1) for each in sweep(problem, plan, etas, horizon))
    costs = costs.clip(max=1e300)

    # Only a rate that stays over the limit, on all the rows of a perfect bowl, is sure to diverge.
    doomed = (etas > limit) & (batches.full and plan.is_steady and problem.is_quadratic)
    # The stops leave out a typed rate, so that they stay put whichever rate is the plan's.
    on_grid = np.flatnonzero(np.isin(values, grid))
    stages = _verdicts(problem, paths[on_grid], costs[on_grid], doomed[on_grid], batches.full)
    stops = on_grid[_stops(stages)].tolist()
    if outcome != "unfinished":  # of this one rate, the end is known
        doomed[own] = outcome == "diverged"
    verdicts = _verdicts(problem, paths, costs, doomed, batches.full)

    steps = thinned(horizon + 1, first=40, most=64, geometric=True)
    best = _best(problem, costs)
    paths, costs = paths[:, steps], costs[:, steps]
    return RateSweep(setting, values, etas, own, steps, paths, costs, limit, best, verdicts, stops)


def _rates(problem: Problem, plan: Plan, limit: float) -> Floats:
    distance = np.abs(problem.exact - plan.origin(problem)).max() or 1.0
    if plan.linear and not np.isfinite(limit):  # no rate is a limit, but this one begins to bounce
        limit = 8 * plan.linear.room / problem.bowl.steepest
    etas: Floats = limit * OF_THE_LIMIT if np.isfinite(limit) else distance * OF_THE_DISTANCE
    return etas


def _best(problem: Problem, costs: Floats) -> int:
    """The rate that ends lowest. Of several that tie but for rounding, the soonest there."""
    lowest = costs[:, -1] <= costs[:, -1].min() + ROUNDING * problem.unit
    return int(np.where(lowest, costs.sum(axis=1), np.inf).argmin())


@np.errstate(all="ignore")  # a path may have overflowed
def _verdicts(
    problem: Problem, paths: Floats, costs: Floats, doomed: np.ndarray, full: bool
) -> list[str]:
    """For each rate, the first of these words that its steps bear out, or else "steady".

    Each test is what the word's sentence claims, in `text/rate_verdicts.py`.
    """
    rounding, least = ROUNDING * problem.unit, problem.least_cost
    start, end = costs[:, 0], costs[:, -1]
    lowest = end.min()
    # Many rates end near the least cost, so the best are also told by how much is left above it.
    near = min(NEAR_BEST * lowest, lowest - least) + rounding
    rises = np.mean(np.diff(costs) > rounding + ROUNDING * costs[:, :-1], axis=1)
    walked = np.linalg.norm(np.diff(paths, axis=1), axis=-1).sum(axis=1)
    way = np.linalg.norm(problem.exact - paths[0, 0])
    tests = {
        "diverging": doomed,
        "worse": end > start * (1 + ROUNDING) + rounding,
        "best": end <= lowest + near,
        "zigzag": full & _zigzags(problem, paths),
        "overshooting": full & (rises > 0),
        "crawling": (walked < way / 2)
        & (end - least > (start - least) / 2)
        & problem.bowl.has_bottom,
        "noisy": rises > 1 / 4,
        "downhill": rises > 0,
    }
    verdicts: list[str] = np.select(list(tests.values()), list(tests), "steady").tolist()
    return verdicts


def _zigzags(problem: Problem, paths: Floats) -> np.ndarray:
    """Whether most steps end on the other side of the valley, until θ is on its floor."""
    bowl = problem.bowl
    steepest_axis = np.linalg.svd(bowl.near.R).Vh[0]
    across = (paths - problem.exact) @ steepest_axis
    off_the_floor = bowl.near.curvatures[0] / 2 * across[:, :-1] ** 2 > ROUNDING * problem.unit
    crosses = off_the_floor & (across[:, :-1] * across[:, 1:] < 0)
    most: np.ndarray = 2 * crosses.sum(axis=1) > off_the_floor.sum(axis=1)
    return most


def _stops(verdicts: list[str]) -> list[int]:
    """Equally many indexes for each verdict, spread over the rates that have it.

    >>> _stops(["steady"] * 30 + ["best"] + ["diverging"] * 6)
    [5, 15, 25, 30, 32, 34, 36]
    """
    shares = (np.arange(STOPS_PER_VERDICT) + 0.5) / STOPS_PER_VERDICT
    groups = [np.flatnonzero(np.array(verdicts) == word) for word in set(verdicts)]
    return sorted({int(group[int(share * len(group))]) for group in groups for share in shares})
