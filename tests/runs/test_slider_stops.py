import numpy as np
import pytest

from gd_lab import lessons
from gd_lab.lessons.checking import attempted
from gd_lab.runs.experiment import Experiment, record
from gd_lab.runs.landscape import landscape_of
from gd_lab.runs.slider_stops import LIVE, Sizes, around
from gd_lab.runs.study import prepare
from gd_lab.settings import TABLE, from_query


def run_of(settings):
    study = prepare(settings, None, straight=settings["degree"] == 1)
    return Experiment(study, record(study.problem, settings.plan_for(study.problem), advise=False))


def stops_of(run, name):
    return LIVE[name](Sizes.of(run.problem, run.plan))


@pytest.mark.parametrize("name", LIVE)
def test_stops_rise_are_allowed_and_can_show_any_value(name):
    random, setting = np.random.default_rng(0), TABLE[name]
    for _ in range(30):
        rate, slowness = 10.0 ** random.integers(-200, 200), 10.0 ** random.integers(1, 6)
        sizes = Sizes(rate, slowness, *map(int, 10 ** random.uniform(0, 6, 2)))
        usual = LIVE[name](sizes)
        assert [setting.parse(setting.spell(stop)) for stop in usual] == list(usual)
        value = random.choice(usual) * 10 ** random.uniform(-3, 3)
        stops, index = around(name, sizes, value)
        assert stops[index] == value and (np.diff(stops) > 0).all()
        assert np.delete(stops, index).tolist() == np.delete(usual, index).tolist()


@pytest.mark.parametrize("data", ["line", "insurance", "outlier", "far", "curve"])
@pytest.mark.parametrize(
    "method", ["", "solver=sgd", "solver=minibatch", "rule=momentum", "rule=adam", "rule=rmsprop"]
)
def test_what_auto_chooses_is_on_the_slider(data, method):
    run = run_of(from_query(f"data={data}&{method}"))
    for name in ("eta", "t0", "t1", "epochs"):
        if chosen := getattr(run.plan, name):
            assert stops_of(run, name)[0] <= chosen <= stops_of(run, name)[-1], name


@pytest.mark.parametrize("query", ["data=line", "data=far&scale=off", "data=insurance&scale=on"])
def test_the_rate_runs_from_crawling_to_diverging_on_the_same_stops(query):
    stops = stops_of(run_of(from_query(f"{query}&epochs=200")), "eta")
    ends = [run_of(from_query(f"{query}&epochs=200&eta={stops[end]}")) for end in (0, -1)]
    assert [run.record.outcome for run in ends] == ["unfinished", "diverged"]
    assert stops_of(ends[0], "eta") == stops_of(ends[1], "eta") == stops
    assert all(float(f"{stop:.2g}") == stop for stop in stops)


def test_a_challenge_with_one_slider_can_be_met_on_its_stops():
    every = [lesson.challenge for lesson in lessons.load()[0].values()]
    tasks = [task for task in every if not task.text.startswith("Work out")]  # those are typed
    for task in (task for task in tasks if len(task.controls) == 1 and task.controls[0] in LIVE):
        (name,) = task.controls
        if task.view == "landscape":
            shown = landscape_of(task.settings)
            stops = LIVE[name](Sizes.of_terrain(shown.terrain, shown.plan))
        else:
            stops = stops_of(run_of(task.settings), name)
        nearest = sorted(stops, key=lambda stop: abs(stop - task.solution[name]))[:3]
        tries = [task.settings.changed(**{name: stop}) for stop in nearest]
        assert any(attempted(task, each)[0] for each in tries), task.text
