"""How good a fit is, in terms that mean more than its cost. θ (…, d) is in the data's units."""

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats
from gd_core.losses import LOSSES, mean_loss


def loss(rows: Problem, cost: str, thetas: Floats) -> Floats:
    """The mean loss on these rows, without any penalty."""
    with np.errstate(over="ignore"):
        if LOSSES[cost].square:
            return rows.using(cost, False, "none").cost(thetas)
        return mean_loss(LOSSES[cost].value, thetas, _design(rows), rows.y)


def rmse(rows: Problem, thetas: Floats) -> Floats:
    """√MSE: the size of a typical miss, in y's units."""
    return np.sqrt(loss(rows, "mse", thetas))


def r2(rows: Problem, thetas: Floats) -> Floats:
    """1 − MSE / Var(y): 1 for a perfect fit, and 0 for one no better than y's mean.

    It is NaN where y is constant, or the fit so bad that the quotient overflows.
    """
    with np.errstate(all="ignore"):
        unexplained = np.divide(loss(rows, "mse", thetas), rows.fit.variance)
    return np.where(np.isfinite(unexplained), 1 - unexplained, np.nan)


def accuracy(rows: Problem, thetas: Floats) -> Floats:
    """The share of rows whose own class gets the greater chance. An even chance counts as a 0."""
    return mean_loss(lambda p, y: (p > 0) == y, thetas, _design(rows), rows.y)


def _design(rows: Problem) -> Floats:
    return rows.using("mse", False, "none").X
