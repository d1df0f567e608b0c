"""The lines of a script that descend: only those that this run's settings call for."""

import numpy as np

from gd_core import Plan
from gd_core.stopping import PATIENCE
from gd_lab.export import rounding
from gd_lab.export.source import assignment, design_of, indented
from gd_lab.runs.experiment import Experiment

_VELOCITY = "velocity = beta * velocity + gradient"
UPDATES = {
    "plain": ["theta = theta - eta * gradient"],
    "momentum": [_VELOCITY, "theta = theta - eta * velocity"],
    "nesterov": [_VELOCITY, "theta = theta - eta * (gradient + beta * velocity)"],
    "adagrad": [
        "squares = squares + gradient * gradient",
        "theta = theta - eta * (gradient / (np.sqrt(squares) + 1e-10))",
    ],
    "rmsprop": [
        "squares = 0.99 * squares + 0.01 * gradient * gradient",
        "theta = theta - eta * (gradient / (np.sqrt(squares) + 1e-8))",
    ],
    "adam": [
        "velocity = beta * velocity + (1 - beta) * gradient",
        "squares = 0.999 * squares + 0.001 * gradient * gradient",
        "v, s = velocity / (1 - beta ** (t + 1)), squares / (1 - 0.999 ** (t + 1))",
        "theta = theta - eta * (v / (np.sqrt(s) + 1e-8))",
    ],
}
STOP = [
    "stalled = stalled + 1 if loss > best - tol else 0",
    "best = min(best, loss)",
    f"if stalled == {PATIENCE}:",
    "    break",
]
BACK_TO_DATA = ["theta = theta / std  # back to the data's units", "theta[0] -= theta @ mean"]


def descent_lines(experiment: Experiment) -> list[str]:
    literal = rounding.steers(experiment)
    return [
        f"X = {design_of('x', experiment.problem.degree)}",
        "m, d = X.shape",
        *(_scaling(experiment, literal) if experiment.plan.scale else []),
        *(_literal_preface(experiment) if literal else []),
        "",
        *_start(experiment),
        *_loop(experiment, literal),
        "",
        f'print("cost =", {_cost(experiment.plan, "(X @ theta - y)")})',
        *(BACK_TO_DATA if experiment.plan.scale else []),
    ]


def _scaling(experiment: Experiment, literal: bool) -> list[str]:
    problem = experiment.problem
    lines = [
        "mean, std = X.mean(axis=0), X.std(axis=0)",
        "mean[0], std[0] = 0, 1  # the column of ones stays as it is",
    ]
    if literal or problem.fit.rank < problem.d:  # a constant column has no std to divide by
        lines = [*assignment("mean", problem.mean), *assignment("std", problem.std)]
    return [*lines, "X = (X - mean) / std"]


def _literal_preface(experiment: Experiment) -> list[str]:
    problem = experiment.problem
    lines = ["", "# Rounding errors can grow in this run, so its sums are done in the lab's order."]
    if experiment.batches.full:
        lines += ["# The d rows of R and q, from a QR of X, have the gradient of all m rows."]
        lines += [*assignment("R", problem.bowl.R), *assignment("q", problem.bowl.q)]
    return lines


def _start(experiment: Experiment) -> list[str]:
    plan = experiment.plan
    rng = f"rng = np.random.RandomState({plan.seed})"
    if plan.start is None:
        return [rng, "theta = rng.randn(d)"]
    draws = not experiment.batches.full and plan.sampling != "ordered"
    scaled = ["theta = np.r_[theta[0] + theta @ mean, (theta * std)[1:]]  # standardised, like X"]
    return [
        *([rng, "rng.randn(d)  # the lab draws a start even when one is given"] if draws else []),
        *assignment("theta", np.array(plan.start, dtype=float)),
        *(scaled if plan.scale else []),
    ]


def _loop(experiment: Experiment, literal: bool) -> list[str]:
    """Epochs of steps. A full batch has one step in each, and needs no inner loop."""
    plan, batches = experiment.plan, experiment.batches
    tol = plan.tol is not None and not rounding.blurs_tol(experiment)
    cut = experiment.steps < (plan.epochs or 0) * batches.per_epoch
    escaped = cut and experiment.record.outcome == "diverged"
    epochs, why = plan.epochs, ""
    if escaped or (cut and not tol):
        epochs, tol = -(-experiment.steps // batches.per_epoch), False
        why = f"  # the lab stopped here, as {'the run diverged' if escaped else 'tol was met'}"

    constants, rate = _rate(plan)
    update = [*rate, *UPDATES[plan.rule]]
    setup, stop = [constants, *_memory(plan)], STOP if tol else []
    if tol:
        setup.append(f"tol, best, stalled = {plan.tol}, np.inf, 0")
    if batches.full:
        loss = [f"loss = {_cost(plan, '(X @ theta - y)')}"] if tol else []
        epoch = [*loss, *_gradient(experiment, literal), *update]
        return [*setup, f"for t in range({epochs}):{why}", *indented(epoch + stop)]

    step = [*_gradient(experiment, literal), *update]
    if tol:
        step.append(f"losses.append({_cost(plan, 'errors')})")
    partial = experiment.steps % batches.per_epoch
    if rate or partial or plan.rule == "adam":
        setup.append("t = 0")
        step.append("t += 1")
    if partial:
        step += [f"if t == {experiment.steps}:", "    break"]
    epoch = [*_batches(experiment), *indented(step)]
    if tol:
        epoch = ["losses = []", *epoch, "loss = np.mean(losses)"]
    if batches.size > 1:
        setup.append(f"batch_size = {batches.size}")
    return [*setup, f"for epoch in range({epochs}):{why}", *indented(epoch + stop)]


def _rate(plan: Plan) -> tuple[str, list[str]]:
    """The line before the loop, and the line in each step if the rate changes."""
    if plan.schedule == "decay":
        below = "t + (1 + t1)" if plan.first_t else "t + t1"
        return f"t0, t1 = {plan.t0}, {plan.t1}", [f"eta = t0 / ({below})"]
    if plan.schedule == "invscaling":
        return f"eta0 = {plan.eta}", ["eta = eta0 / np.sqrt(np.sqrt(t + 1))"]
    return f"eta = {plan.eta}", []


def _memory(plan: Plan) -> list[str]:
    """What the rule carries from step to step."""
    update = " ".join(UPDATES[plan.rule])
    values = {"beta": plan.beta, "velocity": "np.zeros(d)", "squares": "np.zeros(d)"}
    return [f"{name} = {value}" for name, value in values.items() if name in update]


def _batches(experiment: Experiment) -> list[str]:
    """The inner loop's head, which leaves this step's rows in X_b and y_b."""
    batches = experiment.batches
    if batches.size == 1:
        rows = {"replace": "rng.randint(m, size=m)", "shuffle": "rng.permutation(m)"}
        return [
            f"for i in {rows.get(batches.sampling, 'range(m)')}:",
            "    X_b, y_b = X[i : i + 1], y[i : i + 1]",
        ]
    rows = {
        "replace": "rng.randint(m, size=batch_size)",
        "shuffle": "order[first : first + batch_size]",
        "ordered": "slice(first, first + batch_size)",
    }
    return [
        *(["order = rng.permutation(m)"] if batches.sampling == "shuffle" else []),
        "for first in range(0, m, batch_size):",
        f"    rows = {rows[batches.sampling]}",
        "    X_b, y_b = X[rows], y[rows]",
    ]


def _gradient(experiment: Experiment, literal: bool) -> list[str]:
    two, full = 2 if experiment.plan.cost == "mse" else 1, experiment.batches.full
    X, y, factor = ("X", "y", f"{two} / m") if full else ("X_b", "y_b", f"{two} / len(y_b)")
    if not literal:
        return [f"errors = {X} @ theta - {y}", f"gradient = {factor} * {X}.T @ errors"]
    if full:
        X, y, factor = "R", "q", str(two)
    return [
        f"errors = sum({X}.T * theta[:, None]) - {y}",
        f"gradient = sum({X} * ({factor} * errors)[:, None])",
    ]


def _cost(plan: Plan, errors: str) -> str:
    return f"np.mean({errors} ** 2){' / 2' if plan.cost == 'half' else ''}"
