"""What steps on a few rows meet: single rows that are steep, and gradients that scatter."""

import numpy as np

from gd_core.arrays import Floats
from gd_core.problem import Problem

SURVEYED = 50_000  # rows looked at to estimate the noise


def row_curvatures(problem: Problem) -> Floats:
    """The most curvature of each row's own cost, (m,). A step on it is stable below 2 / that."""
    squares: Floats = np.einsum("md,md->m", problem.X, problem.X)
    return problem.bowl.steepest_loss * squares + problem.penalty.ridge


def batch_curvature(problem: Problem, size: int) -> float:
    """The steepest curvature that a batch of this size is likely to meet."""
    steepest = problem.bowl.steepest
    return steepest + max(0.0, float(row_curvatures(problem).max()) - steepest) / size


def noise_floor(problem: Problem, size: float) -> float:
    """The excess at which plain sampled steps keep bouncing, for each unit of η.

    It is a quarter of the variance of a batch's gradient at the optimum.
    """
    surveyed = slice(None, None, -(-problem.m // SURVEYED))
    X, y = problem.X[surveyed], problem.y[surveyed]
    slopes = problem.loss.derivative(X @ problem.exact, y) / np.sqrt(problem.unit)
    if problem.loss.has_corner:  # a row that the optimum goes through pulls as hard as any
        slopes = np.full(len(y), problem.unit**-0.5)
    return float(np.mean(slopes**2 * np.sum(X**2, axis=1)) / (4 * size))
