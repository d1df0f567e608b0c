"""The classic mistakes, each as a change to the right program or to how it prints θ."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats, Rows
from gd_core.penalties import slopes
from gd_lab.runs.homework.program import Program

Verdict = Literal[
    "matches",
    "factor_two",
    "sum_not_mean",
    "wrong_sign",
    "one_after_another",
    "no_intercept",
    "one_step_off",
    "swapped",
    "scaled_units",
    "broadcast",
    "unknown",
]


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    how: str = ""  # which of its forms
    standardised: bool = False  # θ is for standardised x


@dataclass(frozen=True)
class Trial:
    finding: Finding
    program: Program
    printed: Callable[[Floats], Floats]  # what it prints for the θ that it ends at


def in_printing(right: Program) -> Iterator[Trial]:
    """The right θ, in another order or in other units. These take no run of their own."""
    problem = right.problem
    yield Trial(Finding("swapped", "last"), right, lambda t: np.roll(problem.to_data(t), -1))
    yield Trial(Finding("swapped", "reversed"), right, lambda t: problem.to_data(t)[::-1])
    from_data = problem.using("mse", True, "none").from_data

    def restated(stretch: Floats, theta: Floats) -> Floats:
        return stretch * (theta if problem.scale else from_data(problem.to_data(theta)))

    for kind, stretch in _deviations(problem).items():
        yield Trial(Finding("scaled_units", kind, True), right, partial(restated, stretch))


def in_descending(right: Program) -> Iterator[Trial]:
    """Where the exercise standardises x, a program may print θ in either units."""
    problem = right.problem
    for finding, program in _mistaken(right):
        yield Trial(finding, program, problem.to_data)
        if problem.scale:
            yield Trial(replace(finding, standardised=True), program, np.array)
    yield from _on_standardised_x(right)


def _mistaken(right: Program) -> Iterator[tuple[Finding, Program]]:
    problem, batches = right.problem, right.batches
    yield Finding("factor_two", "twice"), replace(right, factor=2)
    yield Finding("factor_two", "half"), replace(right, factor=0.5)
    if batches.size > 1:
        yield Finding("sum_not_mean"), replace(right, gradient=_summed)
    if batches.size > 1 and problem.loss.square:  # a sum has often lost its 2 with its m, or not
        how, factor = ("half", 0.5) if problem.loss.square == 1 else ("twice", 2)
        if batches.size * factor != 1:
            yield Finding("sum_not_mean", how), replace(right, gradient=_summed, factor=factor)
    yield Finding("wrong_sign"), replace(right, factor=-1)

    each = np.eye(problem.d)
    intercept_then_slopes = np.array([each[0], 1 - each[0]])
    orders = {"intercept": intercept_then_slopes, "slopes": intercept_then_slopes[::-1]}
    orders |= {"forwards": each, "backwards": each[::-1]} if problem.d > 2 else {}
    for how, turns in orders.items():
        yield Finding("one_after_another", how), replace(right, turns=turns)

    stuck = replace(right, gradient=_of_slopes)
    yield Finding("no_intercept", "stuck"), stuck
    if right.start[0]:
        yield Finding("no_intercept", "absent"), replace(stuck, start=slopes(right.start))

    for steps, unit in ({batches.per_epoch: "epoch"} | {1: "step"}).items():
        yield Finding("one_step_off", f"{unit} too many"), replace(right, extra_steps=steps)
        yield Finding("one_step_off", f"{unit} too few"), replace(right, extra_steps=-steps)

    if batches.size > 1:
        yield from _broadcasts(right)


def _summed(problem: Problem, theta: Floats, rows: Rows | None) -> Floats:
    return problem.gradient(theta, rows) * (problem.m if rows is None else len(rows))


def _of_slopes(problem: Problem, theta: Floats, rows: Rows | None) -> Floats:
    g = problem.gradient(theta, rows)
    g[0] = 0
    return g


def _broadcasts(right: Program) -> Iterator[tuple[Finding, Program]]:
    """An (m,) and an (m, 1) array make an (m, m) table, of which a program takes the mean, or
    the sum over m. The third array of ŷ, y and x has the shape of one of the other two."""
    d = right.problem.d
    forms = [("x", np.zeros(d)), ("x", np.ones(d)), ("x", slopes(np.ones(d)))]
    if not right.problem.loss.has_corner:
        forms += [(odd, np.full(d, summed)) for odd in ("y", "ŷ") for summed in (0.0, 1.0)]
    for odd, summed in forms:
        gradient = partial(_broadcast, odd, summed)
        yield Finding("broadcast", odd), replace(right, gradient=gradient, reads_every_row=True)


def _broadcast(
    odd: str, summed: Floats, problem: Problem, theta: Floats, rows: Rows | None
) -> Floats:
    """The mean of ℓ′(ŷ, y) · x, where the odd one of the three meets every row of the others.

    The table is never made: ℓ′ is a part in ŷ plus a multiple of y, so their means will do.
    `summed` is 1 for the coefficients that take m times that.
    """
    X, y = (problem.X, problem.y) if rows is None else (problem.X[rows], problem.y[rows])
    slope, p, m = problem.loss.derivative, X @ theta, len(y)
    if odd == "x":
        g = slope(p, y).sum() / m * X.sum(axis=0)
    elif odd == "y":
        g = X.T @ slope(p, y.sum() / m)
    else:
        g = X.T @ (slope(p[:1], y) + (slope(p, y[:1]).sum() / m - slope(p[:1], y[:1])))
    gradient: Floats = g * m ** (summed - 1)
    return gradient + problem.penalty.derivative(theta) if problem.penalty else gradient


def _deviations(problem: Problem) -> dict[str, Floats]:
    """What each kind of standard deviation multiplies the lab's standardised θ by."""
    sample = np.sqrt(problem.m / max(problem.m - 1, 1))
    return {"population": np.ones(problem.d), "sample": np.r_[1, np.full(problem.d - 1, sample)]}


def _on_standardised_x(right: Program) -> Iterator[Trial]:
    """Right descents on standardised x, with θ printed as it is, or in the data's units."""
    problem = right.problem.using(right.problem.cost_name, True)
    as_given = right.start if right.plan.start is None else np.array(right.plan.start)

    def converted(stretch: Floats, theta: Floats) -> Floats:
        return problem.to_data(theta / stretch)

    for kind, stretch in _deviations(problem).items():
        starts = [as_given]
        if right.problem.scale and np.any(right.start * stretch != as_given):
            starts.append(right.start * stretch)
        for start in starts:
            if right.problem.scale and kind == "population" and np.all(start == right.start):
                continue  # that is the right program
            gradient = partial(_stretched, stretch) if kind == "sample" else Problem.gradient
            program = replace(right, problem=problem, start=start, gradient=gradient)
            yield Trial(Finding("scaled_units", kind, True), program, np.array)
            yield Trial(Finding("scaled_units", kind), program, partial(converted, stretch))


def _stretched(stretch: Floats, problem: Problem, theta: Floats, rows: Rows | None) -> Floats:
    """The gradient where each column is divided by `stretch`. The penalty stays on θ itself."""
    g = problem.gradient(theta / stretch, rows) / stretch
    return g + problem.penalty.derivative(theta - theta / stretch**2) if problem.penalty else g
