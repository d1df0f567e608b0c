"""The exercise that a student's θ is held against, and its first step worked out."""

import numpy as np

from gd_core.arrays import Floats
from gd_core.losses import sigmoid
from gd_lab.runs.experiment import Experiment
from gd_lab.text import sentences
from gd_lab.text.names import short, title
from gd_lab.text.numbers import counted, number, vector
from gd_lab.text.symbols import ETA, THETA

DIGITS = 6
SHOWN_ROWS = 3
SHOWN_TERMS = 6


def described(run: Experiment) -> str:
    """Every setting that the student's code must share."""
    plan, problem = run.plan, run.problem
    cost = "the log loss" if problem.loss.classifies else f"the cost {title('cost', plan.cost)}"
    parts = [counted(problem.m, "row"), *["standardised x"] * problem.scale, cost]
    if plan.penalty != "none":
        parts.append(f"{plan.penalty} with λ = {number(problem.strength)}")
    if plan.solver == "svd":
        parts.append("solved exactly")
    else:
        if not run.batches.full:
            parts.append(f"{counted(run.batches.size, 'row')} a step")
        if plan.rule != "plain":
            parts.append(title("rule", plan.rule))
        parts += [sentences.rate(plan), counted(plan.epochs or 0, "epoch")]
        parts += [f"tol {number(plan.tol)}"] if plan.tol is not None else []
        parts.append(f"from {vector(np.array(plan.start))}" if plan.start else "a random start")
    return f"Set the data and the settings to your exercise's. They are now: {', '.join(parts)}."


def order(run: Experiment) -> str:
    if run.problem.d == 2:
        return "the intercept first, then the slope"
    terms = [short(term, 30) for term in run.study.terms]
    if len(terms) > SHOWN_TERMS:
        terms[SHOWN_TERMS - 1 : -1] = ["…"]
    return f"the intercept first, then the slopes of {', '.join(terms)}"


def first_step(run: Experiment) -> list[tuple[str, str]]:
    """What right code holds in step 1, as names and values, in the coordinates descended in."""
    if not run.steps:
        return []
    record, problem, size = run.record, run.problem, run.batches.size
    rows = np.arange(size) if run.batches.full else record.rows[1]
    rows = rows[:SHOWN_ROWS]
    start, y = record.path[0], problem.y[rows]
    guesses = problem.features(problem.x[rows]) @ start
    guesses = sigmoid(guesses) if problem.loss.classifies else guesses

    def of_rows(values: Floats) -> str:
        return vector(values, DIGITS)[:-1] + ", …" * (size > SHOWN_ROWS) + ")"

    error = "sign(ŷ − y)" if problem.loss.has_corner else "(ŷ − y)"
    formula = f"({2 * problem.loss.square or 1:g}/{size:,}) Σ {error}·(1, x)"
    formula += " + the ridge's part" * bool(problem.penalty.ridge)
    plain = run.plan.rule == "plain" and not problem.pull
    return [
        (f"{THETA} at the start", vector(start, DIGITS)),
        ("predictions ŷ", of_rows(guesses)),
        ("errors ŷ − y", of_rows(guesses - y)),
        (f"gradient = {formula}", vector(record.gradients[1], DIGITS)),
        (ETA, number(run.plan.rate_at(0), DIGITS)),
        (
            f"new {THETA}" + f" = {THETA} − {ETA} · gradient" * plain,
            vector(record.path[1], DIGITS),
        ),
    ]
