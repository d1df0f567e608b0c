import numpy as np
import pytest
from sklearn.linear_model import Lasso, LogisticRegression, QuantileRegressor, Ridge

from gd_lab.runs import prediction, race
from gd_lab.runs.experiment import Experiment, record
from gd_lab.runs.study import prepare
from gd_lab.scenes import compare, descend, features, stills
from gd_lab.settings import from_query
from gd_lab.text.prediction import prediction_rows

SEPARABLE = "table=x,y;1,0;2,0;3,1;4,1"
THREE_X = "data=classes&x=x1&x=x2&x=x1"


def run_of(query):
    settings = from_query(query)
    study = prepare(settings)
    return Experiment(study, record(study.problem, settings.plan_for(study.problem)))


def named(panel, name):
    return next((trace for trace in panel.traces if trace.get("name") == name), None)


def chance(scores):
    return 1 / (1 + np.exp(-scores))


@pytest.mark.parametrize(
    ("query", "model"),
    [
        ("data=exam", LogisticRegression(C=np.inf, tol=1e-10)),
        ("data=exam&penalty=ridge&lambda=2&scale=off", LogisticRegression(C=0.5, tol=1e-10)),
        ("data=outlier&cost=mae&epochs=5", QuantileRegressor(alpha=0)),
        ("data=line&penalty=ridge&lambda=10&scale=off", Ridge(10)),
        ("data=line&penalty=lasso&lambda=0.25&scale=off", Lasso(0.25, tol=1e-10)),
    ],
)
def test_the_best_fit_and_the_exact_prediction_are_those_of_the_runs_own_cost(query, model):
    run = run_of(query)
    model.fit(run.problem.x, run.problem.y)
    best = named(stills.data_alone(run).panels[0], "best fit")
    x = best["x"][:, None]
    expected = model.predict_proba(x)[:, 1] if "exam" in query else model.predict(x)
    assert best["y"] == pytest.approx(expected, abs=1e-5)
    assert prediction.predicted(run, x)[:, 1] == pytest.approx(expected, abs=1e-5)


def test_separable_classes_have_no_best_fit_no_star_and_no_exact_prediction():
    for query in (SEPARABLE, "data=classes&noise=0.1"):
        run = run_of(query)
        fit, *_, coefficients = features.scene(run, from_query(query)).panels
        assert named(fit, "best fit") is None
        assert "best" not in fit.summary
        assert "★" not in coefficients.title
        assert all("marker" not in trace for trace in coefficients.traces)
        assert len(prediction_rows(run, [], 4)[0]) == 2


@pytest.mark.parametrize("query", ["data=exam&scale=on", "data=exam&start=40,-30&scale=off"])
def test_the_moving_curve_is_each_steps_chances_and_has_no_handles(query):
    run = run_of(query)
    panel = descend.scene(run, from_query(query)).panels[0]
    curve, thetas = panel.tracks["line"], run.problem.to_data(run.record.path)
    xs = np.linspace(*curve["x"], 50)
    for ends, theta in zip(curve["y"].reshape(-1, 2), thetas, strict=True):
        drawn = np.interp(np.interp(xs, curve["x"], ends), curve["bend_from"], curve["bend_to"])
        assert np.abs(drawn - chance(theta[0] + theta[1] * xs)).max() < 0.001
    assert panel.pointer["sets"] == "point"
    assert "handles" not in panel.pointer


@pytest.mark.parametrize("extra", ["scale=on", "start=0,0,0", "start=3,0,0", "start=-9,4,-7"])
def test_a_shade_covers_just_the_places_that_are_that_sure(extra):
    run = run_of(f"data=classes&epochs=5&{extra}")
    panel = features.fit(run, run.record.path)
    low, high = np.transpose([panel.layout[axis]["range"] for axis in ("xaxis", "yaxis")])
    x = np.random.default_rng(0).uniform(low, high, (500, 2))
    for frame, theta in enumerate(run.problem.to_data(run.record.path)):
        one = chance(theta[0] + x @ theta[1:])
        for y, sure in [(0, 0.5), (0, 0.9), (1, 0.5), (1, 0.7), (1, 0.99)]:
            shade = panel.tracks[f"{y} over {sure}"]
            corners = np.column_stack([shade["x"], shade["y"]]).reshape(-1, 4, 2)[frame]
            sides, to = np.roll(corners, -1, axis=0) - corners, x[:, None] - corners
            turns = np.sign(sides[:, 0] * to[..., 1] - sides[:, 1] * to[..., 0])
            assert np.array_equal(np.abs(turns.sum(axis=1)) == 4, (one if y else 1 - one) > sure)


def test_accuracy_is_read_out_for_training_and_held_out_rows():
    run = run_of(query := "data=classes&holdout=0.3")
    readout = {r["label"]: r["values"][-1] for r in features.scene(run, from_query(query)).readout}
    for label, rows in {"accuracy": run.problem, "held-out accuracy": run.study.held_out}.items():
        right = (run.theta[0] + rows.x @ run.theta[1:] > 0) == rows.y
        assert readout[label] == pytest.approx(100 * right.mean())


@pytest.mark.parametrize(
    ("view", "query"),
    [
        (descend, "data=exam&residuals=on"),
        (descend, "data=exam&lines=first"),
        (descend, "data=exam&lines=spaced"),
        (descend, "data=classes&x=x1&rows=2000&solver=minibatch&epochs=100"),
        (compare, "data=exam"),
        (features, "data=exam&degree=3&holdout=0.2&epochs=3000"),
        (features, "data=classes&rows=3000&holdout=0.3&solver=sgd&epochs=3"),
        (features, f"{THREE_X}&holdout=0.3&solver=sgd&epochs=100"),
    ],
)
def test_a_scene_of_two_classes_is_under_300_kb(view, query):
    settings, run = from_query(query), run_of(query)
    if view is compare:
        plans = [each.plan for each in race.entrants(settings, run.study.problem)]
        run = [Experiment(run.study, record(run.study.problem, plan)) for plan in plans]
    assert len(view.scene(run, settings).encode()) < 300_000
