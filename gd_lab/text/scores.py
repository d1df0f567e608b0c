"""How good a fit is, as it is shown: accuracy for two classes, and otherwise RMSE and R²."""

from math import isnan

from gd_core import Problem
from gd_core.arrays import Floats
from gd_lab.runs import scores
from gd_lab.text.numbers import number


def score_cells(rows: Problem, theta: Floats, classifies: bool, digits: int = 6) -> dict[str, str]:
    """Each score of this θ, which is in the data's units, under its name."""
    if classifies:
        return {"accuracy": f"{number(100 * float(scores.accuracy(rows, theta)), digits)} %"}
    rmse, r2 = float(scores.rmse(rows, theta)), float(scores.r2(rows, theta))
    return {"RMSE": number(rmse, digits), "R²": "undefined" if isnan(r2) else number(r2, digits)}


def scored(rows: Problem, theta: Floats, classifies: bool) -> str:
    return ", ".join(map(" ".join, score_cells(rows, theta, classifies).items()))
