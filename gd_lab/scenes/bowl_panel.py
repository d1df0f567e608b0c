"""The cost as contours or as a surface, with the paths of θ on it."""

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats
from gd_lab.scenes import shading, surface, trail
from gd_lab.scenes.drawing import (
    GOLD,
    INK,
    Look,
    axis,
    dots,
    escaped,
    follows,
    layout,
    track,
)
from gd_lab.scenes.scene import Json, Panel, digest
from gd_lab.text.numbers import number, vector
from gd_lab.text.symbols import coefficient

# Radii, where the highest corner has 1. The last ones show when the view draws back.
RINGS = np.array([0.04, 0.1, 0.17, 0.25, 0.34, 0.44, 0.55, 0.67, 0.8, 1.1, 1.7])


class BowlPanel:
    """Builds the panel for two of the coefficients, with any others held at their optimum."""

    def __init__(
        self,
        problem: Problem,
        paths: list[Floats],
        pair: tuple[int, int] = (0, 1),
        names: tuple[str, str] = (f"intercept {coefficient(0)}", f"slope {coefficient(1)}"),
        equal: bool = False,
    ) -> None:
        self.problem, self.pair = problem, list(pair)
        self.best = problem.exact[self.pair]
        self.start = paths[0][0, self.pair]
        self.window = self._window(np.vstack(paths))
        self.names = [f"{name} (standardised)" if problem.scale else name for name in names]
        x, y = (
            axis(escaped(name), side) for name, side in zip(self.names, self.window.T, strict=True)
        )
        self.panel = Panel(
            title="The cost of every line, as a bowl seen from above",
            summary=f"Contours of the cost over {' and '.join(self.names)}. The least cost, "
            f"{number(problem.least_cost)}, is at {vector(self.best)}.",
            view=digest(problem.bowl.identity, pair, equal),
            traces=self._contours(),
            layout=layout(
                x, y | ({"scaleanchor": "x"} if equal else {}), plot_bgcolor=shading.GROUND
            ),
        )

    def _rise(self, points: Floats) -> Floats:
        """How much more than the least these points (…, 2) cost."""
        return self.problem.bowl.rise(self.pair, points - self.best)

    def _window(self, path: Floats) -> Floats:
        """[low, high] of both axes: the start, the optimum, and the path while it is not lost."""
        problem = self.problem
        costs = problem.cost(path)
        sane = path[costs <= max(1.5 * costs[0], problem.least_cost + problem.unit)][:, self.pair]
        ends = np.array([self.start, self.best])
        # Without a floor, an axis along which the start happens to be right would have no width.
        height = float(self._rise(self.start)) or problem.unit
        steepness = problem.bowl.rise(self.pair, np.eye(2))
        floor = 0.5 * np.sqrt(height) / np.sqrt(np.where(steepness > 0, steepness, height))
        span = np.maximum.reduce([np.ptp(ends, axis=0), floor, 1e-9 * np.abs(self.best)])
        low = np.minimum(np.vstack([ends, sane]).min(axis=0) - 0.1 * span, self.best - 0.45 * span)
        high = np.maximum(np.vstack([ends, sane]).max(axis=0) + 0.1 * span, self.best + 0.45 * span)
        # Snapped outwards, so that a slightly different path leaves the picture still.
        grid = 0.15 * span
        cells = np.array(
            [np.floor((low - self.best) / grid + 1e-6), np.ceil((high - self.best) / grid - 1e-6)]
        )
        window: Floats = self.best + grid * cells
        return window

    def _contours(self) -> list[Json]:
        """Bands of equal cost, with some of their costs written on them."""
        (left, bottom), (right, top) = self.window
        corners = np.array([[left, bottom], [left, top], [right, bottom], [right, top]])
        least, heights = self.problem.least_cost, self._rise(corners)
        rises = shading.round_rises(least, heights.max() * RINGS[::-1] ** 2)
        curves = self.problem.bowl.contours(self.pair, self.window, rises)
        named = rises[:-1:2] if heights.max() > 0 else rises[:0]
        # Straight to the edge where the ground is highest, since paths tend to run diagonally.
        ways = np.vstack([np.diag(corner - self.best) for corner in self.window])
        ray = self.best + np.outer(
            np.linspace(0, 9, 200), ways[self._rise(self.best + ways).argmax()]
        )
        places = [
            np.interp(np.sqrt(named), np.sqrt(self._rise(ray).clip(min=0)), side) for side in ray.T
        ]
        return [*shading.bands(curves), shading.values(np.column_stack(places), least + named)]

    def visible(self, path: Floats) -> Floats:
        """The two coefficients (2, …), with points far outside drawn in along their direction."""
        size = self.window[1] - self.window[0]
        offset = np.nan_to_num(path[..., self.pair] - self.best, posinf=1e200, neginf=-1e200)
        beyond = np.maximum(np.abs(offset / size).max(axis=-1, keepdims=True) / 1e3, 1)
        points: Floats = np.moveaxis(self.best + offset / beyond, -1, 0)
        return points

    def add_landmarks(self, start: bool = True) -> None:
        if start:
            self.panel.traces.append(dots(INK, 9, name="start", x=self.start[:1], y=self.start[1:]))
        self.panel.traces.append(
            dots(GOLD, 15, "star", "optimum", x=self.best[:1], y=self.best[1:])
        )

    def add_path(self, name: str, path: Floats, look: Look, alone: bool = True) -> None:
        points = self.visible(path)
        self.panel.tracks[name] = track(*points)
        # In a race the view stays with the runs that are still in the bowl.
        if alone and not self._rise(points.T[-1]) <= self._rise(self.start):
            self.panel.tracks["view"] = trail.drawing_back(points.T, self.window)
        self.panel.traces += [
            *trail.traces(name, points.T, self.window, look, "solid" if alone else look.dash),
            dots(look.color, 11, look.symbol, "now" if alone else "", meta=follows(name)),
        ]
        self.panel.summary += (
            f" A path goes from {vector(self.start)} to {vector(path[-1, self.pair])}."
        )

    def allow_setting_start(self) -> None:
        self.panel.pointer = {"sets": "start", "hint": "Click or drag to set the start"}

    def surface(self, path: Floats, look: Look) -> Panel:
        """The bowl in three dimensions, cut off along a contour a little above the start."""
        least, points = self.problem.least_cost, self.visible(path)
        heights = self._rise(points.T)
        first = float(heights[0]) or self.problem.unit
        rises = 1.2 * min(max(heights.max(), first), 4 * first) * np.linspace(1e-3, 1, 15) ** 2
        curves = self.problem.bowl.contours(self.pair, self.window, rises)
        if not curves:  # the cost is the same everywhere
            return self.panel
        x, y = np.stack(curves, axis=1)
        mesh = np.array([x, y, least + rises[:, None] + 0 * x])
        titles, route = [*map(escaped, self.names), "cost"], np.vstack([points, least + heights])
        return surface.panel(self.panel, titles, mesh, route, np.r_[self.best, least], look)
