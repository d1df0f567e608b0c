"""How bad one prediction p = θ·x is, beside the true y. The cost is the mean loss of the rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats

OfRows = Callable[[Floats, Floats], Floats]

AT_ONCE = 30_000  # predictions: few enough for the processor's cache


def squared(p: Floats, y: Floats) -> Floats:
    return (p - y) ** 2


def squared_slope(p: Floats, y: Floats) -> Floats:
    return 2 * (p - y)


def half_squared(p: Floats, y: Floats) -> Floats:
    return (p - y) ** 2 / 2


def half_squared_slope(p: Floats, y: Floats) -> Floats:
    return p - y


def absolute(p: Floats, y: Floats) -> Floats:
    return np.abs(p - y)


def absolute_slope(p: Floats, y: Floats) -> Floats:
    return np.sign(p - y)


def sigmoid(p: Floats) -> Floats:
    """σ(p) = 1 / (1 + e⁻ᵖ), written so that no p overflows."""
    return 0.5 + 0.5 * np.tanh(p / 2)


def log_loss(p: Floats, y: Floats) -> Floats:
    """−log σ(p) where y is 1, and −log(1 − σ(p)) where it is 0, written so that no p overflows."""
    return np.maximum(p * (1 - 2 * y), 0) + np.log1p(np.exp(-np.abs(p)))


def log_loss_slope(p: Floats, y: Floats) -> Floats:
    return sigmoid(p) - y


def log_loss_curvature(p: Floats, y: Floats) -> Floats:
    """σ(p) · (1 − σ(p)), which keeps its digits far from 0."""
    small = np.exp(-np.abs(p))
    curvature: Floats = small / (1 + small) ** 2
    return curvature


def mean_loss(loss: OfRows, theta: Floats, X: Floats, y: Floats) -> Floats:
    """mean ℓ(Xθ, y), for θ (…, d)."""
    points = theta.reshape(-1, X.shape[1])
    sums, at_once = np.zeros(len(points)), max(1, AT_ONCE // len(y))
    for first in range(0, len(points), at_once):
        for row in range(0, len(y), AT_ONCE):
            these, rows = slice(first, first + at_once), slice(row, row + AT_ONCE)
            sums[these] += loss(points[these] @ X[rows].T, y[rows]).sum(axis=1)
    return (sums / len(y)).reshape(theta.shape[:-1])[()]


@dataclass(frozen=True)
class Loss:
    """ℓ(p, y) and its derivative by p. The rest helps the lab to find the optimum."""

    value: OfRows
    derivative: OfRows
    square: float = 0  # w, if the loss is w · (p − y)²
    curvature: OfRows | None = None  # the second derivative, if it is smooth but no square
    classifies: bool = False  # y is 0 or 1, and σ(p) is the chance of a 1

    @property
    def has_corner(self) -> bool:
        return not (self.square or self.curvature)


# No lambdas here: a long run's problem is pickled, to be sent to another process.
LOSSES = {
    "mse": Loss(squared, squared_slope, square=1.0),
    "half": Loss(half_squared, half_squared_slope, square=0.5),
    "mae": Loss(absolute, absolute_slope),
    "log": Loss(log_loss, log_loss_slope, curvature=log_loss_curvature, classifies=True),
}
