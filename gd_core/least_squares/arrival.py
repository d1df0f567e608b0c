"""When a θ is near enough to the optimum to count as converged.

A cost near the least is not enough. If x says little about y, the cost hardly depends on the
slope, and a visibly wrong line can cost almost as little as the best. So each slope must be near
the optimum's too: within a share of it, or within a share of what the data can tell about it.
"""

import numpy as np

from gd_core.arrays import Floats
from gd_core.least_squares.bowl import Bowl
from gd_core.least_squares.exact import Fit
from gd_core.sampling import Batches

SHARE_OF_SLOPE = 0.05
SHARE_OF_STANDARD_ERROR = 0.5
UNSEEN = 3e-5  # of y's spread, over x's. Without noise, a slope of 0 would have no tolerance at all


def close_enough(batches: Batches) -> float:
    """The excess that counts as converged. Sampled steps never quite stand still."""
    return 1e-9 if batches.full else 5e-3


class Arrival:
    """Judges θ on a bowl, which is that of a fit to m rows.

    The slopes' errors are P(Rθ − q), where P inverts R without its intercept. That leaves aside
    any direction in which no prediction changes. Slope j has a standard error of
    ‖Pj‖ · √(least MSE / (m − rank)).
    """

    def __init__(self, bowl: Bowl, fit: Fit, m: int) -> None:
        self.bowl, spread, used = bowl, np.sqrt(fit.variance) or 1.0, slice(fit.rank - 1)
        left, s, right = np.linalg.svd(fit.R[1:, 1:] / fit.moments[1][1:])  # standardised slopes
        P = right[used].T @ (left[:, used] / s[used].clip(min=1e-100)).T
        standard_errors = np.linalg.norm(P, axis=1) * np.sqrt(fit.mse / max(m - fit.rank, 1))
        allowed = np.maximum(
            SHARE_OF_SLOPE * np.abs(P @ fit.q[1:]), SHARE_OF_STANDARD_ERROR * standard_errors
        )
        self._P = P / allowed.clip(min=UNSEEN * spread)[:, None]
        # Below this excess every slope is near enough, whichever way θ is off.
        strictest = spread * np.linalg.norm(self._P, axis=1).max()
        self.safe_excess = float(max(strictest, 1e-100) ** -2)

    def slope_errors(self, theta: Floats) -> Floats:
        """For θ (…, d), how far off each slope is, (…, d − 1). Up to 1 is near enough."""
        errors: Floats = np.abs((theta @ self.bowl.R.T - self.bowl.q)[..., 1:] @ self._P.T)
        return errors

    def shortfall(self, theta: Floats, batches: Batches) -> Floats:
        """For θ (d,) or (n, d), how many times its excess is too large. Up to 1 has converged."""
        bowl = self.bowl
        with np.errstate(all="ignore"):
            by_cost = (bowl.cost(theta) - bowl.least_cost) / bowl.unit / close_enough(batches)
            worst = np.maximum(by_cost, self.slope_errors(theta).max(axis=-1) ** 2)
        return np.where(np.isnan(worst), np.inf, worst)
