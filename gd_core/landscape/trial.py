"""Auto for a formula. Its optimum is not known, so a ladder of rates is tried side by side."""

from dataclasses import replace
from itertools import islice
from math import hypot
from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_core.auto.plan import Plan
from gd_core.auto.tuning import with_schedule
from gd_core.descent import descend, loop
from gd_core.landscape.endings import newton
from gd_core.landscape.formula import Formula
from gd_core.objective import VANISHED
from gd_core.rules import RULES
from gd_core.run import Run

MAX_STEPS = 200_000
TRIAL_STEPS = 300
AUTO_STEPS = 2000  # a run that has not arrived by then has shown how it goes
FEWEST_STEPS = 20
LADDER = np.geomspace(1e-5, 1, 29)  # of the longest first step
LONGEST_FIRST_STEP = 0.3  # of the scale; a longer one could leave the start's own valley unseen
OUT_OF_VIEW = 10  # times the scale; auto ends a run that has gone this far, unless it levels out
LEVEL = 0.05  # of the slope one first step away


def tune_formula(formula: Formula, plan: Plan) -> tuple[Plan, Run[Formula]]:
    """The plan with its rate, steps and start filled in, and its run. An epoch is one step."""
    theta = formula.starting_point(plan.start, plan.seed)
    plan = replace(plan, solver="batch", start=tuple(theta.tolist()))
    plan = with_schedule(plan, settles=RULES[plan.rule].settles)
    if (plan.epochs or 0) > MAX_STEPS:
        raise ValueError(
            f"A run on a formula has at most {MAX_STEPS:,} steps, not {plan.epochs:,}."
        )
    if not plan.has_rate:
        plan = plan.starting_at(_workable_rate(formula, plan, theta), t1=TRIAL_STEPS / 3)
    if not plan.epochs:
        plan = replace(plan, epochs=_steps_to_show(formula, plan, theta))
    options: dict[str, Any] = {"tol": plan.tol, "rule": plan.rule, "beta": plan.beta}
    return plan, descend(formula, plan.rate, None, plan.epochs or 0, start=theta, **options)


def rate_to_move(distance: float, gradient: Floats, plan: Plan) -> float:
    """The rate at which the plan's first step on this gradient is so long."""
    zeros = np.zeros_like(gradient)
    direction, *_ = RULES[plan.rule].step(gradient, zeros, zeros, 1, plan.beta)
    return distance / max(hypot(*direction) or 1, 1e-100)


def _workable_rate(formula: Formula, plan: Plan, theta: Floats) -> float:
    """The lowest of the highest three rungs in a row that set out calmly and keep going down."""
    step, scale = RULES[plan.rule].step, _scale(formula, theta)
    longest = LONGEST_FIRST_STEP * scale
    # On level ground the gradient is only rounding, and says nothing of what a step will meet.
    near = np.nan_to_num(
        LEVEL * formula.gradient(theta + np.c_[[-longest, longest]]), posinf=0, neginf=0
    )
    gradient = max(formula.gradient(theta), *near, key=lambda each: hypot(*each))
    etas = LADDER * rate_to_move(longest, gradient, plan)
    shape = replace(plan, eta=None, t0=None).starting_at(1, t1=TRIAL_STEPS / 3)
    rates = shape.rate(np.arange(float(TRIAL_STEPS)))[:, None, None] * etas[:, None]
    starts = np.tile(theta, (len(etas), 1))
    with np.errstate(all="ignore"):
        paths = np.array(
            [starts, *loop(formula, starts, rates, [None] * len(rates), step, plan.beta)]
        )
        costs, moves = formula.cost(paths), np.diff(paths[:4], axis=0)
        in_view = np.abs(paths - theta).max(axis=2) < OUT_OF_VIEW * scale
        seen = np.logical_and.accumulate(np.r_[in_view[:1], in_view[:-1]])  # and the step out
        # In the later half, it should stay near the lowest that it has been.
        lowest = np.fmin.accumulate(costs)
        stays = (costs - lowest <= 0.01 * (costs[0] - lowest))[TRIAL_STEPS // 2 :]
        calm = np.all(np.sum(moves[1:] * moves[:-1], axis=2) >= 0, axis=0)
        calm &= np.all((costs <= costs[0]) | ~seen, axis=0)
        calm &= np.all(stays | ~seen[TRIAL_STEPS // 2 :], axis=0)
        # One that leaves must go down all the way out, and not be flung.
        calm &= seen[-1] | np.all((np.diff(costs, axis=0) <= 0) | ~seen[1:], axis=0)
    return float(etas[np.flatnonzero(calm[:-2] & calm[1:-1] & calm[2:]).max(initial=0)])


def _steps_to_show(formula: Formula, plan: Plan, theta: Floats) -> int:
    """Enough to arrive, or to be seen leaving."""
    thetas = loop(
        formula,
        theta,
        plan.rate(np.arange(float(AUTO_STEPS))),
        [None] * AUTO_STEPS,
        RULES[plan.rule].step,
        plan.beta,
    )
    vanished = VANISHED / 10 * min(hypot(*formula.gradient(theta)), 1)
    steps, far = 0, OUT_OF_VIEW * _scale(formula, theta)
    with np.errstate(all="ignore"):
        while piece := list(islice(thetas, FEWEST_STEPS)):
            steps, path = steps + len(piece), np.array(piece)
            gone = ~(np.abs(path - theta).max(axis=1) < far) & ~levels_out(formula, theta, path)
            if gone.any():
                return max(steps - len(piece) + int(gone.argmax()) + 1, FEWEST_STEPS // 4)
            if np.linalg.norm(formula.gradient(path[-5:]), axis=1).max() <= vanished:
                break
    return steps


def levels_out(formula: Formula, start: Floats, later: Floats) -> np.ndarray:
    """Whether the ground at each later θ is clearly flatter than at the start."""
    with np.errstate(all="ignore"):
        slopes = np.linalg.norm(formula.gradient(later), axis=-1)
    return np.asarray(slopes < 0.9 * hypot(*formula.gradient(start)))


def _scale(formula: Formula, theta: Floats) -> float:
    """1 + |start| or, in a perfect bowl that is larger, the distance to its bottom."""
    way = newton(formula, theta)[0]
    there, here = (hypot(*formula.gradient(each)) for each in (theta - way, theta))
    is_a_bowl = there < VANISHED * here and formula.cost(theta - way) < formula.cost(theta)
    return max(1 + float(np.abs(theta).max()), float(np.abs(way).max()) if is_a_bowl else 0)
