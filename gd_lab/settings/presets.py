"""The worked examples that courses teach, and the classic failures. They hold settings only."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Preset:
    title: str
    values: dict[str, Any]


def _preset(title: str, **values: Any) -> Preset:
    return Preset(title, {"data": "line", "scale": False, "seed": 42} | values)


def _course(title: str, table: str, **values: Any) -> Preset:
    """A lab of Andrew Ng's Machine Learning Specialization."""
    run = {"schedule": "constant", "epochs": 10_000, "notation": "wb"}
    return _preset(title, data="table", table=table, **run, **values)


def _landscape(title: str, f: str, eta: float, steps: int, **values: Any) -> Preset:
    return Preset(title, {"f": f, "eta": eta, "epochs": steps} | values)


PRESETS = {
    # A newcomer changes the solver and the data from here, so all else is left to auto.
    "first": Preset("A first descent", {"data": "line", "start": (6.0, -6.0)}),
    "svd": _preset("Solver: the exact answer", solver="svd"),
    "batch": _preset("Solver: batch", schedule="constant", eta=0.1, epochs=1000),
    "sgd": _preset("Solver: stochastic", solver="sgd", schedule="decay", t0=5, t1=50, epochs=50),
    "minibatch": _preset(
        "Solver: mini-batch",
        solver="minibatch",
        batch=20,
        schedule="decay",
        t0=200,
        t1=1000,
        first_t=1,
        epochs=50,
    ),
    "sklearn": _preset(
        "Solver: as scikit-learn does",
        solver="sgd",
        cost="half",
        schedule="invscaling",
        eta=0.1,
        start=(0.0, 0.0),
        tol=1e-3,
        epochs=1000,
        sampling="shuffle",
    ),
    "too-slow": _preset("Failure: too slow", schedule="constant", eta=0.001, epochs=200),
    "zigzag": _preset(
        "Failure: it zigzags", schedule="constant", eta=0.44, epochs=60, start=(0.5, 4.5)
    ),
    "diverges": _preset(
        "Failure: it diverges", schedule="constant", eta=0.47, epochs=40, start=(1.0, 5.0)
    ),
    "insurance": _preset(
        "Failure: it only looks finished",
        data="insurance",
        cost="half",
        schedule="constant",
        eta=0.001,
        epochs=10_000,
        start=(1.9471694, 0.6742761),
    ),
    "ng-houses": _course(
        "Ng: two houses", "size,price;1,300;2,500", cost="half", eta=0.01, start=(0.0, 0.0)
    ),
    "ng-logistic": _course(
        "Ng: six points, two classes",
        "x1,x2,y;0.5,1.5,0;1,1,0;1.5,0.5,0;3,0.5,1;2,2,1;1,2.5,1",
        x=("x1", "x2"),
        cost="log",
        eta=0.1,
        start=(0.0, 0.0, 0.0),
    ),
    "geron-rates": _preset(
        "Géron: three learning rates",
        data_seed=42,
        cost="mse",
        schedule="constant",
        eta=0.1,
        epochs=20,
        notation="theta",
        pin=tuple(f"eta={eta}&epochs=20" for eta in (0.5, 0.1, 0.02)),
    ),
    "parabola": _landscape("A parabola", "x^2", 0.2, 40, start=(10.0,), window=(-12.0, 12.0)),
    "wave": _landscape(
        "A wave with several minima", "x cos(x)", 0.05, 100, start=(5.9,), window=(-1.0, 12.0)
    ),
    "valley": _landscape(
        "A narrow valley",
        "0.1x^2 + 2y^2",
        0.45,
        200,
        start=(-5.0, -2.0),
        window=(-6.0, 3.0, -3.0, 3.0),
    ),
    "saddle": _landscape(
        "A saddle",
        "x^2 + y^4/4 - y^2",
        0.1,
        120,
        start=(-1.8, 0.0),
        window=(-2.2, 2.2, -2.2, 2.2),
    ),
    "rosenbrock": _landscape(
        "Rosenbrock's curved valley",
        "(1 - x)^2 + 100(y - x^2)^2",
        0.001,
        4000,
        start=(-1.2, 2.0),
        window=(-2.0, 2.0, -1.0, 3.0),
        rule="momentum",
    ),
    "himmelblau": _landscape(
        "Himmelblau's four minima",
        "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        0.008,
        120,
        start=(-0.5, -1.2),
        window=(-5.0, 5.0, -5.0, 5.0),
    ),
    "plateau": _landscape(
        "A plateau",
        "1 - exp(-(x^2 + y^2)/2)",
        0.3,
        300,
        start=(-3.0, -2.4),
        window=(-4.0, 3.0, -3.5, 3.0),
    ),
    "two-dips": _landscape(
        "A small dip beside a deep one",
        "(x^2 + y^2)/20 - exp(-2((x + 2)^2 + y^2)) - 3exp(-((x - 1)^2 + y^2)/2)",
        0.2,
        150,
        start=(-4.0, 1.2),
        window=(-4.5, 4.0, -3.0, 3.0),
    ),
}
ON_DATA = tuple(name for name, preset in PRESETS.items() if "f" not in preset.values)
