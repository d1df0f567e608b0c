import base64
import json
import re

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_core import Problem
from gd_core.datasets import Dataset, line
from gd_lab.feature import Feature
from gd_lab.runs import race, rate_sweep, thinning
from gd_lab.runs.experiment import Experiment, look_closer, record
from gd_lab.runs.study import Study, prepare
from gd_lab.scenes import compare, descend, features, rates
from gd_lab.scenes.scene import pack
from gd_lab.settings import from_query


def experiment(query, study=None):
    settings = from_query(query)
    study = study or prepare(settings)
    return Experiment(study, record(study.problem, settings.plan))


def closer(run, step):
    stretch = look_closer(run.study.problem, run.record, thinning.stretch(step))
    return Experiment(run.study, stretch.narrowed(thinning.around(step)))


def study_of(x, y, name="x"):
    data = Dataset(np.array(x, float)[:, None], np.array(y, float), (name,))
    return Study(
        data,
        Problem(data.x, data.y),
        None,
        {},
        tuple(map(Feature, data.x_names)),
        Feature(data.y_name),
    )


def scene(view, query, study=None):
    settings, run = from_query(query), experiment(query, study)
    if view is compare:
        plans = [each.plan for each in race.entrants(settings, run.study.problem)]
        runs = [Experiment(run.study, record(run.study.problem, plan)) for plan in plans]
        return compare.scene(runs, settings)
    if view is rates:
        swept = rate_sweep.compute(
            run.study.problem, run.plan, settings["horizon"], run.record.outcome
        )
        return rates.scene(run, swept, settings)
    return view.scene(run, settings)


def window(panel):
    return np.array([panel.layout[axis]["range"] for axis in ("xaxis", "yaxis")])


def numbers(text):
    return [float(n) for n in re.findall(r"-?\d[\d.]*(?:e[-+]\d+)?", text.replace("−", "-"))]


@pytest.mark.parametrize(
    ("view", "query"),
    [
        (descend, "preset=minibatch"),
        (descend, "lines=first&equal=on"),
        (descend, "lines=spaced&surface=on"),
        (compare, ""),
        (rates, "solver=sgd"),
        (features, "data=houses&holdout=0.2"),
        (features, "data=curve&degree=4&holdout=0.2"),
    ],
)
def test_plotly_accepts_every_panel(view, query):
    for panel in scene(view, query).panels:
        text = json.dumps([panel.backdrop + panel.traces, panel.layout], default=np.ndarray.tolist)
        traces, layout = json.loads(text.replace("currentColor", "black"))
        assert len(go.Figure(traces, layout).data) == len(traces)


@given(
    view=st.sampled_from([descend, compare, rates, features]),
    solver=st.sampled_from(["batch", "sgd", "minibatch"]),
    rule=st.sampled_from(["plain", "momentum", "adam"]),
    powers=st.tuples(st.integers(-9, 12), st.integers(-9, 15), st.integers(-30, 30)),
    shift=st.sampled_from([0, 1e4]),
    noise=st.sampled_from([0, 1]),
    rows=st.sampled_from([2, 30]),
)
def test_any_run_makes_a_scene_with_finite_axes(view, solver, rule, powers, shift, noise, rows):
    data = line(rows, noise)
    study = study_of((data.x[:, 0] + shift) * 10.0 ** powers[0], data.y * 10.0 ** powers[1])
    made = scene(view, f"solver={solver}&rule={rule}&eta=1e{powers[2]}&epochs=5", study)
    assert json.loads(made.encode())["id"]
    for panel in made.panels:
        assert np.all(np.diff(window(panel)) > 0)


def test_an_optimum_far_from_the_origin_is_inside_the_contour_window():
    x, y = [5, 12, 18, 27, 33, 41, 52, 60], [90, 260, 340, 420, 470, 700, 690, 850]
    low, high = window(scene(descend, "scale=off&eta=1e-5", study_of(x, y)).panels[1]).T
    best = np.polyfit(x, y, 1)[::-1]
    assert np.all((low < best) & (best < high))


def test_a_diverging_path_leaves_the_window_and_does_not_shrink_the_bowl():
    calm, wild = (window(scene(descend, f"eta={eta}&epochs=99").panels[1]) for eta in (0.1, 0.6))
    assert np.all(np.diff(wild) < 2 * np.diff(calm))


def test_runs_in_other_scalings_and_costs_race_from_one_start_to_one_optimum():
    made = scene(compare, "pin=scale%3Doff%26cost%3Dhalf&pin=scale%3Don")
    for panel, axis in ((1, "x"), (1, "y"), (2, "y")):
        first, second = (made.panels[panel].tracks[f"run{i}"][axis][[0, -1]] for i in (0, 1))
        assert first == pytest.approx(second)


def test_the_best_rate_in_a_round_bowl_is_the_one_that_lands_in_one_step():
    stars = [
        t for t in scene(rates, "data=insurance").panels[1].traces if "best" in t.get("name", "")
    ]
    assert stars[0]["x"] == pytest.approx([0.5], rel=0.02)


def test_held_out_rows_beyond_the_training_rows_are_in_view():
    panel = scene(features, "data=curve&rows=30&holdout=0.9").panels[0]
    (held,) = (trace["x"] for trace in panel.traces if trace.get("name") == "held out")
    assert window(panel)[0, 0] < held.min() < held.max() < window(panel)[0, 1]


def test_each_contour_has_one_cost_all_the_way_round():
    data, traces = line(), scene(descend, "").panels[1].traces
    rings = [trace for trace in traces if "fill" in trace]
    assert len(rings) > 5
    for ring in rings:
        costs = np.mean((ring["x"] + data.x * ring["y"] - data.y[:, None]) ** 2, axis=0)
        assert costs == pytest.approx(costs[0])


@pytest.mark.parametrize("query", ["preset=sgd", "solver=minibatch&batch=3&cost=half&data=far"])
@pytest.mark.parametrize("step", [1, 7, 100])
def test_a_calculator_gets_the_numbers_of_a_worked_step(query, step):
    worked = descend.scene(closer(experiment(query), step), from_query(query)).worked_steps
    worked_step = worked["by_step"][step]
    rows = [numbers(" ".join(row[1:])) for row in worked_step["table"][1:] if row[1]]
    top, size = map(float, worked_step["lines"][0][1]["over"])
    *new, old0, old1, eta, gradient0, gradient1 = numbers(
        worked_step["lines"][2].replace(" − ", " ")
    )
    residuals = [old0 + old1 * x - y for x, y, *_ in rows]
    moments = [r * row[0] for r, row in zip(residuals, rows, strict=True)]
    gradient = [top / size * sum(residuals), top / size * sum(moments)]
    assert len(rows) == size
    assert [row[3] for row in rows] == pytest.approx(residuals, abs=1e-3)
    assert [gradient0, gradient1] == pytest.approx(gradient, abs=1e-3)
    assert new == pytest.approx([old0 - eta * gradient[0], old1 - eta * gradient[1]], abs=1e-3)


def test_the_ringed_rows_are_the_ones_that_the_textbook_draws():
    rng, data = np.random.RandomState(42), line()
    rng.randn(2)
    rings = scene(descend, "preset=sgd").panels[0].tracks["rows"]
    assert list(rings["y"][rings["pick"][1:51]]) == [data.y[rng.randint(100)] for _ in range(50)]


@pytest.mark.parametrize(
    ("view", "query"),
    [
        (descend, "solver=sgd&eta=0.01&epochs=20000"),
        (descend, "solver=minibatch&batch=500&rows=20000&eta=0.01&epochs=200"),
        (
            compare,
            "eta=0.01&epochs=2000&rows=900&" + "&".join(f"pin=epochs%3D{n}000" for n in "123456"),
        ),
        (rates, "horizon=1000&rows=5000"),
        (features, "eta=0.001&epochs=99999&scale=on&holdout=0.3" + "&x=0" * 50),
    ],
)
def test_a_scene_is_under_300_kb_however_long_the_run(view, query):
    assert len(scene(view, query).encode()) < 290_000  # the rest of a page takes under 10 kB


def test_a_columns_name_is_not_markup():
    made = scene(descend, "", study_of([1, 2, 3], [2, 4, 5], "<b>x</b>"))
    assert made.panels[0].layout["xaxis"]["title"]["text"] == "&lt;b&gt;x&lt;/b&gt;"


@given(st.floats(-1e200, 1e200), st.floats(1e-9, 1e3))
def test_packing_moves_no_point_by_a_visible_amount(low, share):
    values = low + abs(low) * share * np.linspace(0, 1, 7)
    packed = pack(values)
    back = np.frombuffer(base64.b64decode(packed["bdata"]), packed["dtype"])
    assert np.abs(back - values).max() <= 1e-4 * np.ptp(values)


def test_the_residuals_of_a_short_last_batch_run_from_its_rows_to_the_line_before():
    query = "solver=minibatch&rows=5&batch=3&sampling=ordered&eta=0.1"
    run, data = experiment(query), line(5)
    worked = descend.scene(run, from_query(query)).worked_steps
    mark, frame = worked["marks"]["residuals"], worked["by_step"][2]["frame"]
    x, y = (mark[axis].reshape(-1, 3, 3)[frame, :, :2] for axis in "xy")
    intercept, slope = run.record.path[1]
    assert np.isnan(x[2]).all()
    assert pytest.approx(np.array([data.y[3:], intercept + slope * data.x[3:, 0]])) == y[:2].T
