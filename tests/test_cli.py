"""`gd-lab run`, as a user calls it."""

import json
import subprocess
import sys

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error

from gd_core.datasets import line
from gd_lab import cli
from gd_lab.settings import names_in
from gd_lab.settings.presets import PRESETS

LINE_FIT = (3.8115614991, 3.2389235194)


@pytest.fixture
def command(monkeypatch, capsys):
    """The exit code, standard output and standard error of `gd-lab` with these arguments."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["gd-lab", *map(str, arguments)])
        try:
            cli.main()
        except SystemExit as stop:
            return stop.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return call


@pytest.fixture
def facts(command):
    """The JSON of a run that must succeed. A NaN or an infinity in it fails the test."""

    def call(flags, *more):
        code, out, err = command("run", "--json", *flags.split(), *more)
        assert (code, err) == (0, "")
        return json.loads(out, parse_constant=pytest.fail)

    return call


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "flats.csv"
    rows = ["a,30,1,95", "b,45,3,160", "c,NA,2,120", "d,60,2,170", "e,82,4,260", "f,90,3,255"]
    path.write_text("\n".join(["name,floor area,rooms,price", *rows]))
    return path


def as_flags(settings):
    lists = {name: v if isinstance(v, list) else [v] for name, v in settings.items()}
    return [f"--{name.replace('_', '-')}={v}" for name, values in lists.items() for v in values]


@pytest.mark.parametrize(
    "flags, theta, steps",
    [
        ("--preset svd", LINE_FIT, 0),
        ("--preset batch", LINE_FIT, 1000),
        ("--preset sgd", (3.7746019847, 3.3003975716), 5000),
        ("--preset sgd --data-seed 42", (4.2107601138, 2.7485607938), 5000),
        ("--preset minibatch", (3.8053659100, 3.2542480844), 250),
        ("--preset sklearn --sampling ordered", (3.8666562252, 3.3506801399), 1100),
        ("--preset insurance", (19.87989048, 3.41629794), 10_000),
    ],
)
def test_a_preset_gives_the_figures_that_courses_print(facts, flags, theta, steps):
    run = facts(flags)
    assert run["theta"] == pytest.approx(theta, abs=1e-8)
    assert run["steps"] == steps


def test_the_insurance_preset_looks_flat_and_is_unfinished(facts):
    run = facts("--preset insurance")
    assert run["cost"] == pytest.approx(625.374285, abs=1e-6)
    assert facts("--preset insurance --eta 1e-200")["cost"] == pytest.approx(5903.2076, abs=1e-4)
    assert run["eta_limit"] == pytest.approx(0.00188362888, abs=1e-11)
    assert run["condition"] == pytest.approx(2100.74, abs=0.005)
    assert run["outcome"] == "unfinished"
    assert all(word in run["advice"][0]["text"] for word in ("narrow", "19.88", "19.99"))


@pytest.mark.parametrize(
    "flags, outcome, words",
    [
        ("--preset too-slow", "unfinished", "far too small"),
        ("--preset zigzag", "unfinished", "zigzags"),
        ("--preset diverges", "diverged", "above this data's limit"),
        ("--preset sgd --eta 0.1", "unfinished", "noise floor"),
        ("--eta 1e250", "diverged", "above this data's limit"),
        ("--degree 10", "unfinished", "SVD"),
    ],
)
def test_a_failure_says_why_and_its_fixes_work_as_flags(facts, flags, outcome, words):
    run = facts(flags)
    assert run["outcome"] == outcome and words in run["advice"][0]["text"]
    for advice in run["advice"]:
        mended = facts(flags, *as_flags(advice["fix"]))
        assert (mended["outcome"], mended["advice"]) == ("converged", [])


@pytest.mark.parametrize(
    "flags",
    [
        *(f"--preset {name}" for name in PRESETS),
        "--data far --solver sgd",
        "--data houses --x 0 --x 2 --solver minibatch --rule adam",
        "--data curve --degree 3 --holdout 0.3 --start -1,0,0.5,2",
        "--point 3,1.5,20 --point 100,0,0 --t0 3 --tol 1e-4",
    ],
)
def test_the_settings_given_back_as_flags_repeat_the_run(facts, flags):
    run = facts(flags)
    assert "auto" not in run["settings"].values()
    again = facts("", *as_flags(run["settings"]))
    # A fix also spells out what was on auto, and this time nothing is.
    for first, second in zip(run.pop("advice"), again.pop("advice"), strict=True):
        assert first["text"] == second["text"] and first["fix"].items() >= second["fix"].items()
    assert again == run


def test_a_file_is_fitted_by_header_or_position_and_its_settings_repeat_the_run(facts, file):
    run = facts("--x 1 --x rooms --y price", "--file", file)
    X = np.array([[1, 30, 1], [1, 45, 3], [1, 60, 2], [1, 82, 4], [1, 90, 3]])
    assert run["exact_theta"] == pytest.approx(np.linalg.lstsq(X, [95, 160, 170, 260, 255])[0])
    assert (run["rows_used"], run["rows_skipped"], run["outcome"]) == (5, 1, "converged")
    assert facts("", *as_flags(run["settings"])) == run


def test_an_infinite_condition_number_is_null_and_has_a_note(facts):
    run = facts("--rows 3 --degree 5 --solver svd")
    assert run["condition"] is None
    assert "6 coefficients for 3 rows" in run["notes"][-1]


def test_scaling_is_learned_on_the_training_rows_only(facts):
    data, held = line(), np.random.RandomState(20).permutation(100) < 30
    x, y = data.x[~held, 0], data.y[~held]
    # Standardised by these very rows, the bowl is round, and one step at η = 0.5 is exact.
    run = facts("--holdout 0.3 --scale on --eta 0.5 --epochs 1")
    slope, intercept = np.polyfit(x, y, 1)
    errors = intercept + slope * data.x[held, 0] - data.y[held]
    assert run["rows_used"] == 70
    assert run["theta"] == pytest.approx([intercept, slope], rel=1e-12)
    assert run["held_out_cost"] == pytest.approx(np.mean(errors**2), rel=1e-12)


def test_the_summary_gives_the_outcome_the_exact_answer_and_the_fix(command):
    code, out, _ = command("run", "--preset", "diverges")
    assert code == 0
    assert all(part in out for part in ("Diverged", "3.811561499", "0.44964854", "Fix: --"))


def test_help_names_every_flag(command):
    assert all(word in command("--help")[1] for word in ("--port", "--host", "run"))
    flags = [f"--{name.replace('_', '-')} " for name in names_in("data", "file", "run")]
    code, out, _ = command("run", "--help")
    assert code == 0 and all(flag in out for flag in [*flags, "--file", "--json"])


@pytest.mark.parametrize(
    "flags, words",
    [
        ("--eta -1", "eta must be a positive number"),
        ("--eta nan", "eta must be a positive number"),
        ("--solver newton", "one of batch, sgd, minibatch, svd"),
        ("--start 1,2,3", "start needs 2 numbers"),
        ("--solver sgd --epochs 1000000", "epochs can be at most 20,000"),
        ("--speed 3", "--speed"),
        ("--data file", "--file"),
        ("--file {file}.missing", "No such file"),
        ("--file {file} --x size", "floor area"),
        ("--file {file} --x name --y price", "name"),
        ("--file {file} --x 1 --x 2 --y 3 --degree 2", "needs a single x"),
    ],
)
def test_bad_input_exits_2_with_one_message(command, file, flags, words):
    code, out, err = command("run", "--json", *(part.format(file=file) for part in flags.split()))
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert words in err


def test_a_run_imports_none_of_the_slow_packages():
    arguments = [sys.executable, "-X", "importtime", "-m", "gd_lab", "run", "--preset", "batch"]
    done = subprocess.run(arguments, capture_output=True, check=True, encoding="utf-8")
    imported = {row.split("|")[-1].strip() for row in done.stderr.splitlines()}
    assert "numpy" in imported and not imported & {"streamlit", "pandas", "plotly", "numpy.ma"}


def test_a_text_column_is_fitted_scored_and_exported_as_scikit_learn_would(facts, tmp_path):
    random, path, script = np.random.default_rng(0), tmp_path / "birds.csv", tmp_path / "fit.py"
    wing, kind = random.uniform(170, 230, 40).round(1), random.choice(["c", "a", "b"], 40)
    mass = (40 * wing + 300 * (kind == "c") + random.normal(0, 200, 40)).round()
    rows = (f"{w},{k},{m}" for w, k, m in zip(wing, kind, mass, strict=True))
    path.write_text("\n".join(["wing,kind,mass", *rows]))
    x = np.column_stack([wing, kind == "b", kind == "c"])
    model = LinearRegression().fit(x, mass)

    run = facts("--x wing --x kind --y mass --solver svd --cost half --file", path)
    assert run["terms"] == ["wing", "kind = b", "kind = c"]
    assert run["theta"] == pytest.approx([model.intercept_, *model.coef_])
    assert run["r2"] == pytest.approx(model.score(x, mass))
    assert run["rmse"] == pytest.approx(root_mean_squared_error(mass, model.predict(x)))
    assert run["accuracy"] is None
    assert facts("--file", path, "--export", script, *as_flags(run["settings"])) == run
    printed = subprocess.check_output([sys.executable, script], text=True)
    assert f"{model.coef_[2]:.8f}"[:6] in printed


@pytest.mark.parametrize("flags", [("--table", "a,b;2,50;5,65;3,55"), ("--data", "marks")])
def test_a_table_or_a_class_file_is_fitted_and_its_settings_repeat_it(command, class_files, flags):
    facts = json.loads(command("run", *flags, "--json")[1])
    assert facts["exact_theta"] == pytest.approx([40, 5])
    again = [f"--{name.replace('_', '-')}={value}" for name, value in facts["settings"].items()]
    assert json.loads(command("run", *again, "--json")[1])["theta"] == facts["theta"]


def test_a_file_and_a_table_together_are_refused(command, class_files):
    code, _, error = command("run", "--file", class_files / "marks.csv", "--table", "a,b;1,2;2,4")
    assert (code, error) == (2, "gd-lab: Give --file or --table, not both.\n")


def test_a_formula_takes_the_place_of_data(command):
    book = ("--f", "x^2", "--start", 10, "--eta", 0.2)
    facts, fit = (json.loads(command("run", *flags, "--json")[1]) for flags in (book, ()))
    assert (facts["outcome"], facts["ended_at"], fit["ended_at"]) == ("converged", "minimum", None)
    assert facts.keys() == fit.keys()
    early = json.loads(command("run", *book, "--epochs", 10, "--json")[1])
    assert (early["theta"], early["ended_at"]) == ([pytest.approx(0.060466176)], None)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--f", "x +"), "At character 4"),
        (("--f", "9^9^9^9 x"), "cannot be computed"),
        (("--f", "x^2", "--data", "exam"), "not both"),
        (("--f", "x^2", "--start", "1,2"), "one number"),
        (("--f", "x^2", "--window", "1,2,3,4"), "2 numbers"),
    ],
)
def test_a_bad_formula_or_start_is_refused(command, flags, said):
    code, _, error = command("run", *flags)
    assert code == 2
    assert said in error
