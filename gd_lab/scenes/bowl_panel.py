"""The cost as contours or as a surface, with the paths of θ on it."""

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats
from gd_lab.runs.penalty_path import flat_fit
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
    """Builds the panel for two of the coefficients, with any others held at their optimum.

    Give the paths' `costs` where they are known, since they may take a pass over the rows. A
    `guest` is one more θ for the window to hold, unless it is far worse than the start.
    """

    def __init__(
        self,
        problem: Problem,
        paths: list[Floats],
        pair: tuple[int, int] = (0, 1),
        names: tuple[str, str] = (f"intercept {coefficient(0)}", f"slope {coefficient(1)}"),
        equal: bool = False,
        costs: list[Floats] | None = None,
        guest: Floats | None = None,
    ) -> None:
        self.problem, self.pair = problem, list(pair)
        # Without a bottom, `centre` is only a place to measure from, and `level` is its cost.
        self.centre, self.has_bottom = problem.exact[self.pair], problem.bowl.has_bottom
        self.level = problem.least_cost if self.has_bottom else float(problem.cost(problem.exact))
        self.penalised = problem.penalty_name != "none"
        self.free = problem.using(problem.cost_name, problem.scale, "none")
        self.start = paths[0][0, self.pair]
        path = np.vstack(paths)
        heights = np.hstack(costs) if costs else problem.cost(path)
        if guest is not None:
            path, heights = np.vstack([path, guest]), np.append(heights, problem.cost(guest))
        self.window = self._window(path, heights)
        self.marks: list[tuple[Floats, str, str, str]] = []  # those that the surface has too
        self.names = [f"{name} (standardised)" if problem.scale else name for name in names]
        x, y = (
            axis(escaped(name), side) for name, side in zip(self.names, self.window.T, strict=True)
        )
        self.panel = Panel(
            title=f"The {'penalised ' * self.penalised}cost of every "
            + ("S-curve" if problem.loss.classifies else "line")
            + (", as a bowl seen from above" if self.has_bottom else ": a valley with no bottom"),
            summary=f"Contours of the cost over {' and '.join(self.names)}. {self._lowest()}",
            view=digest(problem.bowl.identity, pair, equal),
            traces=self._contours(),
            layout=layout(
                x, y | ({"scaleanchor": "x"} if equal else {}), plot_bgcolor=shading.GROUND
            ),
        )

    def _lowest(self) -> str:
        if not self.has_bottom:
            return "It has no lowest point: it keeps falling as θ grows."
        said = f"The least cost, {number(self.level)}, is at {vector(self.centre)}."
        if self.penalised and self.free.bowl.has_bottom:
            said += f" With no penalty, the optimum is {vector(self.free.exact[self.pair])}."
        return said

    def _rise(self, points: Floats) -> Floats:
        """How much more than the centre these points (…, 2) cost."""
        return self.problem.bowl.rise(self.pair, points - self.centre)

    def _window(self, path: Floats, costs: Floats) -> Floats:
        """[low, high] of both axes: the start, the optimum, and the path while it is not lost.

        With a penalty it holds both ends of the optimum's way, and so stays still as λ moves.
        """
        problem, bowl, anchor = self.problem, self.free.bowl, self.free.exact[self.pair]
        sane = path[costs <= max(1.5 * costs[0], problem.least_cost + problem.unit)][:, self.pair]
        optima = np.array([anchor, flat_fit(problem)[self.pair]] if self.penalised else [anchor])
        ends = np.vstack([self.start, optima])
        # Without a floor, an axis along which the start happens to be right would have no width.
        height = abs(float(bowl.rise(self.pair, self.start - anchor))) or problem.unit
        steepness = bowl.near.rise(self.pair, np.eye(2))
        floor = 0.5 * np.sqrt(height) / np.sqrt(np.where(steepness > 0, steepness, height))
        span = np.maximum.reduce([np.ptp(ends, axis=0), floor, 1e-9 * np.abs(anchor)])
        seen = np.vstack([ends, sane, self.centre])
        low = np.minimum(seen.min(axis=0) - 0.1 * span, optima.min(axis=0) - 0.45 * span)
        high = np.maximum(seen.max(axis=0) + 0.1 * span, optima.max(axis=0) + 0.45 * span)
        # Snapped outwards, so that a slightly different path leaves the picture still.
        grid = 0.15 * span
        cells = np.array(
            [np.floor((low - anchor) / grid + 1e-6), np.ceil((high - anchor) / grid - 1e-6)]
        )
        window: Floats = anchor + grid * cells
        return window

    def _contours(self) -> list[Json]:
        """Bands of equal cost, with some of their costs written on them."""
        (left, bottom), (right, top) = self.window
        corners = np.array([[left, bottom], [left, top], [right, bottom], [right, top]])
        highest = max(self._rise(corners).max(), 0)
        rises = shading.round_rises(self.level, highest * RINGS[::-1] ** 2)
        curves = self.problem.bowl.contours(self.pair, self.window, rises)
        # Straight to the edge where the ground is highest, since paths tend to run diagonally.
        ways = np.vstack([np.diag(corner - self.centre) for corner in self.window])
        way, reach = ways[self._rise(self.centre + ways).argmax()], np.geomspace(1e-3, 9, 60)
        along = self._rise(self.centre + np.outer(reach, way)).clip(min=1e-300)
        named = rises[:-1:2] if highest > 0 else rises[:0]
        named = named[(along[0] < named) & (named < along[-1])]
        # Between two measurements, the rise is taken for a power of the distance.
        shares = np.exp(np.interp(np.log(named), np.log(along), np.log(reach)))
        places = self.centre + np.outer(shares, way)
        return [*shading.bands(curves), shading.values(places, self.level + named, self.window)]

    def visible(self, path: Floats) -> Floats:
        """The two coefficients (2, …), with points far outside drawn in along their direction."""
        return trail.drawn_in(path[..., self.pair], self.centre, self.window)

    def add_landmarks(self, start: bool = True) -> None:
        if start:
            self.panel.traces.append(dots(INK, 9, name="start", x=self.start[:1], y=self.start[1:]))
        if self.penalised and self.free.bowl.has_bottom:
            x, y = self.free.exact[self.pair, None]
            self.panel.traces.append(dots(INK, 13, "star-open", "no penalty", x=x, y=y))
        if self.has_bottom:
            x, y = self.centre[:, None]
            self.panel.traces.append(dots(GOLD, 15, "star", "optimum", x=x, y=y))

    def add_mark(self, theta: Floats, color: str, symbol: str, name: str) -> None:
        """A θ that stands still. If it is out of view, it waits at the edge on its way there."""
        point, middle = theta[self.pair], self.window.mean(axis=0)
        beyond = float(np.abs((point - middle) / (self.window[1] - middle)).max())
        self.panel.summary += f" {name[0].upper()}{name[1:]} is at {vector(point)}."
        if beyond > 1:
            point, name = middle + 0.95 * (point - middle) / beyond, f"{name} (further out)"
        else:
            self.marks.append((point, color, symbol, name))
        self.panel.traces.append(dots(color, 17, symbol, name, x=point[:1], y=point[1:]))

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
        least, points = self.level, self.visible(path)
        heights = self._rise(points.T)
        first = max(float(heights[0]), 0) or self.problem.unit
        rises = 1.2 * min(max(heights.max(), first), 4 * first) * np.linspace(1e-3, 1, 15) ** 2
        curves = self.problem.bowl.contours(self.pair, self.window, rises)
        if not curves:  # the cost is the same everywhere
            return self.panel
        x, y = np.stack(curves, axis=1)
        ups = rises[:, None] + 0 * x
        if not self.has_bottom:  # its contours never close, so it is drawn over the whole window
            x, y = np.meshgrid(*np.linspace(self.window[0], self.window[1], 41).T)
            ups = self._rise(np.stack([x, y], axis=-1))
        mesh = np.array([x, y, least + ups])
        titles, route = [*map(escaped, self.names), "cost"], np.vstack([points, least + heights])
        title = f"The same {'bowl' if self.has_bottom else 'valley'} in 3D; height is the cost"
        raised = surface.Surface(self.panel, title, titles, mesh, rings=mesh[:, 2::2])
        raised.mark(route[:, 0], INK, "circle", "start")
        if self.has_bottom:
            raised.mark(np.r_[self.centre, least], GOLD, "diamond", "optimum")
        raised.add_path("path", route, look, "now")
        if self.penalised and self.free.bowl.has_bottom:
            free = self.free.exact[self.pair]
            raised.mark(np.r_[free, least + self._rise(free)], INK, "diamond-open", "no penalty")
        for point, *style in self.marks:
            raised.mark(np.r_[point, least + self._rise(point)], *style)
        return raised.panel
