"""A finished descent."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic

from gd_core.arrays import Floats, Ints
from gd_core.objective import AnyObjective, Outcome
from gd_core.sampling import Batches


@dataclass(frozen=True)
class Run(Generic[AnyObjective]):
    problem: AnyObjective
    batches: Batches
    path: Floats  # (steps + 1, d): θ before the first step and after every step
    cost: float  # on all the rows, where the run ended
    outcome: Outcome
    lost: Floats | None = None  # the θ after the last, if the run was cut because that had no cost

    @cached_property
    def costs(self) -> Floats:
        """(steps + 1,): the cost on all the rows at each point of the path."""
        return self.costs_at(slice(None))

    def costs_at(self, steps: Ints | slice) -> Floats:
        """The costs after some of the steps only, which must end with the last one."""
        costs = self.problem.cost(self.path[steps])
        costs[-1] = self.cost  # computed alone, it can differ in its last digits
        return costs

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    @property
    def theta(self) -> Floats:
        """Where the run ended, in the data's units."""
        return self.problem.to_data(self.path[-1])

    @property
    def excess(self) -> float:
        """How far above the least cost the run ended. See `Objective.excess`."""
        return float(self.problem.excess(self.cost))
