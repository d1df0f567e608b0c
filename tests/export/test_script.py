import io
import json
import subprocess
import sys
from contextlib import redirect_stdout
from urllib.parse import urlencode

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gd_core.datasets import line
from gd_core.rules import RULES
from gd_core.sampling import SAMPLINGS
from gd_lab.export import files, save
from gd_lab.settings.presets import ON_DATA
from tests.export.runs import HOSTILE_NAMES, experiment, named, of_columns

X = line(30).x[:, 0]
AWKWARD = {
    "duplicate": of_columns(X, X),
    "constant": of_columns(X, np.full(30, 0.1)),
    "zeros": of_columns(np.zeros(30)),
    "unix times": of_columns(1.7e9 + 100 * X),
    "wide": of_columns(*X.reshape(10, 3)),
}


def source(run):
    return files(run, "run.py")["run.py"].decode()


def assert_ends_at(output, theta, atol=1e-14):
    printed = json.loads(output.splitlines()[-1].removeprefix("theta = "))
    np.testing.assert_allclose(printed, theta, rtol=5e-9, atol=atol)


def assert_repeats(run, atol=1e-14):
    with redirect_stdout(io.StringIO()) as output:
        exec(source(run), {})
    assert_ends_at(output.getvalue(), run.theta, atol)


def output_of(script):
    command = [sys.executable, "-I", script]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


OPTIONS = {
    "data": ["line", "insurance", "far", "curve", "houses"],
    "rows": [23, 40],
    "degree": [1, 1, 3],
    "holdout": [0, 0.2],
    "solver": ["batch", "sgd", "minibatch"],
    "batch": [7, 20, 500],
    "sampling": SAMPLINGS,
    "schedule": ["constant", "decay", "invscaling"],
    "eta": ["auto", 0.003, 0.1],
    "t0": [0.5],
    "t1": [30.5],
    "first_t": [0, 1],
    "rule": [*RULES],
    "beta": [0.9, 0.5],
    "epochs": [2, 25],
    "tol": ["off", 0, 0.05],
    "cost": ["mse", "half"],
    "scale": ["on", "off"],
    "seed": [42, 7],
}


@settings(max_examples=250)
@given(st.fixed_dictionaries({name: st.sampled_from(v) for name, v in OPTIONS.items()}))
def test_any_settings_give_the_same_theta(values):
    assert_repeats(experiment(urlencode(values)))


@pytest.mark.parametrize("preset", ON_DATA)
def test_every_preset_gives_the_same_theta(preset):
    assert_repeats(experiment(f"preset={preset}"))


@pytest.mark.parametrize("solver", ["batch", "sgd", "minibatch"])
def test_a_given_start_is_in_the_units_of_the_data(solver):
    assert_repeats(experiment(f"data=insurance&scale=on&start=5,-1&epochs=2&solver={solver}"))


@pytest.mark.parametrize("solver", ["batch", "sgd", "minibatch"])
@pytest.mark.parametrize("query", ["eta=30", "eta=0.05&tol=0.01", "eta=0.2&tol=1e-15"])
def test_a_run_that_ends_early_ends_at_the_same_step(solver, query):
    run = experiment(f"{query}&epochs=2000&solver={solver}")
    assert run.steps < 2000 * run.batches.per_epoch
    assert_repeats(run)


@pytest.mark.parametrize("rule", ["rmsprop", "adam"])
@pytest.mark.parametrize("solver", ["batch", "minibatch&sampling=ordered&batch=50"])
def test_a_chaotic_run_ends_within_two_steps_of_the_same_theta(rule, solver):
    run = experiment(f"rule={rule}&solver={solver}&eta=0.01&epochs=2500")
    assert_repeats(run, atol=0.02)


@pytest.mark.parametrize("data", AWKWARD)
@pytest.mark.parametrize("query", ["solver=svd", "scale=on", "scale=on&rule=adagrad&eta=1"])
def test_awkward_columns_give_the_same_theta(data, query):
    assert_repeats(experiment(f"{query}&epochs=50", AWKWARD[data]))


@pytest.mark.parametrize("data", ["far", "insurance", "outlier", "line&rows=5"])
def test_svd_of_a_high_degree_gives_the_same_theta(data):
    assert_repeats(experiment(f"solver=svd&degree=10&data={data}"))


def test_a_simple_run_has_only_the_textbook_lines():
    assert source(experiment("preset=batch")).split("])\n\n", 1)[1].splitlines()[:9] == [
        "X = np.column_stack([np.ones(len(y)), x])",
        "m, d = X.shape",
        "",
        "rng = np.random.RandomState(42)",
        "theta = rng.randn(d)",
        "eta = 0.1",
        "for t in range(1000):",
        "    gradient = 2 / m * X.T @ (X @ theta - y)",
        "    theta = theta - eta * gradient",
    ]
    assert "theta = np.linalg.lstsq(X, y" in source(experiment("preset=svd"))
    assert "stalled" in source(experiment("preset=sklearn"))
    assert "def " not in source(experiment("preset=batch"))


def test_a_script_defines_the_functions_that_its_run_calls_and_no_others():
    script = source(experiment("rule=adam&t0=5&t1=50&tol=0.01&epochs=100"))
    assert [text for text in script.splitlines() if text.startswith("def ")] == [
        "def decay(t0, t1, first_t=0):",
        "def adam(g, v, s, t, beta):",
        "def stalling(loss, best, stalled, tol):",
    ]
    assert "# both began at 0" in script
    assert ">>>" not in script


@pytest.mark.parametrize("data", ["line", "houses"])
def test_large_data_is_read_from_beside_the_script(tmp_path, data):
    run, script = experiment(f"data={data}&rows=3000&epochs=5"), tmp_path / "it's a run.py"
    save(run, script)
    assert script.stat().st_size < 2000
    assert (tmp_path / "it's a run-data.csv").exists()
    assert_ends_at(output_of(script), run.theta)


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_a_name_is_only_ever_a_comment(tmp_path, name):
    run = named(name)
    save(run, tmp_path / "run.py")
    assert_ends_at(output_of(tmp_path / "run.py"), run.theta)
    code = [text for text in source(run).splitlines() if not text.startswith("#")]
    assert code == source(named("z")).replace("# x is 'z'; y is 'z'.\n", "").splitlines()


@pytest.mark.parametrize("penalty", ["none", "ridge", "lasso"])
@pytest.mark.parametrize(
    "query",
    [
        "data=exam&eta=0.3",
        "data=classes&solver=minibatch&rule=adam&scale=on&eta=0.1&tol=0.001",
        "data=outlier&cost=mae&solver=sgd&t0=2&t1=40",
        "data=houses&cost=half&rule=momentum&scale=on&eta=0.1",
    ],
)
def test_a_script_repeats_a_run_on_any_cost_and_penalty(query, penalty):
    run = experiment(f"{query}&epochs=30&penalty={penalty}&lambda=0.05")
    with redirect_stdout(io.StringIO()) as output:
        exec(source(run), {})
    assert float(output.getvalue().split()[2]) == pytest.approx(run.cost, rel=1e-9)
    assert_ends_at(output.getvalue(), run.theta)


@pytest.mark.parametrize("query", ["", "data=houses&scale=on", "data=curve&degree=6&cost=half"])
def test_a_script_solves_ridge_exactly(query):
    assert_repeats(experiment(f"{query}&solver=svd&penalty=ridge&lambda=3"))
