import json

import numpy as np
import pandas as pd
import pytest

from gd_lab import show
from tests.notebook.outputs import X, Y, loop, notes, readout, scene

PATH = loop()


@pytest.mark.parametrize(("cost", "share"), [("mse", 1), ("half", 0.5)])
def test_every_theta_is_shown_with_its_true_cost(cost, share):
    shown, (b, w) = readout(show(X, Y, path=PATH, cost=cost)), np.array(PATH).T
    assert shown["step"].tolist() == list(range(51))
    assert np.allclose([shown["θ₀"], shown["θ₁"]], [b, w])
    assert np.allclose(shown["cost"], share * np.mean((b + np.outer(X, w) - Y[:, None]) ** 2, 0))


def test_a_path_is_drawn_in_its_own_units_where_the_lab_would_standardise():
    path = np.array(PATH) / [1, 1e4]
    track = scene(show(1e4 * X, Y, path=path))["panels"][1]["tracks"]["path"]
    assert np.allclose([track["x"], track["y"]], path.T)


@pytest.mark.parametrize(
    "given",
    [
        np.array,
        iter,
        pd.DataFrame,
        lambda path: np.array(path)[:, :, None],
        lambda path: [theta[:, None] for theta in path],
        lambda path: [theta[None] for theta in path],
        lambda path: [tuple(theta) for theta in path],
        lambda path: [path[0], *(theta[:, None] for theta in path[1:])],
        lambda path: list(np.array(path).T.copy().T),
    ],
)
def test_any_kind_of_path_gives_the_same_output(given):
    assert show(X, Y, path=given(PATH)) == show(X, Y, path=PATH)


def test_the_intercept_is_where_x_has_its_ones():
    ones, plain = np.ones(30), show(X, Y, path=PATH)
    assert show(np.c_[ones, X], Y, path=PATH) == plain
    assert show(np.c_[X, ones], Y, path=np.array(PATH)[:, ::-1]) == plain


@pytest.mark.parametrize(
    ("x", "y", "values"),
    [
        (X, Y, {"surface": True}),
        (X, Y, {"equal": True, "preset": "sgd", "penalty": "lasso", "lambda_": 0.1}),
        (X, Y > 7, {}),
        (X, X > 1, {}),
        (X, Y, {"degree": 2}),
        (np.c_[X, X**2], Y > 7, {}),
    ],
)
def test_nothing_is_said_of_a_rate_or_a_rule(x, y, values):
    d = 1 + values.get("degree", x.ndim)
    output = show(x, y, path=np.outer(np.arange(9), np.ones(d)), **values)
    texts = json.dumps(scene(output), default=lambda array: "", ensure_ascii=False)
    said = (repr(output) + notes(output) + texts).lower()
    words = ("η", "epoch", "gradient", "batch", "converged", "unfinished", "heading", "standardis")
    assert [word for word in words if word in said] == []


@pytest.mark.parametrize("kept", [lambda theta: theta, np.ravel, lambda theta: theta[:, 0]])
@pytest.mark.parametrize("first", [[], [np.zeros(2)]])
def test_a_path_of_one_array_is_told_why(kept, first):
    theta, path = np.zeros((2, 1)), [*first]
    for _ in range(5):
        theta -= 0.1
        path.append(kept(theta))
    with pytest.raises(ValueError, match=r"the same array.*theta\.copy\(\)"):
        show(X, Y, path=path)


def test_equal_copies_are_shown_with_the_likely_cause():
    assert "theta.copy()" in notes(show(X, Y, path=np.ones((5, 2))))
    assert "theta.copy()" not in notes(show(X, Y, path=[*PATH, PATH[-1]]))
    assert "theta.copy()" not in notes(show(X, Y, path=PATH[:1]))


@pytest.mark.parametrize("bad", [np.nan, -np.inf])
def test_a_nan_ends_it(bad):
    output = show(X, Y, path=[*PATH[:7], [1, bad], *PATH[7:]])
    assert "a NaN or an infinity at step 7" in repr(output)
    assert scene(output)["steps"][-1] == 6


@pytest.mark.parametrize("y", [Y, Y > 7])
def test_a_path_that_overflows_is_drawn_for_as_long_as_it_can_be(y):
    output = show(X, y, path=loop(eta=5, steps=1000))
    assert f"too large to draw from step {scene(output)['steps'][-1] + 1}." in repr(output)
    assert "Its cost went up" in notes(output) and "a NaN or an infinity at" in notes(output)


def test_a_swapped_intercept_is_pointed_out():
    path = np.array(loop(steps=500))
    assert "wrong place" in notes(show(X, Y, path=path[:, ::-1]))
    assert "wrong place" not in notes(show(X, Y, path=path))


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ([], "is empty"),
        (3, "must be a list"),
        (PATH[-1], "Collect θ at every step"),
        (PATH[-1][:, None], "Collect θ at every step"),
        ([5.0, 4.0, 3.0], r"path\[0\] is a single number"),
        (np.array(PATH).T, "transpose path"),
        (np.ones((9, 3)), r"shape \(2,\) or \(2, 1\).*path\[0\] has shape \(3,\)"),
        ([np.ones((2, 1)), np.ones((2, 30))], r"path\[1\].*\(30,\) array may have met"),
        ([PATH[0], "abc"], r"path\[1\] is not an array of numbers"),
        ([[np.nan, 0], [1, 1]], "The first θ of path holds a NaN"),
    ],
)
def test_a_wrong_path_is_refused_with_its_cause(path, said):
    with pytest.raises(ValueError, match=said):
        show(X, Y, path=path)


@pytest.mark.parametrize(
    ("rows", "values", "said"),
    [
        ((X, Y), {"eta": 0.1, "solver": "sgd"}, "leave out solver, eta"),
        ((X, Y), {"scale": True}, "give the standardised x"),
        ((X, Y), {"holdout": 0.2}, "which rows your loop saw"),
        ((), {"f": "x^2 + y^2"}, "and not f"),
        ((), {}, "needs the data"),
    ],
)
def test_settings_that_do_not_suit_a_path_are_refused(rows, values, said):
    with pytest.raises(ValueError, match=said):
        show(*rows, path=PATH, **values)
