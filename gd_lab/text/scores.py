"""R² and RMSE, as they are shown."""

from math import isnan

from gd_core import Problem
from gd_lab.runs import scores
from gd_lab.text.numbers import number


def score_cells(problem: Problem, cost: float, digits: int = 6) -> list[str]:
    """The RMSE and the R² at this cost."""
    rmse, r2 = float(scores.rmse(problem, cost)), float(scores.r2(problem, cost))
    return [number(rmse, digits), "undefined" if isnan(r2) else number(r2, digits)]


def scored(problem: Problem, cost: float) -> str:
    return "RMSE {}, R² {}".format(*score_cells(problem, cost))
