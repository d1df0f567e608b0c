"""A price on large coefficients, added to the cost. The intercept θ0 is always free."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gd_core.arrays import Floats
from gd_core.losses import Loss

PENALTIES = ("none", "ridge", "lasso")


def slopes(theta: Floats) -> Floats:
    """θ with a 0 for its intercept."""
    return theta * (np.arange(theta.shape[-1]) > 0)


def proximal(
    theta: Floats, g: Floats, v: Floats, eta: float | Floats, pull: float
) -> tuple[Floats, Floats, Floats]:
    """The lasso's part in a step. Its pull towards 0 stops there, so zeros are exact.

    A plain step goes to θ − η·g, and then each slope moves η·pull nearer to 0. Those that reach 0
    are put there, and lose their velocity v. For the others, g takes in the pull.
    """
    landing, pulls = theta - eta * g, slopes(np.full(theta.shape[-1], pull))
    free = np.abs(landing) >= eta * pulls
    g = g + pulls * np.sign(landing)
    return np.where(free, theta, 0.0), g * free, v * free


@dataclass(frozen=True)
class Penalty:
    """(ridge / 2) · Σ θj² + lasso · Σ |θj|."""

    ridge: float = 0.0
    lasso: float = 0.0

    @classmethod
    def of(cls, name: str, strength: float, loss: Loss, m: int) -> Self:
        """λ means what scikit-learn's `alpha` does, or 1 / C. Twice the loss has twice the penalty.

        >>> from gd_core.losses import LOSSES
        >>> Penalty.of("ridge", 10, LOSSES["half"], m=100), Penalty.of("lasso", 3, LOSSES["mse"], 9)
        (Penalty(ridge=0.1, lasso=0.0), Penalty(ridge=0.0, lasso=6.0))
        """
        if name not in PENALTIES or not 0 <= strength < np.inf:
            raise ValueError(f"Give a penalty out of {', '.join(PENALTIES)}, and a strength ≥ 0.")
        size = float(strength) * (2 * loss.square or 1)
        return cls(size / m if name == "ridge" else 0.0, size if name == "lasso" else 0.0)

    def __bool__(self) -> bool:
        return bool(self.ridge or self.lasso)

    def value(self, theta: Floats) -> Floats:
        sizes = np.abs(theta[..., 1:])
        value: Floats = np.sum((self.ridge / 2 * sizes + self.lasso) * sizes, axis=-1)
        return value

    def derivative(self, theta: Floats) -> Floats:
        """Of the ridge alone. The lasso has none at 0, and acts through `proximal`."""
        return self.ridge * slopes(theta)
