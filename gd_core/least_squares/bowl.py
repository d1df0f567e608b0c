"""The shape of a least-squares cost: J(θ) = J* + weight · ‖Rθ − q‖².

R is only (d, d), so nothing here takes a pass over the rows. The Hessian is 2 · weight · RᵀR, the
same everywhere. Its eigenvectors are the bowl's axes, and its eigenvalues λ their curvatures.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gd_core.arrays import Floats
from gd_core.least_squares.exact import Fit

NARROW = 100  # the condition number above which a valley is worth standardising
PRODUCTS_AT_ONCE = 130_000  # BLAS hands more to threads, which crawl on a busy machine
LONGEST_AXIS = 50  # windows; an ellipse cut short to this still has straight sides in view

_ANGLES = np.linspace(0, 2 * np.pi, 97)
CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


@dataclass(eq=False)
class Bowl:
    R: Floats  # upper triangular
    q: Floats
    weight: float
    bottom: Floats
    least_cost: float
    unit: float  # the cost of the best flat line
    rank: int
    noise: float  # the variance of y around the best fit

    has_bottom = True

    def __post_init__(self) -> None:
        axes, s, _ = np.linalg.svd(self.R)
        self._axes, self.curvatures = axes[:, : self.rank], 2 * self.weight * s[: self.rank] ** 2
        self.steepest, flattest = self.curvatures[[0, -1]].tolist()
        self.steepest_loss, self.eta_limit = 2 * self.weight, 2 / self.steepest
        self.narrowness = self.steepest / max(flattest, 1e-300 * self.steepest)  # flat axes aside
        self.condition = self.narrowness if self.rank == len(self.q) and flattest > 0 else np.inf
        # An X and a y of only d rows, whose gradient is that of all the data.
        self.rows = np.sqrt(len(self.q)) * self.R, np.sqrt(len(self.q)) * self.q

    @classmethod
    def of(cls, fit: Fit, weight: float, std: Floats | None, bottom: Floats) -> Self:
        """The bowl of a fit's rows. With `std`, their columns are centred and divided by it."""
        # R's first row holds the columns' means, which centring takes away.
        R = fit.R if std is None else np.vstack([np.eye(1, len(std)), fit.R[1:] / std])
        unit = weight * (fit.variance or 1.0)
        return cls(R, fit.q, weight, bottom, weight * fit.mse, unit, fit.rank, fit.mse)

    def with_ridge(self, ridge: float) -> Self:
        """Plus (ridge / 2) · Σ θj². That is one more row for each slope, asking it to be 0."""
        d = len(self.q)
        asking = np.sqrt(ridge / (2 * self.weight)) * np.eye(d + 1)[1:]
        asking[-1] = 0
        rows = np.vstack([np.column_stack([self.R, self.q]), asking])
        both = np.asarray(np.linalg.qr(rows, mode="r"))
        R, q, least = (
            both[:d, :d],
            both[:d, d],
            self.least_cost + self.weight * float(both[d, d]) ** 2,
        )
        bowl = type(self)(R, q, self.weight, np.linalg.solve(R, q), least, self.unit, d, self.noise)
        bowl.rows = self.rows  # a step adds the ridge's gradient itself, as it does on any rows
        return bowl

    @property
    def near(self) -> Self:
        """The perfect bowl that fits at the bottom."""
        return self

    @property
    def identity(self) -> bytes:
        """The same for two bowls only if they have the same shape and the same bottom."""
        return self.R.tobytes() + self.q.tobytes()

    def cost(self, theta: Floats) -> Floats:
        """J(θ), for θ (…, d)."""
        points = theta.reshape(-1, len(self.q))
        costs, at_once = np.empty(len(points)), max(50, PRODUCTS_AT_ONCE // self.R.size)
        for first in range(0, len(points), at_once):
            miss = self.R @ points[first : first + at_once].T
            miss -= self.q[:, None]
            piece = np.einsum("dn,dn->n", miss, miss, out=costs[first : first + at_once])
            piece *= self.weight
            piece += self.least_cost
        return costs.reshape(theta.shape[:-1])[()]

    def cost_bound(self, thetas: Floats) -> float:
        """J(θ) ≤ J* + λmax · ‖θ − θ*‖², and the largest single number in θ bounds that length."""
        farthest = max(thetas.max(), -thetas.min()) + np.abs(self.bottom).max()
        return float(self.least_cost + self.curvatures[0] * len(self.bottom) * farthest**2)

    def excess_by_axis(self, theta: Floats) -> Floats:
        """The excess at θ, shared out over the bowl's axes in the order of `curvatures`."""
        miss: Floats = self._axes.T @ (self.R @ theta - self.q)
        return self.weight * miss**2 / self.unit

    def rise(self, pair: list[int], offsets: Floats) -> Floats:
        """How much the cost rises if a pair of coefficients leaves the bottom by offsets (…, 2)."""
        squares: Floats = np.sum((offsets @ self.R[:, pair].T) ** 2, axis=-1)
        return self.weight * squares

    def contours(self, pair: list[int], window: Floats, rises: Floats) -> list[Floats]:
        """For each rise, the closed curve (2, n) on which a pair of coefficients has it.

        They are true ellipses. `window` is the low and the high corner of the part to be seen.
        """
        size = window[1] - window[0]
        _, s, turn = np.linalg.svd(self.R[:, pair] * size, full_matrices=False)
        radii = np.sqrt(rises / self.weight) if s[0] else np.empty(0)
        half_axes = (radius / np.maximum(s, radius / LONGEST_AXIS) for radius in radii)
        centre = self.bottom[pair, None]
        return [centre + size[:, None] * (turn.T @ (each[:, None] * CIRCLE)) for each in half_axes]
