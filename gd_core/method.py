"""How to descend: all that defines a run, besides its objective and its start."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gd_core.rules import RULES
from gd_core.sampling import Batches, Sampler
from gd_core.schedules import Schedule

RATES_AT_ONCE = 1024  # a schedule takes an array of steps, and one call for each step would be slow


@dataclass(frozen=True)
class Method:
    """The arguments of `descend`, checked."""

    rate: Schedule
    batches: Batches
    epochs: int
    seed: int
    rule: str
    beta: float
    tol: float | None

    def __post_init__(self) -> None:
        if self.epochs < 0 or not 0 < self.rate(np.zeros(1))[0] < np.inf:
            raise ValueError("Give epochs ≥ 0 and a rate > 0.")
        if self.rule not in RULES or not 0 <= self.beta < 1:
            rules = ", ".join(RULES)
            raise ValueError(f"Give a rule out of {rules}, and a beta from 0 to under 1.")

    @property
    def steps(self) -> int:
        return self.epochs * self.batches.per_epoch

    def etas(self) -> Iterator[float]:
        """The rate of each step."""
        for done in range(0, self.steps, RATES_AT_ONCE):
            t = np.arange(done, min(done + RATES_AT_ONCE, self.steps), dtype=float)
            yield from self.rate(t).tolist()

    def sampler(self, d: int) -> Sampler:
        """The rows of each step, for a θ of d numbers. Every call hands out the same rows."""
        return Sampler(self.batches, self.seed, d)
