import numpy as np
import pytest
from sklearn.linear_model import SGDRegressor

from gd_core import Plan, Problem, constant, decay, descend, invscaling
from gd_core.auto.sweep import sweep
from gd_core.progress import watched_by
from gd_core.rules import RULES
from gd_core.sampling import SAMPLINGS
from tests.core.cases import BUILT_IN, built_in

LINE = BUILT_IN["line"]
PYTORCH = {  # 30 batch steps at η = 0.05 from 0,0
    "momentum": (4.2996163795, 3.5647403363),
    "nesterov": (3.9221651450, 3.1714581523),
    "adagrad": (0.4662584533, 0.4661278821),
    "rmsprop": (3.1695833329, 3.1382336584),
    "adam": (1.4341549127, 1.4333704880),
}


@pytest.mark.parametrize("rule", PYTORCH)
def test_a_rule_takes_the_steps_that_pytorch_takes(rule):
    run = descend(built_in(), 0.05, epochs=30, start=(0, 0), rule=rule)
    assert run.theta == pytest.approx(PYTORCH[rule], abs=1e-9)


@pytest.mark.parametrize("name, eta", [("line", 0.1), ("curve", 0.03), ("outlier", 0.005)])
@pytest.mark.parametrize("tol", [1e-3, 1e-5, None])
def test_ordered_sgd_ends_where_and_when_scikit_learn_does(name, eta, tol):
    data, epochs = BUILT_IN[name], 1000 if tol else 20
    model = SGDRegressor(max_iter=epochs, tol=tol, penalty=None, eta0=eta, shuffle=False)
    model.fit(data.x, data.y)
    problem, rate = built_in(name, cost="half"), invscaling(eta)
    run = descend(problem, rate, 1, epochs, sampling="ordered", start=(0, 0), tol=tol)
    assert run.steps == 100 * model.n_iter_
    assert run.theta == pytest.approx([*model.intercept_, *model.coef_], rel=1e-10)


def test_tol_stops_batch_descent_after_five_epochs_of_small_gains():
    gains = -np.diff(descend(built_in(), 0.01, epochs=2000).costs)
    first_small = np.argmax(gains < 1e-4) + 2  # an epoch's loss is taken before its update
    assert descend(built_in(), 0.01, epochs=2000, tol=1e-4).steps == first_small + 4


def test_half_the_cost_at_twice_the_rate_takes_the_same_path():
    half, whole = descend(built_in(cost="half"), 0.2), descend(built_in(), 0.1)
    assert half.path == pytest.approx(whole.path, rel=1e-13)
    assert half.costs == pytest.approx(whole.costs / 2, rel=1e-13)


@pytest.mark.parametrize("size", [100, 5000])
def test_a_full_batch_is_batch_descent(size):
    assert np.array_equal(descend(built_in(), 0.1, size).path, descend(built_in(), 0.1).path)


def test_the_costs_are_those_of_all_the_rows_at_every_step():
    run = descend(built_in(), decay(5, 50), batch_size=7, epochs=5)
    errors = run.path[:, :1] + run.path[:, 1:] * LINE.x.T - LINE.y
    assert run.path.shape == (5 * 15 + 1, 2)
    assert run.costs == pytest.approx(np.mean(errors**2, axis=1), rel=1e-12)


def test_a_given_start_is_in_the_units_of_the_data():
    problem = built_in("far", scale=True)
    run = descend(problem, 0.1, epochs=0, start=(-500, 0.25))
    assert run.theta == pytest.approx([-500, 0.25])
    assert run.path[0, 1] == pytest.approx(0.25 * BUILT_IN["far"].x.std())


def test_a_descent_changes_neither_its_inputs_nor_the_global_random_state():
    x, y, start = LINE.x.copy(), LINE.y.copy(), np.ones(2)
    state = np.random.get_state()
    descend(Problem(x, y, scale=True), 0.01, batch_size=3, start=start)
    assert np.array_equal(x, LINE.x) and np.array_equal(y, LINE.y) and np.all(start == 1)
    np.testing.assert_equal(np.random.get_state(), state)


@pytest.mark.parametrize(
    "eta, size, epochs, outcome",
    [
        (0.1, None, 1000, "converged"),
        (0.1, None, 100, "unfinished"),  # its excess, about 1e-5, would do for sampled steps
        (0.01, 20, 200, "converged"),
        (0.4497, None, 3, "diverged"),  # above the limit, though it has hardly grown
        (0.7, 1, 20, "diverged"),
    ],
)
def test_the_outcome_is_judged_at_the_last_step(eta, size, epochs, outcome):
    assert descend(built_in(), eta, size, epochs).outcome == outcome


@pytest.mark.parametrize("rule", ["plain", "momentum", "adam"])
@pytest.mark.parametrize("eta, size", [(1e250, None), (1e40, None), (1e40, 1)])
def test_a_wild_run_is_cut_while_its_numbers_are_finite(rule, eta, size):
    run = descend(built_in(), eta, size, epochs=500, rule=rule)
    assert run.outcome == "diverged"
    assert len(run.path) == len(run.costs) < 500
    assert np.isfinite(run.path).all() and np.isfinite(run.costs).all()


def test_a_run_that_leaves_all_range_is_cut_there_though_its_rate_would_bring_it_back():
    run = descend(built_in(), decay(60, 1), epochs=5000)
    assert run.outcome == "diverged"
    assert 1e55 < run.cost / run.costs[0] < 1e60


@pytest.mark.parametrize(
    "options, message",
    [
        ({"rate": 0}, "rate > 0"),
        ({"rate": np.nan}, "rate > 0"),
        ({"epochs": -1}, "epochs"),
        ({"batch_size": 0}, "batch_size"),
        ({"batch_size": 1, "sampling": "often"}, "replace, shuffle, ordered"),
        ({"rule": "newton"}, "momentum"),
        ({"beta": 1}, "beta"),
        ({"start": (1, 2, 3)}, "start needs 2 numbers"),
        ({"start": (1e200, 0)}, "so far from the data"),
    ],
)
def test_a_bad_argument_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        descend(built_in(), **{"rate": constant(0.1)} | options)


def test_a_watcher_follows_a_long_run_and_can_stop_it():
    shares = []

    def watcher(share):
        shares.append(share)
        if share > 0.5:
            raise TimeoutError

    with watched_by(watcher), pytest.raises(TimeoutError):
        descend(built_in(), 0.1, epochs=2000, rule="adam")
    assert shares == sorted(shares) and shares[0] == 0 and shares[-1] < 0.7


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("sampling", SAMPLINGS)
def test_a_sweep_is_one_descent_for_each_rate(rule, sampling):
    plan = Plan("minibatch", "decay", t0=1, t1=50, batch=30, sampling=sampling, rule=rule)
    paths, costs = sweep(built_in(), plan, np.array([0.002, 0.04]), 20)
    run = descend(built_in(), decay(2, 50), 30, 5, sampling=sampling, rule=rule)
    assert paths[:, 1] == pytest.approx(run.path, rel=1e-10)
    assert costs[:, 1] == pytest.approx(run.costs, rel=1e-10)


def test_a_rate_that_overflows_in_a_sweep_leaves_the_others_alone():
    _, costs = sweep(built_in(), Plan(schedule="constant", eta=1), np.array([0.1, 1e30]), 50)
    assert costs[-1] == pytest.approx([descend(built_in(), 0.1, epochs=50).costs[-1], np.inf])
