import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from benchmarks.harness import ROOT
from gd_lab import show
from gd_lab.cli import lab
from gd_lab.notebook.keywords import settings_of
from gd_lab.settings import TABLE, from_query
from gd_lab.text.names import short
from tests.export.runs import HOSTILE_NAMES
from tests.notebook.outputs import X, Y, document, notes, readout, scene

WIDE = np.random.default_rng(1).normal(size=(400, 50))


def test_importing_loads_nothing_and_showing_never_loads_streamlit():
    script = (
        "import sys, gd_lab; assert 'numpy' not in sys.modules and 'show' in dir(gd_lab);"
        "gd_lab.show([1, 2, 3], [2, 4, 7]); assert 'streamlit' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)


def test_it_plays_the_run_that_the_command_makes(tmp_path):
    pd.DataFrame({"x": X, "y": Y}).to_csv(file := tmp_path / "rows.csv", index=False)
    flags = ["run", f"--file={file}", "--solver=sgd", "--t0=5", "--t1=50", "--json"]
    facts = json.loads(CliRunner().invoke(lab, flags).output)
    shown = readout(show(X, Y, solver="sgd", t0=5, t1=50))
    assert shown["step"][-1] == facts["steps"]
    assert [shown["θ₀"][-1], shown["θ₁"][-1]] == pytest.approx(facts["theta"], rel=1e-6)


@pytest.mark.parametrize(
    "given",
    [list, tuple, pd.Series, pd.Index, np.ma.array, np.c_.__getitem__, lambda v: list(map(str, v))],
)
def test_any_kind_of_column_gives_the_same_output(given):
    assert show(given(X), given(Y)) == show(X, Y)


def test_pandas_columns_are_paired_by_position_and_keep_their_names():
    frame = pd.DataFrame({"hours": X, 1960: X**2, "score": Y}, index=range(30, 0, -1))
    said = repr(show(frame[["hours", 1960]], frame["score"].reset_index(drop=True)))
    assert re.search("score = .* × hours .* × “1960”", said)
    assert re.findall(r"\d\.\d+", said) == re.findall(r"\d\.\d+", repr(show(np.c_[X, X**2], Y)))


@pytest.mark.parametrize("name", [*HOSTILE_NAMES, "'></iframe><b>&amp;"])
def test_a_name_stays_text(name):
    def tags(name):
        return re.findall(r"<\w+", document(show(pd.Series(X, name=name), Y, epochs=3)))

    assert tags(name) == tags("z")


def test_a_name_is_escaped_once():
    output = show(pd.Series(X, name="a &amp; <b>"), Y)
    assert short("a &amp; <b>") in repr(output)
    assert "a &amp;amp; &lt;b&gt;" in document(output)


def test_words_dates_and_classes_are_read_as_in_a_file():
    days = pd.date_range("2020-01-01", periods=30)
    frame = pd.DataFrame({"day": days, "size": pd.Categorical(["S", "M", "L"] * 10)})
    output = show(frame, pd.Series(["no", "yes"] * 15, name="sold"), epochs=5)
    assert re.search(r"P\(sold = yes\) = σ\(.* day .*\[size = M\] .*\[size = S\]", repr(output))
    assert "Dates count as days" in notes(output)
    assert show(days, Y) == show([day.date() for day in days], Y)
    assert "σ(" in repr(show(X, Y > 7))


@pytest.mark.parametrize("gap", [np.nan, None, pd.NA, np.inf])
def test_rows_with_a_gap_are_left_out_and_counted(gap):
    output = show([*X, gap], [*Y, 1])
    assert repr(output) == repr(show(X, Y))
    assert "Without 1 row: “x” is " in notes(output)


def test_a_column_of_ones_is_the_intercept():
    assert show(np.c_[np.ones(30), X], Y) == show(X, Y)


@pytest.mark.parametrize(
    ("x", "y", "said"),
    [
        (X, Y[1:], r"one row for each value of y. x has shape \(30,\), and y has shape \(29,\)"),
        (np.array([X, X]), Y, "transpose it"),
        (X, np.c_[Y, Y], "y must be one column"),
        (X, None, "Give both x and y"),
        ("hours", Y, "Give both x and y"),
        (3, 4, "x must be a list"),
        (X[:, None, None], Y, r"has shape \(30, 1, 1\)"),
        ([[1, 2], [3]], [1, 2], "not all of one length"),
        ([], [], "at least two rows"),
        (np.ones((30, 60)), Y, "at most 50 columns"),
        (np.ones(30), Y, "constant"),
        (X * 1j, Y, "real numbers"),
        ([*X[1:], "?"], Y, "holds text, such as “\\?”"),
        (X, ["a", "b", "c"] * 10, "3 classes"),
        (X * np.nan, Y, "No row has a number"),
    ],
)
def test_wrong_data_is_refused_with_its_cause(x, y, said):
    with pytest.raises(ValueError, match=said):
        show(x, y)


@pytest.mark.parametrize(
    ("values", "query"),
    [
        ({"eta": np.float64(0.1), "epochs": 1e3, "tol": None}, "eta=0.1&epochs=1000"),
        ({"eta": "0.1", "scale": "on", "start": "1,2"}, "eta=0.1&scale=on&start=1,2"),
        ({"scale": np.False_, "present": True}, "scale=off&present=1"),
        ({"start": [[1], [2]]}, "start=1,2"),
        ({"start": pd.Series([1, 2])}, "start=1,2"),
        ({"f": "x^2", "start": np.array(3)}, "f=x^2&start=3"),
        ({"lambda_": 2}, "lambda=2"),
        ({"strength": 2}, "lambda=2"),
        ({"lambda": 2}, "lambda=2"),
        ({"point": (0, 1, 2), "skip": 3}, "point=0,1,2&skip=3"),
        ({"point": [(0, 1, 2), "1,2,3"], "skip": [3, 4]}, "point=0,1,2&point=1,2,3&skip=3&skip=4"),
    ],
)
def test_a_setting_is_a_python_value_or_its_text(values, query):
    assert settings_of(values) == from_query(query)


def test_every_setting_takes_its_own_default():
    assert settings_of({name: each.default for name, each in TABLE.items()}).given == {}


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"epoch": 3}, "no setting “epoch”. Did you mean epochs"),
        ({"alpha": 3}, "eta, the learning rate, or lambda_"),
        ({"qqq": 3}, "It takes preset, "),
        ({"eta": -1}, "eta must be a positive number"),
        ({"epochs": True}, "epochs must be a whole number"),
        ({"lambda_": 1, "strength": 2}, "given twice"),
        ({"start": [1, 2, 3]}, "start needs 2 numbers"),
        ({"f": "x^2"}, "Give x and y, or f, but not both"),
        ({"data": "houses"}, "but not both"),
        ({"data": pd.DataFrame({"x": X})}, "data must be"),
        ({"cost": "log"}, "two classes"),
    ],
)
def test_a_wrong_setting_is_refused_with_its_cause(values, said):
    with pytest.raises(ValueError, match=said):
        show(X, Y, **values)


def test_it_needs_no_arrays():
    assert scene(show(f="x^2", start=3))["kind"] == "landscape"
    assert scene(show(data="houses"))["kind"] == "features"
    assert "b = " in repr(show(table="a,b,c;1,2,5;2,5,1;3,5,0", x="c", y="b"))


@pytest.mark.parametrize("values", [{"eta": 0.9}, {"eta": 1e-4, "epochs": 5}])
def test_a_failed_run_gives_a_fix_that_can_be_pasted(values):
    fix = re.search(r"Fix: (.*?)\.( |$)", notes(show(X, Y, **values)))[1]
    assert "Converged" in repr(show(X, Y, **values | eval(f"dict({fix})")))


@pytest.mark.parametrize(
    ("rows", "values"),
    [
        ((X, Y), {"solver": "sgd", "epochs": 60_000, "surface": True, "residuals": True}),
        ((WIDE[:, 0], WIDE[:, 1]), {"solver": "minibatch", "rule": "adam", "epochs": 100}),
        ((WIDE + 1e4, WIDE[:, 0] + 1e6), {"solver": "sgd", "epochs": 100, "holdout": 0.2}),
        ((WIDE[:, :2], WIDE[:, 2] > 0), {"solver": "sgd", "epochs": 10, "holdout": 0.2}),
        ((X, Y), {"degree": 15, "solver": "sgd", "epochs": 1000}),
        ((WIDE, WIDE[:, 0]), {"path": 1e3 + np.random.default_rng(2).normal(size=(50_000, 51))}),
        (
            (),
            {"f": "sin(9x) cos(9y)", "surface": True, "pin": [f"eta=0.0{n}" for n in range(1, 7)]},
        ),
    ],
)
def test_an_output_is_at_most_two_and_a_half_megabytes_in_a_saved_notebook(rows, values):
    lines = show(*rows, **values)._repr_html_().splitlines(keepends=True)
    assert len(json.dumps(lines, indent=7, ensure_ascii=False).encode()) <= 2_500_000


def test_the_example_is_stored_without_outputs():
    cells = json.loads((ROOT / "docs/example.ipynb").read_text(encoding="utf-8"))["cells"]
    assert not any(cell.get("outputs") for cell in cells)
