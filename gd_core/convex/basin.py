"""The shape of a convex cost that is no perfect bowl. It answers as a `Bowl` does."""

from functools import cached_property

import numpy as np

from gd_core.arrays import Floats
from gd_core.convex import optimum
from gd_core.least_squares.bowl import CIRCLE, Bowl
from gd_core.losses import Loss, mean_loss
from gd_core.penalties import Penalty

DRAWN_ROWS = 20_000  # pictures of more rows use this many, which is within a few % of them all
RADII = np.r_[
    1e-4, 1e-3, np.geomspace(0.01, 30, 56), 100, 1e4
]  # along each ray, where 1 is an excess of about 1


class Basin:
    """The mean loss of the rows X, y, plus a penalty.

    `squares` is their least-squares bowl, and `near` the perfect bowl that fits at the bottom.
    """

    def __init__(self, X: Floats, y: Floats, loss: Loss, penalty: Penalty, squares: Bowl) -> None:
        self.X, self.y, self.loss, self.penalty, self.squares = X, y, loss, penalty, squares
        self.identity = squares.identity + repr((loss.value.__name__, penalty)).encode()
        self.has_bottom = True
        self._rays: dict[tuple[int, ...], tuple[Floats, Floats]] = {}
        if loss.square:
            self._settle_squares()
        elif loss.curvature:
            self._settle_smooth()
        else:
            self._settle_corner()
        self.narrowness, self.condition = self.near.narrowness, self.near.condition
        self.eta_limit = self.near.eta_limit if self.has_bottom and not loss.has_corner else np.inf

    def _settle_squares(self) -> None:
        squares, root = self.squares, np.sqrt(2 * self.squares.weight)
        self.bottom = optimum.of_squares(root * squares.R, root * squares.q, self.penalty.lasso)
        self.least_cost, self.unit = float(self.cost(self.bottom)), squares.unit
        self._fit_near(squares.R, squares.weight, squares.noise)
        self.steepest_loss = 2 * squares.weight

    def _settle_smooth(self) -> None:
        X, y, loss = self.X, self.y, self.loss
        assert loss.curvature
        found = optimum.of_smooth_loss(X, y, loss, self.penalty)
        self.bottom, self.has_bottom = found.theta, found.exists
        self.least_cost = float(self.cost(self.bottom))
        if not found.exists:  # pictures still need a place to centre on
            self.least_cost *= self.least_cost > 1e-9
            self.bottom = self._far_along(found.theta)
        self.unit = float(loss.value(np.zeros(1), y).mean())
        weights = np.sqrt(loss.curvature(X @ self.bottom, y).clip(min=1e-12) / len(y))
        self._fit_near(np.asarray(np.linalg.qr(X * weights[:, None], mode="r")), 0.5, noise=1.0)
        self.steepest_loss = float(loss.curvature(np.zeros(1), y).max())

    def _far_along(self, theta: Floats) -> Floats:
        """A share of an endless θ, at which all but a hundredth of the possible gain is made."""
        shares = np.geomspace(1e-3, 1, 60)
        above = self.cost(shares[:, None] * theta) - self.least_cost
        reference: Floats = shares[np.argmax(above <= 0.01 * above[0])] * theta
        return reference

    def _settle_corner(self) -> None:
        """Many corners together make a curve, as sharp as the residuals are dense around 0."""
        X, y = self.X, self.y
        self.bottom = optimum.of_absolute_error(X, y, self.penalty)
        self.least_cost = float(self.cost(self.bottom))
        self.unit = float(np.abs(y - np.sort(y)[len(y) // 2]).mean()) or 1.0
        typical = max(np.sort(np.abs(X @ self.bottom - y))[len(y) // 2], 0.01 * self.unit)
        self.steepest_loss = 0.5 / typical  # half of the residuals lie within ±typical
        self._fit_near(self.squares.R, self.steepest_loss / 2, noise=self.steepest_loss**-2)

    def _fit_near(self, R: Floats, weight: float, noise: float) -> None:
        d, ridge = len(self.bottom), self.penalty.ridge
        rows = np.vstack([R, np.zeros((1, d)), np.sqrt(ridge / (2 * weight)) * np.eye(d)[1:]])
        R, rank = np.asarray(np.linalg.qr(rows, mode="r")), d if ridge else self.squares.rank
        self.near = Bowl(
            R, R @ self.bottom, weight, self.bottom, self.least_cost, self.unit, rank, noise
        )

    @property
    def steepest(self) -> float:
        """A curvature that the cost has nowhere more than."""
        flat_out = self.squares.steepest / (2 * self.squares.weight)
        return float(self.steepest_loss * flat_out + self.penalty.ridge)

    @property
    def rows(self) -> tuple[Floats, Floats]:
        """The X and y that a step on all the rows computes with."""
        return self.squares.rows if self.loss.square else (self.X, self.y)

    def cost(self, theta: Floats) -> Floats:
        """J(θ), for θ (d,) or (n, d)."""
        losses = (
            self.squares.cost(theta)
            if self.loss.square
            else mean_loss(self.loss.value, theta, self.X, self.y)
        )
        return losses + self.penalty.value(theta) if self.penalty else losses

    def cost_bound(self, thetas: Floats) -> float:
        """No loss here is above the squared error by more than 1, for a y of 0 and 1 or any."""
        squares = self.squares.cost_bound(thetas) / self.squares.weight
        return float(squares + 2 + self.penalty.value(np.abs(thetas).max(axis=0)))

    def rise(self, pair: list[int], offsets: Floats) -> Floats:
        """How much the cost rises if a pair of coefficients leaves the bottom by offsets (…, 2)."""
        moves = offsets @ np.eye(len(self.bottom))[pair]
        thetas = self.bottom + moves
        if self.loss.square or len(self.y) <= DRAWN_ROWS:
            return self.cost(thetas) - self.cost(self.bottom)
        X, y, tilt = self._drawn
        losses = (
            mean_loss(self.loss.value, thetas, X, y)
            - mean_loss(self.loss.value, self.bottom, X, y)
            - moves @ tilt
        )
        return losses + self.penalty.value(thetas) - self.penalty.value(self.bottom)

    @cached_property
    def _drawn(self) -> tuple[Floats, Floats, Floats]:
        """A sample of the rows, and how its gradient at the bottom differs from theirs."""
        chosen = np.random.default_rng(0).choice(len(self.y), DRAWN_ROWS, replace=False)
        slopes, X = self.loss.derivative(self.X @ self.bottom, self.y), self.X[chosen]
        return X, self.y[chosen], X.T @ slopes[chosen] / len(X) - self.X.T @ slopes / len(self.y)

    def contours(self, pair: list[int], window: Floats, rises: Floats) -> list[Floats]:
        """For each rise, the closed curve (2, n) on which a pair of coefficients has it.

        The cost is convex, so each ray from the bottom crosses each contour once. The rays are
        measured once, whatever the window. Between two measurements, the rise is taken for a power
        of the distance.
        """
        if tuple(pair) not in self._rays:
            self._rays[tuple(pair)] = self._measure_rays(pair)
        rays, heights = self._rays[tuple(pair)]
        reach = np.exp([np.interp(np.log(rises), along, np.log(RADII)) for along in heights])
        return [self.bottom[pair, None] + rays * radii for radii in reach.T]

    def _measure_rays(self, pair: list[int]) -> tuple[Floats, Floats]:
        """Rays (2, n), spread evenly round the near bowl, and the log of the rise along each."""
        sides = np.linalg.norm(self.near.R[:, pair], axis=0)
        sides[sides == 0] = 1
        _, s, turn = np.linalg.svd(self.near.R[:, pair] / sides, full_matrices=False)
        lengths = np.sqrt(self.unit / self.near.weight) / s.clip(min=1e-7)
        rays = turn.T @ (lengths[:, None] * CIRCLE) / sides[:, None]
        if len(self.y) > DRAWN_ROWS:  # a sample is rough anyway, so half the corners will do
            rays = rays[:, ::2]
        rises = self.rise(pair, rays.T[:, None] * RADII[:, None])
        return rays, np.log(np.maximum.accumulate(rises.clip(min=1e-12 * self.unit), axis=1))
