"""Where the optimum goes as λ grows: from the unpenalised one, to a flat fit with no slopes."""

from dataclasses import dataclass

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats
from gd_core.progress import report

POINTS = 41  # values of λ; each takes a search for its optimum


@dataclass(frozen=True)
class PenaltyPath:
    strengths: Floats  # (n,), rising
    optima: Floats  # (n, d), in the coordinates descended in

    @property
    def nbytes(self) -> int:
        return 500 + self.strengths.nbytes + self.optima.nbytes


def compute(problem: Problem) -> PenaltyPath:
    """The optimum at each λ of `strength_range`. The problem's own λ plays no part."""
    strengths, optima = np.geomspace(*strength_range(problem), POINTS), []
    # A problem keeps only its last few bowls, and these would push out the ones on the screen.
    apart = Problem(problem.x, problem.y, degree=problem.degree)
    for done, strength in enumerate(strengths.tolist()):
        report(done / POINTS)
        optima.append(
            apart.using(problem.cost_name, problem.scale, problem.penalty_name, strength).exact
        )
    return PenaltyPath(strengths, np.array(optima))


def strength_range(problem: Problem) -> tuple[float, float]:
    """Two powers of ten: a λ that does little, and one that leaves next to no slope."""
    fit, corner = problem.fit, problem.loss.has_corner
    centred = fit.R[1:, 1:] / problem.std[1:]  # its columns are as long as each x's spread
    spreads = np.linalg.norm(centred, axis=0)
    spreads = spreads[spreads > 0] if spreads.any() else np.ones(1)
    if problem.penalty_name == "lasso":
        # Every slope is 0 once λ passes the flat fit's steepest gradient, which is at most this.
        high = float(spreads.max() if corner else np.abs(fit.q[1:] @ centred).max()) or 1.0
        low = 1e-3 * high * spreads.min() / spreads.max()
    else:
        # A slope on its own is about halved at this λ.
        halving = problem.m * spreads**2 / (np.sqrt(fit.variance or 1.0) if corner else 1)
        low, high = 1e-3 * halving.min(), 50 * halving.max()
    low /= 100 if problem.degree > 1 else 1  # powers of one x are alike, so a slight λ tells
    least, most = np.log10(np.clip([low, high], [1e-99, 1e-98], [1e98, 1e99]))
    return float(f"1e{np.floor(least):.0f}"), float(f"1e{np.floor(most) + 1:.0f}")


def flat_fit(problem: Problem) -> Floats:
    """The θ that an endless λ leaves: only the intercept, which is free."""
    level = np.median(problem.y) if problem.loss.has_corner else problem.y.mean()
    if problem.loss.classifies:
        share = np.clip(level, 1e-9, 1 - 1e-9)
        level = np.log(share / (1 - share))
    theta: Floats = np.r_[level, np.zeros(problem.d - 1)]
    return theta
