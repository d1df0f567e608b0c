"""One descent at many learning rates. Each frame is a rate, where elsewhere it is a step."""

import numpy as np

from gd_lab.runs.experiment import Experiment
from gd_lab.runs.rate_sweep import RateSweep
from gd_lab.scenes.bowl_panel import BowlPanel
from gd_lab.scenes.drawing import (
    GOLD,
    INK,
    LOOKS,
    axis,
    clock_axis,
    dots,
    follows,
    layout,
    lines,
    log_axis,
    on_clock_axis,
    paper,
    track,
)
from gd_lab.scenes.scene import Panel, Scene, choice, digest, reading
from gd_lab.settings import Settings
from gd_lab.text import rate_verdicts
from gd_lab.text.numbers import counted, number

LIMIT_COLOR = "#d62728"


def scene(experiment: Experiment, swept: RateSweep, settings: Settings) -> Scene:
    problem, plan, etas = experiment.problem, experiment.plan, swept.etas
    look, best, horizon = LOOKS[plan.solver], swept.best, swept.horizon
    # Every title holds the rate, which the player replaces during a drag.
    labels = [rate_verdicts.rate_label(experiment, eta) for eta in etas]
    label = labels[swept.own]

    paths, costs = list(swept.paths[: best + 1]), list(swept.costs[: best + 1])
    bowl = BowlPanel(problem, paths, equal=settings["equal"], costs=costs)
    bowl.panel.title = f"The first {counted(horizon, 'step')}, with {label}"
    x, y = bowl.visible(swept.paths)
    bowl.panel.tracks["path"] = track(x, y, len(swept.steps))
    bowl.panel.traces += [
        lines(paper(0.6), 4.5, meta=follows("path")),
        lines(look.color, meta=follows("path")),
        dots(look.color, 6, look.symbol, "steps", meta=follows("path")),
    ]
    bowl.add_landmarks()

    said = {word: rate_verdicts.explanation(word, experiment, swept) for word in swept.verdicts}
    return Scene(
        kind="rates",
        run=digest(swept.costs, swept.own),
        panels=[
            bowl.panel,
            _final_costs(experiment, swept, label),
            *([] if plan.is_steady else [_schedule(experiment, swept, label)]),
        ],
        steps=np.arange(len(etas)),
        times=np.arange(len(etas)) / 20,
        readout=[
            reading("η" if plan.is_steady else "first η", etas),
            reading(f"cost after {counted(horizon, 'step')}", swept.costs[:, -1], 5),
        ],
        choices=[choice(settings, "equal")],
        explanation={"title": "", "lines": []},
        rate_slider={
            "label": "Drag η",
            "frame": swept.own,
            "setting": swept.setting,
            "values": [str(value) for value in swept.values.tolist()],
            "labels": labels,
            "stops": swept.stops,
            "verdicts": swept.verdicts,
            "explanations": {
                word: {"title": title, "lines": text} for word, (title, text) in said.items()
            },
        },
    )


def _final_costs(experiment: Experiment, swept: RateSweep, label: str) -> Panel:
    problem, color = experiment.problem, LOOKS[experiment.plan.solver].color
    etas, best, limit = swept.etas, swept.best, swept.limit
    start, horizon = float(swept.costs[0, 0]), swept.horizon
    # The best rates all look alike until the least possible cost is taken off.
    has_least = problem.bowl.has_bottom
    least = problem.least_cost if has_least else 0.0
    above = swept.costs[:, -1] - least
    low = max(float(above.min()), 1e-14 * problem.unit)
    high = max(3 * (start - least), 100 * low)
    finals = above.clip(low, high * 1e6)
    traces = [
        lines(color, x=etas, y=finals),
        dots(GOLD, 15, "star", f"best: {number(etas[best])}", x=etas[[best]], y=finals[[best]]),
        lines(INK, 1, meta=follows("head")),
        dots(color, 11, name="this rate", meta=follows("now")),
    ]
    sides = np.array([low / 1e3, high * 1e3])
    if np.isfinite(limit):
        name = f"{rate_verdicts.limit_name(experiment)}: {number(limit)}"
        traces.append(lines(LIMIT_COLOR, 2, "dash", name, x=np.full(2, limit), y=sides))
    return Panel(
        f"The cost after {counted(horizon, 'step')}, with {label} marked",
        f"The cost is least, {number(swept.costs[best, -1])}, at η = {number(etas[best])}.",
        digest(problem.bowl.identity),
        traces,
        layout(
            log_axis("learning rate η", etas[0], etas[-1], most=8),
            log_axis("cost, less the least possible" if has_least else "cost", low, high),
        ),
        {
            "now": track(etas, finals),
            "head": track(np.repeat(etas, 2), np.tile(sides, len(etas)), points=2),
        },
        pointer={"sets": "rate", "hint": "Click to use a rate", "track": "now"},
    )


def _schedule(experiment: Experiment, swept: RateSweep, label: str) -> Panel:
    etas, limit = swept.etas, swept.limit
    plan, color = experiment.plan, LOOKS[experiment.plan.solver].color
    last = max((plan.epochs or 0) * experiment.batches.per_epoch, 10)
    t = np.geomspace(1, last + 1, 40) - 1
    rates = np.outer(etas, plan.rate(t) / plan.rate_at(0))
    x_axis = clock_axis("step t (log scale)", last)
    traces = [lines(color, 2.5, name="η(t)", meta=follows("rate"))]
    top = 1.3 * limit if np.isfinite(limit) else 3 * plan.rate_at(0)
    if np.isfinite(limit):
        name = rate_verdicts.limit_name(experiment)
        traces.append(
            lines(LIMIT_COLOR, 2, "dash", name, x=np.array(x_axis["range"]), y=np.full(2, limit))
        )
    halved = plan.t1 and np.isclose(plan.rate_at(plan.t1 + plan.first_t), plan.rate_at(0) / 2)
    if halved and plan.t1 and plan.t1 < last:
        x = np.full(2, on_clock_axis(np.array(plan.t1)))
        traces.append(lines(INK, 1, "dot", "t1: η has halved", x=x, y=np.array([0, 9 * top])))
    window = np.array([0, max(top, 1.1 * plan.rate_at(0))])
    return Panel(
        f"The rate at each step, with {label}",
        f"The rate goes from {number(plan.rate_at(0))} to {number(plan.rate_at(last))}.",
        digest(window),
        traces,
        layout(x_axis, axis("η", window, nticks=4)),
        {"rate": track(on_clock_axis(t), rates, points=len(t))},
    )
