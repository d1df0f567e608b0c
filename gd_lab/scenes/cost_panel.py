"""The cost against the clock, with a dot at the current frame."""

from dataclasses import dataclass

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
from gd_lab.scenes.scene import Json, Panel, digest
from gd_lab.text.numbers import number


def clock(counts: Floats, name: str, unit: float, linear: bool) -> tuple[Floats, Json]:
    """Where the clock's readings stand, and their axis. They are in whole units."""
    if linear:
        return counts / unit, axis(name, padded(0, max(float(counts[-1]), 1) / unit, 0.02))
    return on_clock_axis(counts), clock_axis(f"{name} (log scale)", float(counts[-1]), unit)


@dataclass
class CostCurves:
    """Builds a panel of curves that grow with the clock."""

    panel: Panel
    x: Floats  # of each frame
    limits: Floats  # the costs that can be drawn, far out of view

    def add_curve(
        self,
        key: str,
        costs: Floats,
        look: Look,
        name: str = "",
        dash: str = "solid",
        last: int = -1,
    ) -> None:
        """The curve up to the current frame, with a dot at its end. It stops at the `last`."""
        self.panel.tracks[key] = track(self.x.clip(max=self.x[last]), costs.clip(*self.limits))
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


def cost_panel(
    problem: Problem,
    counts: Floats,
    curves: list[Floats],
    name: str = "step",
    unit: float = 1,
    linear: bool = False,
) -> CostCurves:
    """A fit's cost, on a log axis that holds these curves."""
    every = np.concatenate(curves)
    first = max(float(curve[0]) for curve in curves)
    has_least = problem.bowl.has_bottom
    floor = min(problem.least_cost if has_least else np.inf, float(every.min()))
    low = max(floor, 1e-12 * min(problem.unit, first or problem.unit))
    high = min(max(float(every.max()), 2 * low), 1e6 * max(first, problem.unit))
    x, x_axis = clock(counts, name, unit, linear)
    least = np.full(2, max(problem.least_cost, low / 100))
    line = lines(INK, 1, "dash", "least possible", x=np.array(x_axis["range"]), y=least)
    panel = Panel(
        title="The cost: how wrong each guess is"
        if problem.penalty_name == "none"
        else "The cost: the error plus the penalty",
        summary=f"The least possible cost is {number(problem.least_cost)}."
        if has_least
        else "No cost is the least: a larger θ can always do better.",
        view=digest(problem.bowl.identity, name, linear),
        traces=[line] if has_least else [],
        layout=layout(x_axis, log_axis("cost", low, high)),
    )
    return CostCurves(panel, x, np.array([low / 100, high * 1e6]))
