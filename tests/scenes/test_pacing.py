import numpy as np
import pytest

from gd_lab.runs.experiment import Experiment, record
from gd_lab.runs.study import prepare
from gd_lab.scenes import compare, descend, features, pacing
from gd_lab.scenes.drawing import axis, layout, track
from gd_lab.scenes.scene import Panel
from gd_lab.settings import from_query

VIEWS = [descend.scene, features.scene, lambda run, settings: compare.scene([run], settings)]


def played(view, query):
    settings = from_query(query)
    study = prepare(settings)
    return view(Experiment(study, record(study.problem, settings.plan)), settings)


def times_of(x, window=(0.0, 1.0)):
    """For a dot that goes through these places."""
    axes = layout(axis("", np.array(window)), axis("", np.array(window)))
    panel = Panel("", "", "", [], axes, {"dot": track(x, np.zeros(len(x)))})
    return pacing.times([panel], np.arange(len(x)), np.arange(len(x)))


@pytest.mark.parametrize("steps", [40, 300, 1300])
def test_six_strides_get_most_of_the_time_and_a_still_tail_gets_a_second(steps):
    times = times_of(np.minimum(np.arange(steps) / 6, 1))
    assert times[6] > times[-1] / 2
    assert times[-1] - times[6] == pytest.approx(1)


def test_motion_out_of_sight_or_too_small_to_see_gets_no_time():
    zigzag = 0.5 + 0.4 * (-1.0) ** np.arange(200)
    assert times_of(zigzag)[-1] > 5
    assert times_of(zigzag + 2)[-1] < 1.2
    assert times_of(zigzag, (0.0, 1e4))[-1] < 1.2


def test_a_slow_creep_is_not_taken_for_a_tail():
    assert times_of(np.linspace(0, 1, 600))[-1] > 5


@pytest.mark.parametrize("view", VIEWS)
def test_steps_after_a_run_has_settled_add_no_time(view):
    short, long = (played(view, f"scale=on&eta=0.1&tol=0&epochs={n}") for n in (100, 5000))
    assert long.steps[-1] > short.steps[-1]
    assert long.times[-1] == pytest.approx(short.times[-1], abs=0.3)
    assert long.times[-1] - long.times[np.searchsorted(long.steps, 60)] <= 1


@pytest.mark.parametrize("view", VIEWS)
def test_a_noisy_run_opens_step_by_step_and_ends_within_a_quarter_of_a_minute(view):
    times = played(view, "solver=sgd&eta=0.05&epochs=2000").times
    assert times[10] > 1.5
    assert times[-1] < 15
    assert (np.diff(times) > 0).all()
