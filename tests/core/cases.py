"""Problems for the core's tests: the built-in ones, and random ones in any units."""

import numpy as np
from hypothesis import strategies as st

from gd_core import Problem
from gd_core.datasets import GENERATED, insurance

BUILT_IN = {name: make() for name, make in GENERATED.items() if name != "classes"} | {
    "insurance": insurance()
}
SOLVERS = ("batch", "sgd", "minibatch")


def built_in(name="line", **options):
    return Problem(BUILT_IN[name].x, BUILT_IN[name].y, **options)


def true_excess(x, y, theta):
    """(MSE − least MSE) / var(y), from the rows themselves and without the core."""
    x = np.reshape(x, (len(y), -1))
    spread = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
    X, centred = (x - x.mean(axis=0)) / spread, y - y.mean()
    best = X @ np.linalg.lstsq(X, centred)[0]
    return np.mean((theta[0] + x @ theta[1:] - y.mean() - best) ** 2) / (y.var() or 1)


def powers_of_ten(low, high):
    return st.floats(low, high).map(lambda power: 10.0**power)


@st.composite
def data(draw):
    """Noisy linear x and y: few rows or many, near zero or far, at times with a far-out row."""
    rng = np.random.RandomState(draw(st.integers(0, 10**6)))
    m, k = draw(st.sampled_from([3, 8, 21, 60, 200])), draw(st.sampled_from([1, 1, 1, 2, 4]))
    x = rng.randn(m, k)
    x[0] *= draw(st.sampled_from([1, 1, 1, 20]))
    y = x @ rng.randn(k) + draw(st.sampled_from([0, 0.3, 3])) * rng.randn(m)
    x = (x + draw(st.sampled_from([0, 2, 300]))) * draw(st.sampled_from([1, 1, 1e-9, 100, 1e7]))
    y = (y + draw(st.sampled_from([0, 5, 1000]))) * draw(st.sampled_from([1, 1, 1e-9, 1e4, 1e12]))
    return x, y
