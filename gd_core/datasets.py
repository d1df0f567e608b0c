"""The built-in data. Each generated set is a function of (rows, noise, seed)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats


@dataclass(frozen=True)
class Dataset:
    """Columns of numbers, with their names."""

    x: Floats  # (m, k)
    y: Floats  # (m,)
    x_names: tuple[str, ...] = ("x",)
    y_name: str = "y"
    x_is_date: bool = False  # the first x counts days since 1970-01-01


def line(rows: int = 100, noise: float = 1.0, seed: int = 20) -> Dataset:
    """y = 4 + 3x, with noise."""
    rng = np.random.RandomState(seed)
    x = 2 * rng.rand(rows)
    return Dataset(x[:, None], 4 + 3 * x + noise * rng.randn(rows))


def outlier(rows: int = 100, noise: float = 1.0, seed: int = 20) -> Dataset:
    """The line, with one row far out. It tilts the fit, and throws single-row steps off."""
    data = line(rows, noise, seed)
    data.x[-1], data.y[-1] = 12.0, 15.0
    return data


def far(rows: int = 100, noise: float = 1.0, seed: int = 20) -> Dataset:
    """The line, with x in years. Far from zero, x makes a long, narrow valley."""
    data = line(rows, noise, seed)
    return Dataset(2000 + 10 * data.x, data.y, ("year",))


def curve(rows: int = 100, noise: float = 1.0, seed: int = 20) -> Dataset:
    """A wave that no line fits. Descent still finds the best line."""
    rng = np.random.RandomState(seed)
    x = 2 * rng.rand(rows) - 1
    return Dataset(x[:, None], 5 + x + 4 * np.sin(4 * x) + noise * rng.randn(rows))


def houses(rows: int = 100, noise: float = 1.0, seed: int = 20) -> Dataset:
    """Made-up house prices. The features differ greatly in scale, and two are nearly alike."""
    rng = np.random.RandomState(seed)
    floor = 800 + 2400 * rng.rand(rows)
    heated = 0.085 * floor + 8 * rng.randn(rows)
    age, tax = 60 * rng.rand(rows), 0.005 + 0.02 * rng.rand(rows)
    price = 90 + 0.1 * floor + 0.4 * heated - age - 2000 * tax + 20 * noise * rng.randn(rows)
    names = ("floor area (ft²)", "heated area (m²)", "age (years)", "tax rate")
    return Dataset(np.column_stack([floor, heated, age, tax]), price, names, "price (thousands)")


def classes(rows: int = 100, noise: float = 1.0, seed: int = 20) -> Dataset:
    """Two clouds of points, with a y of 0 and of 1. With little noise, a line separates them."""
    rng = np.random.RandomState(seed)
    y = np.arange(rows) % 2
    x = np.outer(2 * y - 1, [1.0, 0.7]) + [1.5, 1.0] + noise * rng.randn(rows, 2)
    return Dataset(x, y.astype(float), ("x1", "x2"), "class")


def exam() -> Dataset:
    """Hours studied, and whether each of 20 students passed.

    The example in Wikipedia's article on logistic regression.
    """
    hours = np.r_[
        np.arange(0.5, 1.8, 0.25), np.arange(1.75, 3.6, 0.25), np.arange(4, 5.1, 0.25), 5.5
    ]
    passed = np.array([float(digit) for digit in "00000010101010111111"])
    return Dataset(hours[:, None], passed, ("hours studied",), "passed")


def insurance() -> Dataset:
    """Motor insurance claims, and the total paid, in 63 zones of Sweden.

    From the Swedish Committee on Analysis of Risk Premium in Motor Insurance.
    """
    pairs = np.array([pair.split(",") for pair in _INSURANCE.split()], dtype=float)
    return Dataset(pairs[:, :1], pairs[:, 1], ("claims",), "paid (thousand kronor)")


_INSURANCE = """
108,392.5 19,46.2 13,15.7 124,422.2 40,119.4 57,170.9 23,56.9 14,77.5 45,214 10,65.3 5,20.9
48,248.1 11,23.5 23,39.6 7,48.8 2,6.6 24,134.9 6,50.9 3,4.4 23,113 6,14.8 9,48.7 9,52.1 3,13.2
29,103.9 7,77.5 4,11.8 20,98.1 7,27.9 4,38.1 0,0 25,69.2 6,14.6 5,40.3 22,161.5 11,57.2 61,217.6
12,58.1 4,12.6 16,59.6 13,89.9 60,202.4 41,181.3 37,152.8 55,162.8 41,73.4 11,21.3 27,92.6 8,76.1
3,39.9 17,142.1 13,93 13,31.9 15,32.1 8,55.6 29,133.3 30,194.5 24,137.9 9,87.4 31,209.8 14,95.5
53,244.6 26,187.5
"""

RECORDED: dict[str, Callable[[], Dataset]] = {"insurance": insurance, "exam": exam}
GENERATED: dict[str, Callable[[int, float, int], Dataset]] = {
    make.__name__: make for make in (line, outlier, far, curve, houses, classes)
}
