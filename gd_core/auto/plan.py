"""A descent described by its settings, any of which may be left open."""

from dataclasses import dataclass, replace
from math import ceil
from typing import Self

import numpy as np

from gd_core.arrays import Floats
from gd_core.auto.rounding import rounded
from gd_core.descent import descend
from gd_core.least_squares import forecast
from gd_core.losses import LOSSES
from gd_core.problem import Problem
from gd_core.rules import RULES
from gd_core.run import Run
from gd_core.sampling import Batches
from gd_core.schedules import RATES, SCHEDULES, Schedule

MAX_STEPS = 2_000_000
MAX_ROWS_SEEN = 200_000_000  # for two parameters; a wider model may see fewer in proportion
MAX_PATH = 60_000_000  # numbers in a path: steps times parameters


class NeedsDescent(ValueError):
    """SVD was chosen for a cost that it cannot solve."""


@dataclass(frozen=True)
class Plan:
    """None means auto, except that `tol` is then off and `start` random. `tune` fills them in."""

    solver: str = "batch"
    schedule: str | None = None
    eta: float | None = None
    t0: float | None = None
    t1: float | None = None
    first_t: int = 0
    batch: int = 20
    epochs: int | None = None
    tol: float | None = None
    sampling: str | None = None
    cost: str = "mse"
    scale: bool | None = None
    start: tuple[float, ...] | None = None
    seed: int = 42
    rule: str = "plain"
    beta: float = 0.9
    penalty: str = "none"
    strength: float | None = None  # 1, unless it is given
    auto_steps: int = MAX_STEPS  # the most that auto may choose

    @property
    def batch_size(self) -> int | None:
        return {"sgd": 1, "minibatch": self.batch}.get(self.solver)

    @property
    def takes(self) -> tuple[str, ...]:
        """The settings that its schedule is made from."""
        return SCHEDULES[self.schedule].settings if self.schedule else ()

    @property
    def has_rate(self) -> bool:
        """Whether the schedule is chosen, and none of its numbers is left open."""
        return bool(self.schedule) and all(getattr(self, n) for n in self.takes if n in RATES)

    @property
    def rate(self) -> Schedule:
        if not (self.schedule and self.has_rate):
            raise ValueError("This plan's rate is still open: tune it first.")
        return SCHEDULES[self.schedule].make(**{name: getattr(self, name) for name in self.takes})

    @property
    def is_steady(self) -> bool:
        """Whether the rate stays the same from the first step to the last that any run has."""
        return self.rate_at(0) == self.rate_at(MAX_STEPS)

    @property
    def linear(self) -> forecast.Linear | None:
        """The rule, if it can be forecast. The others adapt their steps to the gradient's size."""
        return forecast.as_linear(RULES[self.rule].step, self.beta)

    @property
    def has_velocity(self) -> bool:
        return RULES[self.rule].has_velocity(self.beta)

    def rate_at(self, t: float) -> float:
        """The rate of the step that follows t others."""
        return float(self.rate(np.array([float(t)]))[0])

    def posed(self, problem: Problem) -> Problem:
        """The problem's data under this plan's cost, scaling and penalty."""
        strength = 1.0 if self.strength is None else self.strength
        return problem.using(self.cost, bool(self.scale), self.penalty, strength)

    def batches(self, problem: Problem) -> Batches:
        return Batches.of(problem.m, self.batch_size, self.sampling)

    def origin(self, problem: Problem) -> Floats:
        """The first θ, in the coordinates descended in."""
        return problem.starting_point(self.start, self.seed)

    def stable_below(self, problem: Problem) -> float:
        """The constant rate above which full batches diverge. An adaptive rule has none."""
        return problem.eta_limit * rule.room if (rule := self.linear) else np.inf

    def steps_needed(
        self, problem: Problem, excess: float, after: Run[Problem] | None = None
    ) -> float:
        """About how many noiseless steps in all bring the excess down this far.

        With `after`, the forecast goes on from where that run ended. It is infinite if no number
        of steps will do, or if the rule cannot be forecast. Off a perfect bowl, it is a guess.
        """
        if not (rule := self.linear):
            return np.inf
        done, theta = (after.steps, after.path[-1]) if after else (0, self.origin(problem))
        return forecast.steps_needed(problem.bowl.near, rule, self.rate, theta, done, excess)

    def most_epochs(self, problem: Problem) -> int:
        """The longest run allowed, which bounds its time and memory."""
        batches = self.batches(problem)
        epochs = min(MAX_STEPS, MAX_PATH // problem.d) // batches.per_epoch
        if self._passes_over_rows(problem):
            epochs = min(epochs, 2 * MAX_ROWS_SEEN // (problem.m * problem.d))
        return epochs

    def affordable_epochs(self, problem: Problem) -> int:
        """The longest run that auto chooses: a few seconds' worth of rows."""
        most = min(self.most_epochs(problem), self.auto_steps // self.batches(problem).per_epoch)
        if self._passes_over_rows(problem):
            most = min(most, MAX_ROWS_SEEN // (2 * problem.m * problem.d))
        return max(1, most)

    def _passes_over_rows(self, problem: Problem) -> bool:
        return not (self.batches(problem).full and LOSSES[self.cost].square)

    def starting_at(self, first: float, t1: float) -> Self:
        """Fill in what is open of the schedule, so that it begins near the rate `first`."""
        if "t0" not in self.takes:
            halving = (self.t1 or rounded(t1, up=True)) if "t1" in self.takes else None
            return replace(self, eta=self.eta or rounded(first), t1=halving)
        t1 = self.t1 or rounded(self.t0 / first if self.t0 else t1, up=True)
        return replace(self, t0=self.t0 or rounded(first * t1), t1=t1)

    def lasting(self, problem: Problem, epochs: float) -> Self:
        """Fill in this many epochs, or as many as are affordable."""
        return replace(self, epochs=min(ceil(epochs), self.affordable_epochs(problem)))

    def run(self, problem: Problem) -> Run[Problem]:
        """Carry out a plan that has nothing left open."""
        problem = self.posed(problem)
        if self.solver == "svd":
            if not problem.is_quadratic:
                raise NeedsDescent(
                    "SVD solves only squared error, with or without ridge. No formula gives the "
                    f"bottom of {'a lasso' if problem.pull else f'the {self.cost} cost'}: choose "
                    f"another solver, or {'another penalty' if problem.pull else 'the mse cost'}."
                )
            path = problem.exact[None]
            return Run(problem, self.batches(problem), path, problem.least_cost, "converged")
        epochs, most = self.epochs or 0, self.most_epochs(problem)
        if epochs > most:
            raise ValueError(
                f"epochs can be at most {most:,} with this data and solver, not {epochs:,}: "
                f"a run is limited to {MAX_STEPS:,} steps and {MAX_ROWS_SEEN:,} rows seen, "
                "and to fewer with many features."
            )
        return descend(
            problem,
            self.rate,
            self.batch_size,
            epochs,
            self.seed,
            sampling=self.sampling,
            start=self.start,
            tol=self.tol,
            rule=self.rule,
            beta=self.beta,
        )
