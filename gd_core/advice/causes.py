"""The ways in which a descent goes wrong.

Each is a function that gives the numbers for its sentence, or None. It gives them only if the run
bears out all that the sentence says.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from gd_core.advice.case import Case
from gd_core.advice.fixes import AFRESH, LONGER, RETUNE, Changes
from gd_core.advice.sentences import Finding
from gd_core.auto.noise import row_curvatures
from gd_core.auto.theory import LONGEST_STEPS, SHY_OF_BEST
from gd_core.sampling import Sampler

Numbers = dict[str, Any] | None

THROWN = 10  # a cost that has grown so many times is far away
CRAWLING = 0.96  # a step that leaves so much of the excess covers 2 % of the way


def separable(case: Case) -> Numbers:
    problem = case.problem
    if problem.bowl.has_bottom:
        return None
    if problem.y.min() == problem.y.max():
        return {"only": int(problem.y[0])}
    return {"rows": problem.m} if problem.least_cost == 0 else {}


def too_fast(case: Case) -> Numbers:
    run = case.run
    if not (case.plan.is_steady and case.first > case.limit):
        return None
    numbers = {"eta": case.first, "limit": case.limit}
    if not run.batches.full:
        return numbers | {"peak": case.peak} if run.cost > case.first_cost else None
    return numbers if case.moves.any() or not run.steps else None  # at the very bottom, θ stays


def starts_too_fast(case: Case) -> Numbers:
    numbers = {"eta": case.first, "limit": case.limit}
    if case.plan.is_steady or case.first <= case.limit:
        return None
    if case.peak > THROWN * case.first_cost and not case.hovers:
        return numbers | {"peak": case.peak}
    return numbers | {"last_eta": case.last} if case.last > case.limit else None


def far_row(case: Case) -> Numbers:
    problem, run, plan = case.problem, case.run, case.plan
    if run.batches.full or plan.rule != "plain" or case.first > case.limit or not run.steps:
        return None
    if not problem.is_quadratic:
        return None
    curvatures = row_curvatures(problem)
    row = int(curvatures.argmax())
    if curvatures[row] < 10 * np.median(curvatures):
        return None
    with np.errstate(all="ignore"):
        step = int(np.nan_to_num(run.costs[1:] / run.costs[:-1]).argmax()) + 1
    rows = Sampler(run.batches, plan.seed, problem.d).of_step(step)
    safe, (before, after) = 2 * len(rows) / curvatures[row], run.costs[step - 1 : step + 1]
    if row not in rows or plan.rate_at(step - 1) <= safe or after < 2 * before:
        return None
    # Once the rate has fallen, that matters only if θ has not yet come back.
    if not (case.last > safe or after > THROWN * case.first_cost) or not case.shaken:
        return None
    where = {"x": problem.x[row, 0]} if problem.x.shape[1] == 1 else {}
    return {"step": step, "before": before, "after": after, "safe": safe} | where


def overshoots(case: Case) -> Numbers:
    run = case.run
    if run.outcome != "diverged" and not (run.cost > THROWN * case.first_cost and not case.hovers):
        return None
    return {"eta": case.first} | ({"peak": case.peak} if run.cost > case.first_cost else {})


def stopped_early(case: Case) -> Numbers:
    plan, run = case.plan, case.run
    planned = (plan.epochs or 0) * run.batches.per_epoch
    if not case.cut_short or (case.foreseeable and case.needed > planned):
        return None
    if case.hovers and plan.is_steady:  # going on would not have helped
        return None
    return {"tol": plan.tol, "epochs": run.steps // run.batches.per_epoch}


def zigzag(case: Case) -> Numbers:
    near_limit = 0.8 * case.limit < case.last <= case.limit
    if not (case.run.batches.full and near_limit and case.turns_back) or case.on_the_floor:
        return None
    return {"eta": case.last, "limit": case.limit}


def short_batch(case: Case) -> Numbers:
    run, batches = case.run, case.run.batches
    if 10 * batches.smallest > batches.size or not case.shaken:
        return None
    ends = np.arange(run.steps, run.steps // 2, -batches.per_epoch)
    if case.excess(run.path[ends]).mean() < 2 * case.excess(run.path[ends - 1]).mean():
        return None
    return {"size": batches.size, "smallest": batches.smallest, "m": batches.m}


def same_order(case: Case) -> Numbers:
    problem, run = case.problem, case.run
    if run.batches.sampling != "ordered" or not case.shaken:
        return None
    last_rows = np.arange(problem.m - max(run.batches.smallest, problem.m // 10), problem.m)
    ours, best = problem.batch_costs(
        np.array([run.path[-1], problem.exact]), np.tile(last_rows, (2, 1))
    )
    shuffled = case.instead(sampling="shuffle")
    usual = case.shortfall(case.second_half(shuffled)).mean()
    return {} if ours < best and usual < case.shortfall(run.path[-1]) / 2 else None


def bouncing(case: Case) -> Numbers:
    # An adaptive rule may hop about on all the rows too, so only a linear one can be compared.
    if case.run.batches.full or not case.hovers or (case.foreseeable and not case.shaken):
        return None
    return {"size": case.run.batches.size, "eta" if case.plan.is_steady else "last_eta": case.last}


def hops(case: Case) -> Numbers:
    if case.plan.linear or not (case.hovers and case.turns_back):
        return None
    return {"length": np.linalg.norm(case.moves[-1])}


def cannot_rest(case: Case) -> Numbers:
    """On a smooth cost that is no perfect bowl, the limit is that of its bottom."""
    problem, plan = case.problem, case.plan
    limit = plan.stable_below(problem)
    if case.foreseeable or problem.pull or not case.run.batches.full or case.last <= limit:
        return None
    return {"eta": case.last, "limit": limit} if case.turns_back else None


def corner(case: Case) -> Numbers:
    if not (case.problem.loss.has_corner and case.run.batches.full and case.hovers):
        return None
    return {"length": np.linalg.norm(case.moves, axis=1).mean()} if case.moves.any() else None


def swinging(case: Case) -> Numbers:
    """A velocity has carried θ through the bottom, and late in the run it still goes uphill."""
    run, problem = case.run, case.problem
    if not case.plan.has_velocity or case.shaken:
        return None
    path = run.path if run.batches.full else case.noiseless
    uphill = np.diff(problem.cost(case.second_half(path))) > 1e-12 * problem.unit
    away = (run.path - problem.exact) @ problem.bowl.near.R.T  # here the bottom is round
    passed = away @ away[0] < 0
    return {"step": int(passed.argmax())} if uphill.any() and passed.any() else None


def noisy(case: Case) -> Numbers:
    return {"size": case.run.batches.size} if case.shaken else None


def ill_conditioned(case: Case) -> Numbers:
    if not case.problem.is_quadratic:
        return None
    best = replace(case.plan, schedule="constant", rule="plain")
    needed = min(
        replace(best, eta=SHY_OF_BEST * each.eta_limit).steps_needed(each, case.target)
        for each in (case.problem, case.standardised)
    )
    if needed <= LONGEST_STEPS:
        return None
    return {"needed": needed}


def dies_out(case: Case) -> Numbers:
    plan, run = case.plan, case.run
    if not case.foreseeable or case.last > case.first / 2:
        return None
    unchanging = replace(plan, schedule="constant", eta=min(case.first, case.limit / 2))
    otherwise = unchanging.steps_needed(case.problem, case.target)
    if otherwise > LONGEST_STEPS or case.needed < 5 * max(run.steps, otherwise):
        return None
    return {"eta": case.first, "last_eta": case.last} | _forecast(case)


def too_slow(case: Case) -> Numbers:
    """Ten times the rate arrives, or leaves half the excess, or at least gains twice as much."""
    run = case.run
    if case.first > case.limit / 20 or case.needed < 3 * run.steps:
        return None
    faster = case.instead(faster=10)
    ends = case.excess(np.array([run.path[0], run.path[len(faster) - 1], faster[-1]]))
    start, ours, theirs = ends
    arrives = case.shortfall(faster[-1]) <= 1
    if ours > start or not (arrives or theirs < ours / 2 or start - theirs >= 2 * (start - ours)):
        return None
    limit = {"limit": case.limit} if run.batches.full and case.foreseeable else {}
    return {"eta": case.first} | limit | _forecast(case)


def narrow_valley(case: Case) -> Numbers:
    run, best = case.run, case.problem.optimum
    halfway, end = (case.along_the_floor(theta) for theta in (case.late[0], run.path[-1]))
    crawls = 2 * halfway >= end >= halfway * CRAWLING ** (run.steps - run.steps // 2)
    if not (case.narrow and crawls and case.on_the_floor):
        return None
    numbers: dict[str, float] = {}
    if best is not None and len(best) == 2 and best.all():
        intercept_off, slope_off = np.abs(run.theta / best - 1)
        if slope_off < min(0.02, intercept_off / 3):
            numbers |= {"intercept": run.theta[0], "best": best[0]}
    return numbers


def too_short(case: Case) -> Numbers:
    run = case.run
    earlier, halfway, end = case.excess(run.path[[max(run.steps - 1, 0), run.steps // 2, -1]])
    if end >= halfway or (run.batches.full and end >= earlier):
        return None
    return ({"tol": case.plan.tol} if case.cut_short else {}) | _forecast(case)


def unsettled(case: Case) -> Numbers:
    return {"steps": case.run.steps}


def _forecast(case: Case) -> dict[str, float]:
    """The steps needed in all. They are told only where the forecast is exact."""
    plain = case.foreseeable and case.plan.rule == "plain"
    exact = plain and case.run.batches.full and case.run.excess > case.target
    return {"needed": case.needed} if exact else {}


# Each cause with its remedy, the likeliest first. The last always applies.
CAUSES: dict[Callable[[Case], Numbers], Changes] = {
    separable: RETUNE | {"penalty": "ridge", "strength": None},
    too_fast: RETUNE,
    starts_too_fast: RETUNE,
    far_row: AFRESH,
    cannot_rest: RETUNE,
    overshoots: RETUNE,
    stopped_early: LONGER,
    zigzag: RETUNE,
    short_batch: {"sampling": "replace", "epochs": None},
    same_order: {"sampling": "shuffle", "epochs": None},
    bouncing: AFRESH,
    corner: AFRESH,
    hops: AFRESH,
    swinging: LONGER,
    noisy: AFRESH,
    ill_conditioned: {"solver": "svd"},
    dies_out: RETUNE,
    too_slow: RETUNE,
    narrow_valley: RETUNE,
    too_short: LONGER,
    unsettled: RETUNE,
}


def cause_of(case: Case, ruled_out: str = "") -> tuple[Finding, Changes]:
    """The first cause that applies, and its remedy."""
    causes = (each for each in CAUSES if each.__name__ != ruled_out)
    cause, numbers = next((each, found) for each in causes if (found := each(case)) is not None)
    remedy = CAUSES[cause]
    # In a narrow valley no rate alone gets there. But scaling would move a penalised optimum.
    if case.narrow and "eta" in remedy and not case.problem.penalty:
        remedy = remedy | {"scale": True}
    return Finding(cause.__name__, numbers), remedy
