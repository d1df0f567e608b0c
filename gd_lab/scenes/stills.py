"""Pictures that stand still: the rows alone, and a run before its first step."""

from dataclasses import replace

import numpy as np

from gd_lab.runs.study import Study
from gd_lab.scenes.data_panel import DataPanel
from gd_lab.scenes.scene import Scene


def data_alone(study: Study) -> Scene:
    panel = replace(DataPanel(study).panel, title="The rows, and the line that fits them best")
    return Scene("table", panel.view, [panel], np.zeros(1, np.int64), np.zeros(1), readout=[])


def first_frame(run: Scene) -> Scene:
    """The first frame of a scene, without the cost curve or anything else that tells the end."""
    return Scene("before", f"before {run.run}", run.panels[:2], run.steps[:1], run.times[:1], [])
