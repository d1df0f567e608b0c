"""One step worked out with its real numbers, so that a calculator can check it."""

import numpy as np

from gd_core.arrays import Floats
from gd_core.losses import sigmoid
from gd_core.penalties import proximal
from gd_core.rules import RULES
from gd_lab.runs.experiment import Experiment, Record
from gd_lab.scenes.bowl_panel import BowlPanel
from gd_lab.scenes.data_panel import DataPanel
from gd_lab.scenes.drawing import INK, LOOKS, PINK, arrows, lines, track, with_gaps
from gd_lab.scenes.scene import Json
from gd_lab.scenes.update_rule import DIGITS, chance, gradient_formula, input_name, row_slope
from gd_lab.text.names import title
from gd_lab.text.numbers import number, vector
from gd_lab.text.rule_working import working
from gd_lab.text.symbols import ETA, THETA, coefficient

MOST_WORKED = 1000  # steps in one scene; each takes over a kilobyte
LISTED = 4  # rows; a larger batch lists its first three
SEGMENTS = 20  # residuals drawn


def add_residuals(experiment: Experiment, data: DataPanel) -> None:
    """Traces that stay empty until the player pauses on a worked step."""
    color = LOOKS[experiment.plan.solver].color
    data.panel.traces += [
        lines(color, 1.5, "dot", "line before", meta={"mark": "before"}),
        lines(PINK, 1.5, name="residuals", meta={"mark": "residuals"}),
    ]


def add_gradients(experiment: Experiment, bowl: BowlPanel) -> None:
    """Traces that stay empty until the player pauses on a worked step."""
    bowl.panel.traces.append(lines(INK, 2, name="−gradient, all rows", meta={"mark": "full"}))
    if not experiment.batches.full:
        bowl.panel.traces.append(lines(PINK, 2, name="this batch's", meta={"mark": "batch"}))


def worked_steps(experiment: Experiment, data: DataPanel, bowl: BowlPanel) -> Json:
    """The first steps and those that are looked at closely, each worked out.

    `by_step` holds the text. `marks` holds what is drawn on the panels meanwhile, as tracks with
    one frame for each worked step.
    """
    record, problem = experiment.record, experiment.problem
    frames = record.worked[:MOST_WORKED]
    before, gradients = record.before[frames], record.gradients[frames]
    rows = record.rows[frames, :SEGMENTS]
    if experiment.batches.full:
        rows = np.tile(np.arange(min(problem.m, SEGMENTS)), (len(frames), 1))
    real, rows = rows < problem.m, rows % problem.m
    x, y = problem.x[rows, 0], problem.y[rows]
    used = (x - problem.mean[1]) / problem.std[1]
    scores = before[:, :1] + before[:, 1:] * used
    guess = sigmoid(scores) if problem.loss.classifies else scores
    slopes = problem.loss.derivative(scores, y) / row_slope(problem)[0]
    residuals = [guess - y] if problem.loss.has_corner else []  # otherwise they are the slopes
    table = np.stack([used, y, guess, *residuals, slopes, slopes * used], axis=-1)
    steps, seen = record.steps[frames], experiment.batches.rows_seen
    etas, sizes = experiment.etas(steps).tolist(), (seen(steps) - seen(steps - 1)).tolist()
    by_step = {0: _start(experiment)}
    for i, frame in enumerate(frames):
        listed = rows[i, : sizes[i] if sizes[i] <= LISTED else LISTED - 1].tolist()
        worked_step = _arithmetic(experiment, frame, listed, table[i], etas[i], sizes[i])
        by_step[int(steps[i])] = worked_step | {"frame": i}

    x = np.where(real, x * data.unit, np.nan).ravel()
    ends = np.column_stack([y.ravel(), guess.clip(-1e30, 1e30).ravel()])
    rates = np.array(etas)[:, None]
    both = np.stack([gradients if experiment.batches.full else problem.gradient(before), gradients])
    if problem.pull:  # its pull is part of the slope, as far as θ1 = 0
        kept, pulled, _ = proximal(before, both, both, rates, problem.pull)
        both = pulled + (before - kept) / rates
    full, batch = _arrows(bowl, before, rates / etas[0] * both)
    marks = {
        "before": data.guesses(before),
        "residuals": track(with_gaps(np.column_stack([x, x])), with_gaps(ends), 3 * rows.shape[1]),
        "full": track(full[:, 0], full[:, 1], 5),
        "batch": track(batch[:, 0], batch[:, 1], 5),
    }
    return {"by_step": by_step, "marks": marks}


def _start(experiment: Experiment) -> Json:
    first = f"{THETA} = {vector(experiment.record.path[0], DIGITS)}"
    cost = number(experiment.record.costs[0], DIGITS)
    return {
        "title": "The start",
        "lines": [f"The first guess is {first}, at a cost of {cost}.", *_units(experiment, 0)],
        "hint": "Step forward to see the first step worked out.",
    }


def _arithmetic(
    experiment: Experiment, frame: int, rows: list[int], table: Floats, eta: float, size: int
) -> Json:
    record, problem = experiment.record, experiment.problem
    x, (factor, r) = input_name(problem), row_slope(problem)
    header = ["row", x, "y", "ŷ", "r = ŷ − y", *[r] * problem.loss.has_corner, f"{r}·{x}"]
    old, new, gradient = record.before[frame], record.path[frame], record.gradients[frame]
    sums = (gradient - problem.penalty.derivative(old)) * size / factor
    listed = [
        [f"{row + 1:,}", *(number(value, DIGITS) for value in values)]
        for row, values in zip(rows, table[: len(rows)].tolist(), strict=True)
    ]
    if size > 1:
        label = "Σ" if size <= LISTED else f"Σ of all {size:,}"
        blanks = [""] * (len(header) - 3)
        listed.append([label, *blanks, *(number(value, DIGITS) for value in sums.tolist())])
    formula = [*gradient_formula(experiment, size), f" = {vector(gradient, DIGITS)}"]
    text: list[str] = []
    if problem.pull:
        old, gradient, text = _lasso(old, gradient, eta, problem.pull)
    sigma = [f"ŷ = {chance(problem)}, where σ(p) = 1 / (1 + e^−p)"] * problem.loss.classifies
    move, direction, by_the_rule = direction_of(record, frame, gradient)
    text += [
        *by_the_rule,
        f"new {THETA} = old {THETA} − {ETA} · {move}",
        f"{vector(new, DIGITS)} = {vector(old, DIGITS)} − {number(eta, DIGITS)} · "
        + vector(direction, DIGITS),
        *_units(experiment, frame),
    ]
    standardised = ", in standardised units" if experiment.problem.scale else ""
    return {
        "title": f"Step {record.steps[frame]:,}, worked out{standardised}",
        "table": [header, *listed],
        "lines": [*sigma, formula, *text],
    }


def direction_of(record: Record, frame: int, gradient: Floats) -> tuple[str, Floats, list[str]]:
    """What a step moves against: its name, its value, and the rule's lines that lead to it."""
    plan = record.plan
    if plan.rule == "plain":
        return "gradient", gradient, []
    rule, (v, s) = RULES[plan.rule].step, record.memories[frame]
    arguments = (gradient, v, s, int(record.steps[frame]), plan.beta)
    given, *steps = working(rule, arguments, DIGITS)
    with np.errstate(all="ignore"):
        return "direction", rule(*arguments)[0], [f"{title('rule', plan.rule)}: {given}", *steps]


def _lasso(
    old: Floats, gradient: Floats, eta: float, pull: float
) -> tuple[Floats, Floats, list[str]]:
    """The θ and the gradient that the lasso leaves for the step, and how it comes to them."""
    kept, pulled, _ = proximal(old, gradient, gradient, eta, pull)
    slope, landing = coefficient(1), old[1] - eta * gradient[1]
    test = f"Lasso: a plain step would take {slope} to {number(landing, DIGITS)}"
    reach = f"{ETA} · {number(pull, DIGITS)} = {number(eta * pull, DIGITS)}"
    if abs(landing) < eta * pull:
        then = f"within {reach} of 0. So old {slope} is set to 0, and held there"
    else:
        added = vector(np.array([0, pull * np.sign(landing)]), DIGITS)
        then = f"at least {reach} from 0. So its pull {added} is added"
    return kept, pulled, [f"{test}, {then}: gradient = {vector(pulled, DIGITS)}"]


def _units(experiment: Experiment, frame: int) -> list[str]:
    """On standardised data, what leads from the board's θ to the readout's."""
    problem = experiment.problem
    if not problem.scale:
        return []
    mean, std = (number(each[1], DIGITS) for each in (problem.mean, problem.std))
    z = f"(x − {mean}) / {std}".replace("− −", "+ ")
    theta = vector(problem.to_data(experiment.record.path[frame]), DIGITS)
    return [f"This {THETA} is for z = {z}. In the data's units it is {theta}."]


def _arrows(bowl: BowlPanel, tails: Floats, gradients: Floats) -> Floats:
    """Downhill arrows for the full and the batch gradients, of shape (2, steps, x and y, 5 points).

    All of a run's arrows share a scale, at which the first full one spans a quarter of the panel.
    None is drawn longer than the panel, or its head would be out of sight.
    """
    size = bowl.window[1] - bowl.window[0]
    shafts = -np.nan_to_num(gradients / size).clip(-1e150, 1e150)
    length = np.hypot(shafts[..., :1], shafts[..., 1:]).clip(min=1e-300)
    # A start at the optimum has a gradient of rounding errors, which must not set the scale.
    at_the_edge = np.abs(bowl.problem.gradient(bowl.window) / size).max()
    quarter = max(length[0, 0, 0], 1e-3 * at_the_edge)
    points = arrows(shafts / length * 0.25 * np.minimum(length, 4 * quarter) / quarter)
    placed: Floats = bowl.visible(tails).T[:, :, None] + points * size[:, None]
    return placed
