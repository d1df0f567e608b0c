"""The ways in which a descent goes wrong. Each is a function that gives its numbers, or None."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gd_core.advice.sentences import Finding
from gd_core.auto.plan import Plan
from gd_core.auto.theory import LONGEST_STEPS
from gd_core.least_squares.bowl import NARROW
from gd_core.least_squares.forecast import noise_floor, row_curvatures
from gd_core.problem import Problem, close_enough
from gd_core.run import Run

Numbers = dict[str, Any] | None
Changes = dict[str, Any]  # of a plan's settings; None hands one back to auto

RETUNE: Changes = {"eta": None, "t0": None, "t1": None, "epochs": None}
AFRESH: Changes = RETUNE | {"schedule": None}


@dataclass
class Case:
    """A run that did not converge, and the facts that several causes look at."""

    plan: Plan
    run: Run[Problem]

    def __post_init__(self) -> None:
        plan, run = self.plan, self.run
        self.problem = problem = run.problem
        self.first, self.last = plan.rate_at(0), plan.rate_at(max(run.steps - 1, 0))
        self.limit, self.target = plan.stable_below(problem), close_enough(run.batches)
        self.steady, self.adaptive = plan.is_steady, not plan.linear
        self.needed = plan.steps_needed(problem, self.target, after=run)
        self.planned = (plan.epochs or 0) * run.batches.per_epoch
        self.standardised = problem.using(plan.cost, True)
        self.narrow = problem.bowl.narrowness > max(NARROW, 2 * self.standardised.bowl.narrowness)

    @property
    def shaken(self) -> bool:
        """Whether the sampling held the run back: noiseless steps would have got much nearer."""
        run = self.run
        if run.batches.full:
            return False
        if self.adaptive:
            return _restless(run)
        return self.plan.steps_needed(self.problem, run.excess / 2) <= run.steps


def too_fast(case: Case) -> Numbers:
    if not (case.steady and case.first > case.limit):
        return None
    return {"eta": case.first, "limit": case.limit}


def starts_too_fast(case: Case) -> Numbers:
    run = case.run
    if case.first <= case.limit or (run.steps and run.costs.max() <= run.costs[0]):
        return None
    return {"eta": case.first, "limit": case.limit}


def far_row(case: Case) -> Numbers:
    problem, run = case.problem, case.run
    if case.adaptive or case.first > case.limit or not case.shaken:
        return None
    rows = row_curvatures(problem.bowl, problem.X)
    row = int(rows.argmax())
    safe = 2 * run.batches.smallest / rows[row] * case.limit / problem.eta_limit
    thrown = case.last > safe or (case.first > safe and run.costs.max() > 10 * run.costs[0])
    if not thrown or rows[row] < 10 * np.median(rows):
        return None
    where = {"x": problem.x[row, 0]} if problem.x.shape[1] == 1 else {}
    return {"eta": case.first, "limit": case.limit, "safe": safe} | where


def overshoots(case: Case) -> Numbers:
    return {"eta": case.first} if case.run.outcome == "diverged" else None


def stopped_early(case: Case) -> Numbers:
    if case.run.steps == case.planned or (case.needed > case.planned and not case.adaptive):
        return None
    return {"tol": case.plan.tol, "steps": case.run.steps}


def zigzag(case: Case) -> Numbers:
    run, bowl = case.run, case.problem.bowl
    if not (run.batches.full and case.plan.rule == "plain" and case.last > 0.8 * case.limit):
        return None
    if bowl.narrowness > NARROW and bowl.excess_by_axis(run.path[-1]).argmax() > 0:
        return None  # what is left lies along the valley, not across it
    return {"eta": case.last, "limit": case.limit}


def short_batch(case: Case) -> Numbers:
    batches = case.run.batches
    if 10 * batches.smallest > batches.size or not case.shaken:
        return None
    return {"size": batches.size, "smallest": batches.smallest, "m": batches.m}


def bouncing(case: Case) -> Numbers:
    run, plan, problem = case.run, case.plan, case.problem
    if not case.shaken:
        return None
    if rule := plan.linear:
        floor = noise_floor(problem.bowl, problem.X, problem.y, run.batches.smallest)
        overdue = case.steady and plan.steps_needed(problem, case.target) < run.steps / 2
        if not (overdue or run.excess < 10 * case.last * rule.gain * floor):
            return None
    return {"size": run.batches.size, "eta" if case.steady else "last_eta": case.last}


def same_order(case: Case) -> Numbers:
    return {} if case.plan.sampling == "ordered" and case.shaken else None


def hops(case: Case) -> Numbers:
    return {"eta": case.last} if case.adaptive and _restless(case.run) else None


def narrow_valley(case: Case) -> Numbers:
    if not case.narrow or (case.first < case.limit / 1000 and not case.adaptive):
        return None
    fit, numbers = case.problem.fit, {"condition": case.problem.bowl.narrowness}
    if len(fit.theta) == 2 and np.hypot(*fit.R[:, 1]) > 1 and case.first > case.limit / 50:
        numbers |= {"intercept": case.run.theta[0], "best": fit.theta[0]}
    return numbers


def ill_conditioned(case: Case) -> Numbers:
    best = replace(case.plan, schedule="constant", rule="plain")
    needed = min(
        replace(best, eta=0.95 * problem.eta_limit).steps_needed(problem, case.target)
        for problem in (case.problem, case.standardised)
    )
    if needed <= LONGEST_STEPS:
        return None
    return {"condition": case.standardised.bowl.narrowness, "needed": needed}


def dies_out(case: Case) -> Numbers:
    if case.adaptive or (case.last > case.first / 3 and case.needed < LONGEST_STEPS):
        return None
    unchanging = replace(case.plan, schedule="constant", eta=case.first)
    otherwise = unchanging.steps_needed(case.problem, case.target)
    if otherwise > LONGEST_STEPS or case.needed < 5 * max(case.run.steps, otherwise):
        return None
    return {"eta": case.first, "last_eta": case.plan.rate_at(case.run.steps), "needed": case.needed}


def too_slow(case: Case) -> Numbers:
    problem, run, needed = case.problem, case.run, case.needed
    if case.adaptive:  # such a step moves θ by about η at most
        needed = run.steps + np.abs(problem.exact - run.path[-1]).max() / case.last
    if case.first >= case.limit / 20 or needed < 3 * run.steps:
        return None
    return {"eta": case.first, "needed": needed} | ({} if case.adaptive else {"limit": case.limit})


def too_short(case: Case) -> Numbers:
    stopped = {} if case.run.steps == case.planned else {"tol": case.plan.tol}
    return stopped | ({} if case.adaptive else {"needed": case.needed})


# Each cause with its remedy, the likeliest first. The last always applies.
CAUSES: dict[Callable[[Case], Numbers], Changes] = {
    too_fast: AFRESH,
    starts_too_fast: RETUNE,
    far_row: AFRESH,
    overshoots: AFRESH,
    stopped_early: {"tol": None, "epochs": None},
    zigzag: AFRESH,
    short_batch: {"sampling": "replace", "epochs": None},
    bouncing: AFRESH,
    same_order: {"sampling": "shuffle", "epochs": None},
    hops: AFRESH,
    ill_conditioned: {"solver": "svd"},
    narrow_valley: AFRESH,
    dies_out: RETUNE,
    too_slow: AFRESH,
    too_short: {"epochs": None, "tol": None},
}


def cause_of(plan: Plan, run: Run[Problem]) -> tuple[Finding, Changes]:
    """The first cause that applies, and its remedy."""
    case = Case(plan, run)
    cause, numbers = next((each, found) for each in CAUSES if (found := each(case)) is not None)
    remedy = CAUSES[cause]
    if case.narrow and "eta" in remedy:  # in a narrow valley, no change of rate alone gets there
        remedy = remedy | {"scale": True}
    return Finding(cause.__name__, numbers), remedy


def _restless(run: Run[Problem]) -> bool:
    """Whether the cost has stopped falling: the run is being shaken about, and not merely slow."""
    late = run.costs[run.steps // 2 :]
    return len(late) > 10 and bool(np.mean(np.diff(late) > 0) > 0.25)
