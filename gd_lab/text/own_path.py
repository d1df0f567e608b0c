"""Sentences about someone's own path. Its rate and its rule are not known, so none names them."""

import numpy as np

from gd_lab.runs.own_path import OwnPath
from gd_lab.text import sentences
from gd_lab.text.equation import equation
from gd_lab.text.names import title
from gd_lab.text.numbers import number
from gd_lab.text.units import how_counted

IN_PLACE = (
    "An update in place, such as theta -= …, changes what was appended before: "
    "append theta.copy() instead."
)
FAR = 10 * sentences.CLOSE  # an excess at which the fit is plainly not the best


def verdict(run: OwnPath) -> tuple[str, str]:
    """Where the path ends: a few words, and the rest of the sentence."""
    where = f"{_equation(run, run.theta)}, {sentences.distance(run)}"
    if run.is_too_large:
        return "Your path blows up", f": θ is too large to draw from step {run.steps + 1:,}."
    if run.first_nan is not None:
        lead = f"Your path has a NaN or an infinity at step {run.first_nan:,}"
        return lead, f". Just before, it is at {where}."
    return "Your path", f" ends at {where}."


def notes(run: OwnPath) -> list[str]:
    problem, (first, last), said = run.problem, run.record.costs[[0, -1]].tolist(), []
    if run.stands_still:
        said.append(f"Every θ in it is the same. {IN_PLACE}")
    if last > first and number(last) != number(first):
        said.append(f"Its cost went up, from {number(first)} to {number(last)}.")
    if run.is_too_large and run.first_nan is not None:
        said.append(f"It has a NaN or an infinity at step {run.first_nan:,}.")
    if _has_intercept_last(run):
        said.append(
            f"Is the intercept in the wrong place? With {number(run.theta[-1])} as the intercept, "
            "and the rest moved along, the fit would be close."
        )
    if problem.optimum is not None:
        best = "The fit of least cost" if problem.penalty else "The best fit"
        best = best if problem.fit.rank == problem.d else "One fit of least cost"
        said.append(f"{best} is {_equation(run, problem.optimum)}.")
    penalty = f", plus {run.plan.penalty} with λ = {number(problem.strength)}"
    cost = title("cost", run.plan.cost).replace("Log", "the log") + penalty * bool(problem.penalty)
    said.append(f"Step 0 is the path's first θ, and the cost drawn is {cost}.")
    return said + how_counted(run.study)


def _equation(run: OwnPath, theta: np.ndarray) -> str:
    return equation(run.study, theta, classifies=run.problem.loss.classifies)


def _has_intercept_last(run: OwnPath) -> bool:
    problem = run.problem
    with np.errstate(all="ignore"):
        turned = problem.excess(problem.cost(np.roll(run.theta, 1)))
    return bool(turned < sentences.CLOSE and problem.excess(run.cost) > FAR)
