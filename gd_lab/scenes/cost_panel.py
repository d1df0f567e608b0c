"""The cost against the clock, with a dot at the current frame."""

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats
from gd_lab.scenes.drawing import (
    INK,
    Look,
    axis,
    clock_axis,
    dots,
    follows,
    layout,
    lines,
    log_axis,
    on_clock_axis,
    padded,
    track,
)
from gd_lab.scenes.scene import Panel, digest
from gd_lab.text.numbers import number


class CostPanel:
    """Builds the panel. `counts` is the clock's reading in each frame, in whole units."""

    def __init__(
        self,
        problem: Problem,
        counts: Floats,
        curves: list[Floats],
        clock: str = "step",
        unit: float = 1,
        linear: bool = False,
    ) -> None:
        every = np.concatenate(curves)
        first = max(float(curve[0]) for curve in curves)
        has_least = problem.bowl.has_bottom
        floor = min(problem.least_cost if has_least else np.inf, float(every.min()))
        self.low = max(floor, 1e-12 * min(problem.unit, first or problem.unit))
        self.high = min(max(float(every.max()), 2 * self.low), 1e6 * max(first, problem.unit))
        if linear:
            self.x = counts / unit
            x_axis = axis(clock, padded(0, max(float(counts[-1]), 1) / unit, 0.02))
        else:
            self.x = on_clock_axis(counts)
            x_axis = clock_axis(f"{clock} (log scale)", float(counts[-1]), unit)
        least = np.full(2, max(problem.least_cost, self.low / 100))
        line = lines(INK, 1, "dash", "least possible", x=np.array(x_axis["range"]), y=least)
        self.panel = Panel(
            title="The cost: how wrong each guess is"
            if problem.penalty_name == "none"
            else "The cost: the error plus the penalty",
            summary=f"The least possible cost is {number(problem.least_cost)}."
            if has_least
            else "No cost is the least: a larger θ can always do better.",
            view=digest(problem.bowl.identity, clock, linear),
            traces=[line] if has_least else [],
            layout=layout(x_axis, log_axis("cost", self.low, self.high)),
        )

    def add_curve(
        self, key: str, costs: Floats, look: Look, name: str = "", dash: str = "solid"
    ) -> None:
        """The curve up to the current frame, with a dot at its end."""
        self.panel.tracks[key] = track(self.x, costs.clip(self.low / 100, self.high * 1e6))
        self.panel.traces += [
            lines(look.color, 2, dash, name, meta=follows(key, grow=True)),
            dots(look.color, 9, look.symbol, meta=follows(key)),
        ]
        which = name or "cost"
        self.panel.summary += f" The {which} goes from {number(costs[0])} to {number(costs[-1])}."

    def add_preview(self, key: str, look: Look) -> None:
        """The whole of a curve, faintly, so that the dot has something to run along."""
        whole = lines(look.color, 1.5, opacity=0.3, meta={"track": key, "whole": True})
        self.panel.traces.insert(0, whole)
