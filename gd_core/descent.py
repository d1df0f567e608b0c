"""Gradient descent: θ ← θ − η · ∇J(θ), again and again.

θ holds the numbers that we are free to choose, and the cost J says how bad they are. The gradient
∇J points uphill, so each step goes a little way against it. The learning rate η says how far.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from gd_core.arrays import Floats, Rows
from gd_core.method import Method
from gd_core.objective import AnyObjective, Objective
from gd_core.penalties import proximal
from gd_core.rules import RULES, Rule
from gd_core.run import Run
from gd_core.sampling import Batches
from gd_core.schedules import Schedule, constant
from gd_core.stopping import until_stopped


def loop(
    problem: Objective,
    theta: Floats,
    etas: Iterable[float | Floats],
    batches: Iterable[Rows | None],
    rule: Rule,
    beta: float,
) -> Iterator[Floats]:
    """Yield θ after each step. A step has a rate η, and the rows that it looks at (None is all).

    The plain rule's direction is the gradient g itself. Other rules make theirs from g and from
    what they remember of earlier steps: a velocity v, and a sum of squares s.
    """
    v = s = np.zeros_like(theta)
    for t, (eta, rows) in enumerate(zip(etas, batches, strict=False), start=1):
        g = problem.gradient(theta, rows)
        if problem.pull:  # only a lasso has one
            theta, g, v = proximal(theta, g, v, eta, problem.pull)
        direction, v, s = rule(g, v, s, t, beta)
        theta = theta - eta * direction
        yield theta


def descend(
    problem: AnyObjective,
    rate: Schedule | float,
    batch_size: int | None = None,
    epochs: int = 100,
    seed: int = 42,
    *,
    sampling: str | None = None,
    start: ArrayLike | None = None,
    tol: float | None = None,
    rule: str = "plain",
    beta: float = 0.9,
) -> Run[AnyObjective]:
    """Descend for `epochs` passes over the data, unless `tol` or divergence ends the run sooner.

    Without a `batch_size`, every step sees all the rows. `sampling` is "replace" for single rows
    and "shuffle" otherwise. `start` is in the data's units; without it, it is drawn from `seed`.

    >>> from gd_core import Function
    >>> parabola = Function(cost=lambda theta: theta[0] ** 2, gradient=lambda theta: 2 * theta)
    >>> descend(parabola, 0.25, epochs=3, start=[8]).path.ravel()
    array([8., 4., 2., 1.])
    """
    schedule = rate if callable(rate) else constant(rate)
    batches = Batches.of(problem.m, batch_size, sampling)
    method = Method(schedule, batches, epochs, seed, rule, beta, tol)

    theta = problem.starting_point(start, seed)
    path = np.empty((method.steps + 1, len(theta)), order="F")
    path[0] = theta
    with np.errstate(all="ignore"):  # overflow is a result here, not an accident
        filling = problem.shortcut(path, method) or _fill(path, problem, method)
        path, lost = until_stopped(filling, path, problem, method)
        outcome = problem.outcome(path, method) if lost is None else "diverged"
    return Run(problem, batches, path, float(problem.cost(path[-1])), outcome, lost)


def _fill(path: Floats, problem: Objective, method: Method) -> Iterator[int]:
    """Write the loop's steps into the path. Every so often, yield how many are done."""
    sampler = method.sampler(d=path.shape[1])
    thetas = loop(problem, path[0], method.etas(), sampler, RULES[method.rule].step, method.beta)
    done, at_once = 0, sampler.at_once(problem.rows_in_full_batch)
    while latest := list(islice(thetas, at_once)):
        path[done + 1 : done + 1 + len(latest)] = latest
        done += len(latest)
        yield done
