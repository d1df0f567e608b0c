import random
import re
from urllib.parse import urlencode

import numpy as np
import pytest

from gd_lab.lessons.checking import played
from gd_lab.lessons.reading import read
from gd_lab.runs import race
from gd_lab.runs.experiment import Experiment, record
from gd_lab.runs.study import prepare
from gd_lab.settings import from_query
from gd_lab.text import comparison
from gd_lab.text.names import title

LESSON = """title = "t"
view = "compare"
settings = "{}"
question = "q"
options = ["a", "b"]
answer = "a"
why = "w"
challenge = {{text = "t", controls = ["eta"], goal = ["cost < 2"], solution = "eta=0.1"}}
"""
CHOICES = {
    "solver": ["batch", "sgd", "minibatch"],
    "rule": ["plain", "plain", "momentum", "adam"],
    "eta": [0.003, 0.03, 0.1, 0.8],
    "epochs": [3, 30],
    "scale": ["on", "off"],
    "cost": ["mse", "half"],
    "tol": ["off", "off", 0.01],
    "noise": [1, 1, 1, 2],
    "seed": [42, 42, 1],
    "start": ["random", "random", "0,0"],
}


def runs_of(settings):
    study = prepare(settings, straight=True)
    entrants = race.entrants(settings, study.problem)
    return [Experiment(study, record(study.problem, each.plan, False)) for each in entrants]


def drawn(seed):
    """A race as visitors make one, and each pinned run's own settings."""
    chance = random.Random(seed)
    data = f"data={chance.choice(['line', 'outlier', 'curve'])}&"
    own, *alone = (
        from_query(data + urlencode({name: chance.choice(of) for name, of in CHOICES.items()}))
        for _ in range(chance.choice([1, 3, 5, 7]))
    )
    clock = chance.choice(["steps", "epochs", "rows"])
    pins = {race.pin_of(each): each for each in alone}
    return own.changed(pin=tuple(pins), clock=clock), pins


def arrival(run, clock):
    """From every step's residuals, with numpy's own least squares."""
    X, y = np.c_[np.ones(100), run.study.data.x], run.study.data.y
    path = run.problem.to_data(run.plan.run(run.problem).path)
    with np.errstate(all="ignore"):
        near = ((path @ X.T - y) ** 2).sum(axis=1) <= 1.05 * np.linalg.lstsq(X, y)[1][0]
    if not near[-1] or run.record.outcome == "diverged":
        return np.inf
    rows = {"batch": 100, "sgd": 1, "minibatch": 20}[run.plan.solver]
    steps = np.flatnonzero(~near).max(initial=-1) + 1
    return {"steps": steps, "rows": steps * rows, "epochs": steps * rows / 100}[clock]


@pytest.mark.parametrize("seed", range(60))
def test_what_is_said_of_a_race_is_true_of_every_step(seed):
    settings, alone = drawn(seed)
    runs, clock = runs_of(settings), settings["clock"]
    names, times = comparison.labels(runs), [arrival(run, clock) for run in runs]
    result = race.result(runs, clock)
    lead, rest = comparison.winner(runs, result, clock)
    first = [i for i, time in enumerate(times) if time == min(times) < np.inf]
    assert list(result.winners) == first
    assert (lead == "No run", " tie " in lead) == (not first, len(first) > 1)
    if first:
        assert all(names[i] in lead for i in first) or len(first) == len(runs)
        said = re.search(r"from ([\d,.]+)", rest)[1].replace(",", "")
        assert float(said) == pytest.approx(min(times))

    assert len(set(names)) == len(runs)
    for run, name in zip(runs, names, strict=True):
        assert run.plan.rule == "plain" or title("rule", run.plan.rule) in name
        assert ("cost" in name) == (len({each.plan.cost for each in runs}) > 1)
        assert bool(re.search("standardised|unscaled", name)) == (
            len({each.plan.scale for each in runs}) > 1
        )
        assert f"{-(-run.steps // run.batches.per_epoch)} epoch" in comparison.recipe(run, name)

    entrants = race.entrants(settings, runs[0].study.problem)
    changed = " ".join(comparison.lineup(entrants, runs, settings)[1:])
    for entrant, run, name in zip(entrants, runs, names, strict=True) if alone else ():
        if not np.allclose(played(alone[entrant.pin], "descend").theta, run.theta):
            assert name in changed or "every run" in changed


def test_runs_that_differ_only_in_length_tie():
    runs = runs_of(from_query("pin=eta=0.1%26epochs=100&pin=eta=0.1%26epochs=200"))
    lead, _ = comparison.winner(runs, race.result(runs, "steps"), "steps")
    assert lead == "100 epochs and 200 epochs tie by steps"


@pytest.mark.parametrize(
    "link",
    [
        "/compare",
        "https://example.org/lab/compare",
        "https://example.org/compare?preset=sgd&degree=3&pin=eta%3D0.1&pin=scale%3Don",
        *(drawn(seed)[0].query for seed in range(8)),
    ],
)
def test_a_link_from_compare_plays_the_same_runs_in_a_lesson(link, tmp_path):
    (path := tmp_path / "a.toml").write_text(LESSON.format(link), encoding="utf-8")
    shown = runs_of(from_query(link.rpartition("?")[2]))
    taught = [played(settings, "compare") for settings in read(path).runs]
    assert [run.plan for run in taught] == [run.plan for run in shown]
