"""The part of a formula that is in view: its heights, its contours and its minima."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from contourpy import FillType, contour_generator

from gd_core import Formula
from gd_core.arrays import Floats
from gd_core.landscape.endings import minima
from gd_lab.errors import InputError
from gd_lab.settings import Settings
from gd_lab.settings.value_types import formula_of

CURVE_POINTS = 1801
CURVE_REACH = 3  # times the window, since the view draws back to follow a run that leaves
GRIDS = (161, 101, 61, 31, 15)  # points a side: the finest whose contours fit in a scene is used
MOST_VERTICES = 10_000
LEVELS = 12
OTHER_MINIMA = 3  # that a window makes room for


@dataclass(frozen=True)
class Terrain:
    formula: Formula
    window: Floats  # (2, d): its low and its high corner
    minima: Floats  # (n, d), the lowest first
    curve: Floats  # of a formula in x: (2, n) points
    levels: Floats  # of one in x and y, the highest first
    regions: list[Floats]  # the outline (2, n) of all that is under each level
    gaps: Floats  # likewise of where the formula has no value

    @property
    def nbytes(self) -> int:
        return 4000 + sum(each.nbytes for each in (self.curve, self.gaps, *self.regions))

    @property
    def ends(self) -> tuple[float, ...]:
        """The window, as a setting."""
        return tuple(self.window.T.ravel().tolist())

    def lower_than(self, cost: float) -> Floats | None:
        """The lowest minimum in view, if it is clearly lower than this."""
        lower = self.minima[self.formula.cost(self.minima) < cost - 1e-6 * (1 + abs(cost))]
        return lower[0] if len(lower) else None


def given_window(settings: Settings) -> tuple[float, ...] | None:
    """An example's window gives way to a formula of another size."""
    window: tuple[float, ...] | None = settings["window"]
    if not window or len(window) == 2 * (d := formula_of(settings["f"]).d):
        return window
    if "window" in settings.given:
        raise InputError(f"window needs {2 * d} numbers for this formula.")
    return None


def survey(f: str, ends: tuple[float, ...]) -> Terrain:
    """Between the low and the high end of each axis."""
    formula, window, nothing = formula_of(f), np.reshape(ends, (-1, 2)).T, np.empty((2, 0))
    found, centre, half = minima(formula, window), window.mean(axis=0), np.ptp(window, axis=0) / 2
    if formula.d == 1:
        x = centre + half * np.linspace(-CURVE_REACH, CURVE_REACH, CURVE_POINTS)
        curve = np.array([x, _heights(formula, x[:, None])])
        return Terrain(formula, window, found, curve, np.empty(0), [], nothing)
    for size in GRIDS:
        # A little wider than the window, so that no outline is seen to run along its edge.
        x, y = (centre + half * np.linspace(-1.02, 1.02, size)[:, None]).T
        z = _heights(formula, np.stack(np.meshgrid(x, y), axis=-1))
        levels = _levels(z[np.isfinite(z)])
        *regions, gaps = (*_under(levels, x, y, z), *_under([0.5], x, y, 1.0 * np.isfinite(z)))
        if sum(each.shape[1] for each in (*regions, gaps)) <= MOST_VERTICES:
            break
    return Terrain(formula, window, found, nothing, levels, regions, gaps)


def _heights(formula: Formula, points: Floats) -> Floats:
    return formula.cost(points).clip(-1e150, 1e150)


def window_around(formula: Formula, path: Floats, runs_away: bool) -> tuple[float, ...]:
    """The start, both sides of the minimum that a path leads to, and some other minima."""
    first, last = path[0], path[-1]
    reach = 1 + np.abs(first).max()
    held = np.vstack([path, 2 * last - first])
    if runs_away:
        held = np.vstack([first - reach, first + reach])
    search = 2 * max(reach, np.ptp(held, axis=0).max())
    others = minima(formula, np.array([first - search, first + search]))
    nearest = np.argsort(np.abs(others - first).max(axis=1))[: OTHER_MINIMA + 1]
    held = np.vstack([held, others[nearest]])
    span = np.ptp(held, axis=0)
    half = 0.65 * np.maximum(span, max(0.6 * span.max(), 0.2 * reach))
    centre, grain = held.min(axis=0) + span / 2, 10 ** np.floor(np.log10(half / 3))
    ends = np.array([np.floor((centre - half) / grain), np.ceil((centre + half) / grain)]) * grain
    return tuple(float(f"{end:.12g}") for end in ends.T.ravel())


def _levels(heights: Floats) -> Floats:
    """Round heights, the highest first.

    Even steps in height would leave a steep formula's valleys blank, and equal areas would crowd
    onto a plateau. So these are evenly spaced by a mixture of the two.
    """
    if not len(heights):
        return heights
    shares = np.linspace(0, 1, 201)
    sorted_heights = np.quantile(heights, shares**2)
    low, high = np.quantile(heights, [0.001, 0.99])
    if high - low <= 1e-12 * abs(high):
        return heights[:0]
    mixture = 0.55 * shares + 0.45 * ((sorted_heights - low) / (high - low)).clip(0, 1)
    levels = np.interp(np.linspace(0.04, 0.93, LEVELS), mixture, sorted_heights)
    grain = 10 ** np.floor(np.log10(np.maximum(np.gradient(levels) / 2, 1e-9 * (high - low))))
    rounded: Floats = np.unique(np.round(levels / grain) * grain)[::-1]
    return rounded


def _under(levels: Floats | list[float], x: Floats, y: Floats, z: Floats) -> list[Floats]:
    """For each level, closed curves with a NaN after each. Holes run the other way round."""
    contours = contour_generator(x, y, z, fill_type=FillType.ChunkCombinedOffset)
    outlines = []
    for level in levels:
        (points,), (starts,) = cast(Any, contours.filled(-np.inf, level))
        ends = [] if points is None else starts[1:].tolist()
        outlines.append(np.insert(points, ends, np.nan, 0).T if ends else np.empty((2, 0)))
    return outlines
