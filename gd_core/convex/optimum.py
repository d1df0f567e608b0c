"""The least of a convex cost, to rounding, by methods that use its curvature. Descent does not."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats
from gd_core.losses import Loss
from gd_core.penalties import Penalty, slopes
from gd_core.progress import report

MOST_ROUNDS = 100  # either method takes 5 to 40
SETTLED = 1e-9  # a Newton step that changes no score by more leaves an error of about its square
NO_GAIN = 1e-11  # of the cost; steps that stay long and gain only this are heading for infinity
GAP = 1e-14  # of the first gap between the corner search's two bounds, at which it ends


@dataclass(frozen=True)
class Optimum:
    theta: Floats
    exists: bool = True  # if not, the cost falls for ever, and θ is only far along that way


def of_smooth_loss(X: Floats, y: Floats, loss: Loss, penalty: Penalty) -> Optimum:
    """Newton's method: keep jumping to the bottom of the perfect bowl that fits the cost here."""
    basis = _even_basis(X, penalty)
    U, theta, scores = X @ basis, np.zeros(X.shape[1]), np.zeros(len(y))
    may_be_endless = not penalty or y.min() == y.max()

    def cost(theta: Floats, scores: Floats) -> float:
        return float(loss.value(scores, y).mean() + penalty.value(theta))

    now = cost(theta, scores)
    for done in range(MOST_ROUNDS):
        report(done / MOST_ROUNDS)
        assert loss.curvature
        g = U.T @ loss.derivative(scores, y) / len(y) + penalty.derivative(theta) @ basis
        H = (U.T * loss.curvature(scores, y)) @ U / len(y) + penalty.ridge * basis[1:].T @ basis[1:]
        step = _newton_step(g, H, basis, theta, penalty.lasso)
        change = X @ step
        if np.abs(change).max() < SETTLED * max(1, np.abs(scores).max()):
            return Optimum(theta + step)
        share = 1.0
        while (
            then := cost(theta + share * step, scores + share * change)
        ) > now + 1e-15 and share > 1e-9:
            share /= 2
        theta, scores, gain, now = theta + share * step, scores + share * change, now - then, then
        # A way along which no row gets worse can be followed for ever.
        helps_all = (change * (2 * y - 1)).min() > -1e-6 * np.abs(change).max()
        if may_be_endless and gain < NO_GAIN and helps_all:
            return Optimum(theta, exists=False)
    return Optimum(theta)


def _newton_step(g: Floats, H: Floats, basis: Floats, theta: Floats, lasso: float) -> Floats:
    """The step basis·z with the least g·z + ½ zᵀHz, plus the lasso where it ends."""
    curvatures, axes = np.linalg.eigh(H)
    kept = curvatures > 1e-15 * curvatures[-1]
    roots, axes = np.sqrt(curvatures[kept]), axes[:, kept].T
    R, q = roots[:, None] * axes, -(axes @ g) / roots
    if not lasso:
        step: Floats = basis @ (axes.T @ (q / roots))
        return step
    R = R @ np.linalg.pinv(basis, rcond=0)
    return of_squares(R, q + R @ theta, lasso) - theta


def of_squares(R: Floats, q: Floats, lasso: float) -> Floats:
    """The θ with the least ½‖Rθ − q‖² + lasso · Σ |θj|."""
    d = R.shape[1]
    return _corner_search(np.empty((0, d)), np.empty(0), R, q, lasso)


def of_absolute_error(X: Floats, y: Floats, penalty: Penalty) -> Floats:
    """The θ with the least mean |Xθ − y|, plus the penalty."""
    m, d = X.shape
    level = np.sort(y)[m // 2]  # taken off, so that a large y loses no digits
    R = np.sqrt(m * penalty.ridge) * np.eye(d)[1:]
    theta = _corner_search(X, y - level, R, np.zeros(d - 1), m * penalty.lasso)
    theta[0] += level
    return theta


def _corner_search(A: Floats, b: Floats, R: Floats, q: Floats, lasso: float) -> Floats:
    """The θ with the least Σ |Aθ − b| + lasso · Σ |θj| + ½‖Rθ − q‖², by an interior-point method.

    Each term |r| is split as r = above − below, both positive, and is given a slope u between −1
    and 1. At the optimum the slopes balance, above · (1 − u) = 0 and below · (1 + u) = 0. Newton's
    method aims those two products at a small μ instead of 0, and μ shrinks with each round.
    """
    d, rows = A.shape[1], len(A)
    if lasso:
        A, b = np.vstack([A, lasso * np.eye(d)[1:]]), np.r_[b, np.zeros(d - 1)]
    basis = _even_basis(np.vstack([A[:rows], R]), Penalty(lasso=lasso))
    A, R = A @ basis, R @ basis
    z = np.linalg.lstsq(np.vstack([A[:rows], R]), np.r_[b[:rows], q])[0]
    u, r = np.zeros(len(b)), A @ z - b
    first_gap = max(np.abs(r).mean(), 1e-3 * np.abs(b).mean(), 1e-3 * q @ q) or 1.0
    above, below = r.clip(min=0) + first_gap, (-r).clip(min=0) + first_gap
    share = 1.0
    for done in range(MOST_ROUNDS):
        report(done / MOST_ROUNDS)
        gap = np.mean(above * (1 - u) + below * (1 + u)) / 2
        if gap < GAP * first_gap or np.abs(u).max() >= 1:
            break
        mu = gap * (0.05 if share > 0.5 else 0.5)  # after a short step, get back to the middle
        give = above / (1 - u) + below / (1 + u)
        miss = A @ z - b - mu * (1 / (1 - u) - 1 / (1 + u))
        system = (A.T / give) @ A + R.T @ R
        sizes = np.sqrt(np.diag(system))
        wanted = -R.T @ (R @ z - q) - A.T @ (u + miss / give)
        dz = (
            np.linalg.lstsq(system / np.outer(sizes, sizes), wanted / sizes, rcond=1e-17)[0] / sizes
        )
        du = (A @ dz + miss) / give
        d_above = (mu + above * du) / (1 - u) - above
        d_below = (mu - below * du) / (1 + u) - below
        shrinking = max(
            x.max() for x in (du / (1 - u), -du / (1 + u), -d_above / above, -d_below / below)
        )
        share = 0.99 / max(shrinking, 0.99)  # nothing that must be positive may reach 0
        z, u = z + share * dz, u + share * du
        above, below = above + share * d_above, below + share * d_below
    theta: Floats = basis @ z
    if lasso:  # a slope strictly between −1 and 1 is that of a term resting in its corner
        theta[1:][np.abs(u[rows:]) < 1 - 1e-6] = 0
    return theta


def _even_basis(X: Floats, penalty: Penalty) -> Floats:
    """Directions of θ, as columns, that change Xθ about equally. Sums in them lose few digits.

    Those that change nothing are left out, unless a penalty cares about them.
    """
    R = np.linalg.qr(X, mode="r") / np.sqrt(len(X))
    sizes = np.linalg.norm(R, axis=0)
    sizes[sizes == 0] = 1
    if penalty.lasso:  # each |θj| keeps a direction of its own, with the intercept making up for it
        basis = np.eye(len(sizes))
        basis[0] -= slopes(R[0] / R[0, 0])
        spreads = np.linalg.norm(R @ basis, axis=0)
        basis /= np.where(spreads > 1e-12 * sizes, spreads, sizes)
        return basis
    R = np.vstack([R, np.sqrt(penalty.ridge) * np.eye(len(sizes))[1:]])
    _, s, axes = np.linalg.svd(R / sizes, full_matrices=False)
    kept = s > 1e-14 * s[0]
    even: Floats = axes[kept].T / s[kept] / sizes[:, None]
    return even
