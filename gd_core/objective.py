"""What is descended on. Descent needs only a cost and its gradient."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from gd_core.arrays import Floats, Rows
from gd_core.method import Method

Outcome = Literal["converged", "unfinished", "diverged"]

VANISHED = 1e-6  # a gradient this small counts as none, unless it was already under 1 at the start


class Objective(ABC):
    """A cost and its gradient. The other members are knowledge that only some objectives have."""

    m = 1  # rows of data. Without data, an epoch is one step
    least_cost = np.nan  # not known
    unit = 1.0  # the size of an ordinary cost
    pull = 0.0  # of a lasso, on each slope towards 0

    @abstractmethod
    def cost(self, theta: Floats) -> Floats:
        """J(θ), for one θ (d,) or many (n, d)."""

    @abstractmethod
    def gradient(self, theta: Floats, rows: Rows | None = None) -> Floats:
        """∇J(θ) on these rows or on all, for one θ (d,) or many (n, d)."""

    @abstractmethod
    def starting_point(self, start: ArrayLike | None, seed: int) -> Floats:
        """The first θ, (d,), in the coordinates descended in. Raises ValueError if it is unfit."""

    @property
    def rows_in_full_batch(self) -> int:
        """How many rows a step on all of them computes with. A few may stand for many."""
        return self.m

    def to_data(self, theta: Floats) -> Floats:
        """θ in the units that it was given in."""
        return theta

    def excess(self, cost: float | Floats) -> Floats:
        """How far a cost is above the least, whatever its units. NaN if the least is not known."""
        with np.errstate(over="ignore"):
            return np.divide(cost - self.least_cost, self.unit)

    def batch_costs(self, thetas: Floats, rows: Rows) -> Floats:
        """The cost of each θ (n, d) on its own batch of rows (n, b)."""
        return self.cost(thetas)

    def cost_bound(self, thetas: Floats) -> float:
        """A number that no |cost| of these θ is above. It may be quicker to find than the costs."""
        return float(np.abs(self.cost(thetas)).max())

    def shortcut(self, path: Floats, method: Method) -> Iterator[int] | None:
        """A faster way to fill the path with the loop's steps, if there is one."""
        return None

    def outcome(self, path: Floats, method: Method) -> Outcome:
        """With no optimum to compare with, the gradient tells whether a run has arrived."""
        first, last = np.linalg.norm(self.gradient(path[[0, -1]]), axis=1)
        if last <= VANISHED * min(first, 1):
            return "converged"
        costs = self.cost(path)
        climbing = costs[-1] > costs[:-1].max(initial=costs[0]) and last > first
        return "diverged" if climbing else "unfinished"


AnyObjective = TypeVar("AnyObjective", bound=Objective)


class Function(Objective):
    """The smallest objective: two functions of θ (d,), which give J(θ) and ∇J(θ).

    >>> bowl = Function(lambda theta: theta @ theta, lambda theta: 2 * theta)
    >>> bowl.cost(np.array([[3.0, 4.0], [0.0, 1.0]]))
    array([25.,  1.])
    """

    def __init__(
        self, cost: Callable[[Floats], ArrayLike], gradient: Callable[[Floats], ArrayLike]
    ) -> None:
        self._cost, self._gradient = cost, gradient

    def cost(self, theta: Floats) -> Floats:
        if theta.ndim > 1:
            return np.array([self.cost(each) for each in theta])
        return _value(self._cost, theta, shape=())

    def gradient(self, theta: Floats, rows: Rows | None = None) -> Floats:
        if theta.ndim > 1:
            return np.array([self.gradient(each) for each in theta])
        return _value(self._gradient, theta, theta.shape)

    def starting_point(self, start: ArrayLike | None, seed: int) -> Floats:
        if start is None:
            raise ValueError("Give a start: a Function does not know how many numbers θ has.")
        theta = np.array(start, dtype=float).reshape(-1)
        with np.errstate(all="ignore"):
            cost, gradient = np.size(self._cost(theta)), np.size(self._gradient(theta))
            if (cost, gradient) != (1, len(theta)):
                raise ValueError(
                    f"For this start, cost must give 1 number and gradient {len(theta)}, "
                    f"not {cost} and {gradient}."
                )
            if not np.isfinite([self.cost(theta), *self.gradient(theta)]).all():
                raise ValueError("The cost and its gradient must be finite at the start.")
        return theta


def _value(
    function: Callable[[Floats], ArrayLike], theta: Floats, shape: tuple[int, ...]
) -> Floats:
    """function(θ), or NaN once a run has overflowed. `math` raises where numpy gives infinity."""
    try:
        if np.isfinite(theta).all():
            return np.asarray(function(theta), dtype=float).reshape(shape)
    except OverflowError:
        pass
    return np.full(shape, np.nan)
