"""A run that did not converge, and what can be measured of it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_core.auto.plan import Plan
from gd_core.descent import descend
from gd_core.least_squares.bowl import NARROW
from gd_core.problem import Problem
from gd_core.run import Run

REPEATED_STEPS = 50_000  # of a run that is taken one by one, to see what else would have happened
LOOKED_AT = 2000  # points of the second half of a run, evenly spread
ROWS_LOOKED_AT = 5_000_000  # by those points together, where each cost is a pass over the rows
RECENT = 10  # steps


@dataclass
class Case:
    plan: Plan
    run: Run[Problem]

    def __post_init__(self) -> None:
        plan, run = self.plan, self.run
        self.problem = problem = run.problem
        self.first, self.last = plan.rate_at(0), plan.rate_at(max(run.steps - 1, 0))
        self.target = problem.arrival.close_enough(run.batches)
        # A limit and a forecast hold only for a linear rule on a perfect bowl.
        self.foreseeable = problem.is_quadratic and plan.linear is not None
        self.limit = plan.stable_below(problem) if self.foreseeable else np.inf
        self.needed = plan.steps_needed(problem, self.target, run) if self.foreseeable else np.inf
        self.points = max(4 * RECENT, min(LOOKED_AT, ROWS_LOOKED_AT // problem.rows_in_full_batch))
        self.cut_short = run.steps < (plan.epochs or 0) * run.batches.per_epoch
        self.standardised = problem.using(plan.cost, True)
        self.narrow = problem.bowl.narrowness > max(NARROW, 2 * self.standardised.bowl.narrowness)

    def excess(self, theta: Floats) -> Floats:
        return self.problem.excess(self.problem.cost(theta))

    def shortfall(self, theta: Floats) -> Floats:
        return self.problem.arrival.shortfall(theta, self.run.batches)

    @cached_property
    def late(self) -> Floats:
        """θ in the second half of the run. An odd stride sees both sides of a zigzag."""
        return self.second_half(self.run.path)

    def second_half(self, path: Floats) -> Floats:
        return path[(len(path) - 1) // 2 :: len(path) // (2 * self.points) | 1]

    @cached_property
    def peak(self) -> float:
        """The highest cost. Where costs are slow to compute, the highest of some."""
        run = self.run
        if self.problem.loss.square:
            return float(run.costs.max())
        return max(run.cost, float(self.problem.cost(run.path[: self.points]).max()))

    @cached_property
    def first_cost(self) -> float:
        return float(self.problem.cost(self.run.path[0]))

    @cached_property
    def moves(self) -> Floats:
        """The last few steps, as changes of θ."""
        return np.diff(self.run.path[-RECENT - 1 :], axis=0)

    @property
    def turns_back(self) -> bool:
        """Whether each of the last few steps went against the one before."""
        moves = self.moves
        return len(moves) > 1 and bool(np.all(np.sum(moves[1:] * moves[:-1], axis=1) < 0))

    @cached_property
    def hovers(self) -> bool:
        """Whether θ has stopped coming nearer, and moves around the optimum.

        Its mean position is then much better than its positions are.
        """
        if len(self.late) < 2 * RECENT:
            return False
        excess = self.excess(self.late)
        earlier, later = (half.mean() for half in np.array_split(excess, 2))
        centred = self.excess(self.late.mean(axis=0)) < excess.mean() / 3
        return bool(centred and later > earlier / 3)

    def along_the_floor(self, theta: Floats) -> float:
        """The part of the excess at θ that lies along the bowl's flat axes."""
        bowl = self.problem.bowl.near
        flat = bowl.curvatures < bowl.curvatures[0] / NARROW
        return float(bowl.excess_by_axis(theta)[flat].sum())

    @property
    def on_the_floor(self) -> bool:
        """Whether θ has come down the steep sides, apart from any shaking by the sampling."""
        theta = self.run.path[-1] if self.run.batches.full else self.late.mean(axis=0)
        return bool(
            self.along_the_floor(theta) > self.problem.bowl.near.excess_by_axis(theta).sum() / 2
        )

    @cached_property
    def noiseless(self) -> Floats:
        """The path that as many steps on all the rows would have taken."""
        return self.instead(solver="batch")

    @property
    def shaken(self) -> bool:
        """Whether the sampling held the run back: steps on all the rows get much nearer."""
        if self.run.batches.full:
            return False
        return bool(self.shortfall(self.noiseless[-1]) < self.shortfall(self.run.path[-1]) / 4)

    def instead(self, faster: float = 1, **changes: Any) -> Floats:
        """The path of as many steps, with other settings or at a rate so many times as large."""
        plan, steps = replace(self.plan, **changes), self.run.steps
        if not self.problem.has_shortcut(plan.batches(self.problem), plan.linear, steps):
            rows = self.problem.rows_in_full_batch if plan.batches(self.problem).full else 1
            steps = min(steps, REPEATED_STEPS, 10 * ROWS_LOOKED_AT // rows)
        rate = plan.rate
        return descend(
            self.problem,
            lambda t: faster * rate(t),
            plan.batch_size,
            -(-steps // plan.batches(self.problem).per_epoch),
            plan.seed,
            sampling="ordered" if plan.solver == "batch" else plan.sampling,
            start=plan.start,
            rule=plan.rule,
            beta=plan.beta,
        ).path[: steps + 1]
