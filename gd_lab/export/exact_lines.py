"""The lines of a script that solve for θ directly."""

import numpy as np

from gd_core import Problem
from gd_core.least_squares.exact import design, least_squares
from gd_lab.export.code_lines import Code, design_line


def exact_lines(problem: Problem) -> Code:
    """The textbook's one call where that gives the lab's digits, and the lab's way otherwise."""
    if _lstsq_is_accurate(problem):
        return Code([design_line(problem.degree), "theta = np.linalg.lstsq(X, y, rcond=None)[0]"])
    lines = [
        "# np.linalg.lstsq would lose digits on this x, and the function above does not.",
        f"theta = least_squares(x.reshape(len(y), -1), y, degree={problem.degree}).theta",
    ]
    return Code(lines, [least_squares])


def _lstsq_is_accurate(problem: Problem) -> bool:
    """Whether it gives 10 digits of each coefficient, except those that are 0 but for rounding."""
    with np.errstate(all="ignore"):
        textbook = np.linalg.lstsq(design(problem.x, problem.degree), problem.y)[0]
    theta = problem.fit.theta
    column_sizes = design(np.abs(problem.x).max(axis=0, keepdims=True), problem.degree)[0]
    noise = 1e-13 * np.abs(problem.y).max() / np.where(column_sizes > 0, column_sizes, 1.0)
    allowed = np.where(abs(theta) < noise, noise, 1e-10 * abs(theta))
    return bool(np.all(np.abs(textbook - theta) <= allowed))
