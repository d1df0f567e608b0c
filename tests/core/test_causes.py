"""Every sentence of the advice, held to its run over a seeded sweep of careless settings.

The claims are measured here from the rows and the path, with no help from the advice.
"""

from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from sklearn.svm import SVC

from gd_core import Plan, Problem, diagnose, tune
from gd_core.advice.causes import CAUSES
from gd_core.datasets import classes, exam
from gd_core.rules import RULES
from gd_core.sampling import SAMPLINGS
from gd_core.schedules import SCHEDULES
from tests.core.cases import BUILT_IN, SOLVERS, built_in
from tests.core.test_diagnosis import EXAMPLES


def careless(seed):
    rng = np.random.RandomState(seed)

    def pick(*options):
        return options[rng.randint(len(options))]

    problem, scale = built_in(pick(*BUILT_IN)), pick(False, False, True)
    rule = pick("plain", "plain", "plain", *RULES)
    size = problem.using("mse", scale).eta_limit if Plan(rule=rule).linear else 1
    eta, t1 = size * 10 ** pick(rng.uniform(-4, 0.5), rng.uniform(-1, 0.1)), 10 ** rng.uniform(0, 3)
    solver = pick(*SOLVERS)
    return problem, Plan(
        solver,
        pick("constant", *SCHEDULES),
        eta,
        eta * t1,
        t1,
        batch=pick(5, 20, 31, 99),
        epochs=pick(2, 10, 30) if solver == "sgd" else pick(3, 20, 100, 400),
        tol=pick(None, None, None, 1e-3),
        sampling=pick(None, *SAMPLINGS),
        scale=scale,
        start=pick(None, None, (0.0,) * problem.d),
        seed=seed,
        rule=rule,
    )


def careless_on_another_cost(seed):
    rng, plan = np.random.RandomState(seed + 1000), careless(seed)[1]
    cost = ("log", "mae", "log", "mse")[seed % 4]
    penalty = rng.choice(["ridge", "lasso", *["none"] * 2 * (cost != "mse")])
    problem = built_in(rng.choice(["line", "outlier"]))
    if cost == "log":
        data = (exam(), exam(), classes(40), classes(40, noise=0.2))[rng.randint(4)]
        problem = Problem(data.x, data.y)
    eta = 10 ** rng.uniform(-2.5, 1)
    return problem, replace(
        plan,
        solver=plan.solver if seed % 3 == 0 else "batch",
        eta=eta,
        t0=eta * plan.t1,
        start=plan.start and (0.0,) * problem.d,
        cost=cost,
        penalty=str(penalty),
        strength=10 ** rng.uniform(-2, 1 if penalty == "ridge" else 0),
    )


class Seen:
    """A run, and plain measurements of it."""

    def __init__(self, problem, plan):
        self.given = plan
        self.plan, self.run = tune(problem, plan)
        self.problem, self.advice = problem, diagnose(self.plan, self.run, plan)
        x, self.y, self.path = problem.x, problem.y, self.run.path
        self.X = np.c_[np.ones(len(x)), (x - x.mean(0)) / x.std(0) if self.plan.scale else x]
        self.weight = {"mse": 1, "half": 0.5}.get(plan.cost, 0.5)
        strength = 2 * self.weight * (self.plan.strength or 0)
        self.ridge = strength / len(x) * (plan.penalty == "ridge")
        self.lasso = strength * (plan.penalty == "lasso")
        self.least_squares = plan.cost in ("mse", "half") and plan.penalty == "none"
        # The other optima are held to scikit-learn's in tests of their own.
        self.best = (
            np.linalg.lstsq(self.X, self.y)[0] if self.least_squares else self.run.problem.exact
        )
        bend = np.cosh(self.X @ self.best / 2) ** -2 / 4 if plan.cost == "log" else 2 * self.weight
        ridge = np.diag([0, *[self.ridge] * x.shape[1]])
        self.hessian = bend * self.X.T @ self.X / len(x) + ridge
        curvatures, self.axes = np.linalg.eigh(self.hessian)
        self.limit, self.condition = 2 / curvatures[-1], curvatures[-1] / curvatures[0]
        self.late = self.path[self.run.steps // 2 :]

    def above(self, theta):
        if not self.least_squares:
            return self.cost(theta) - self.cost(self.best)
        return np.mean(((theta - self.best) @ self.X.T) ** 2, axis=-1) / self.y.var()

    def cost(self, theta, rows=slice(None)):
        p, slopes = theta @ self.X.T, theta[..., 1:]
        if self.plan.cost == "log":
            losses = np.logaddexp(0, p) - self.y * p
        else:
            losses = abs(p - self.y) if self.plan.cost == "mae" else self.weight * (p - self.y) ** 2
        penalty = self.ridge / 2 * slopes**2 + self.lasso * abs(slopes)
        return np.mean(losses[..., rows], axis=-1) + penalty.sum(axis=-1)

    def again(self, **changes):
        return tune(self.problem, replace(self.plan, **changes))[1]

    def at_rate(self, times):
        return self.again(eta=times * (self.plan.eta or 0), t0=times * (self.plan.t0 or 0))

    def on_all_rows(self):
        return self.again(solver="batch", sampling=None, epochs=self.run.steps, tol=None)

    def reverses(self):
        moves = np.diff(self.path[-5:], axis=0)
        return np.all(np.sum(moves[1:] * moves[:-1], axis=1) < 0)

    def is_around_the_optimum(self):
        return self.above(self.late.mean(axis=0)) < self.above(self.late).mean() / 2

    def check_forecast(self, needed):
        if needed is not None and needed < 200_000:
            longer = self.again(epochs=int(2 * needed) + 2, tol=None)
            arrived = np.argmax(longer.problem.excess(longer.costs) <= 1e-9)
            assert arrived == pytest.approx(needed, rel=0.12, abs=2)


def separable(seen, rows):
    x, y = seen.problem.x, seen.y
    assert rows == len(y) and SVC(kernel="linear", C=1e6).fit(x, y).score(x, y) == 1
    assert seen.advice[0].fix["penalty"] == "ridge"


def cannot_rest(seen, eta, limit):
    assert eta == seen.plan.rate_at(seen.run.steps - 1) > limit and seen.reverses()
    assert seen.plan.rule != "plain" or limit == pytest.approx(seen.limit)


def corner(seen, length):
    moves = np.diff(seen.path[-11:], axis=0)
    assert length == pytest.approx(np.linalg.norm(moves, axis=1).mean())
    assert seen.plan.cost == "mae" and seen.is_around_the_optimum()


def too_fast(seen, eta, limit, peak=None):
    assert eta == seen.plan.eta > limit
    if peak:
        assert peak == pytest.approx(seen.cost(seen.path).max()) and peak > seen.run.costs[0]
    else:
        assert seen.again(epochs=50_000, tol=None).cost > 1e3 * seen.run.costs[0]


def starts_too_fast(seen, eta, limit, peak=None, last_eta=None):
    assert eta == seen.plan.rate_at(0) > limit
    assert last_eta > limit if last_eta else peak > 5 * seen.cost(seen.path[0])


def far_row(seen, step, before, after, safe, x=None):
    assert [before, after] == pytest.approx(seen.cost(seen.path[step - 1 : step + 1]))
    assert after > before and seen.plan.rate_at(step - 1) > safe
    far = seen.X[np.argmax(np.sum(seen.X**2, axis=1))]
    move = seen.path[step] - seen.path[step - 1]  # a row pulls θ along itself
    assert abs(move @ far) > 0.9 * np.linalg.norm(move) * np.linalg.norm(far)


def overshoots(seen, eta, peak=None):
    assert peak > 5 * seen.cost(seen.path[0]) and seen.at_rate(1e-3).cost < seen.run.cost


def stopped_early(seen, tol, epochs):
    assert epochs * seen.run.batches.per_epoch == seen.run.steps < seen.again(tol=None).steps


def zigzag(seen, eta, limit):
    across = (seen.path[-4:] - seen.best) @ seen.axes[:, -1]
    assert 0.8 * limit < eta <= limit and seen.reverses() and np.all(across[1:] * across[:-1] < 0)


def short_batch(seen, size, smallest, m):
    assert m % size == smallest
    ends = np.arange(seen.run.steps, seen.run.steps // 2, -(m // size + 1))
    assert seen.above(seen.path[ends]).mean() > seen.above(seen.path[ends - 1]).mean()


def same_order(seen):
    last = slice(-max(seen.run.batches.smallest, len(seen.y) // 10), None)
    ours, best = (seen.cost(theta, last) for theta in (seen.path[-1], seen.best))
    assert seen.plan.sampling == "ordered" and ours < best


def bouncing(seen, size, eta=None, last_eta=None):
    assert size == seen.run.batches.size and not seen.run.batches.full
    assert seen.is_around_the_optimum()


def hops(seen, length):
    assert length == pytest.approx(np.linalg.norm(seen.path[-1] - seen.path[-2]))
    assert seen.reverses() and seen.is_around_the_optimum()


def swinging(seen, step):
    ahead = (seen.path - seen.best) @ seen.hessian @ (seen.path[0] - seen.best)
    assert seen.plan.rule in ("momentum", "nesterov", "adam") and ahead[step] < 0 <= ahead[step - 1]


def noisy(seen, size):
    assert seen.on_all_rows().cost < seen.run.cost


def ill_conditioned(seen, needed):
    standardised = seen.problem.using(seen.plan.cost, scale=True)
    assert standardised.bowl.narrowness > 1e4 and needed > 1e6


def dies_out(seen, eta, last_eta, needed=None):
    assert last_eta <= eta / 2
    assert seen.again(epochs=3 * seen.plan.epochs, tol=None).outcome != "converged"
    seen.check_forecast(needed)


def too_slow(seen, eta, limit=None, needed=None):
    assert eta == seen.plan.rate_at(0) and (limit is None or eta <= limit / 20)
    faster = replace(seen.plan, eta=10 * (seen.plan.eta or 0), t0=10 * (seen.plan.t0 or 0))
    run = tune(seen.problem, replace(faster, tol=None))[1]
    assert run.costs[seen.run.steps] < seen.run.cost
    seen.check_forecast(needed)


def narrow_valley(seen, intercept=None, best=None):
    theta = seen.path[-1] if seen.run.batches.full else seen.late.mean(axis=0)
    across = seen.axes[:, -1] * ((theta - seen.best) @ seen.axes[:, -1])
    assert abs(seen.condition) > 100 and seen.above(seen.best + across) < seen.above(theta) / 2
    if best is not None:
        assert seen.path[-1, 1] == pytest.approx(seen.best[1], rel=0.02)
        assert (intercept, best) == pytest.approx((seen.path[-1, 0], seen.best[0]))


def too_short(seen, tol=None, needed=None):
    assert seen.above(seen.path[-1]) < seen.above(seen.late[0])
    assert (tol is not None) == (seen.run.steps < seen.plan.epochs * seen.run.batches.per_epoch)
    seen.check_forecast(needed)


def unsettled(seen, steps):
    assert steps == seen.run.steps and seen.above(seen.path[-1]) > 1e-9


def decaying(seen):
    mended, run = tune(seen.problem, replace(seen.given, **seen.advice[0].fix))
    assert mended.rate_at(run.steps - 1) < seen.plan.rate_at(seen.run.steps - 1)


def rounder(seen):
    standardised = np.atleast_2d(np.corrcoef(seen.problem.x.T))
    assert seen.advice[0].mended.scale and np.linalg.cond(standardised) < seen.condition


also_narrow = rounder
REMARKS = ("decaying", "rounder", "also_narrow")


@cache
def sweep(count=120):
    runs = [Seen(*careless(seed)) for seed in range(count)]
    runs += [Seen(*careless_on_another_cost(seed)) for seed in range(22, 50)]
    return [seen for seen in (*runs, *(Seen(*each) for each in EXAMPLES.values())) if seen.advice]


@pytest.mark.parametrize("name", [*(cause.__name__ for cause in CAUSES), *REMARKS])
def test_the_run_bears_out_what_is_said(name):
    told = [(seen, f) for seen in sweep() for f in seen.advice[0].findings if f.name == name]
    assert told
    for seen, finding in told:
        globals()[name](seen, **finding.numbers)


def test_few_runs_are_left_without_a_cause():
    causes = Counter(seen.advice[0].cause for seen in sweep())
    assert causes["unsettled"] < causes.total() / 20


def test_every_fix_converges_changes_little_and_is_worth_watching():
    for seen in sweep():
        for advice in seen.advice:
            mended, run = tune(seen.problem, replace(seen.given, **advice.fix))
            assert (mended, run.outcome) == (advice.mended, "converged")
            assert mended.solver == "svd" or seen.again(**advice.fix).outcome == "converged"
            assert all(value != getattr(seen.given, name) for name, value in advice.fix.items())
            if mended.solver != "svd":
                assert mended.epochs >= min(seen.plan.epochs, 10)
            if "epochs" in advice.fix and len(advice.fix) > 1 and seen.given.epochs:
                unchanged = advice.fix | {"epochs": seen.given.epochs}
                assert (
                    tune(seen.problem, replace(seen.given, **unchanged))[1].outcome != "converged"
                )
