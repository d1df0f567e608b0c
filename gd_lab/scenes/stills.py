"""Pictures that stand still: the rows alone, and a run before its first step."""

import numpy as np

from gd_core.arrays import Floats
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.landscape import Landscape, Shown
from gd_lab.scenes import features
from gd_lab.scenes.bowl_panel import BowlPanel
from gd_lab.scenes.data_panel import DataPanel
from gd_lab.scenes.drawing import INK, dots
from gd_lab.scenes.scene import Panel, Scene, digest
from gd_lab.scenes.terrain_panel import TerrainPanel
from gd_lab.settings import Settings


def data_alone(run: Experiment) -> Scene:
    data = DataPanel(run.study, problem=run.problem)
    panel = data.panel
    panel.title = f"The rows, and the {data.shape} that fits them best"
    if run.problem.optimum is None:
        panel.title = "The rows. No curve fits best, since a steeper one always fits better"
    return Scene("table", panel.view, [panel], np.zeros(1, np.int64), np.zeros(1), readout=[])


def before_the_run(shown: Shown, settings: Settings) -> Scene:
    """The start, for a question. It is drawn without the path, so cannot tell it."""
    if isinstance(shown, Landscape):
        ground = TerrainPanel(shown.terrain, settings["equal"], settings["field"], True)
        ground.add_start(start := shown.own.record.path[0])
        panels = [ground.panel]
    else:
        start, panels = _first_guess(shown, settings)
    identity = digest("before", panels[0].view, start)
    return Scene("before", identity, panels, np.zeros(1, np.int64), np.zeros(1), [])


def _first_guess(run: Experiment, settings: Settings) -> tuple[Floats, list[Panel]]:
    # A run of no steps is the exact fit, so there the picture is of θ = 0.
    start = run.record.path[:1] if run.steps else np.zeros((1, run.problem.d))
    fit = features.fit(run, start)
    fit.traces = [trace for trace in fit.traces if trace.get("name") != "best fit"]
    fit.title, fit.summary = "The rows, and a first guess", "The data, before any step."

    if run.problem.d > 2:
        bowl, title = features.sliced_bowl(run, settings, start), "A slice of the cost"
    else:
        bowl, title = BowlPanel(run.problem, [start], equal=settings["equal"]), "The cost"
    bowl.panel.traces.append(dots(INK, 9, name="start", x=bowl.start[:1], y=bowl.start[1:]))
    bowl.panel.title = f"{title}, as contours"
    bowl.panel.summary = f"Contours of the cost over {' and '.join(bowl.names)}."
    return start, [fit, bowl.panel]
