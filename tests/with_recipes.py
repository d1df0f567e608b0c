"""Checks that `test_recipes.py` runs on a copy of the lab with its rule and schedule added."""

import json
import subprocess
import sys

import numpy as np
import pytest

from gd_core.datasets import line
from gd_lab import cli
from tests.pages.conftest import Page

NEW = "rule=soft_sign&schedule=halving"
GIVEN = f"{NEW}&eta=0.3&t1=20&beta=0.5&epochs=40&scale=off"


def plain_loop(eta=0.3, t1=20, beta=0.5, epochs=40):
    """θ at the start and after each step."""
    data = line(100)
    X, v = np.c_[np.ones(100), data.x], 0
    path = [np.random.RandomState(42).randn(2)]
    for t in range(epochs):
        v = beta * v + 2 / 100 * X.T @ (X @ path[-1] - data.y)
        path.append(path[-1] - eta / 2 ** (t / t1) * v / (1 + abs(v)))
    return np.array(path)


@pytest.fixture
def run(monkeypatch, capsys):
    """What `gd-lab run` prints for the settings of a link."""

    def call(query, *more):
        flags = [part for pair in query.split("&") for part in f"--{pair}".split("=")]
        monkeypatch.setattr(sys, "argv", ["gd-lab", "run", *flags, *map(str, more)])
        cli.main()
        return capsys.readouterr().out

    return call


def test_the_command_takes_the_steps_of_a_plain_loop(run):
    np.testing.assert_allclose(json.loads(run(GIVEN, "--json"))["theta"], plain_loop()[-1])
    assert "0.3 · 0.5^(t / 20)" in run(GIVEN)


def test_auto_finds_a_rate_that_converges(run):
    facts = json.loads(run(f"{NEW}&scale=off", "--json"))
    used = {name: facts["settings"][name] for name in ("eta", "t1", "beta", "epochs")}
    assert facts["outcome"] == "converged"
    np.testing.assert_allclose(facts["theta"], plain_loop(**used)[-1])


@pytest.mark.parametrize("query", ["rule=soft_sign", "schedule=halving"])
@pytest.mark.parametrize("solver", ["batch", "minibatch"])
def test_each_converges_on_auto_without_the_other(run, query, solver):
    assert json.loads(run(f"{query}&solver={solver}", "--json"))["outcome"] == "converged"


def test_the_advice_mends_a_rate_that_dies_out(run):
    poor = f"{NEW}&eta=0.01&t1=2&epochs=40"
    facts = json.loads(run(poor, "--json"))
    assert facts["outcome"] == "unfinished"
    fix = "&".join(f"{name}={value}" for name, value in facts["advice"][0]["fix"].items())
    assert json.loads(run(f"{poor}&{fix}", "--json"))["outcome"] == "converged"


def test_the_script_prints_the_same_theta(run, tmp_path):
    run(GIVEN, "--export", tmp_path / "run.py")
    output = subprocess.check_output([sys.executable, "-I", tmp_path / "run.py"], text=True)
    np.testing.assert_allclose(json.loads(output.split("theta = ")[1]), plain_loop()[-1])


def test_the_table_holds_every_step_and_its_rate(run, tmp_path):
    run(GIVEN, "--export", tmp_path / "run.csv")
    table = np.genfromtxt(tmp_path / "run.csv", delimiter=",", names=True)
    np.testing.assert_allclose(np.c_[table["theta0"], table["theta1"]], plain_loop())
    np.testing.assert_allclose(table["eta"][1:], 0.3 / 2 ** (np.arange(40) / 20))


def assert_shows_the_last_theta(text):
    assert all(f"{value:.4g}" in text for value in plain_loop()[-1])


def test_the_exported_page_plays_the_run(run, tmp_path):
    run(GIVEN, "--export", tmp_path / "run.html")
    html = (tmp_path / "run.html").read_text(encoding="utf-8")
    scene = html.split('type="application/json"')[1].split(">", 1)[1].split("</script>")[0]
    assert json.loads(scene)["run"] == Page(GIVEN).scene["run"]
    assert "Soft sign" in scene


def test_the_menus_offer_both_and_bring_their_boxes():
    shown = Page()
    shown.app.session_state["more"] = True
    shown.run()
    assert not {"t1", "beta"} & shown.controls
    for menu, value, title in (
        ("rule", "soft_sign", "Soft sign"),
        ("schedule", "halving", "Halving"),
    ):
        assert title in shown.app.get_by_key(menu).options
        shown.app.session_state["more"] = True
        shown.choose(menu, value)
    assert {"eta", "t1", "beta"} <= shown.controls
    assert not {"t0", "first_t"} & shown.controls


@pytest.mark.parametrize(("typed", "kept"), [("eta", "t1"), ("t1", "eta")])
def test_typing_one_number_of_the_schedule_keeps_what_auto_chose_for_the_other(run, typed, kept):
    chosen = json.loads(run(NEW, "--json"))["settings"][kept]
    assert float(Page(NEW).type(typed, "0.5").url[kept]) == chosen


def test_descend_draws_the_run():
    shown = Page(GIVEN)
    assert shown.scene["kind"] == "descend"
    assert_shows_the_last_theta(shown.text + str(shown.tables))


def test_a_run_long_enough_for_a_process_of_its_own_is_drawn_too():
    shown = Page(f"{NEW}&eta=0.0001&t1=20000&beta=0.5&epochs=60000&scale=off")
    theta = plain_loop(eta=0.0001, t1=20000, epochs=60000)[-1]
    assert all(f"{value:.4g}" in shown.text + str(shown.tables) for value in theta)


def test_compare_races_it():
    shown = Page(f"{GIVEN}&pin=eta%3D0.1", "compare").press("Add the current run")
    assert_shows_the_last_theta(str(shown.scene["explanation"]["table"]))


def test_the_learning_rate_page_sweeps_its_eta():
    scene = Page(GIVEN, "learning_rate").scene
    assert scene["kind"] == "rates"
    assert "eta" in scene["rate_slider"].values()
    assert "t1: η has halved" in [trace.get("name") for trace in scene["panels"][2]["traces"]]
