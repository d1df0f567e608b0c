"""The θ that the visitor's own code gave, beside the right path."""

import numpy as np

from gd_core.arrays import Floats
from gd_core.problem import LARGEST
from gd_lab.errors import InputError
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.homework.typed_theta import read
from gd_lab.scenes.bowl_panel import BowlPanel
from gd_lab.scenes.data_panel import DataPanel
from gd_lab.scenes.drawing import lines
from gd_lab.settings import Settings
from gd_lab.text.symbols import THETA

RED = "#e03131"
FARTHEST = LARGEST**0.5  # times any x, its cost still fits in a float


def of(settings: Settings, run: Experiment) -> Floats | None:
    """In the coordinates descended in. If it cannot be drawn, the fold says what is wrong."""
    if not settings["mine"]:
        return None
    try:
        theta = read(settings["mine"]).values
    except InputError:
        return None
    problem = run.problem
    if len(theta) != problem.d or not np.abs(theta).max() < FARTHEST:
        return None
    # Where x is standardised, a program may print θ in either units. Take the nearer reading.
    readings = np.array([problem.from_data(theta), theta])
    nearer: Floats = readings[np.abs(readings - run.record.path[-1]).max(axis=1).argmin()]
    return nearer


def mark(bowl: BowlPanel, theta: Floats | None) -> None:
    if theta is not None:
        bowl.add_mark(theta, RED, "diamond-open", f"your {THETA}")


def draw_fit(data: DataPanel, theta: Floats | None) -> None:
    if theta is not None:
        x, y = data.xs * data.unit, data.heights(theta)
        data.panel.traces.append(lines(RED, 2, "dashdot", f"your {data.shape}", x=x, y=y))
