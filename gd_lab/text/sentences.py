"""Whole sentences about one run. The pages, the command and the exports all say the same."""

import numpy as np

from gd_core import Plan
from gd_core.schedules import RATES, SCHEDULES
from gd_lab.runs.experiment import Experiment
from gd_lab.settings import Settings
from gd_lab.text.equation import equation
from gd_lab.text.names import short, title
from gd_lab.text.numbers import counted, number, vector
from gd_lab.text.units import how_counted

MARKS = {"converged": "✓", "unfinished": "…", "diverged": "✗"}
CLOSE = 0.01  # the excess up to which a line with the right slope looks like the best one


def distance(experiment: Experiment) -> str:
    """How the final cost stands to the least possible."""
    cost, least = experiment.cost, experiment.problem.least_cost
    if not experiment.problem.bowl.has_bottom:
        return f"at a cost of {number(cost, 3)}"
    if least <= 1e-20 * experiment.problem.unit:
        return f"at a cost of {number(cost, 2)}, where the least possible is 0"
    above = cost / least - 1
    if above < 1e-9:
        return "at the least possible cost"
    if above < 0.01:
        percent = np.format_float_positional(100 * above, 2, fractional=False, trim="-")
        return f"within {percent} % of the least possible cost"
    if above < 1:
        return f"{number(100 * above, 2)} % above the least possible cost"
    return f"at {number(cost / least, 3)} times the least possible cost"


def verdict(experiment: Experiment, terms: int = 4) -> tuple[str, str]:
    """How the run ended: a word or two, and the rest of the sentence."""
    problem, outcome = experiment.problem, experiment.record.outcome
    fitted = equation(experiment.study, experiment.theta, terms, problem.loss.classifies)
    steps, mark = counted(experiment.steps, "step"), MARKS[outcome]
    if experiment.plan.solver == "svd":
        return f"{mark} Solved exactly", f": {fitted}, {distance(experiment)}."
    if outcome == "diverged":
        return _diverged(experiment, fitted)
    if outcome == "converged":
        return f"{mark} Converged", f" in {steps}: {fitted}, {distance(experiment)}."
    if not problem.bowl.has_bottom:
        return f"{mark} No optimum", f": after {steps}, {fitted}, {distance(experiment)}."
    end = experiment.record.path[-1]
    near = problem.excess(experiment.cost) < CLOSE and problem.arrival.slope_errors(end).max() <= 1
    word = "Unfinished, but close" if near else "Unfinished"
    return f"{mark} {word}", f": {fitted}, {distance(experiment)}."


def _diverged(experiment: Experiment, fitted: str) -> tuple[str, str]:
    """A run can be lost before its cost has grown."""
    mark, costs, plan = MARKS["diverged"], experiment.record.costs, experiment.plan
    steps, first, last = (
        counted(experiment.steps, "step"),
        number(costs[0], 3),
        number(costs[-1], 3),
    )
    if costs[-1] > costs[0]:
        return (
            f"{mark} Diverged",
            f": in {steps} the cost went from {first} to {last}, at {fitted}.",
        )
    if (
        experiment.steps
        and experiment.batches.full
        and plan.is_steady
        and experiment.problem.is_quadratic
    ):
        return (
            f"{mark} Will diverge",
            f": after {steps} the cost is still only {last}, but it will grow without end.",
        )
    return f"{mark} Diverged", f": step {experiment.steps + 1:,} is too long to compute."


def notes(experiment: Experiment) -> list[str]:
    """What else the reader should know about this fit."""
    study, problem, said = experiment.study, experiment.problem, []
    if problem.scale and experiment.plan.solver != "svd":
        both = f"{vector(experiment.record.path[-1])} there, and {vector(experiment.theta)}"
        said.append(
            f"x was standardised: θ is {both} in the data's units."
            if problem.d <= 3
            else "The features were standardised; the equation is in the data's units."
        )
    said += how_counted(study)
    if problem.penalty and problem.scale:
        said.append("The penalty is on the standardised coefficients.")
    if problem.fit.rank < problem.d and not problem.penalty and problem.bowl.has_bottom:
        flat = np.flatnonzero(~problem.fit.R[1:, 1:].any(axis=0))
        why = "Some columns repeat what others say"
        if problem.m < problem.d:
            why = f"There are {problem.d} coefficients for {counted(problem.m, 'row')}"
        elif len(flat):
            why = f"{short(study.terms[flat[0]])} is constant"
        said.append(
            f"{why}, so many fits are equally good. "
            + (
                "SVD gives the one with the smallest θ, and descent finds one of them."
                if problem.is_quadratic
                else "Descent finds one of them."
            )
        )
    return said


def rate(plan: Plan) -> str:
    """The schedule as a formula. A number that is still open stands there by its name."""
    shown = {name: number(value) if (value := getattr(plan, name)) else name for name in RATES}
    return f"η = {SCHEDULES[plan.schedule].formula.format(**shown)}" if plan.schedule else "η"


def fix_label(plan: Plan, mended: Plan) -> str:
    """What a fix changes, as a button would say it."""
    if mended.solver == "svd":
        return f"Fix: use {title('solver', 'svd')}"
    new = {name: value for name, value in vars(mended).items() if value != getattr(plan, name)}
    parts = []
    if "penalty" in new:
        parts.append(f"{mended.penalty} with λ = {number(mended.strength or 0)}")
    if "scale" in new:
        parts.append("standardise x" if new["scale"] else "leave x unscaled")
    if "solver" in new or "batch" in new:
        size = mended.solver == "minibatch"
        parts.append(
            f"batches of {mended.batch}" if size else f"use {title('solver', mended.solver)}"
        )
    if "rule" in new:
        parts.append("plain steps")
    if "sampling" in new and "solver" not in new:
        parts.append(
            "shuffle the rows" if new["sampling"] == "shuffle" else "draw with replacement"
        )
    if "tol" in new:
        parts.append("tol off")
    if new.keys() & {"schedule", *RATES}:
        parts.append(rate(mended))
    if "epochs" in new and len(parts) < 2:
        parts.append(counted(new["epochs"], "epoch"))
    return f"Fix: {', '.join(parts)}"


def recipe(experiment: Experiment) -> str:
    """What was run, with the values that auto chose."""
    plan, m = experiment.plan, counted(experiment.problem.m, "row")
    if plan.solver == "svd":
        best = "the fit of least cost" if experiment.problem.penalty else "the best fit"
        return f"SVD finds {best} to all {m} directly, without descending."
    size = experiment.batches.size
    seen = f"all {m}" if experiment.batches.full else f"{size:,} of the {m}"
    rule = "" if plan.rule == "plain" else f", by {title('rule', plan.rule)}"
    return f"Each step looks at {seen}, and moves at {rate(plan)}{rule}, for {length(experiment)}."


def length(experiment: Experiment) -> str:
    """The epochs that were really run, and why not more."""
    per_epoch, planned = experiment.batches.per_epoch, experiment.plan.epochs or 0
    if experiment.steps == planned * per_epoch:
        return counted(planned, "epoch")
    if experiment.record.outcome == "diverged":
        return f"{experiment.steps:,} of its {counted(planned * per_epoch, 'step')}"
    return f"{counted(experiment.steps // per_epoch, 'epoch')}, until tol stopped it"


def left_out(settings: Settings) -> list[str]:
    """What a straight-line page passes over."""
    several = len(settings["x"]) > 1 or (settings["data"] == "houses" and not settings["x"])
    if several or settings["degree"] > 1 or settings["holdout"]:
        return ["This page fits one x, with no powers, to all rows: More features has the rest."]
    return []
