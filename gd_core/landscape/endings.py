"""What kind of place a run has ended at. Only its surroundings are known, so none is global."""

from typing import Literal

import numpy as np

from gd_core.arrays import Floats
from gd_core.objective import AnyObjective, Objective
from gd_core.run import Run

Kind = Literal["minimum", "saddle", "maximum"]
Ending = Literal[Kind, "plateau", "on_its_way", "hopping", "diverged", "outside_domain"]

FARTHEST_STILL_POINT = 0.01  # if Newton's method would step further, there is none here
NEAREST_RING = 1e-3  # any nearer, and rounding hides the differences in cost
FLAT = 1e-4  # of 1 + |θ|: a run whose later half moved less has all but stopped
GRID = 61  # points a side, in the search for other minima
POLISHED = 12  # of the grid's lowest dips

# All round, and ever closer to each axis: lower ground may be a thin, curved wedge along one.
_BESIDE = np.outer([-1, 1], np.geomspace(1e-6, 0.05, 40)).ravel()
_ANGLES = np.r_[np.arange(72) / 36, np.add.outer(np.arange(4) / 2, _BESIDE / np.pi).ravel()] * np.pi


def ending(run: Run[AnyObjective]) -> Ending:
    """A saddle in one variable is a flat point on a slope, as 0 is for x³."""
    surface, path = run.problem, run.path
    if run.lost is not None:
        no_slope = not np.isfinite(surface.gradient(path[-1])).all()
        no_value = np.isfinite(run.lost).all() and np.isnan(surface.cost(run.lost))
        return (
            "outside_domain" if no_slope or (no_value and abs(run.lost).max() < 1e6) else "diverged"
        )
    if run.outcome == "diverged":
        return "diverged"
    if run.outcome == "converged" and (kind := kind_of_point(surface, path[-1])):
        return kind
    moves, later = np.diff(path[-5:], axis=0), path[len(path) // 2 :]
    if len(moves) == 4 and np.all(np.sum(moves[1:] * moves[:-1], axis=1) < 0):
        return "hopping"
    stopped = np.ptp(later, axis=0).max() < FLAT * (1 + np.abs(path[-1]).max())
    flat = np.linalg.norm(surface.gradient(path[-1])) < FLAT
    near_a_still_point = np.linalg.norm(newton(surface, path[-1])[0]) < FARTHEST_STILL_POINT
    is_level = not surface.gradient(path[-1]).any()
    return "plateau" if stopped and flat and (is_level or not near_a_still_point) else "on_its_way"


def kind_of_point(surface: Objective, theta: Floats) -> Kind | None:
    """Where the gradient vanishes: whether a ring round θ is higher, lower or both. None if level.

    The Hessian alone could not tell x⁴ from x³. It gives the ring's size and its likeliest dips.
    """
    step, axes = newton(surface, theta)
    if not (reach := np.linalg.norm(step)) < FARTHEST_STILL_POINT:
        return None
    ring = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)] @ axes.T if len(theta) == 2 else [[1], [-1]]
    here = surface.cost(theta)
    rises = surface.cost(theta + max(10 * reach, NEAREST_RING) * np.array(ring)) - here
    rounding = 1e-14 * abs(here) + 1e-9 * np.nanmax(np.abs(rises), initial=0)
    higher, lower = np.any(rises > rounding), np.any(rises < -rounding)
    return ("saddle" if higher else "maximum") if lower else "minimum" if higher else None


def minima(surface: Objective, window: Floats) -> Floats:
    """(n, d): minima inside a window (2, d), the lowest first. There may be others."""
    sides = np.linspace(window[0], window[1], GRID if window.shape[1] == 2 else GRID**2).T
    points = np.stack(np.meshgrid(*sides, indexing="ij"), axis=-1)
    costs, cell = surface.cost(points), sides[:, 1] - sides[:, 0]
    dips = np.isfinite(costs)
    for axis in range(costs.ndim):
        dips &= (costs <= np.roll(costs, 1, axis)) & (costs <= np.roll(costs, -1, axis))
    found: list[Floats] = []
    for theta in points[dips][np.argsort(costs[dips])[:POLISHED]]:
        for _ in range(8):
            theta = theta - (step := newton(surface, theta)[0])
            if not np.any(np.abs(step) > 1e-9 * cell):
                break
        inside = np.all((window[0] < theta) & (theta < window[1]))
        is_new = all(np.any(np.abs(theta - each) > cell) for each in found)
        if inside and is_new and kind_of_point(surface, theta) == "minimum":
            found.append(theta)
    found.sort(key=lambda theta: float(surface.cost(theta)))
    return np.reshape(found, (-1, len(sides)))


def newton(surface: Objective, theta: Floats) -> tuple[Floats, Floats]:
    """How far θ is from where the gradient would vanish, and the axes of the curvature."""
    nudge = 1e-6 * (1 + np.abs(theta).max()) * np.eye(len(theta))
    with np.errstate(all="ignore"):
        H = (surface.gradient(theta + nudge) - surface.gradient(theta - nudge)) / (2 * nudge[0, 0])
        g = surface.gradient(theta)
        if not np.isfinite([*H.ravel(), *g]).all():
            return np.full(len(theta), np.nan), np.eye(len(theta))
        curvatures, axes = np.linalg.eigh((H + H.T) / 2)
        along = axes.T @ g
        level = np.abs(along) <= 1e-6 * np.abs(along).max()  # as along the floor of a trough
        return axes @ np.where(level, 0, along / curvatures), axes
