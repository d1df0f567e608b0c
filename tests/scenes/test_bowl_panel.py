import numpy as np
import pytest

from gd_core.datasets import line
from gd_lab.scenes import compare, descend, features, rates
from tests.scenes.test_scenes import scene


def cost(intercepts, slopes):
    data = line()
    guesses = np.ravel(intercepts) + data.x * np.ravel(slopes)
    return np.mean((guesses - data.y[:, None]) ** 2, axis=0)


def bowl(query):
    return scene(descend, query).panels[1]


def metas(panel, mode):
    return [t["meta"] for t in panel.traces if t["mode"] == mode and "track" in t.get("meta", {})]


@pytest.mark.parametrize("query", ["preset=batch", "preset=zigzag", "preset=batch&start=90,-40"])
def test_a_value_is_the_cost_where_it_is_written(query):
    (values,) = (trace for trace in bowl(query).traces if "text" in trace)
    written = [float(text.replace(",", "")) for text in values["text"]]
    assert written == pytest.approx(cost(values["x"], values["y"]))


def test_steps_are_marked_until_they_run_together():
    panel = bowl("preset=batch")
    last, path = metas(panel, "markers")[0]["until"], panel.tracks["path"]
    hops = [np.diff(path[a]) / np.ptp(panel.layout[f"{a}axis"]["range"]) for a in "xy"]
    assert np.hypot(*hops)[last - 1] > 0.015 > np.hypot(*hops)[last:].max()


@pytest.mark.parametrize(
    ("preset", "fades"), [("zigzag", True), ("diverges", True), ("batch", False), ("sgd", False)]
)
def test_only_a_run_that_retraces_itself_fades(preset, fades):
    assert all("last" in meta for meta in metas(bowl(f"preset={preset}"), "lines")) == fades


def test_the_view_draws_back_to_hold_a_diverging_run_and_then_lets_it_go():
    tracks = bowl("preset=diverges").tracks
    held = True
    for a in "xy":
        low, high = tracks["view"][a].reshape(-1, 2).T
        held &= (low <= tracks["path"][a]) & (tracks["path"][a] <= high)
        assert (high - low)[-1] == pytest.approx(3 * (high - low)[0])
    assert held[:25].all()
    assert not held[-1]
    assert "view" not in bowl("preset=zigzag").tracks


def test_a_drag_of_the_rate_finds_the_same_traces_at_every_rate():
    assert len({len(bowl(f"preset=zigzag&eta={eta}").traces) for eta in (0.01, 0.44, 0.9)}) == 1


def test_the_3d_bowl_is_the_cost_up_to_a_level_rim():
    mesh = bowl("preset=batch&surface=on").backdrop[0]
    assert mesh["z"].ravel() == pytest.approx(cost(mesh["x"], mesh["y"]))
    assert np.ptp(mesh["z"][-1]) == 0


@pytest.mark.parametrize("view", [descend, compare, features])
def test_a_linear_step_axis_puts_each_cost_at_its_step(view):
    made = scene(view, "data=line&linear=on")
    assert next(iter(made.panels[2].tracks.values()))["x"][-1] == made.steps[-1]


@pytest.mark.parametrize(("preset", "panels"), [("batch", 2), ("sgd", 3)])
def test_the_schedule_is_drawn_only_where_the_rate_changes(preset, panels):
    assert len(scene(rates, f"preset={preset}").panels) == panels
