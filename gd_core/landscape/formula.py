"""A typed formula, as an objective."""

import numpy as np
from numpy.typing import ArrayLike

from gd_core.arrays import Floats, Rows
from gd_core.landscape.calculus import Program, derivative
from gd_core.landscape.endings import kind_of_point
from gd_core.landscape.parsing import FormulaError, parse
from gd_core.landscape.tree import VARIABLES, names_in
from gd_core.method import Method
from gd_core.objective import Objective, Outcome
from gd_core.sampling import random_start

START_SPREAD = 5  # of a random start, which puts it a few steps from where most formulas have a dip


class Formula(Objective):
    """A formula in x, or in x and y, with its exact gradient. θ is (x) or (x, y).

    Outside its domain, the cost is NaN.

    >>> Formula("x² + 3xy").gradient(np.array([1.0, 2.0]))
    array([8., 3.])
    """

    def __init__(self, text: str) -> None:
        self.text, self.tree = text, parse(text)
        names = names_in(self.tree)
        if not names & set(VARIABLES):
            raise FormulaError("there is no x or y in it, so there is nothing to change.", 0)
        self.d = 2 if "y" in names else 1
        self.derivatives = [derivative(self.tree, name) for name in VARIABLES[: self.d]]
        self._cost, self._gradient = Program([self.tree]), Program(self.derivatives)

    def cost(self, theta: Floats) -> Floats:
        """f(θ), for θ (…, d)."""
        with np.errstate(all="ignore"):
            cost: Floats = self._cost(theta.T)[0].T
        return cost

    def gradient(self, theta: Floats, rows: Rows | None = None) -> Floats:
        """∇f(θ), for θ (…, d)."""
        g = np.empty(theta.shape[::-1])
        with np.errstate(all="ignore"):
            for j, slope in enumerate(self._gradient(theta.T)):
                g[j] = slope
        return g.T

    def starting_point(self, start: ArrayLike | None, seed: int) -> Floats:
        """Without a start, the first of some random ones at which the formula has a slope."""
        if start is None:
            drawn = START_SPREAD * np.reshape(random_start(seed, 100 * self.d), (-1, self.d))
            starts = np.vstack([drawn.round(2), (drawn / 25).round(3), (drawn * 40).round()])
        elif (starts := np.array(start, dtype=float).reshape(1, -1)).size != self.d:
            wanted = ("one number, x", "two numbers, x and y")[self.d - 1]
            raise ValueError(f"start needs {wanted}, for this formula.")
        usable = np.abs(np.c_[self.cost(starts), self.gradient(starts)]).max(axis=1) < 1e150
        if not usable.any():
            where = "anywhere that was tried" if start is None else "at this start"
            raise ValueError(f"The formula or its slope cannot be computed {where}.")
        theta: Floats = starts[usable.argmax()]
        return theta

    def outcome(self, path: Floats, method: Method) -> Outcome:
        """The gradient also vanishes on a plateau, where nothing has been reached."""
        outcome = super().outcome(path, method)
        on_a_plateau = outcome == "converged" and not kind_of_point(self, path[-1])
        return "unfinished" if on_a_plateau else outcome
