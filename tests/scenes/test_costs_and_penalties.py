import pickle

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge

from gd_core.convex.basin import Basin
from gd_core.datasets import line
from gd_lab.runs import penalty_path
from gd_lab.server.views import VIEWS
from gd_lab.server.workbench import Workbench
from gd_lab.settings import from_query

SEPARABLE = "table=x,y;1,0;2,0;3,1;4,1"
PAGES = ["descend", "compare", "learning_rate", "more_features"]
BENCH = Workbench(lambda job, *_: job())


def shown(page, query, bench=BENCH):
    return VIEWS[page].scene(bench, from_query(query), None)


def named(panel, name):
    (trace,) = (each for each in panel.traces if each.get("name") == name)
    return [*trace["x"], *trace["y"]]


def logistic(p, y):
    return np.logaddexp(0, p) - y * p


COSTS = {
    "data=exam": (logistic, lambda slope: 0),
    SEPARABLE: (logistic, lambda slope: 0),
    "data=outlier&cost=mae": (lambda p, y: abs(p - y), lambda slope: 0),
    "data=line&penalty=ridge&lambda=10": (lambda p, y: (p - y) ** 2, lambda slope: slope**2 / 10),
    "data=line&penalty=lasso&lambda=1.5": (lambda p, y: (p - y) ** 2, lambda slope: 3 * abs(slope)),
}


@pytest.mark.parametrize("query", COSTS)
def test_contours_and_their_values_are_those_of_the_cost(query):
    (loss, penalty), data = COSTS[query], BENCH.study(from_query(query)).data
    panel = shown("descend", query + "&scale=off").panels[1]

    def cost(trace):
        return loss(trace["x"] + data.x * trace["y"], data.y[:, None]).mean(0) + penalty(trace["y"])

    (values,) = (trace for trace in panel.traces if "text" in trace)
    written = [float(text.replace(",", "")) for text in values["text"]]
    assert len(written) >= 3
    assert written == pytest.approx(cost(values), rel=0.01)
    (left, right), (low, high) = (panel.layout[f"{a}axis"]["range"] for a in "xy")
    for ring in (trace for trace in panel.traces if "fill" in trace):
        x, y = ring["x"], ring["y"]
        seen = cost(ring)[(left < x) & (x < right) & (low < y) & (y < high)]
        assert seen == pytest.approx(np.full(len(seen), seen[:1]), rel=0.03)


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("view", ["", "&surface=on"])
def test_separable_classes_are_shown_with_no_optimum_and_no_least_cost(page, view):
    for panel in shown(page, SEPARABLE + view).panels:
        names = [trace.get("name", "") for trace in panel.traces]
        said = " ".join([panel.title, panel.summary, str(panel.layout), *names])
        said = said.replace("no optimum", "")
        assert not any(claim in said for claim in ("optimum", "least possible", "least cost"))


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_the_optimum_slides_from_the_unpenalised_one_on_axes_that_hold_still(penalty):
    query = f"data=line&start=0,0&eta=0.02&epochs=900&penalty={penalty}&lambda="
    panels = [shown("descend", query + str(each)).panels[1] for each in (0, 0.1, 0.5, 1000)]
    slopes = [named(panel, "optimum")[1] for panel in panels]
    assert slopes == sorted(set(slopes), reverse=True)
    for panel in panels:
        assert named(panel, "no penalty") == pytest.approx(named(panels[0], "optimum"))
        assert panel.layout == panels[0].layout


@pytest.mark.parametrize(("penalty", "model"), [("ridge", Ridge), ("lasso", Lasso)])
def test_the_optimum_against_lambda_is_scikit_learns_from_end_to_end(penalty, model):
    curve = shown("more_features", f"data=line&penalty={penalty}&lambda=0.5").panels[4].traces[0]
    theirs = [model(alpha=alpha).fit(line().x, line().y).coef_[0] for alpha in curve["x"]]
    assert curve["y"] == pytest.approx(theirs, abs=1e-6)
    assert theirs[0] == pytest.approx(np.polyfit(line().x[:, 0], line().y, 1)[0], rel=0.01)
    assert theirs[-1] < 0.02 * theirs[0]


def test_the_optimum_against_lambda_is_found_once_for_the_data(monkeypatch):
    calls, compute = [], penalty_path.compute
    monkeypatch.setattr(penalty_path, "compute", lambda p: calls.append(p) or compute(p))
    for strength in (0.1, 1, 10):
        shown("more_features", f"data=line&data_seed=915&penalty=ridge&lambda={strength}")
    assert len(calls) == 1


@pytest.mark.parametrize("page", PAGES)
def test_contours_are_measured_once_though_runs_are_made_in_another_process(page, monkeypatch):
    calls, measure = [], Basin._measure_rays
    monkeypatch.setattr(Basin, "_measure_rays", lambda *args: calls.append(1) or measure(*args))
    apart = Workbench(lambda job, *_: pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(job))())))
    data = f"data=outlier&data_seed={900 + PAGES.index(page)}&cost=mae&epochs=5"
    for change in ("eta=0.1", "eta=0.3", "eta=0.3&start=9,9"):
        shown(page, f"{data}&{change}", apart)
    assert len(calls) == 1


def test_a_value_at_the_edge_stands_on_its_inner_side():
    panel = shown("descend", "preset=diverges").panels[1]
    (values,) = (trace for trace in panel.traces if "text" in trace)
    left, right = panel.layout["xaxis"]["range"]
    near = np.array(values["textposition"])[values["x"] < left + 0.07 * (right - left)]
    assert set(near) == {"middle right"}


def test_the_valley_with_no_bottom_has_its_true_heights_in_3d():
    mesh = shown("descend", SEPARABLE + "&scale=off&surface=on").panels[1].backdrop[0]
    rows = [(1, 0), (2, 0), (3, 1), (4, 1)]
    assert mesh["z"] == pytest.approx(
        sum(logistic(mesh["x"] + mesh["y"] * x, y) for x, y in rows) / 4
    )
