"""What the shape of the bowl says about a descent before it is run.

Along an axis of curvature λ, the gradient is λ times the error. So a plain step multiplies the
error by 1 − ηλ, and each axis can be followed on its own.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gd_core.arrays import Floats
from gd_core.least_squares.bowl import Bowl
from gd_core.rules import Rule
from gd_core.schedules import Schedule

# The steps at which a forecast looks: 5 % apart as far as any run goes, then more coarsely.
_STEPS = np.r_[0, np.geomspace(1, 1e7, 300), np.geomspace(1e7, 1e30, 120)].round()
_STEPS = _STEPS[np.diff(_STEPS, prepend=-1) > 0]  # np.unique would import numpy.ma, which is slow


@dataclass(frozen=True)
class Linear:
    """A rule that can be forecast. Its direction is a·g + b·v, and its next velocity c·g + keep·v.

    With the pull p = ηλ, a step multiplies (error, velocity) by a 2×2 matrix, which has
    trace 1 − pa + keep and determinant (1 − pa)·keep + pbc.
    """

    a: float
    b: float
    c: float
    keep: float

    @property
    def gain(self) -> float:
        """How many plain steps long its step grows, under a gradient that stays the same."""
        return self.a + self.b * self.c / (1 - self.keep)

    @property
    def room(self) -> float:
        """Its largest stable rate, over the plain rule's. There an eigenvalue reaches −1."""
        return (1 + self.keep) / (self.a * (1 + self.keep) - self.b * self.c)

    def log_factor(self, pull: Floats) -> Floats:
        """log |z| for the larger eigenvalue z, by which a step multiplies the error."""
        kept = 1 - pull * self.a
        trace, determinant = kept + self.keep, kept * self.keep + pull * self.b * self.c
        gap = trace**2 - 4 * determinant
        real = (np.abs(trace) + np.sqrt(np.abs(gap))) / 2
        z = np.where(gap < 0, np.sqrt(np.abs(determinant)), real)
        # 1 − p has lost a tiny p to rounding. And no forecast should count on z = 0 exactly.
        return np.where(pull < 1e-10, -pull * self.gain, np.log(z.clip(min=1e-3)))


@lru_cache(maxsize=256)
def as_linear(rule: Rule, beta: float) -> Linear | None:
    """The rule's four factors, found by calling it. None if it is not linear, as Adam is not.

    >>> from gd_core.rules import adam, momentum
    >>> as_linear(momentum, 0.9), as_linear(adam, 0.9)
    (Linear(a=1.0, b=0.9, c=1.0, keep=0.9), None)
    """
    probes = np.array([[1, 0, 3e-9, -2e9], [0, 1, -1e-9, 5e8]])  # g and v: units, tiny and huge
    first, later = (np.array(rule(probes[0], probes[1], np.ones(4), t, beta)[:2]) for t in (1, 99))
    if not np.allclose([first, later], first[:, :2] @ probes, rtol=1e-9, atol=0):
        return None
    (a, b), (c, keep) = first[:, :2].tolist()
    return Linear(a, b, c, keep if b * c else 0.0)  # a velocity that is never used keeps nothing


def steps_needed(
    bowl: Bowl, rule: Linear, rate: Schedule, theta: Floats, done: int, excess: float
) -> float:
    """About how many noiseless steps in all bring the excess down this far. Infinite if none do.

    The forecast goes on from θ, which `done` steps have reached.
    """
    gaps = np.diff(_STEPS)
    with np.errstate(all="ignore"):
        pull = np.outer(rate(done + _STEPS[:-1] + (gaps - 1) / 2), bowl.curvatures)
        shrink = np.cumsum(rule.log_factor(pull) * gaps[:, None], axis=0)
        left = np.exp(2 * shrink) @ bowl.excess_by_axis(theta)
    arrived = np.flatnonzero(left <= excess)
    return done + float(_STEPS[arrived[0] + 1]) if len(arrived) else np.inf
