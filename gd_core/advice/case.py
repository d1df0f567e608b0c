"""A run that did not converge, and what can be measured of it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_core.auto.plan import Plan
from gd_core.descent import descend
from gd_core.least_squares.arrival import close_enough
from gd_core.least_squares.bowl import NARROW
from gd_core.problem import Problem
from gd_core.run import Run

REPEATED_STEPS = 50_000  # of a run that is taken one by one, to see what else would have happened
LOOKED_AT = 2000  # points of the second half of a run, evenly spread
RECENT = 10  # steps


@dataclass
class Case:
    plan: Plan
    run: Run[Problem]

    def __post_init__(self) -> None:
        plan, run = self.plan, self.run
        self.problem = problem = run.problem
        self.first, self.last = plan.rate_at(0), plan.rate_at(max(run.steps - 1, 0))
        self.limit = plan.stable_below(problem)
        self.needed = plan.steps_needed(problem, close_enough(run.batches), after=run)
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
        return self.run.path[self.run.steps // 2 :: self.run.steps // (2 * LOOKED_AT) | 1]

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
        bowl = self.problem.bowl
        flat = bowl.curvatures < bowl.curvatures[0] / NARROW
        return float(bowl.excess_by_axis(theta)[flat].sum())

    @property
    def on_the_floor(self) -> bool:
        """Whether θ has come down the steep sides, apart from any shaking by the sampling."""
        theta = self.run.path[-1] if self.run.batches.full else self.late.mean(axis=0)
        return bool(self.along_the_floor(theta) > self.excess(theta) / 2)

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
            steps = min(steps, REPEATED_STEPS)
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
