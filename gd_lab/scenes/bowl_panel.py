"""The cost as contours or as a surface, with the paths of θ on it."""

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats
from gd_lab.scenes.drawing import (
    GOLD,
    INK,
    Look,
    axis,
    dots,
    escaped,
    follows,
    layout,
    lines,
    track,
)
from gd_lab.scenes.scene import Json, Panel, digest
from gd_lab.text.numbers import number, vector

RINGS = np.array([0.03, 0.07, 0.13, 0.21, 0.31, 0.43, 0.57, 0.73, 0.91, 1.3, 1.9])  # relative radii


class BowlPanel:
    """Builds the panel for two of the coefficients, with any others held at their optimum."""

    def __init__(
        self,
        problem: Problem,
        paths: list[Floats],
        pair: tuple[int, int] = (0, 1),
        names: tuple[str, str] = ("intercept θ0", "slope θ1"),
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
            title="Each point is one line; lower is better",
            summary=f"Contours of the cost over {' and '.join(self.names)}. The least cost, "
            f"{number(problem.least_cost)}, is at {vector(self.best)}.",
            view=digest(problem.bowl.identity, pair, equal),
            traces=self._contours(),
            layout=layout(x, y | ({"scaleanchor": "x"} if equal else {})),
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
        """Lines of equal cost, shaded more deeply towards the bottom."""
        (left, bottom), (right, top) = self.window
        corners = np.array([[left, bottom], [left, top], [right, bottom], [right, top]])
        rises = self._rise(corners).max() * RINGS[::-1] ** 2
        shading = {"fill": "toself", "fillcolor": "rgba(104,140,196,0.035)"}
        return [
            lines("rgba(128,138,156,0.6)", 1, x=x, y=y) | shading
            for x, y in self.problem.bowl.contours(self.pair, self.window, rises)
        ]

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
        self.panel.tracks[name] = track(*self.visible(path))
        self.panel.traces += [
            lines(look.color, 2, "solid" if alone else look.dash, meta=follows(name, grow=True)),
            dots(look.color, 11, look.symbol, "now" if alone else "", meta=follows(name)),
        ]
        self.panel.summary += (
            f" A path goes from {vector(self.start)} to {vector(path[-1, self.pair])}."
        )

    def allow_setting_start(self) -> None:
        self.panel.pointer = {"sets": "start", "hint": "Click or drag to set the start"}

    def surface(self, path: Floats, look: Look) -> Panel:
        """The same window in three dimensions, in place of the contours."""

        def cost(points: Floats) -> Floats:
            return self.problem.least_cost + self._rise(points)

        def spot(trace: Json) -> Json:
            trace["marker"]["size"] /= 2
            return trace | {"type": "scatter3d"}

        def at(point: Floats) -> Json:
            return {"x": point[:1], "y": point[1:], "z": cost(point[None]) + lift}

        xs, ys = np.linspace(self.window[0], self.window[1], 32).T
        z = cost(np.stack(np.meshgrid(xs, ys), axis=-1))
        lift = 0.01 * float(np.ptp(z))  # or the path would sink into the mesh
        points = self.visible(path).T
        titles = [*map(escaped, self.names), "cost"]
        sides = [*self.window.T, np.array([z.min(), z.max() + 2 * lift])]
        axes = {f"{a}axis": axis(t, side) for a, t, side in zip("xyz", titles, sides, strict=True)}
        sheet = {"type": "surface", "x": xs, "y": ys, "z": z, "showscale": False, "opacity": 0.8}
        shades = [[0, "#6f93c9"], [0.25, "#b5c7e4"], [1, "#e3e9f3"]]
        camera = {"eye": {"x": -1.5, "y": 1.3, "z": 0.9}, "center": {"x": 0, "y": 0, "z": -0.25}}
        return Panel(
            "The same bowl in 3D; height is the cost",
            self.panel.summary,
            self.panel.view + "3d",
            [
                sheet | {"colorscale": shades, "hoverinfo": "skip", "showlegend": False},
                spot(dots(INK, 10, name="start", **at(self.start))),
                spot(dots(GOLD, 12, "diamond", "optimum", **at(self.best))),
                lines(look.color, 5, type="scatter3d", meta=follows("path", grow=True)),
                spot(dots(look.color, 12, name="now", meta=follows("path"))),
            ],
            {"scene": axes | {"camera": camera, "aspectratio": {"x": 1, "y": 1, "z": 0.7}}},
            {"path": track(*points.T, z=cost(points) + lift)},
        )
