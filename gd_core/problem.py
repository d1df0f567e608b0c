"""Data and a linear model, as an objective."""

from collections.abc import Iterator
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gd_core.arrays import Floats, Rows
from gd_core.arrival import Arrival
from gd_core.convex.basin import Basin
from gd_core.least_squares import scan
from gd_core.least_squares.bowl import Bowl
from gd_core.least_squares.exact import design, least_squares
from gd_core.least_squares.forecast import Linear, as_linear
from gd_core.losses import AT_ONCE, LOSSES, Loss, sigmoid
from gd_core.method import Method
from gd_core.objective import Objective, Outcome
from gd_core.penalties import Penalty
from gd_core.rules import RULES
from gd_core.sampling import Batches, random_start

LARGEST = 1e100  # squares and products of such values still fit in a float
BOWLS_KEPT = 8  # of one data set; a numerical optimum takes many passes over the rows
BLOWN_UP = 1000  # a run that ends with this many times its first excess has diverged


def residuals(theta: Floats, X: Floats, y: Floats) -> Floats:
    """r = Xθ − y: how far each row's prediction is above its true y.

    X has a row (1, x) for each row of data, so Xθ is θ0 + θ1·x for them all at once.
    """
    return X @ theta - y


def gradient(theta: Floats, X: Floats, y: Floats, loss: Loss) -> Floats:
    """The slope of the mean loss of m rows. For the squared error, it is (2/m) Xᵀ(Xθ − y).

    >>> X, y = np.array([[1, 1], [1, 3]]), np.array([2, 4])
    >>> gradient(np.zeros(2), X, y, LOSSES["mse"])
    array([ -6., -14.])
    """
    m = len(y)
    predictions = X @ theta
    return X.T @ loss.derivative(predictions, y) / m


class Problem(Objective):
    """Fit y ≈ θ0 + θ1·x1 + …, for x (m,) or (m, k) and y (m,) or (m, 1).

    With the cost "log", y is 0 or 1, and σ of that sum is the chance of a 1. `degree` fits a
    polynomial in one x. `scale` standardises every column but the ones. A θ, and so a penalty, is
    in the coordinates descended in, except where `to_data` and `from_data` convert it.
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        cost: str = "mse",
        scale: bool = False,
        degree: int = 1,
        penalty: str = "none",
        strength: float = 1.0,
    ) -> None:
        self.x, self.y = _checked(x, y, degree)
        self.degree = degree
        self.fit = least_squares(self.x, self.y, degree)
        self.m, self.d = len(self.y), len(self.fit.theta)
        self.is_binary = bool(self.y[0] in (0, 1) and np.all((self.y == 0) | (self.y == 1)))
        self._bowls: dict[tuple[str, bool, Penalty], Bowl | Basin] = {}  # shared by its copies
        self._choose(cost, scale, penalty, strength)

    def using(
        self, cost: str, scale: bool, penalty: str | None = None, strength: float | None = None
    ) -> Self:
        """The same data under another cost, scaling or penalty, without fitting it again."""
        other = copy(self)
        strength = self.strength if strength is None else strength
        choice = cost, scale, penalty or self.penalty_name, strength
        if choice != (self.cost_name, self.scale, self.penalty_name, self.strength):
            other._choose(*choice)
        return other

    def _choose(self, cost: str, scale: bool, penalty: str, strength: float) -> None:
        if cost not in LOSSES:
            raise ValueError(f"cost must be one of {', '.join(LOSSES)}, not {cost!r}.")
        if LOSSES[cost].classifies and not self.is_binary:
            raise ValueError(f"The {cost} cost needs a y that is only 0 and 1.")
        for stale in ("X", "arrival"):  # a copy has the original's
            vars(self).pop(stale, None)
        self.cost_name, self.loss, self.scale = cost, LOSSES[cost], scale
        self.penalty_name, self.strength = penalty, strength
        self.penalty = Penalty.of(penalty, strength, self.loss, self.m)
        self.mean, self.std = self.fit.moments if scale else (np.zeros(self.d), np.ones(self.d))

        key = cost, scale, self.penalty
        kept = self._bowls.pop(key, None)  # and put back as the newest
        self.bowl = bowl = self._bowls[key] = kept or self._shape()
        for oldest in list(self._bowls)[:-BOWLS_KEPT]:
            self._bowls.pop(oldest, None)
        self.exact, self.least_cost, self.unit = bowl.bottom, bowl.least_cost, bowl.unit
        self.eta_limit, self.condition, self.pull = (
            bowl.eta_limit,
            bowl.condition,
            self.penalty.lasso,
        )

    def _shape(self) -> Bowl | Basin:
        std, bottom = self.std if self.scale else None, self.from_data(self.fit.theta)
        squares = Bowl.of(self.fit, self.loss.square or 1.0, std, bottom)
        if self.is_quadratic:
            return squares.with_ridge(self.penalty.ridge) if self.penalty else squares
        alike = (b for (_, scale, _), b in list(self._bowls.items()) if scale == self.scale)
        X = next((bowl.X for bowl in alike if isinstance(bowl, Basin)), None)  # held only once
        return Basin(self.X if X is None else X, self.y, self.loss, self.penalty, squares)

    @property
    def is_quadratic(self) -> bool:
        """Whether the cost is a perfect bowl, of which `least_squares` knows everything."""
        return bool(self.loss.square) and not self.penalty.lasso

    @property
    def optimum(self) -> Floats | None:
        """The θ of least cost, in the data's units. Separable classes have none."""
        if self.loss.square and not self.penalty:
            return self.fit.theta  # it would lose digits on its way through the scaling
        return self.to_data(self.exact) if self.bowl.has_bottom else None

    def features(self, x: Floats) -> Floats:
        """The design matrix (n, d) of any x (n, k), scaled as this problem's is."""
        X = np.asfortranarray(design(x, self.degree))  # numpy is quickest along long columns
        return (X - self.mean) / self.std if self.scale else X

    def predict(self, theta: Floats, x: Floats) -> Floats:
        """ŷ, or the chance of a 1, at any x (n, k): (n,) for one θ, and (…, n) for many."""
        scores = theta @ self.features(x).T
        return sigmoid(scores) if self.loss.classifies else scores

    @cached_property
    def X(self) -> Floats:
        """(m, d): a 1 and the features, for each row of data."""
        return self.features(self.x)

    @cached_property
    def arrival(self) -> Arrival:
        return Arrival(self.bowl, self.m, self.loss.has_corner)

    @property
    def rows_in_full_batch(self) -> int:
        return len(self.bowl.rows[1])

    def cost(self, theta: Floats) -> Floats:
        return self.bowl.cost(theta)

    def gradient(self, theta: Floats, rows: Rows | None = None) -> Floats:
        X, y = self.bowl.rows if rows is None else self._rows(rows)
        if theta.ndim == 1:
            g = gradient(theta, X, y, self.loss)
        elif len(theta) * len(y) > 4 * AT_ONCE and len(y) > len(theta):
            # All their predictions at once would leave the processor's cache, or fill the memory.
            g = np.array([gradient(each, X, y, self.loss) for each in theta])
        else:
            g = gradient(theta.T, X, y[:, None], self.loss).T
        return g + self.penalty.derivative(theta) if self.penalty.ridge else g

    def _rows(self, rows: Rows) -> tuple[Floats, Floats]:
        """X[rows] and y[rows]. `take` is several times as fast as brackets."""
        return self.X.T.take(rows, axis=1).T, self.y.take(rows)

    def batch_costs(self, thetas: Floats, rows: Rows) -> Floats:
        _, y, predictions, shares = self._batches(thetas, rows)
        costs: Floats = np.sum(shares * self.loss.value(predictions, y), axis=0)
        return costs + self.penalty.value(thetas)

    def batch_gradients(self, thetas: Floats, rows: Rows) -> Floats:
        """The gradient of each θ (n, d) on its own batch of rows (n, b)."""
        X, y, predictions, shares = self._batches(thetas, rows)
        gradients: Floats = np.sum(X * (shares * self.loss.derivative(predictions, y)), axis=1).T
        return gradients + self.penalty.derivative(thetas)

    def _batches(self, thetas: Floats, rows: Rows) -> tuple[Floats, Floats, Floats, Floats]:
        """X (d, b, n). Then y, the predictions and each row's share of its batch, all (b, n)."""
        X, y = self.X.T.take(rows.T, axis=1, mode="clip"), self.y.take(rows.T, mode="clip")
        real = np.less(rows.T, self.m)  # the row number m only fills up a short batch
        return X, y, np.einsum("dbn,nd->bn", X, thetas), real / real.sum(axis=0)

    def cost_bound(self, thetas: Floats) -> float:
        return self.bowl.cost_bound(thetas)

    def has_shortcut(self, batches: Batches, rule: Linear | None, steps: int) -> bool:
        """Whether such steps are taken many at a time, so that even millions are quick."""
        return self.is_quadratic and rule is not None and scan.pays(self.d, batches, rule, steps)

    def shortcut(self, path: Floats, method: Method) -> Iterator[int] | None:
        rule = as_linear(RULES[method.rule].step, method.beta)
        if not (rule and self.has_shortcut(method.batches, rule, method.steps)):
            return None
        X, y = self.bowl.rows if method.batches.full else (self.X, self.y)
        return scan.fill(path, X, y, self.loss.square, self.penalty.ridge, rule, method)

    def starting_point(self, start: ArrayLike | None, seed: int) -> Floats:
        if start is None:
            return np.array(random_start(seed, self.d))
        given = np.asarray(start, dtype=float).reshape(-1)
        if len(given) != self.d:
            raise ValueError(f"start needs {self.d} numbers for this model, not {len(given)}.")
        with np.errstate(all="ignore"):
            theta = self.from_data(given)
            if not self.cost(theta) < 1e250:
                raise ValueError("start is so far from the data that its cost cannot be computed.")
        return theta

    def outcome(self, path: Floats, method: Method) -> Outcome:
        """The optimum is known, so a run is judged by how near to it it ended."""
        before, after = self.excess(self.cost(path[[0, -1]])).tolist()
        # A rate that never falls under the limit overshoots by more each step, however slightly.
        unstable = method.rate(np.array([np.inf]))[0] > self.eta_limit
        doomed = unstable and self.is_quadratic and method.batches.full and method.rule == "plain"
        moving = len(path) == 1 or np.any(path[-1] != path[-2])  # at the very bottom, θ stays
        if (doomed and moving) or after > BLOWN_UP * max(1, before):
            return "diverged"
        return (
            "converged" if self.arrival.shortfall(path[-1], method.batches) <= 1 else "unfinished"
        )

    def to_data(self, theta: Floats) -> Floats:
        """θ (…, d) in the data's own units."""
        unscaled = theta / self.std
        unscaled[..., 0] -= unscaled @ self.mean
        return unscaled

    def from_data(self, unscaled: Floats) -> Floats:
        """The inverse of `to_data`."""
        theta = unscaled * self.std
        theta[..., 0] += unscaled @ self.mean
        return theta


def _checked(x: ArrayLike, y: ArrayLike, degree: int) -> tuple[Floats, Floats]:
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    if x.ndim not in (1, 2) or y.shape not in ((len(x),), (len(x), 1)) or x.size == 0:
        raise ValueError(f"x must be (m,) or (m, k) and y (m,), not {x.shape} and {y.shape}.")
    x, y = x.reshape(len(x), -1), y.ravel()
    if degree < 1 or (degree > 1 and x.shape[1] > 1):
        raise ValueError("degree must be 1 with several x columns, and at least 1 with one.")
    for name, values, power in (("x", x, degree), ("y", y, 1)):
        low, high, most = values.min(axis=0), values.max(axis=0), LARGEST ** (1 / power)
        if not (np.isfinite(low).all() and np.isfinite(high).all()):
            raise ValueError(f"{name} holds a NaN or an infinity.")
        if np.any((low < -most) | (high > most)) or np.any((low < high) & (high - low < 1 / most)):
            raise ValueError(
                f"{name} is too large or too small to compute with: change its units, so that "
                f"it stays within ±{most:.0e} and varies by more than {1 / most:.0e}."
            )
    return x, y
