import io

import numpy as np
import pandas as pd
import pytest

from gd_lab.export import files
from tests.export.runs import HOSTILE_NAMES, experiment, named


def sheet(run):
    return pd.read_csv(io.BytesIO(files(run, "run.csv")["run.csv"]), dtype=str).map(float)


def test_every_step_is_that_of_a_plain_loop():
    run = experiment("data=insurance&solver=sgd&t0=5&t1=50&epochs=10&scale=on")
    x, y = run.study.data.x[:, 0], run.study.data.y
    X, rng = np.c_[np.ones(63), (x - x.mean()) / x.std()], np.random.RandomState(42)
    theta, rows = rng.randn(2), []
    for t in range(631):
        slope, cost = theta[1] / x.std(), np.mean((X @ theta - y) ** 2)
        eta = 5 / (t - 1 + 50) if t else np.nan
        rows.append([t, np.ceil(t / 63), eta, theta[0] - slope * x.mean(), slope, cost])
        i = rng.randint(63)
        theta = theta - 5 / (t + 50) * 2 * X[i] * (X[i] @ theta - y[i])
    table = sheet(run)
    assert list(table) == ["step", "epoch", "eta", "theta0", "theta1", "cost"]
    np.testing.assert_allclose(table, rows, rtol=1e-10)


@pytest.mark.parametrize("query", ["preset=sklearn", "eta=50", "solver=svd&data=far"])
def test_the_last_row_is_the_result_to_the_last_digit(query):
    run = experiment(query)
    table = sheet(run)
    assert len(table) == run.steps + 1
    assert table.iloc[-1, 3:].tolist() == [*run.theta, run.cost]


def test_held_out_rows_add_their_cost():
    run = experiment("data=houses&holdout=0.3&cost=half&epochs=4")
    table, held = sheet(run), run.study.held_out
    errors = table.filter(like="theta").to_numpy() @ np.c_[np.ones(30), held.x].T - held.y
    np.testing.assert_allclose(table["held_out_cost"], np.mean(errors**2, axis=1) / 2)


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_no_name_reaches_a_sheet(name):
    for export, written in (("run.csv", "run.csv"), ("run.py", "run-data.csv")):
        assert files(named(name, 2500), export)[written] == files(named("x", 2500), export)[written]
