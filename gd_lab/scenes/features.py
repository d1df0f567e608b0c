"""A run with several features or a polynomial: the fit, a slice of the bowl, and each θ."""

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.study import DRAWN, Study, sample
from gd_lab.runs.thinning import thinned
from gd_lab.scenes import classes, own_theta
from gd_lab.scenes.bowl_panel import BowlPanel
from gd_lab.scenes.column_axis import column_axis
from gd_lab.scenes.cost_panel import cost_panel
from gd_lab.scenes.data_panel import DataPanel
from gd_lab.scenes.descend import readout, score_readings
from gd_lab.scenes.drawing import (
    INK,
    LOOKS,
    PINK,
    SPARE_LOOKS,
    Look,
    axis,
    clock_axis,
    dots,
    follows,
    layout,
    lines,
    on_clock_axis,
    padded,
    track,
    within_reach,
)
from gd_lab.scenes.frames import Frames
from gd_lab.scenes.scene import Panel, Scene, choice, digest, reading
from gd_lab.settings import Settings
from gd_lab.text.names import short
from gd_lab.text.numbers import vector
from gd_lab.text.symbols import coefficient

NUMBERS_IN_ALL = 40_000  # in all frames together, which keeps a scene under 300 kB
PREDICTED = 80  # rows that move in "predicted against actual"
HELD_OUT = Look(PINK, "triangle-up", "dash")


def coefficient_names(study: Study) -> list[str]:
    return [f"{coefficient(j)} {term}" for j, term in enumerate(("intercept", *study.terms))]


def scene(experiment: Experiment, settings: Settings, live: bool = True) -> Scene:
    record, problem = experiment.record, experiment.problem
    look, count = LOOKS[experiment.plan.solver], len(record.overview)
    # A frame holds the predictions, θ in two panels, and about fourteen other numbers.
    most = NUMBERS_IN_ALL // (PREDICTED + 2 * problem.d + 14)
    frames = Frames(record, record.overview[thinned(count, first=40, most=most)])
    shown = frames.shown
    steps, path, overview = record.steps[shown], record.path[shown], np.isin(shown, frames.overview)

    mine = own_theta.of(settings, experiment)
    bowl = sliced_bowl(experiment, settings, path[overview], record.costs[shown][overview], mine)
    if problem.d > 2 and problem.bowl.has_bottom:
        bowl.panel.title = "A slice of the bowl, with the other coefficients at their optimum"
    bowl.add_landmarks(start=count > 1)
    bowl.add_path("path", path, look)
    own_theta.mark(bowl, mine)

    held_out, costs = experiment.held_out_costs(path), record.costs[shown]
    curves = [curve[overview] for curve in (costs, held_out) if curve is not None]
    cost = cost_panel(problem, steps.astype(float), curves, linear=settings["linear"])
    cost.add_curve("cost", costs, look, "" if held_out is None else "training cost")
    cost.add_preview("cost", look)
    readings = readout(experiment, shown) + score_readings(experiment, shown)
    if held_out is not None:
        cost.add_curve("held_out", held_out, HELD_OUT, "held-out cost", HELD_OUT.dash)
        cost.add_preview("held_out", HELD_OUT)
        readings.append(reading("held-out cost", held_out, 5))

    fitted = fit(experiment, path)
    return Scene(
        kind="features",
        run=frames.run,
        panels=[
            fitted,
            bowl.panel,
            cost.panel,
            _coefficients(experiment, steps, path, np.flatnonzero(overview)),
        ],
        steps=steps,
        times=frames.times(fitted, bowl.panel),
        readout=readings,
        choices=[choice(settings, "linear")] if live else [],
    )


def fit(experiment: Experiment, path: Floats) -> Panel:
    """The rows, and what each θ of the path predicts for them."""
    columns = experiment.problem.x.shape[1]
    if columns == 1:
        return _curve(experiment, path)
    if not experiment.problem.loss.classifies:
        return _predicted(experiment, path)
    if columns == len(experiment.study.features) == 2:
        return classes.boundary(experiment, path)
    return classes.chances(experiment, path, PREDICTED)


def sliced_bowl(
    experiment: Experiment,
    settings: Settings,
    path: Floats,
    costs: Floats | None = None,
    guest: Floats | None = None,
) -> BowlPanel:
    names = coefficient_names(experiment.study)
    across, up = slice_of(settings, experiment.problem.d)
    pair, known = (names[across], names[up]), None if costs is None else [costs]
    return BowlPanel(experiment.problem, [path], (across, up), pair, costs=known, guest=guest)


def slice_of(settings: Settings, d: int) -> tuple[int, int]:
    """The two coefficients of the slice: those asked for, as far as the model has them."""
    across, up = min(settings["across"], d - 1), min(settings["up"], d - 1)
    return (across, up) if across != up else (across, (across + 1) % d)


def _curve(experiment: Experiment, path: Floats) -> Panel:
    data, held_out = (
        DataPanel(experiment.study, path[0], experiment.problem),
        experiment.study.held_out,
    )
    if held_out:
        rows = sample(held_out.m, DRAWN // 2)
        x, y = held_out.x[rows, 0] * data.unit, held_out.y[rows]
        data.panel.traces.append(dots(HELD_OUT.color, 7, HELD_OUT.symbol, "held out", x=x, y=y))
    data.add_moving("fit", path, lines(LOOKS[experiment.plan.solver].color, 3, name="this guess"))
    return data.panel


def _predicted(experiment: Experiment, path: Floats) -> Panel:
    problem, held_out = experiment.problem, experiment.study.held_out
    groups = [(problem, LOOKS[experiment.plan.solver], "rows")]
    groups += [(held_out, HELD_OUT, "held-out rows")] if held_out else []
    drawn = [sample(part.m, PREDICTED // len(groups)) for part, _, _ in groups]
    actual = np.concatenate(
        [part.y[rows] for (part, _, _), rows in zip(groups, drawn, strict=True)]
    )
    window, target = padded(actual.min(), actual.max(), 0.15), experiment.study.target
    heights = window
    if len(path) == 1:  # these guesses will never move into view, so make room for them
        shown = np.r_[actual, problem.features(problem.x[drawn[0]]) @ path[0]]
        heights = padded(shown.min(), shown.max(), 0.15)
    panel = Panel(
        "Predicted against actual: a good fit lies on the diagonal",
        f"Predictions of {short(target.name)}, which move towards their actual values.",
        digest(actual),
        [lines(INK, 1.5, "dash", "perfect", x=window, y=window)],
        layout(column_axis(target, window, "actual {}"), column_axis(target, heights, "predicted")),
    )
    for (part, look, label), rows in zip(groups, drawn, strict=True):
        guesses = within_reach(path @ problem.features(part.x[rows]).T, heights)
        panel.tracks[label] = track(part.y[rows], guesses, points=len(rows))
        key = label if len(rows) == part.m else f"a random {len(rows)} of {part.m:,} {label}"
        panel.traces.append(dots(look.color, 7, look.symbol, key, meta=follows(label)))
    return panel


def _coefficients(experiment: Experiment, steps: Ints, path: Floats, overview: Ints) -> Panel:
    """Every coefficient on its way, with its exact value marked at the right-pointer edge."""
    problem = experiment.problem
    costs = experiment.record.costs[np.searchsorted(experiment.record.steps, steps[overview])]
    # The axis fits the steps that have not blown up.
    sane = path[overview][costs <= max(1.5 * costs[0], problem.least_cost + problem.unit)]
    # Exact values far beyond where descent got to would flatten every path.
    reach = 5 * np.abs(sane).max()
    exact = problem.exact if problem.bowl.has_bottom else np.zeros(0)
    shown = np.r_[sane.ravel(), exact.clip(-reach, reach) if problem.d > 5 else exact]
    window, x = padded(shown.min(), shown.max(), 0.1), on_clock_axis(steps.astype(float))
    looks = [*(LOOKS[solver] for solver in ("batch", "sgd", "minibatch")), *SPARE_LOOKS]
    x_axis = clock_axis("step (log scale)", float(steps[-1]))
    edge = np.array([x_axis["range"][1]])
    x_axis["range"][1] *= 1.02
    panel = Panel(
        "Each coefficient, "
        + ("heading for its exact value ★" if len(exact) else "with no optimum to head for"),
        f"θ goes from {vector(path[0, :10])} to {vector(path[-1, :10])}.",
        digest(problem.bowl.identity),
        [],
        layout(x_axis, axis("θ (standardised)" if problem.scale else "θ", window, nticks=5)),
    )
    for j in range(problem.d):
        look, key = looks[j % len(looks)], coefficient(j)
        panel.tracks[key] = track(x, within_reach(path[:, j], window))
        name = key if problem.d <= len(looks) else ""
        panel.traces.append(lines(look.color, 2, look.dash, name, meta=follows(key, grow=True)))
    if len(exact):
        stars = dots(INK, 9, "star", x=edge.repeat(problem.d), y=within_reach(exact, window))
        stars["marker"]["color"] = [looks[j % len(looks)].color for j in range(problem.d)]
        panel.traces.append(stars)
    return panel
