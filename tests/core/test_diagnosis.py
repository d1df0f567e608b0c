from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_core import Plan, Problem, diagnose, tune
from gd_core.advice.causes import CAUSES
from gd_core.datasets import exam
from gd_core.rules import RULES
from gd_core.sampling import SAMPLINGS
from tests.core.cases import BUILT_IN, SOLVERS, built_in, data, powers_of_ten, true_excess

LINE = BUILT_IN["line"]
EXAM = Problem(exam().x, exam().y)
EXAMPLES = {
    "separable": (Problem([1, 2, 3, 4], [0, 0, 1, 1]), Plan(cost="log")),
    "cannot_rest": (EXAM, Plan(eta=2.5, epochs=500, cost="log")),
    "corner": (built_in("outlier"), Plan(eta=3, epochs=300, cost="mae")),
    "too_fast": (built_in(), Plan(eta=0.46, epochs=200)),
    "starts_too_fast": (built_in(), Plan(t0=20, t1=10, epochs=30)),
    "far_row": (built_in("outlier"), Plan("sgd", eta=0.05, epochs=50)),
    "overshoots": (built_in(), Plan("sgd", eta=0.2, epochs=50, rule="momentum")),
    "stopped_early": (built_in(), Plan(eta=0.1, epochs=1000, tol=0.01)),
    "zigzag": (built_in(), Plan(eta=0.44, epochs=60)),
    "short_batch": (built_in(), Plan("minibatch", eta=0.2, batch=99, epochs=100)),
    "bouncing": (built_in(), Plan("sgd", eta=0.1, epochs=50)),
    "same_order": (
        Problem(LINE.x[LINE.y.argsort()], np.sort(LINE.y)),
        Plan("sgd", t0=20, t1=100, epochs=20, sampling="ordered"),
    ),
    "hops": (built_in(), Plan(eta=0.1, epochs=1000, rule="rmsprop")),
    "swinging": (built_in(), Plan(epochs=20, rule="momentum")),
    "noisy": (built_in(), Plan("minibatch", eta=0.35, batch=10, epochs=3, start=(3.8, 3.2))),
    "unsettled": (built_in(), Plan(eta=1, epochs=1, rule="adagrad", start=(3.8, 3.2))),
    "ill_conditioned": (built_in(degree=10), Plan()),
    "narrow_valley": (built_in("insurance", cost="half"), Plan(eta=0.001, epochs=999, cost="half")),
    "dies_out": (built_in(), Plan(t0=0.1, t1=1, epochs=500)),
    "too_slow": (built_in(), Plan(eta=0.001, epochs=200)),
    "too_short": (built_in(), Plan(eta=0.1, epochs=20)),
}


def advised(problem, plan):
    """The run, its advice, and the run after each fix."""
    plan, run = tune(problem, plan)
    advice = diagnose(plan, run)
    return run, advice, [tune(problem, replace(plan, **each.fix))[1] for each in advice]


@pytest.mark.parametrize("cause", [cause.__name__ for cause in CAUSES])
def test_each_cause_is_recognised_and_mended(cause):
    _, advice, mended = advised(*EXAMPLES[cause])
    assert advice[0].cause == cause
    assert {run.outcome for run in mended} == {"converged"}


def test_a_rate_above_the_limit_is_told_with_both_numbers():
    run, advice, _ = advised(*EXAMPLES["too_fast"])
    assert run.outcome == "diverged"
    assert "0.46 " in advice[0].text and "0.4496" in advice[0].text


def test_a_rate_just_under_the_limit_zigzags_and_does_not_diverge():
    run, advice, _ = advised(built_in(), Plan(eta=0.44, epochs=200))
    moves = np.diff(run.path[:, 1])
    assert np.all(moves[1:] * moves[:-1] < 0)
    assert (run.outcome, advice[0].cause) == ("unfinished", "zigzag")


def test_a_tiny_rate_can_be_too_large_for_unscaled_data():
    run, advice, _ = advised(built_in("insurance"), Plan(eta=0.002, cost="half", scale=False))
    assert run.outcome == "diverged"
    assert "0.001884" in advice[0].text and advice[0].fix["scale"]


def test_the_fix_for_x_in_other_units_reaches_the_same_line():
    run, _, mended = advised(Problem(100 * LINE.x, LINE.y), Plan(eta=0.1))
    assert run.outcome == "diverged"
    assert mended[0].theta == pytest.approx([3.8115615, 0.032389235], rel=1e-8)


def test_a_slow_run_is_told_about_how_many_steps_it_would_need():
    problem, plan = EXAMPLES["too_slow"]
    said = int(advised(problem, plan)[1][0].text.split()[-2].replace(",", ""))
    _, long = tune(problem, replace(plan, epochs=100_000))
    assert said == pytest.approx(np.argmax(problem.excess(long.costs) <= 1e-9), rel=0.1)


def test_bouncing_is_mended_by_decay_or_by_larger_batches():
    first, second = advised(*EXAMPLES["bouncing"])[1]
    assert first.fix["schedule"] == "decay" and second.fix["solver"] == "minibatch"


def test_a_far_row_is_named_by_its_x():
    assert "(x = 12)" in advised(*EXAMPLES["far_row"])[1][0].text


def test_a_start_too_far_for_an_adaptive_rule_is_offered_plain_steps_and_told_why():
    _, advice, mended = advised(built_in("far"), Plan("sgd", rule="rmsprop", start=(1e4, 1e4)))
    assert advice[0].fix["rule"] == "plain" and "plain steps do" in advice[0].text
    assert mended[0].outcome == "converged"


def test_degree_ten_is_unfinished_and_is_offered_svd():
    run, advice, _ = advised(*EXAMPLES["ill_conditioned"])
    assert run.outcome == "unfinished"
    assert advice[0].fix == {"solver": "svd"} and "nearly alike" in advice[0].text


@st.composite
def careless_runs(draw):
    """Random data, and settings whose rate is anything from far too small to far too large."""
    x, y = draw(data())
    problem, scale = Problem(x, y), draw(st.booleans())
    limit = problem.using("mse", scale).eta_limit
    eta = draw(powers_of_ten(-5, 1) | powers_of_ten(-1, 0.1)) * draw(st.sampled_from([limit, 1]))
    t1 = draw(powers_of_ten(0, 3))
    plan = Plan(
        solver=draw(st.sampled_from(SOLVERS)),
        schedule=draw(st.sampled_from(["constant", "decay", "invscaling"])),
        eta=eta,
        t0=eta * t1,
        t1=t1,
        batch=draw(st.sampled_from([2, 7, 20, 500])),
        epochs=draw(st.sampled_from([1, 10, 60, 300])),
        tol=draw(st.sampled_from([None, None, 1e-3])),
        sampling=draw(st.sampled_from(SAMPLINGS)),
        cost=draw(st.sampled_from(["mse", "half"])),
        scale=scale,
        start=draw(st.sampled_from([None, (0.0,) * problem.d, (-30.0,) * problem.d])),
        seed=draw(st.integers(0, 1000)),
        rule=draw(st.just("plain") | st.sampled_from(list(RULES))),
    )
    return problem, plan


@given(careless_runs())
def test_a_run_that_did_not_converge_has_advice_whose_first_fix_converges(case):
    problem, _ = case
    run, advice, mended = advised(*case)
    assert np.isfinite(run.path).all() and np.isfinite(run.costs).all()
    assert bool(advice) == (run.outcome != "converged")
    for each, fixed in zip(advice, mended, strict=True):
        assert not {"nan", "inf"} & set(each.text.replace(",", " ").replace(".", " ").split())
        assert fixed.outcome == "converged"
        if problem.m >= problem.d:  # otherwise θ keeps a part of its start, which can swamp y
            target = 1.01e-9 if fixed.batches.full else 5e-3
            assert true_excess(problem.x, problem.y, fixed.theta) <= target


@pytest.mark.parametrize("solver", [*SOLVERS, "svd"])
def test_a_run_that_went_well_has_no_advice(solver):
    assert advised(built_in(), Plan(solver))[1] == []


@pytest.mark.parametrize(
    "name, plan, cause, fixed",
    [
        ("far", Plan(eta=1e-7, epochs=1000), "narrow_valley", {"eta", "scale"}),
        (
            "insurance",
            Plan("sgd", eta=0.1, epochs=50, rule="adagrad"),
            "too_slow",
            {"eta", "scale"},
        ),
        ("line", Plan(epochs=100, rule="adam"), "swinging", {"epochs"}),
        ("line", Plan(epochs=20, rule="momentum"), "swinging", {"epochs"}),
        ("line", Plan(eta=0.47), "too_fast", {"eta"}),
        ("insurance", Plan(eta=0.1), "too_fast", {"scale"}),
    ],
)
def test_a_run_is_told_its_own_cause_and_the_least_that_mends_it(name, plan, cause, fixed):
    tuned, run = tune(built_in(name), plan)
    advice = diagnose(tuned, run, plan)[0]
    changed = {name for name, value in advice.fix.items() if value != getattr(tuned, name)}
    assert (advice.cause, changed) == (cause, fixed)
    assert "settled" not in advice.text and "should" not in advice.text


def test_a_start_at_the_very_bottom_does_not_diverge_at_any_rate():
    _, run = tune(Problem([0, 1, 2], [0, 0, 0]), Plan(eta=5, epochs=9, start=(0, 0)))
    assert run.outcome == "converged"


def test_a_rate_is_not_called_too_small_if_the_fix_would_lower_it():
    plan = Plan(eta=0.3, epochs=30, cost="log", penalty="ridge", strength=2)
    _, (advice,), (mended,) = advised(EXAM, plan)
    assert (advice.cause, list(advice.fix), mended.outcome) == (
        "too_short",
        ["epochs"],
        "converged",
    )
