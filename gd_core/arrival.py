"""When a θ is near enough to the optimum to count as converged.

A cost near the least is not enough. If x says little about y, the cost hardly depends on the
slope, and a visibly wrong line can cost almost as little as the best. So each slope must be near
the optimum's too: within a share of it, or within a share of what the data can tell about it.
"""

import numpy as np

from gd_core.arrays import Floats
from gd_core.convex.basin import Basin
from gd_core.least_squares.bowl import Bowl
from gd_core.sampling import Batches

SHARE_OF_SLOPE = 0.05
SHARE_OF_STANDARD_ERROR = 0.5
UNSEEN = 3e-5  # of y's spread, over x's. Without noise, a slope of 0 would have no tolerance at all

# The excess that counts as converged.
EXACT_STEPS = 1e-9
STEPS_ON_CORNERS = 1e-4  # the gradient never vanishes, so θ comes only as near as η is small
SAMPLED_STEPS = 5e-3  # they never quite stand still


class Arrival:
    """Judges θ on the cost of m rows, with the R and q of the perfect bowl that fits its bottom.

    The slopes' errors are P(Rθ − q), where P inverts R without its intercept. That leaves aside
    any direction in which no prediction changes. Slope j has a standard error of
    ‖Pj‖ · √(noise / (m − rank)).
    """

    def __init__(self, bowl: Bowl | Basin, m: int, has_corner: bool) -> None:
        self.bowl, self.has_corner, near = bowl, has_corner, bowl.near
        spread, used = np.sqrt(near.unit / near.weight), slice(near.rank - 1)
        sides = np.linalg.norm(near.R[1:, 1:], axis=0)  # dividing by them standardises the slopes
        left, s, right = np.linalg.svd(near.R[1:, 1:] / np.where(sides > 0, sides, 1))
        P = right[used].T @ (left[:, used] / s[used].clip(min=1e-100)).T
        standard_errors = np.linalg.norm(P, axis=1) * np.sqrt(near.noise / max(m - near.rank, 1))
        allowed = np.maximum(
            SHARE_OF_SLOPE * np.abs(P @ near.q[1:]), SHARE_OF_STANDARD_ERROR * standard_errors
        )
        self._P = P / allowed.clip(min=UNSEEN * spread)[:, None]
        # Below this excess every slope is near enough, whichever way θ is off.
        strictest = spread * np.linalg.norm(self._P, axis=1).max()
        self.safe_excess = float(max(strictest, 1e-100) ** -2)

    def close_enough(self, batches: Batches) -> float:
        """The excess that counts as converged."""
        if not batches.full:
            return SAMPLED_STEPS
        return STEPS_ON_CORNERS if self.has_corner else EXACT_STEPS

    def slope_errors(self, theta: Floats) -> Floats:
        """For θ (…, d), how far off each slope is, (…, d − 1). Up to 1 is near enough."""
        near = self.bowl.near
        errors: Floats = np.abs((theta @ near.R.T - near.q)[..., 1:] @ self._P.T)
        return errors

    def shortfall(self, theta: Floats, batches: Batches) -> Floats:
        """For θ (d,) or (n, d), how many times its excess is too large. Up to 1 has converged."""
        bowl = self.bowl
        with np.errstate(all="ignore"):
            excess = (bowl.cost(theta) - bowl.least_cost) / bowl.unit
            by_slopes = self.slope_errors(theta).max(axis=-1) ** 2
            if self.has_corner:  # its bottom may be a flat patch, and all of that is optimal
                by_slopes = np.minimum(by_slopes, excess / EXACT_STEPS)
            worst = np.maximum(excess / self.close_enough(batches), by_slopes)
        return np.where(np.isnan(worst) | (not bowl.has_bottom), np.inf, worst)
