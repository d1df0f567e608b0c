from dataclasses import replace
from itertools import groupby, product

import numpy as np
import pytest

from gd_core import Plan, Problem, tune
from gd_core.rules import RULES
from gd_core.sampling import Sampler
from gd_core.schedules import SCHEDULES
from gd_lab.runs import rate_sweep
from gd_lab.runs.experiment import Experiment, record
from gd_lab.runs.study import prepare
from gd_lab.scenes import rates
from gd_lab.settings import Settings
from gd_lab.text.rate_verdicts import VERDICTS, whole_run


def shown(**changes):
    settings = Settings().changed(**changes)
    study = prepare(settings, None, True)
    run = Experiment(study, record(study.problem, settings.plan, advise=False))
    swept = rate_sweep.compute(study.problem, run.plan, 30, run.record.outcome)
    return run, swept, rates.scene(run, swept, settings)


def plain_loop(problem, plan, steps):
    X, y, theta, v, s = problem.X, problem.y, plan.origin(problem), 0, 0
    path = [theta]
    for t, rows in zip(range(steps), Sampler(plan.batches(problem), plan.seed, 2), strict=False):
        A, b = (X, y) if rows is None else (X[rows], y[rows])
        g = 2 * A.T @ (A @ theta - b) / len(b)
        direction, v, s = RULES[plan.rule].step(g, v, s, t + 1, plan.beta)
        path.append(theta := theta - plan.rate_at(t) * direction)
    return np.array(path), np.mean((np.array(path) @ X.T - y) ** 2, axis=1)


def claims(problem, plan, steps, lowest):
    """Whether each verdict's sentence is true of this plan."""
    path, costs = plain_loop(problem, plan, steps)
    optimum = np.linalg.lstsq(problem.X, problem.y)[0]
    away, full = np.linalg.norm(path - optimum, axis=1), plan.batches(problem).full
    rises = np.mean(np.diff(costs) > 1e-12 * costs[1:])
    side = np.sign((path - optimum) @ np.linalg.eigh(problem.X.T @ problem.X)[1][:, -1])
    return {
        "crawling": lambda: away.min() > away[0] / 2 and not (full and rises),
        "steady": lambda: rises == 0,
        "downhill": lambda: rises <= 1 / 4,
        "best": lambda: costs[-1] <= 1.0501 * lowest,
        "noisy": lambda: not full and np.mean(np.diff(costs) > 0) > 1 / 4,
        "zigzag": lambda: np.sum(side[1:] != side[:-1]) >= 2,
        "overshooting": lambda: np.any(np.diff(costs) > 0),
        "worse": lambda: costs[-1] > costs[0],
        "diverging": lambda: replace(plan, epochs=20_000).run(problem).outcome == "diverged",
    }


@pytest.mark.parametrize(
    ("seed", "case"), list(enumerate(product(("batch", "sgd", "minibatch"), RULES, SCHEDULES)))
)
def test_a_plain_loop_bears_out_every_verdict(seed, case):
    rng, (solver, rule, schedule) = np.random.default_rng(seed), case
    x = 10 ** rng.uniform(-1, 2) * (rng.normal(size=50) + rng.uniform(0, 3))
    problem = Problem(x, rng.normal(0, 5) + rng.normal() * x + rng.normal(size=50))
    plan = Plan(solver, schedule, 1e-3, 0.05, 50, epochs=20, scale=False, rule=rule, seed=seed)
    plan, run = tune(problem, plan)
    horizon = int(rng.choice([10, 30, 100]))
    swept = rate_sweep.compute(problem, plan, horizon, run.outcome)
    if run.outcome != "unfinished":
        assert (swept.verdicts[swept.own] == "diverging") == (run.outcome == "diverged")
    for i in {*swept.stops, *rng.choice(len(swept.etas), 6)} - {swept.own}:
        other = replace(plan, **{swept.setting: swept.values[i]})
        with np.errstate(all="ignore"):
            claim = claims(problem, other, horizon, swept.costs[:, -1].min())
        assert claim.keys() == VERDICTS.keys()
        assert claim[swept.verdicts[i]](), (swept.verdicts[i], other)


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"eta": 0.001}, "crawling"),
        ({"eta": 0.0305}, "steady"),
        ({"eta": 0.306}, "zigzag"),
        ({"eta": 0.333, "rule": "momentum"}, "overshooting"),
        ({"eta": 0.45}, "diverging"),
        ({"preset": "insurance", "solver": "sgd", "epochs": 50}, "diverging"),
    ],
)
def test_a_verdict_follows_the_run(changes, verdict):
    _, swept, _ = shown(**changes)
    assert swept.verdicts[swept.own] == verdict


def test_a_decaying_rate_that_comes_back_is_not_called_diverging():
    run, swept, _ = shown(preset="sgd", t0=27.6)
    assert swept.etas[swept.own] == pytest.approx(0.552)
    assert "diverged" not in whole_run(run)
    assert "diverging" not in swept.verdicts


def test_a_sampled_run_names_the_limit_as_the_full_batch_one():
    said = shown(preset="insurance", solver="sgd", epochs=50)[2].encode().decode()
    assert "full-batch limit: 0.001884" in said
    assert said.count("limit") == said.count("full-batch limit")


def test_a_clicker_spends_equally_long_on_each_verdict():
    _, swept, _ = shown()
    visited = sorted(swept.verdicts[i] for i in swept.stops)
    presses = {word: len(list(group)) for word, group in groupby(visited)}
    assert presses == dict.fromkeys(["crawling", "steady", "best", "zigzag", "diverging"], 3)


@pytest.mark.parametrize(("preset", "name"), [("batch", "eta"), ("minibatch", "t0")])
def test_picking_a_rate_lands_on_it_and_moves_no_stop(preset, name):
    _, before, _ = shown(preset=preset, **{name: 0.12345})
    picked = before.stops[4]
    _, after, _ = shown(preset=preset, **{name: float(before.values[picked])})
    assert after.etas[after.own] == before.etas[picked]
    assert after.values[after.stops].tolist() == before.values[before.stops].tolist()


def test_every_panel_gives_the_rate():
    assert all("η = 0.123" in panel.title for panel in shown(eta=0.123)[2].panels)
