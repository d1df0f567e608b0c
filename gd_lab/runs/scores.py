"""A cost in terms that mean something: in y's own units, and as a share of y's variance."""

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats


def rmse(problem: Problem, costs: Floats | float) -> Floats:
    """√MSE: the size of a typical miss, in y's units."""
    return np.sqrt(np.divide(costs, problem.bowl.weight))


def r2(problem: Problem, costs: Floats | float) -> Floats:
    """1 − MSE / Var(y): 1 for a perfect fit, and 0 for one no better than y's mean.

    It is NaN where y is constant, or the fit so bad that the quotient overflows.
    """
    with np.errstate(all="ignore"):
        unexplained = np.divide(costs, problem.bowl.weight * problem.fit.variance)
    return np.where(np.isfinite(unexplained), 1 - unexplained, np.nan)
