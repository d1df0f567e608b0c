"""`descend` against a loop that shares no code with it, whichever way it takes its steps."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_core import Problem, decay, descend
from gd_core.least_squares import scan
from gd_core.sampling import SAMPLINGS
from tests.core.cases import BUILT_IN, powers_of_ten

LINEAR = ("plain", "momentum", "nesterov")


def textbook(x, y, t0, t1, size, epochs, sampling, seed, rule):
    X, m = np.column_stack([np.ones(len(y)), x]), len(y)
    rng = np.random.RandomState(seed)
    path, velocity = [rng.randn(X.shape[1])], 0
    for _ in range(epochs):
        order = rng.permutation(m) if sampling == "shuffle" else np.arange(m)
        for first in range(0, m, size):
            rows = order[first : first + size]
            if sampling == "replace":
                rows = [rng.randint(m) for _ in range(min(size, m))]
            gradient = 2 / len(rows) * X[rows].T @ (X[rows] @ path[-1] - y[rows])
            velocity = 0.5 * velocity + gradient
            move = {"plain": gradient, "momentum": velocity, "nesterov": gradient + velocity / 2}
            path.append(path[-1] - t0 / (len(path) - 1 + t1) * move[rule])
    return np.array(path)


def assert_same_path(x, y, *settings, scanning):
    t0, t1, size, epochs, sampling, seed, rule = settings
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scan, "pays", lambda *_: scanning)
        run = descend(
            Problem(x, y), decay(t0, t1), size, epochs, seed, sampling=sampling, rule=rule, beta=0.5
        )
    expected = textbook(x, y, *settings)
    assert run.path.shape == expected.shape
    # Measured against the size that θ has at each step, so that a large start hides nothing.
    sizes = np.abs(expected).max(axis=1, keepdims=True) + np.abs(y).max()
    assert np.max(np.abs(run.path - expected) / sizes) < 1e-11


@pytest.mark.parametrize("scanning", [True, False], ids=["scan", "loop"])
@given(
    m=st.integers(2, 40),
    k=st.integers(1, 5),
    unit=st.sampled_from([1e-9, 1e15]) | powers_of_ten(-9, 15),
    size=st.just(1) | st.integers(1, 45),
    epochs=st.integers(1, 40),
    sampling=st.sampled_from(SAMPLINGS),
    seed=st.integers(0, 2**32 - 1),
    rule=st.sampled_from(LINEAR),
)
def test_the_path_is_the_textbook_loops_in_any_units(
    scanning, m, k, unit, size, epochs, sampling, seed, rule
):
    rng = np.random.RandomState(seed)
    x = rng.rand(m, k)
    y = unit * (4 + x @ rng.randn(k) + rng.randn(m))
    assert_same_path(x, y, 5, 50, size, epochs, sampling, seed, rule, scanning=scanning)


@pytest.mark.parametrize("sampling", SAMPLINGS)
@pytest.mark.parametrize("size", [1, 7, 100])
@pytest.mark.parametrize("rule", LINEAR)
def test_a_run_carries_on_from_one_stretch_to_the_next(rule, sampling, size, monkeypatch):
    monkeypatch.setattr(scan, "_at_once", lambda *_: 37)
    data = BUILT_IN["line"]
    assert_same_path(data.x, data.y, 5, 50, size, size + 3, sampling, 42, rule, scanning=True)


def test_a_run_longer_than_a_stretch_is_the_textbook_loops():
    data, epochs = BUILT_IN["line"], scan.LINE_AT_ONCE // 98
    assert_same_path(data.x, 1e12 + data.y, 5, 50, 1, epochs, "replace", 42, "plain", scanning=True)
