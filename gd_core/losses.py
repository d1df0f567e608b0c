"""How bad one prediction is. A problem's cost is the mean of its rows' losses."""

from collections.abc import Callable
from dataclasses import dataclass

from gd_core.arrays import Floats


@dataclass(frozen=True)
class Loss:
    """ℓ(prediction, y), and its derivative ℓ′ by the prediction."""

    value: Callable[[Floats, Floats], Floats]
    derivative: Callable[[Floats, Floats], Floats]


LOSSES = {
    "mse": Loss(lambda p, y: (p - y) ** 2, lambda p, y: 2 * (p - y)),
    "half": Loss(lambda p, y: (p - y) ** 2 / 2, lambda p, y: p - y),
}
