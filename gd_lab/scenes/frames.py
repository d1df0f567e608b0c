"""The frames of a scene: an overview of the run, and every step of a stretch looked at closely."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_lab.runs.experiment import Record
from gd_lab.scenes import pacing
from gd_lab.scenes.scene import Panel, digest


@dataclass(frozen=True)
class Frames:
    """The overview alone sets the axes and the pace, so that a closer look moves neither."""

    record: Record
    overview: Ints  # places in the record

    @property
    def shown(self) -> Ints:
        """The place in the record of each frame."""
        close = np.flatnonzero(np.isin(self.record.steps, self.record.close))
        return np.union1d(self.overview, close)

    def times(self, *panels: Panel) -> Floats:
        """The second at which each frame appears, by what moves in these panels."""
        steps = self.record.steps
        return pacing.times(list(panels), steps[self.shown], steps[self.overview])

    @property
    def run(self) -> str:
        return digest(self.record.path[self.overview], self.record.costs[-1])
