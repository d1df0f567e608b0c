"""Several runs from one start, raced on one clock."""

from functools import partial

import numpy as np

from gd_lab.runs import race
from gd_lab.runs.experiment import Experiment
from gd_lab.scenes import pacing
from gd_lab.scenes.bowl_panel import BowlPanel
from gd_lab.scenes.cost_panel import cost_panel
from gd_lab.scenes.data_panel import DataPanel
from gd_lab.scenes.drawing import LOOKS, SPARE_LOOKS, Look, lines
from gd_lab.scenes.scene import Scene, choice, digest, reading
from gd_lab.settings import Settings
from gd_lab.text import comparison

FRAMES = 900  # about as many as the screen can show while a run plays
FRAMES_IN_ALL = 3600  # shared out among many runs, which keeps a scene under 300 kB


def scene(runs: list[Experiment], settings: Settings, live: bool = True) -> Scene:
    clock = settings["clock"]
    problem, paths, costs = race.on_one_bowl(runs)
    most = min(FRAMES, FRAMES_IN_ALL // len(runs))
    ticks, frames = race.timeline(runs, clock, most)
    # The overview alone sets the axes, so that a closer look does not move them.
    outlines = [path[run.record.overview] for run, path in zip(runs, paths, strict=True)]
    curves = [cost[run.record.overview] for run, cost in zip(runs, costs, strict=True)]

    data = DataPanel(runs[0].study, paths[0][0], problem)
    bowl = BowlPanel(problem, outlines, equal=settings["equal"], costs=curves)
    bowl.add_landmarks()
    label = {"steps": "step", "epochs": "epoch", "rows": "rows seen"}[clock]
    unit = race.counts_per_unit(problem, clock)
    cost = cost_panel(problem, ticks.astype(float), curves, label, unit, settings["linear"])
    looks, names = _looks(runs), comparison.labels(runs)
    brief = len("".join(names)) < 36  # longer names fit only in the table
    # On screen these panels show no key, but a picture that is saved of one needs it.
    keyless = [bowl.panel, cost.panel] if brief else [bowl.panel, cost.panel, data.panel]
    readout = [reading(label, ticks / unit if unit > 1 else ticks, 3)]
    for i, (at, look, name) in enumerate(zip(frames, looks, names, strict=True)):
        line = partial(lines, look.color, 2.5, look.dash)
        data.add_moving(f"run{i}", paths[i][at], line(name if brief else ""))
        bowl.add_path(f"run{i}", paths[i][at], look, alone=False)
        is_lost = runs[i].record.outcome == "diverged"  # it must not seem to level off
        last = int(at.argmax()) if is_lost else -1
        cost.add_curve(f"run{i}", costs[i][at], look, dash=look.dash, last=last)
        for panel in keyless:
            panel.legend.append(line(name, x=[None], y=[None]))
        if len(runs) <= 3:
            readout.append(reading(f"{name}: cost", costs[i][at]))

    own_steps = [run.record.steps[at] for run, at in zip(runs, frames, strict=True)]
    return Scene(
        kind="compare",
        run=digest(clock, *(run.record.path[run.record.overview] for run in runs)),
        panels=[data.panel, bowl.panel, cost.panel],
        steps=np.max(own_steps, axis=0),
        times=pacing.times([data.panel, bowl.panel], ticks, race.overview_ticks(runs, clock, most)),
        ticks=ticks,
        joined=race.joined(runs, clock, ticks),
        readout=readout,
        choices=[choice(settings, name) for name in ("clock", "equal", "linear") if live],
        explanation={
            "title": "Where they end" if len(runs) < 6 else "",
            "table": comparison.results(runs),
            "swatches": [vars(look) for look in looks],
        },
    )


def _looks(runs: list[Experiment]) -> list[Look]:
    """A solver's first run has that solver's look, as on every page."""
    own, spare = dict(LOOKS), iter(SPARE_LOOKS)
    return [own.pop(r.plan.solver) if r.plan.solver in own else next(spare) for r in runs]
