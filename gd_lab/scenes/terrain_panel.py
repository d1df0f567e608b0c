"""A formula as a curve, as contours or as a surface, with the paths of some runs on it."""

import numpy as np

from gd_core.arrays import Floats
from gd_lab.runs.terrain import Terrain
from gd_lab.scenes import shading, trail
from gd_lab.scenes.drawing import (
    GOLD,
    INK,
    PINK,
    Look,
    arrows,
    axis,
    dots,
    follows,
    layout,
    lines,
    padded,
    track,
    with_gaps,
    within_reach,
)
from gd_lab.scenes.scene import Json, Panel, digest
from gd_lab.scenes.surface import Surface
from gd_lab.text.landscape import place
from gd_lab.text.numbers import counted

TANGENT = 0.16  # of the panel, on each side of its point
ARROW = 0.12  # of the panel
FIELD = 15  # arrows a side
MESH = 49  # points a side of the surface


class TerrainPanel:
    """Builds the flat panel. Across is x, and up is y or, if the formula has none, f."""

    def __init__(self, terrain: Terrain, equal: bool, field: bool, with_backdrop: bool) -> None:
        self.terrain, self.is_curve = terrain, terrain.formula.d == 1
        self.window = terrain.window
        if self.is_curve:
            self.window = np.column_stack([self.window, self._heights_over(self.window[:, 0])])
        self.size = self.window[1] - self.window[0]
        x = axis("x", self.window[:, 0], constrain="domain")
        y = axis("f(x)" if self.is_curve else "y", self.window[:, 1], constrain="domain")
        what = "The formula as a curve" if self.is_curve else "The formula seen from above"
        self.panel = Panel(
            title=what,
            summary=f"{what}, with {counted(len(terrain.minima), 'dip')} marked.",
            view=digest(terrain.formula.text, terrain.window, equal, field),
            traces=[],
            layout=layout(x, y),
            backdrop=self._backdrop(field) if with_backdrop else None,
        )
        if not self.is_curve:
            self.panel.layout["plot_bgcolor"] = shading.GROUND
            y |= {"scaleanchor": "x"} if equal else {}

    def _heights_over(self, ends: Floats) -> Floats:
        """The range of the curve between two x, without the spikes of a pole."""
        x, f = self.terrain.curve
        seen = f[(ends[0] <= x) & (x <= ends[1]) & np.isfinite(f)]
        if not len(seen):
            return np.array([-1.0, 1.0])
        low, high = np.quantile(seen, [0.03, 0.97])
        return padded(max(seen.min(), 2 * low - high), min(seen.max(), 2 * high - low), 0.1)

    def _backdrop(self, field: bool) -> list[Json]:
        terrain = self.terrain
        x, y = self.points(terrain.minima)
        stars = [dots(GOLD, 14, "star", "a minimum", x=x, y=y)] if len(x) else []
        if self.is_curve:
            x, f = terrain.curve
            f = within_reach(f, self.window[:, 1])
            # Across a pole the curve changes its sign, and must not be joined up.
            leaps = np.flatnonzero((f[1:] * f[:-1] < 0) & (np.abs(np.diff(f)) > self.size[1])) + 1
            x, f = np.insert([x, f], leaps, np.nan, axis=1)
            return [lines(shading.GROUND, 3.5, x=x, y=f), *stars]
        x, y = terrain.gaps
        hatched = {"fill": "toself", "fillpattern": {"shape": "/", "bgcolor": "rgba(0,0,0,0)"}}
        return [
            *shading.bands([each for each in terrain.regions if each.size]),
            *([lines(INK, 1, "dot", "no value", x=x, y=y) | hatched] if len(x) else []),
            *([self._field()] if field else []),
            self._values(),
            *stars,
        ]

    def _values(self) -> Json:
        """Every other contour's height, written as far as can be from all else that is marked."""
        terrain = self.terrain
        taken, heights = list((terrain.minima - self.window[0]) / self.size), []
        for level, outline in list(zip(terrain.levels, terrain.regions, strict=True))[::2]:
            shares = (outline.T - self.window[0]) / self.size
            # An outline also runs along the edge of the domain, where its height is another.
            miss = np.abs(terrain.formula.cost(outline.T) - level)
            is_true = miss < 0.2 * np.abs(np.diff(terrain.levels)).min(initial=np.inf)
            shares = shares[is_true & (np.abs(shares - 0.5).max(axis=1) < 0.45)]
            gaps = np.linalg.norm(shares[:, None] - [[0.5, 0.5], *taken], axis=2).min(axis=1)
            if gaps.max(initial=0) > 0.06:
                taken.append(shares[gaps.argmax()])
                heights.append(level)
        places = np.reshape(taken[len(terrain.minima) :], (-1, 2)) * self.size + self.window[0]
        return shading.values(places, np.array(heights), self.window)

    def _field(self) -> Json:
        """Arrows that point as a plain step would. The steeper the ground, the longer they are."""
        shares = (np.arange(FIELD) + 0.5) / FIELD
        tails = self.window[0] + self.size * np.stack(np.meshgrid(shares, shares), -1).reshape(
            -1, 2
        )
        gradients = self.terrain.formula.gradient(tails)
        sound = np.abs(gradients).max(axis=1) < 1e150
        tails, steepness = tails[sound], np.hypot(*gradients[sound].T)
        lengths = 0.8 / FIELD * np.sqrt(steepness / (steepness.max(initial=0) or 1))
        x, y = self._downhill(tails, gradients[sound], lengths, head=0.014)
        return lines(INK, 1, name="downhill", x=with_gaps(x), y=with_gaps(y), opacity=0.6)

    def _downhill(
        self, tails: Floats, gradients: Floats, lengths: Floats, head: float = 0.03
    ) -> Floats:
        """Arrows (2, n, 5) against the gradients. Their lengths are shares of the panel."""
        ways = -np.nan_to_num(gradients / self.size).clip(-1e150, 1e150)
        shafts = ways * (lengths / np.hypot(*ways.T).clip(min=1e-300))[:, None]
        placed: Floats = tails[:, :, None] + arrows(shafts, head) * self.size[:, None]
        return np.moveaxis(placed, 1, 0)

    def points(self, thetas: Floats) -> Floats:
        """(2, n): where these θ are drawn."""
        if self.is_curve:
            thetas = np.column_stack([thetas, self.terrain.formula.cost(thetas)])
        return trail.drawn_in(thetas, self.window.mean(axis=0), self.window)

    def add_start(self, start: Floats) -> None:
        x, y = self.points(start[None])
        self.panel.traces.append(dots(INK, 9, name="start", x=x, y=y))
        self.panel.summary += f" The start is {place(start)}."

    def add_path(self, key: str, path: Floats, look: Look, name: str, alone: bool) -> None:
        points = self.points(path)
        self.panel.tracks[key] = track(*points)
        self.panel.traces += [
            *trail.traces(key, points.T, self.window, look, "solid" if alone else look.dash),
            dots(look.color, 11, look.symbol, name, meta=follows(key)),
        ]
        self.panel.summary += f" A path ends at {place(path[-1])}."

    def follow_out(self, path: Floats) -> None:
        """Have the view of a curve draw back, for as long as a run is leaving it."""
        level = np.full(len(path), self.window[:, 1].mean())
        view = trail.drawing_back(np.column_stack([self.points(path)[0], level]), self.window)
        stages, stage = np.unique(view["x"].reshape(-1, 2), axis=0, return_inverse=True)
        heights = np.array([self._heights_over(ends) for ends in stages])
        self.panel.tracks["view"] = view | {"y": heights[stage.ravel()].ravel()}

    def slopes(self, thetas: Floats) -> Json:
        """A track of the slope at each θ: a tangent on a curve, and else an arrow downhill."""
        points, gradients = self.points(thetas).T, self.terrain.formula.gradient(thetas)
        if not self.is_curve:
            steepness = np.hypot(*gradients.T)  # the first step's arrow has a fixed length
            lengths = ARROW * np.sqrt(steepness / (steepness[:1] + 1e-300)).clip(max=2)
            x, y = self._downhill(points, gradients, np.nan_to_num(lengths))
            return track(x, y, points=5)
        ways = np.column_stack([np.ones(len(thetas)), gradients.clip(-1e100, 1e100)])
        ways *= TANGENT / np.hypot(*(ways / self.size).T)[:, None]
        x, y = np.moveaxis(points[:, :, None] + ways[:, :, None] * [-1, 1], 1, 0)
        return track(x, y, points=2)

    def add_slopes(self, path: Floats) -> None:
        """The tangent that moves with the point, and a trace for the slope of a worked step."""
        if self.is_curve:
            self.panel.tracks["tangent"] = self.slopes(path)
            self.panel.traces.append(lines(PINK, 2, name="tangent", meta=follows("tangent")))
        name, dash = ("tangent before", "dot") if self.is_curve else ("−gradient", "solid")
        self.panel.traces.append(lines(PINK, 2, dash, name, meta={"mark": "slope"}))

    def allow_setting_start(self, pans: bool) -> None:
        hint, axes = "Click or drag to set the start", self.terrain.formula.d
        self.panel.pointer = {"sets": "start", "hint": hint, "axes": axes, "pans": pans}

    def raised(self, paths: list[tuple[Floats, Look, str]]) -> Panel:
        """In three dimensions, cut off at the highest contour, unless the start is above that."""
        terrain, formula = self.terrain, self.terrain.formula
        x, y = np.meshgrid(*np.linspace(self.window[0], self.window[1], MESH).T)
        z = formula.cost(np.stack([x, y], axis=-1))
        if not len(terrain.levels) or not np.isfinite(z).any():
            return self.panel
        low, high = np.quantile(z[np.isfinite(z)], [0.002, 0.97])
        mesh = np.array([x, y, z.clip(low - 0.2 * (high - low), high + 0.3 * (high - low))])
        title = "The same formula in 3D; height is f"
        wires = np.concatenate([mesh[:, ::4], mesh.transpose(0, 2, 1)[:, ::4]], axis=1)
        surface = Surface(self.panel, title, ["x", "y", "f"], mesh, wires)

        def on_it(thetas: Floats) -> Floats:
            heights = formula.cost(thetas).clip(np.nanmin(mesh[2]), np.nanmax(mesh[2]))
            return np.vstack([self.points(thetas), heights])

        surface.mark(on_it(paths[0][0][:1]), INK, "circle", "start")
        if len(terrain.minima):
            surface.mark(on_it(terrain.minima), GOLD, "diamond", "a minimum")
        for i, (path, look, name) in enumerate(paths):
            surface.add_path(f"run{i}", on_it(path), look, name)
        if self.panel.backdrop is None:
            surface.panel.backdrop = None
        return surface.panel
