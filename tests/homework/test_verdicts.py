"""Each verdict, against a plain loop that makes the mistake."""

from dataclasses import replace

import numpy as np
import pytest

from gd_core.progress import watched_by
from gd_lab.errors import InputError
from gd_lab.runs.homework import check
from tests.homework.students import Exercise, Lab, exercise, solve, standardised

MISTAKES = {
    "": "matches",
    "twice": "factor_two",
    "half": "factor_two",
    "sum": "sum_not_mean",
    "plus": "wrong_sign",
    "first to last": "one_after_another",
    "last to first": "one_after_another",
    "b then w": "one_after_another",
    "w then b": "one_after_another",
    "only w": "no_intercept",
    "one more": "one_step_off",
    "one fewer": "one_step_off",
    "w, b": "swapped",
    "y is a column": "broadcast",
    "y is a column, mean": "broadcast",
    "predictions are a column, mean": "broadcast",
    "x is flat, mean": "broadcast",
}
EXERCISES = {
    "a line": exercise(),
    "three steps": exercise(cost="mse", epochs=3, start=(1, -2)),
    "three features": exercise(3, "mse", eta=0.005),
    "log loss": exercise(2, "log", eta=0.1, epochs=15),
    "ordered batches": exercise(batch=5, epochs=9, eta=0.01),
    "momentum": exercise(2, rule="momentum", epochs=12),
    "ridge": exercise(2, "mse", ridge=3, eta=0.01),
}


@pytest.mark.parametrize("name", EXERCISES)
def test_each_mistake_is_named(name):
    task = EXERCISES[name]
    lab = Lab(task.query())
    assert {made: lab.check(solve(task, made)).verdict for made in MISTAKES} == MISTAKES


@pytest.mark.parametrize("made", ["first to last", "w then b", "plus", "only w", "one more"])
@pytest.mark.parametrize("task", [exercise(2, rule="adam"), exercise(2, "mae", eta=0.2)])
def test_mistakes_are_named_with_adam_and_on_the_absolute_error(task, made):
    assert Lab(task.query()).check(solve(task, made)).verdict == MISTAKES[made]


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize("ddof", [0, 1])
def test_theta_for_standardised_x_is_named_and_the_code_converts_it(name, ddof):
    task = EXERCISES[name]
    z = standardised(task.x, ddof)
    theta = solve(task, x=z)
    for scale in ("off", "on"):
        lab = Lab(task.query(scale=scale))
        said, names = lab.report(theta), {"np": np, "theta": theta, "x": task.x}
        assert (lab.check(theta).verdict, said.is_right) == ("scaled_units", scale == "on")
        exec(said.code, names)
        predictions = names["intercept"] + task.x @ names["slopes"]
        assert predictions == pytest.approx(theta[0] + z @ theta[1:])


def test_a_mistake_on_standardised_x_is_named_in_those_units():
    task = exercise(2)
    lab, theta = Lab(task.query(scale="on")), solve(task, "plus", standardised(task.x))
    assert lab.check(theta).verdict == "wrong_sign"
    assert "read as being for standardised x" in lab.says(theta)


def test_a_model_with_no_intercept_is_named_whatever_the_start():
    task = exercise(start=(2, 1))
    theta = solve(replace(task, start=(0, 1)), "only w")
    assert Lab(task.query()).check(theta).verdict == "no_intercept"


def test_a_theta_that_grew_a_column_for_each_row_was_broadcast():
    task = exercise(m=6)
    X, theta = np.c_[np.ones(6), task.x], np.zeros((2, 1))
    for _ in range(task.epochs):
        theta = theta - task.eta * X.T @ (X @ theta - task.y) / 6
    assert Lab(task.query()).check(theta).verdict == "broadcast"


def test_a_long_run_is_matched_to_every_digit_and_one_step_still_shows():
    task = Exercise(np.array([[1.0], [2.0]]), np.array([300.0, 500.0]), eta=0.01, epochs=10_000)
    lab = Lab(task.query())
    assert lab.check("100.01156773 199.99285075").fits == (check.Finding("matches"),)
    for made in ("", "one more", "b then w"):
        assert lab.check(solve(task, made).tolist()).verdict == MISTAKES[made]


@pytest.mark.parametrize("seed", range(60))
def test_a_right_answer_is_never_accused_whatever_its_digits(seed):
    rng = np.random.default_rng(seed)
    features, cost = int(rng.integers(1, 4)), str(rng.choice(["mse", "half", "log", "mae"]))
    task = exercise(
        features,
        cost,
        int(rng.integers(4, 30)),
        seed,
        eta=float(10 ** rng.uniform(-3, -0.5)),
        epochs=int(rng.choice([1, 2, 7, 30])),
        start=tuple(rng.normal(size=features + 1).round(1)) if rng.random() < 0.5 else None,
        batch=[None, None, 1, 3][rng.integers(4)],
        rule=str(rng.choice(["plain", "plain", "plain", "momentum", "adam"])),
        ridge=float(rng.choice([0, 0, 2])),
    )
    task.epochs = min(task.epochs, 7) if task.batch else task.epochs
    task.y = task.y * (1 if cost == "log" else 10.0 ** rng.integers(-3, 6))
    lab, theta = Lab(task.query()), solve(task)
    first, second = rng.integers(0, 9, 2).tolist()
    for text in (
        theta,
        theta.tolist(),
        theta.round(first),
        [round(each, second) for each in theta.tolist()],
        " ".join(f"{each:.{rng.integers(1, 18)}g}" for each in theta),
        " ".join(f"{each:.{rng.integers(0, 12)}f}" for each in theta),
    ):
        assert lab.check(text).verdict == "matches", text


def test_digits_that_were_cut_off_and_not_rounded_match():
    theta = solve(task := exercise())
    cut = " ".join(f"{each:.12f}"[:-7] for each in theta)
    assert cut != " ".join(f"{each:.5f}" for each in theta)
    assert Lab(task.query()).check(cut).verdict == "matches"


@pytest.mark.parametrize("epochs", [150, 5000])
def test_right_code_that_diverges_matches_even_where_the_lab_gave_up(epochs):
    task = exercise(eta=1.5, epochs=epochs)
    lab = Lab(task.query())
    assert lab.run.steps < epochs
    assert lab.check(solve(task)).verdict == "matches"
    assert "try a smaller η" in lab.says(solve(task))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("chaos", [{"cost": "log", "eta": 30}, {"rule": "rmsprop", "eta": 0.3}])
def test_right_code_is_not_accused_where_rounding_decides_the_end(seed, chaos):
    task = exercise(2, seed=seed, epochs=600, **chaos)
    task.y[:3] = task.y[3:6]  # so that no line separates the classes
    checked = Lab(task.query()).check(solve(task))
    assert checked.verdict == "matches" or (checked.fits, checked.obstacle) == ((), "rounding")


def test_right_code_is_not_accused_for_a_rate_that_auto_chose():
    task = exercise()
    lab = Lab(task.query(eta=None))
    theta = solve(replace(task, eta=lab.run.plan.eta / 2))
    assert lab.check(theta).verdict == "unknown"
    assert "The lab chose η by itself" in lab.says(theta)
    assert lab.check(solve(replace(task, eta=lab.run.plan.eta))).verdict == "matches"


def test_with_a_random_start_zeros_are_tried_too():
    task = exercise()
    lab = Lab(task.query(start=None))
    assert "✓ It matches. Right code gives your θ from a start of zeros" in lab.says(solve(task))
    assert "The start is random" in lab.says(solve(replace(task, start=(5, 5))))
    seeded = replace(task, start=tuple(np.random.RandomState(42).randn(2)))
    assert lab.check(solve(seeded, "b then w")).verdict == "one_after_another"
    assert lab.check(solve(seeded, "twice").round(1)).verdict == "unknown"


@pytest.mark.parametrize("changes", [{"solver": "svd"}, {"eta": None, "epochs": None}])
def test_where_no_steps_are_given_the_optimum_matches(changes):
    task = exercise()
    lab, best = Lab(task.query(**changes)), np.polyfit(task.x[:, 0], task.y, 1)
    assert lab.check(best[::-1]).verdict == "matches"
    assert lab.check(best[::-1] + 0.5).verdict == "unknown"


def test_rows_drawn_at_random_cannot_be_compared():
    task = exercise(batch=1, epochs=3)
    lab = Lab(task.query(solver="sgd", sampling=None))
    assert lab.check(solve(task)).verdict == "unknown"
    assert "Only sampling in order (ordered) can be compared" in lab.says(solve(task))
    assert Lab(task.query(solver="sgd")).check(solve(task)).fits == (check.Finding("matches"),)


def test_a_run_that_tol_stopped_is_compared_where_it_stopped():
    task = exercise(epochs=5000)
    lab = Lab(task.query(tol=0.001))
    shorter = replace(task, epochs=lab.run.steps)
    assert lab.check(solve(shorter)).verdict == "matches"
    assert f"range({lab.run.steps})" in lab.says(solve(shorter, "one more"))


def test_a_run_with_tol_whose_first_step_is_lost_is_still_checked():
    task = exercise(eta=1e200, epochs=1)
    assert Lab(task.query(tol=0.01)).check(solve(task)).verdict == "matches"


def test_on_too_long_a_run_only_the_right_answer_is_tried(monkeypatch):
    monkeypatch.setattr(check, "MOST_WORK", 100)
    lab = Lab((task := exercise(cost="log")).query())
    assert lab.check(solve(task)).verdict == "matches"
    assert "Run 3 epochs" in lab.says(solve(task, "plus"))


def test_all_trials_share_one_measure_of_progress():
    lab, shares = Lab(exercise(cost="log", epochs=300).query()), []
    lab.check("1 2")  # this finds the optimum on standardised x, which has its own progress
    with watched_by(shares.append):
        lab.check("1 2")
    assert (shares[0], shares[-1], np.diff(shares).min() > -1e-9) == (0, pytest.approx(1), True)


@pytest.mark.parametrize(
    ("text", "hint"), [("1.5", "put a 0 first"), ("3,63 1,17", "Every comma"), ("[]", "has 0")]
)
def test_another_count_of_numbers_is_refused(text, hint):
    with pytest.raises(InputError, match=f"needs 2 numbers.*{hint}"):
        Lab(exercise().query()).check(text)
