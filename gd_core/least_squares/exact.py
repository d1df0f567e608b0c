"""The exact least-squares answer, and the small triangle that stands for all the rows."""

from dataclasses import dataclass
from math import comb

import numpy as np

from gd_core.arrays import Floats

CELLS_AT_ONCE = 8_000  # BLAS hands a larger QR to threads, which only slow it down


@dataclass(frozen=True)
class Fit:
    """For every θ, MSE(θ) = mse + ‖Rθ − q‖². R is upper triangular, (d, d)."""

    theta: Floats
    mse: float
    R: Floats
    q: Floats
    rank: int
    variance: float  # of y

    @property
    def moments(self) -> tuple[Floats, Floats]:
        """Each column's mean and standard deviation. R's first row has one, its others the other.

        The ones get a mean of 0, and any constant column a deviation of 1, to leave them alone.
        """
        spread = np.linalg.norm(self.R[1:], axis=0)
        return np.r_[0.0, self.R[0, 1:]], np.where(spread > 0, spread, 1.0)


def design(x: Floats, degree: int = 1) -> Floats:
    """The matrix X: a column of ones, then the columns of x, or the powers of its only column.

    >>> design(np.array([[2.0], [3.0]]), degree=2)
    array([[1., 2., 4.],
           [1., 3., 9.]])
    """
    if degree > 1:
        return np.vander(x[:, 0], degree + 1, increasing=True)
    return np.vstack([np.ones(len(x)), x.T]).T


def least_squares(x: Floats, y: Floats, degree: int = 1) -> Fit:
    """Fit y (m,) to x (m, k). Of equally good fits, take the one with the smallest ‖θ‖.

    The work is done on u = (x − centre) / radius, which lies in [−1, 1], so that years,
    Unix times and tenth powers lose no digits. XᵀX is never formed.
    """
    low, high = x.min(axis=0), x.max(axis=0)
    centre, radius = (low + high) / 2, np.where(high > low, (high - low) / 2, 1.0)
    level = (y.min() + y.max()) / 2
    T = _change_of_basis(centre, radius, degree)
    m, d = len(y), len(T)

    # The triangle of the rows so far stands for them, so a tall matrix can be taken in slices.
    triangle = np.zeros((d + 1, d + 1))
    at_once = max(d, CELLS_AT_ONCE // (d + 1) - (d + 1))
    for first in range(0, m, at_once):
        rows = slice(first, first + at_once)
        piece = np.column_stack([design((x[rows] - centre) / radius, degree), y[rows] - level])
        triangle = np.asarray(np.linalg.qr(np.vstack([piece, triangle]), mode="r"))
    triangle /= np.sqrt(m)
    triangle *= np.sign(triangle[0, 0])
    R, target = triangle[:, :d], triangle[:, d]

    left, s, right = np.linalg.svd(R, full_matrices=False)
    blur = np.abs(centre / radius)[high > low].max(initial=0)  # x far from 0 has fewer digits
    rank = max(1, int(np.sum(s > s[0] * np.finfo(float).eps * (max(m, 10 * d) + blur))))
    weights = right[:rank].T @ (left[:, :rank].T @ target / s[:rank])
    mse = float(np.sum((R @ weights - target) ** 2))
    weights[0] += level

    theta = np.linalg.solve(T, weights)
    if rank < d and degree > 1:
        theta = _smallest_polynomial(T, weights, settled=right[:rank])
    elif rank < d:
        theta = _smallest_plane(T, theta, free=right[rank:])
    return Fit(theta, mse, R[:d] @ T, R[:d] @ weights, rank, float(np.sum(target[1:] ** 2)))


def _smallest_plane(T: Floats, theta: Floats, free: Floats) -> Floats:
    """θ without its part along `free`, the directions of the weights that change no prediction.

    What is only rounding in those directions is set to 0, since the data's units would magnify it.
    """
    moves = np.linalg.solve(T, (free * (np.abs(free).max(axis=0) > 1e-12)).T)
    moves[0] *= np.abs(moves[0]) > 1e-13 * np.abs(T[0]) @ np.abs(moves)
    Q = np.linalg.qr(moves).Q
    along: Floats = Q @ (Q.T @ theta)
    return theta - along


def _smallest_polynomial(T: Floats, weights: Floats, settled: Floats) -> Floats:
    """The smallest θ whose weights Tθ agree with these along the `settled` directions.

    The powers of x differ too much in size to subtract one θ from another. Triangular equations,
    with their largest columns first, let the small coefficients keep their digits.
    """
    settled = np.asarray(np.linalg.qr(settled, mode="r"))
    order = np.argsort(-np.abs(settled @ T).max(axis=0))
    Q, R = np.linalg.qr((settled @ T).T[order])
    theta: Floats = Q @ np.linalg.solve(R.T, settled @ weights)
    return theta[np.argsort(order)]


def _change_of_basis(centre: Floats, radius: Floats, degree: int) -> Floats:
    """T, such that design(centre + radius · u) = design(u) @ T."""
    if degree > 1:
        c, r, powers = centre[0], radius[0], range(degree + 1)
        return np.array([[comb(j, i) * c ** max(j - i, 0) * r**i for j in powers] for i in powers])
    T = np.diag(np.r_[1.0, radius])
    T[0, 1:] = centre
    return T
