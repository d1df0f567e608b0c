"""A closer look at any step, and what the board and the arrows say there."""

import re

import numpy as np
import pytest

from gd_core.datasets import line
from gd_core.rules import RULES
from gd_lab.runs import race
from gd_lab.runs.experiment import with_every_step
from gd_lab.scenes import compare, descend, features
from gd_lab.settings import from_query
from gd_lab.text.rule_working import working
from tests.scenes.test_scenes import closer, experiment, numbers

SGD = "solver=sgd&eta=0.01&epochs=50"


def boards(query, step):
    return descend.scene(closer(experiment(query), step), from_query(query)).worked_steps["by_step"]


def sum_of(board):
    """New θ, old θ, η and the direction."""
    (at,) = (i for i, text in enumerate(board["lines"]) if str(text).startswith("new θ"))
    found = numbers(board["lines"][at + 1].replace(" − ", " "))
    return found[:2], found[2:4], found[4], np.array(found[5:])


@pytest.mark.parametrize("view", [descend, features])
@pytest.mark.parametrize("step", [400, 3999, 4984])
def test_a_closer_look_adds_real_steps_and_moves_nothing_else(view, step):
    run, settings = experiment(SGD), from_query(SGD)
    far, near = view.scene(run, settings), view.scene(closer(run, step), settings)
    assert set(near.steps) == set(far.steps) | set(range(step - 12, step + 13))
    assert near.run == far.run
    assert [panel.layout for panel in near.panels] == [panel.layout for panel in far.panels]
    assert near.times[np.isin(near.steps, far.steps)] == pytest.approx(far.times)


@pytest.mark.parametrize("clock", ["steps", "epochs", "rows"])
def test_a_race_can_be_stepped_through_every_moment_at_which_a_run_steps(clock):
    queries = [SGD, "solver=minibatch&batch=30&eta=0.01&epochs=900", "eta=0.1&epochs=700"]
    runs, settings = [experiment(query) for query in queries], from_query(f"clock={clock}")
    every = [race.clock_counts(run, clock, np.arange(run.steps + 1)) for run in runs]
    moments, far = np.unique(np.concatenate(every)), compare.scene(runs, settings)
    for tick in far.ticks[[-300, -100, -5]]:
        steps = [np.searchsorted(own, tick, side="right") - 1 for own in every]
        assert [race.steps_done(run, clock, tick) for run in runs] == steps
        near = compare.scene(list(map(closer, runs, steps)), settings)
        frame, moment = np.searchsorted(near.ticks, tick), np.searchsorted(moments, tick)
        assert list(near.ticks[frame - 1 : frame + 2]) == list(moments[moment - 1 : moment + 2])
        assert near.joined[frame : frame + 2].all()
        assert near.run == far.run
    assert np.all(np.diff(np.searchsorted(moments, far.ticks))[far.joined[1:] == 1] == 1)


@pytest.mark.parametrize("rule", RULES)
def test_boards_chain_and_each_ones_direction_makes_its_step(rule):
    made = boards(f"{SGD}&rule={rule}", 800)
    for step in (2, 12, *range(789, 813)):
        new, old, eta, direction = sum_of(made[step])
        assert old == sum_of(made[step - 1])[0]
        assert new == pytest.approx(old - eta * direction, abs=2e-5)


def test_adams_board_has_the_papers_moments():
    data, theta, v, s = line(), np.zeros(2), 0, 0
    X = np.c_[np.ones(100), data.x]
    for t in range(1, 201):
        g = 2 / 100 * X.T @ (X @ theta - data.y)
        v, s = 0.9 * v + 0.1 * g, 0.999 * s + 0.001 * g**2
        mean, square = v / (1 - 0.9**t), s / (1 - 0.999**t)
        theta = theta - 0.01 * mean / (square**0.5 + 1e-8)
    lines = boards("rule=adam&eta=0.01&epochs=300&start=0,0", 200)[200]["lines"]
    said = {text.split(" = ")[0]: numbers(text.split(" = ")[-1]) for text in lines[1:]}
    for name, value in {"v": v, "s": s, "mean": mean, "square": square}.items():
        assert said[name] == pytest.approx(value, rel=1e-5)


def capped(g, v, s, t, beta):
    if t > 1:
        g = np.clip(g, -1, 1)
    return g, v, s


def test_a_rule_that_branches_is_shown_as_a_call():
    lines = working(capped, (np.array([5.0, 0.5]), np.zeros(2), np.zeros(2), 2, 0.9), 3)
    assert lines[-1] == "direction = capped(g, v, s, t, β)[0] = (1, 0.5)"


def test_a_standardised_board_leads_to_the_readouts_theta():
    query = "scale=on&eta=0.1&epochs=9"
    made = descend.scene(experiment(query), from_query(query))
    board, x = made.worked_steps["by_step"][3], line().x
    mean, std, *theta = numbers(re.sub(r" − |\. ", " ", board["lines"][-1]))
    assert (mean, std) == pytest.approx((x.mean(), x.std()), rel=1e-5)
    read = made.readout[3:5]
    assert theta == pytest.approx([each["values"][3] for each in read], rel=1e-5)
    assert "standardised" in board["title"]
    assert "data's units" in read[0]["label"]


def arrows(query):
    run = with_every_step(experiment(query), 1000)
    mark = descend.scene(run, from_query(query)).worked_steps["marks"]["full"]
    points = np.column_stack([mark["x"], mark["y"]]).reshape(-1, 5, 2)
    return points - points[:, :1], np.diff(run.record.path, axis=0)


@pytest.mark.parametrize("query", ["preset=batch", "schedule=decay&t0=2&t1=20&epochs=200"])
def test_an_arrow_is_in_proportion_to_its_step(query):
    drawn, steps = arrows(query)
    assert drawn[:, 1] == pytest.approx(steps * drawn[0, 1, 0] / steps[0, 0], abs=1e-9)
    assert np.abs(drawn[-1]).max() < 0.01 * np.abs(drawn[0]).max()


def test_a_start_at_the_optimum_has_no_arrow():
    slope, intercept = np.polyfit(line().x[:, 0], line().y, 1)
    assert np.abs(arrows(f"start={intercept},{slope}&eta=0.1&epochs=5")[0]).max() < 1e-6


@pytest.mark.parametrize(
    "query",
    [
        "solver=minibatch&batch=500&rows=20000&eta=0.01&epochs=200&rule=adam&scale=on",
        "solver=minibatch&batch=100&rows=1000&eta=0.01&epochs=1000&scale=on&rule=adam",
    ],
)
def test_a_closer_look_is_under_300_kb(query):
    assert len(descend.scene(closer(experiment(query), 700), from_query(query)).encode()) < 290_000


@pytest.mark.parametrize("view", [descend, features])
def test_without_a_server_a_scene_can_hold_every_step(view):
    made = view.scene(with_every_step(experiment(SGD), 5000), from_query(SGD))
    assert list(made.steps) == list(range(5001))
