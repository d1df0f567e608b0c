"""The lines of a script that descend: only those that this run's settings call for."""

import numpy as np

from gd_core import Plan, Problem
from gd_core.penalties import proximal
from gd_core.rules import RULES, plain
from gd_core.schedules import SCHEDULES, constant
from gd_core.stopping import PATIENCE, stalling
from gd_lab.export.code_lines import Code, assignment, design_line, indented
from gd_lab.runs.experiment import Experiment

STOP = [
    "best, stalled = stalling(loss, best, stalled, tol)",
    f"if stalled == {PATIENCE}:",
    "    break",
]
BACK_TO_DATA = ["theta = theta / std  # back to the data's units", "theta[0] -= theta @ mean"]


def descent_lines(experiment: Experiment) -> Code:
    plan, problem, loop = experiment.plan, experiment.problem, _loop(experiment)
    lines = [
        design_line(experiment.problem.degree),
        "m, d = X.shape",
        *(_scaling(experiment) if plan.scale else []),
        "",
        *_strength(problem),
        *_start(experiment),
        *loop.lines,
        "",
        f'print("cost =", {_cost(problem, "X", "y")})',
        *(BACK_TO_DATA if plan.scale else []),
    ]
    loss = [] if problem.loss.square else [problem.loss.value, problem.loss.derivative]
    return Code(lines, [*loss, *loop.calls])


def ridge_lines(experiment: Experiment) -> Code:
    """The exact answer with ridge: one more row for each slope, which asks it to be 0."""
    problem, scale = experiment.problem, experiment.plan.scale
    lines = [
        design_line(problem.degree),
        "m, d = X.shape",
        *(_scaling(experiment) if scale else []),
        f"asking = np.sqrt({problem.strength}) * np.eye(d)[1:]",
        "Q, R = np.linalg.qr(np.vstack([X, asking]))",
        "theta = np.linalg.solve(R, Q.T @ np.r_[y, np.zeros(d - 1)])",
        *(BACK_TO_DATA if scale else []),
    ]
    return Code(lines)


def _strength(problem: Problem) -> list[str]:
    name, penalty = problem.penalty_name, problem.penalty
    comment = f"# from lambda = {problem.strength}"
    return [f"{name} = {penalty.ridge or penalty.lasso}  {comment}"] if penalty else []


def _scaling(experiment: Experiment) -> list[str]:
    problem = experiment.problem
    lines = [
        "mean, std = X.mean(axis=0), X.std(axis=0)",
        "mean[0], std[0] = 0, 1  # the column of ones stays as it is",
    ]
    if problem.fit.rank < problem.d:  # a column may be constant, with no std to divide by
        lines = [*assignment("mean", problem.mean), *assignment("std", problem.std)]
    return [*lines, "X = (X - mean) / std"]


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


def _loop(experiment: Experiment) -> Code:
    """Epochs of steps. A full batch has one step in each, and needs no inner loop."""
    plan, problem, batches = experiment.plan, experiment.problem, experiment.batches
    epochs, comment, tests_tol = _length(experiment)
    setup, update = update_lines(plan, bool(problem.pull))
    calls, stop = update.calls, []
    if tests_tol:
        setup.append(f"tol, best, stalled = {plan.tol}, np.inf, 0")
        calls, stop = [*calls, stalling], STOP

    if batches.full:
        epoch = [
            *([f"loss = {_cost(problem, 'X', 'y')}"] if tests_tol else []),
            *_gradient(problem, "X", "y", "m"),
            *update.lines,
        ]
        return Code([*setup, f"for t in range({epochs}):{comment}", *indented(epoch + stop)], calls)

    step = [
        *([f"losses.append({_cost(problem, 'X_b', 'y_b')})"] if tests_tol else []),
        *_gradient(problem, "X_b", "y_b", "len(y_b)"),
        *update.lines,
    ]
    ends_mid_epoch = experiment.steps % batches.per_epoch
    if update.calls or ends_mid_epoch:  # a rule and a schedule are both told the step's number
        setup.append("t = 0")
        step.append("t += 1")
    if ends_mid_epoch:
        step += [f"if t == {experiment.steps}:", "    break"]
    epoch = [*_batches(experiment), *indented(step)]
    if tests_tol:
        epoch = ["losses = []", *epoch, "loss = np.mean(losses)"]
    if batches.size > 1:
        setup.append(f"batch_size = {batches.size}")
    return Code([*setup, f"for epoch in range({epochs}):{comment}", *indented(epoch + stop)], calls)


def _length(experiment: Experiment) -> tuple[int, str, bool]:
    """The epochs to loop over, a comment if they are fewer than planned, and whether to test tol.

    Where the script could not find the run's end for itself, it is told the lab's.
    """
    plan, per_epoch = experiment.plan, experiment.batches.per_epoch
    tests_tol = plan.tol is not None and not _tol_is_lost_in_rounding(experiment)
    ended_early = experiment.steps < (plan.epochs or 0) * per_epoch
    diverged = experiment.record.outcome == "diverged"
    if ended_early and (diverged or not tests_tol):
        why = "the run diverged" if diverged else "tol was met"
        return -(-experiment.steps // per_epoch), f"  # the lab stopped here, as {why}", False
    return plan.epochs or 0, "", tests_tol


def _tol_is_lost_in_rounding(experiment: Experiment) -> bool:
    """Whether `tol` is finer than the last digits of a loss that hardly changes any more."""
    problem, cost = experiment.problem, experiment.cost
    rounding = 1e-12 * max(cost, np.sqrt(cost) * np.abs(problem.y).max())
    same_rows = experiment.batches.full or experiment.plan.sampling == "ordered"
    settles = same_rows or cost < 1e-12 * problem.unit
    return bool((experiment.plan.tol or 0) <= rounding and settles)


def update_lines(plan: Plan, lasso: bool) -> tuple[list[str], Code]:
    """The lines before the loop, and those that move θ in each step."""
    schedule, rule = SCHEDULES[str(plan.schedule)], RULES[plan.rule].step
    update = Code([])
    if schedule.make is constant:
        setup = [f"eta = {plan.eta}"]
    else:
        settings = ", ".join(f"{name}={getattr(plan, name)}" for name in schedule.settings)
        setup = [f"schedule = {schedule.make.__name__}({settings})"]
        update = Code(["eta = schedule(float(t))"], [schedule.make])
    if lasso:
        pulled = "theta, gradient, v = proximal(theta, gradient, v, eta, lasso)"
        update = Code([*update.lines, pulled], [*update.calls, proximal])
        setup += ["v = 0  # plain steps have no velocity"] if rule is plain else []
    if rule is plain:
        return setup, Code([*update.lines, "theta = theta - eta * gradient"], update.calls)
    setup.append("v = s = np.zeros(d)  # what the rule remembers: a velocity, and squares")
    lines = [
        *update.lines,
        f"direction, v, s = {rule.__name__}(gradient, v, s, t + 1, {plan.beta})",
        "theta = theta - eta * direction",
    ]
    return setup, Code(lines, [*update.calls, rule])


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


def _gradient(problem: Problem, X: str, y: str, m: str) -> list[str]:
    loss = problem.loss
    line = f"gradient = {2 * loss.square:g} / {m} * {X}.T @ ({X} @ theta - {y})"
    if not loss.square:
        line = f"gradient = {X}.T @ {loss.derivative.__name__}({X} @ theta, {y}) / {m}"
    return [line, "gradient[1:] += ridge * theta[1:]"] if problem.penalty.ridge else [line]


def _cost(problem: Problem, X: str, y: str) -> str:
    loss, penalty = problem.loss, problem.penalty
    cost = f"np.mean(({X} @ theta - {y}) ** 2){' / 2' if loss.square == 0.5 else ''}"
    if not loss.square:
        cost = f"np.mean({loss.value.__name__}({X} @ theta, {y}))"
    if penalty.ridge:
        cost += " + ridge / 2 * np.sum(theta[1:] ** 2)"
    return cost + (" + lasso * np.sum(np.abs(theta[1:]))" if penalty.lasso else "")
