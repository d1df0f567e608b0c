"""How bad one prediction is. A problem's cost is the mean of its rows' losses."""

from collections.abc import Callable
from dataclasses import dataclass

from gd_core.arrays import Floats


@dataclass(frozen=True)
class Loss:
    """ℓ(prediction, y), and its derivative ℓ′ by the prediction."""

    value: Callable[[Floats, Floats], Floats]
    derivative: Callable[[Floats, Floats], Floats]


def squared_error(prediction: Floats, y: Floats) -> Floats:
    return (prediction - y) ** 2


def squared_error_slope(prediction: Floats, y: Floats) -> Floats:
    return 2 * (prediction - y)


def half_squared_error(prediction: Floats, y: Floats) -> Floats:
    return (prediction - y) ** 2 / 2


def half_squared_error_slope(prediction: Floats, y: Floats) -> Floats:
    return prediction - y


# No lambdas here: a long run's problem is pickled, to be sent to another process.
LOSSES = {
    "mse": Loss(squared_error, squared_error_slope),
    "half": Loss(half_squared_error, half_squared_error_slope),
}
