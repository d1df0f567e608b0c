"""Rates and lengths found by trial, for the adaptive rules, which no formula forecasts."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gd_core.arrays import Floats
from gd_core.auto.plan import Plan
from gd_core.auto.rounding import rounded
from gd_core.auto.sweep import swept_shortfalls
from gd_core.problem import Problem

HORIZONS = (500, 2_000, 8_000, 32_000)  # steps
TRIAL_ROWS = 4_000_000  # for each rate, which keeps a trial to a few seconds
TRIAL_BATCH = 200  # rows; a rate that copes with their noise copes with a larger batch's


def by_trial(problem: Problem, plan: Plan) -> Iterator[Plan]:
    """Plans with nothing left open, the least effort first. A ladder of rates runs side by side."""
    batches = plan.batches(problem)
    per_epoch = batches.per_epoch
    distance = float(np.abs(problem.exact - plan.origin(problem)).max()) or 1.0
    ladder = [distance / 10] if plan.eta or plan.t0 else distance * np.geomspace(1e-5, 2, 24)
    wanted = [plan.epochs * per_epoch] if plan.epochs else HORIZONS[: 3 if plan.has_rate else 4]
    longest = min(HORIZONS[-1], plan.affordable_epochs(problem) * per_epoch)
    if not problem.loss.square:  # every rate of the ladder passes over the rows, to be judged
        longest = min(longest, max(HORIZONS[0], TRIAL_ROWS // problem.m))
    horizons = sorted({min(max(steps, per_epoch), longest) for steps in wanted})
    trials = {  # without repeats: not every schedule has a t1
        (steps, tuple(plan.starting_at(first, t1) for first in ladder)): None
        for steps in horizons
        for t1 in (steps / 100, 5)  # a slow decay and a fast one
    }
    nearest = np.inf, plan
    for steps, options in trials:
        shortfalls = _shortfalls(problem, options, steps)

        # Judge each possible ending by the worst of its last fifth, not by a lucky step.
        ends = np.arange(per_epoch, steps + 1, per_epoch)
        ends = np.array([steps]) if plan.epochs or not np.any(ends >= 50) else ends[ends >= 50]
        lately = np.max([shortfalls[ends - ends * back // 50] for back in range(11)], axis=0)
        score = lately.clip(min=1 / (1e3 if batches.full else 2))
        end, best = np.unravel_index(np.argmin(score), score.shape)
        if score[end, best] <= 1 or steps == horizons[-1]:
            chosen = options[best]
            chosen = chosen if plan.epochs else chosen.lasting(problem, ends[end] / per_epoch)
            yield chosen
            if score[end, best] < nearest[0]:
                nearest = float(score[end, best]), chosen

    # A near miss is still hopping about. The excess of its hops falls as η², or with noise as η.
    miss, chosen = nearest
    slower = 1.5 * max(1, miss**0.5 if batches.full else miss)
    if slower <= 16 and not (plan.epochs or plan.eta or plan.t0 or plan.t1):
        yield _in_slow_motion(problem, chosen, slower)


def _shortfalls(problem: Problem, options: tuple[Plan, ...], steps: int) -> Floats:
    """The shortfall (steps + 1, options) along plans that differ only in the size of their rate."""
    plan, etas = options[0], np.array([option.rate_at(0) for option in options])
    batches = plan.batches(problem)
    if not batches.full and batches.size > TRIAL_BATCH:
        plan = replace(plan, batch=TRIAL_BATCH, sampling="replace")
    return swept_shortfalls(problem, plan, etas, steps)


def _in_slow_motion(problem: Problem, plan: Plan, k: float) -> Plan:
    """The same way, in k times as many steps that are k times as short."""
    steps = (plan.epochs or 1) * plan.batches(problem).per_epoch
    slow = plan.lasting(problem, rounded(k * (plan.epochs or 1), up=True))
    slow = replace(slow, t1=plan.t1 and rounded(k * plan.t1))
    if not plan.eta:  # t0 / (t + t1) has already shrunk with its t1
        return slow
    too_long = k * slow.rate_at(k * steps - 1) / plan.rate_at(steps - 1)
    return replace(slow, eta=rounded(plan.eta / too_long))
