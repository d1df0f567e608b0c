"""Someone's own path, in the panels that need nothing but θ: no rate, rows or worked steps."""

from gd_lab.runs.own_path import OwnPath
from gd_lab.scenes import features
from gd_lab.scenes.bowl_panel import BowlPanel
from gd_lab.scenes.drawing import LOOKS
from gd_lab.scenes.scene import Panel, Scene
from gd_lab.settings import Settings
from gd_lab.text.symbols import ETA

UNKNOWN = ("epoch", ETA)


def scene(run: OwnPath, view: Settings) -> Scene:
    made = features.scene(run, view, live=False)
    made.readout = [each for each in made.readout if each["label"] not in UNKNOWN]
    if run.problem.d == 2:
        made.panels[1] = _whole_bowl(run, made, view)
    if run.problem.bowl.has_bottom:  # nothing says that they head for it
        made.panels[3].title = "Each coefficient, and its exact value ★"
    return made


def _whole_bowl(run: OwnPath, made: Scene, view: Settings) -> Panel:
    """With two coefficients the bowl is no slice, so it has Descend's views."""
    record, look = run.record, LOOKS[run.plan.solver]
    frames = record.steps.searchsorted(made.steps)
    path = record.path[frames]
    bowl = BowlPanel(run.problem, [path], equal=view["equal"], costs=[record.costs[frames]])
    bowl.add_landmarks()
    bowl.add_path("path", path, look)
    return bowl.surface(path, look) if view["surface"] else bowl.panel
