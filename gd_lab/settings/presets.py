"""The worked examples that courses teach, and the classic failures. They hold settings only."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Preset:
    title: str
    values: dict[str, Any]


def _preset(title: str, **values: Any) -> Preset:
    return Preset(title, {"data": "line", "scale": False, "seed": 42} | values)


PRESETS = {
    # A newcomer changes the solver and the data from here, so all else is left to auto.
    "first": Preset("A first descent", {"data": "line", "start": (6.0, -6.0)}),
    "svd": _preset("The exact answer", solver="svd"),
    "batch": _preset("Batch descent", schedule="constant", eta=0.1, epochs=1000),
    "sgd": _preset("Stochastic descent", solver="sgd", schedule="decay", t0=5, t1=50, epochs=50),
    "minibatch": _preset(
        "Mini-batch descent",
        solver="minibatch",
        batch=20,
        schedule="decay",
        t0=200,
        t1=1000,
        first_t=1,
        epochs=50,
    ),
    "sklearn": _preset(
        "What scikit-learn does",
        solver="sgd",
        cost="half",
        schedule="invscaling",
        eta=0.1,
        start=(0.0, 0.0),
        tol=1e-3,
        epochs=1000,
        sampling="shuffle",
    ),
    "insurance": _preset(
        "Swedish insurance claims",
        data="insurance",
        cost="half",
        schedule="constant",
        eta=0.001,
        epochs=10_000,
        start=(1.9471694, 0.6742761),
    ),
    "too-slow": _preset("Failure: too slow", schedule="constant", eta=0.001, epochs=200),
    "zigzag": _preset(
        "Failure: it zigzags", schedule="constant", eta=0.44, epochs=60, start=(0.5, 4.5)
    ),
    "diverges": _preset(
        "Failure: it diverges", schedule="constant", eta=0.47, epochs=40, start=(1.0, 5.0)
    ),
}
