"""The values at which each live setting's slider stops.

They are round, so that a class asks for the same scenes. They follow the data and the rule, and
not the slider's own value, so that the thumb stays where it was let go.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, floor, log10
from typing import Self

import numpy as np

from gd_core import Plan, Problem
from gd_core.auto.plan import MAX_STEPS
from gd_core.landscape.trial import rate_to_move
from gd_lab.runs.penalty_path import strength_range
from gd_lab.runs.terrain import Terrain

Stops = tuple[float, ...]

# The stops within each power of ten, about a tenth apart.
DIGITS = (*range(10, 16), 16, 18, 20, 22, 25, 28, 30, 33, 36, 40, 45, 50, 55, *range(60, 100, 10))


@dataclass(frozen=True)
class Sizes:
    """What the sliders are fitted to. The defaults serve while there is no run to show."""

    rate: float = 1  # steps at this rate are too long, or nearly
    slowness: float = 10  # about the steps that a good rate needs; at least 10
    rows: int = 100
    most_epochs: int = MAX_STEPS
    strengths: tuple[float, float] = (1e-3, 1e3)  # the least and the greatest λ but 0

    @classmethod
    def of(cls, problem: Problem, plan: Plan) -> Self:
        """Rounded up to powers of ten, so that a moved point or more noise seldom shifts them."""
        # A rule like Adam has no limit, and moves about η a step.
        rate = problem.eta_limit if plan.linear else max(np.abs(problem.exact).max(), 1)
        if not np.isfinite(rate):  # a corner or an endless valley has none either, but bounces
            rate = 8 / problem.bowl.steepest
        slowness = _power_above(np.clip(problem.condition, 10, 1e5))
        most_epochs = max(plan.most_epochs(problem), 1)
        return cls(
            _power_above(2 * rate), slowness, problem.m, most_epochs, strength_range(problem)
        )

    @classmethod
    def of_terrain(cls, terrain: Terrain, plan: Plan) -> Self:
        """At the last rate, a first step on steep ground goes right across the window."""
        points = np.stack(np.meshgrid(*np.linspace(terrain.window[0], terrain.window[1], 20).T), -1)
        slopes = np.abs(terrain.formula.gradient(points))
        steep = np.quantile(slopes[slopes < 1e100], [0.9]) if (slopes < 1e100).any() else np.ones(1)
        return cls(_power_above(rate_to_move(np.ptp(terrain.window, 0).max(), steep, plan)), 100)


def _power_above(value: float) -> float:
    return float(f"1e{ceil(log10(np.clip(value, 1e-240, 1e240)))}")


@lru_cache(maxsize=256)
def _logarithmic(low: float, high: float) -> Stops:
    """Round numbers, about evenly spaced on a log scale.

    >>> _logarithmic(0.6, 1.2)
    (0.6, 0.7, 0.8, 0.9, 1.0, 1.1, 1.2)
    """
    powers = range(floor(log10(low)) - 1, ceil(log10(high)))
    every = (float(f"{digits}e{power}") for power in powers for digits in DIGITS)
    return tuple(stop for stop in every if low * 0.999 < stop < high * 1.001)


def _counts(most: float) -> Stops:
    """Whole numbers from 1 to exactly `most`, on a log scale."""
    below = {round(stop) for stop in _logarithmic(1, most) if stop < most}
    return (*sorted(below - {most}), round(most))


# A setting is live if it has an entry here.
LIVE: dict[str, Callable[[Sizes], Stops]] = {
    "eta": lambda sizes: _logarithmic(sizes.rate / 1e4, sizes.rate),
    "t0": lambda sizes: _logarithmic(sizes.rate / 100, sizes.rate * sizes.slowness * 10),
    "t1": lambda sizes: _counts(max(sizes.slowness * 100, 1e5)),
    "batch": lambda sizes: _counts(sizes.rows),
    "epochs": lambda sizes: _counts(min(sizes.slowness * 100, sizes.most_epochs)),
    "beta": lambda _: (*(i / 100 for i in range(100)), 0.995, 0.999),
    "lambda": lambda sizes: (0.0, *_logarithmic(*sizes.strengths)),
    "noise": lambda _: tuple(i / 10 for i in range(101)),
}


def around(name: str, sizes: Sizes, value: float | None) -> tuple[list[float], int]:
    """The stops, and the index of `value`. It takes the nearest one's place, so that none moves."""
    stops = list(LIVE[name](sizes))
    if value is None:
        return stops, len(stops) // 2
    nearest = int(np.abs(np.array(stops) - np.clip(value, stops[0], stops[-1])).argmin())
    stops[nearest] = value
    return stops, nearest
