"""A study and a plan -> a run, cut down to the steps that can be shown."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_core import Advice, Plan, Problem, Run, diagnose, tune
from gd_core.arrays import Floats, Ints
from gd_core.objective import Outcome
from gd_core.sampling import Batches, Sampler
from gd_lab.errors import InputError
from gd_lab.runs import thinning
from gd_lab.runs.study import Study

ROWS_KEPT = 100  # of each step's batch
NUMBERS_AT_ONCE = 200_000  # of the batches that are drawn again, which bounds their memory


@dataclass(frozen=True)
class Record:
    """A run at n of its steps, the first and the last among them. It is small for any run."""

    plan: Plan  # with nothing left open
    outcome: Outcome
    advice: list[Advice]
    steps: Ints  # (n,)
    path: Floats  # (n, d): θ after each of those steps
    costs: Floats  # (n,)
    before: Floats  # (n, d): θ one step earlier
    gradients: Floats  # (n, d): of the step's own batch, at that earlier θ
    rows: Ints  # (n, at most ROWS_KEPT): the first rows of the batch; m fills up a short one
    round_steps: Ints  # about ten, evenly spaced
    round_path: Floats

    @property
    def nbytes(self) -> int:
        return 4000 + sum(v.nbytes for v in vars(self).values() if isinstance(v, np.ndarray))


@dataclass(frozen=True)
class Experiment:
    """A record beside its data."""

    study: Study
    record: Record

    @property
    def plan(self) -> Plan:
        return self.record.plan

    @cached_property
    def problem(self) -> Problem:
        return self.study.problem.using(self.plan.cost, bool(self.plan.scale))

    @cached_property
    def batches(self) -> Batches:
        return self.plan.batches(self.problem)

    @property
    def steps(self) -> int:
        return int(self.record.steps[-1])

    @property
    def cost(self) -> float:
        return float(self.record.costs[-1])

    @cached_property
    def every_cost(self) -> Floats:
        """(steps + 1,): the cost after every step. If the record left some out, this runs again."""
        if len(self.record.costs) > self.steps:
            return self.record.costs
        return tune(self.study.problem, self.plan)[1].costs

    @property
    def theta(self) -> Floats:
        """Where the run ended, in the data's units."""
        if self.plan.solver == "svd":
            return self.problem.fit.theta
        return self.problem.to_data(self.record.path[-1])

    def etas(self, steps: Ints) -> Floats:
        """The rate of each of these steps. The start has none."""
        if not self.steps:
            return np.full(len(steps), np.nan)
        return np.where(steps > 0, self.plan.rate((steps - 1.0).clip(min=0)), np.nan)

    def epochs(self, steps: Ints) -> Ints:
        """The epoch, counted from 1, that each of these steps is part of."""
        return -(-steps // self.batches.per_epoch)

    def held_out_costs(self, path: Floats) -> Floats | None:
        """The cost on the held-out rows, which had no say in the scaling or the steps."""
        if self.study.held_out is None:
            return None
        with np.errstate(over="ignore"):
            costs = self.study.held_out.using(self.plan.cost, False).cost(
                self.problem.to_data(path)
            )
        return costs.clip(max=1e300)


def record(problem: Problem, plan: Plan, advise: bool = True) -> Record:
    """Tune the plan, run it, and diagnose the run."""
    try:
        plan, run = tune(problem, plan)
    except ValueError as error:
        raise InputError(str(error)) from None
    steps = thinning.recorded_steps(run.steps)
    before = run.path[(steps - 1).clip(min=0)]
    rows, gradients = _batches_at(run, plan.seed, steps, before)
    round_steps = thinning.round_steps(run.steps)
    return Record(
        plan,
        run.outcome,
        diagnose(plan, run) if advise else [],
        steps,
        run.path[steps],
        run.costs_at(steps),
        before,
        gradients,
        rows,
        round_steps,
        run.path[round_steps],
    )


def _batches_at(run: Run[Problem], seed: int, steps: Ints, before: Floats) -> tuple[Ints, Floats]:
    """The first rows and the gradient of these steps. The rows are drawn again from the seed."""
    problem, batches = run.problem, run.batches
    if batches.full:
        return np.empty((len(steps), 0), dtype=np.int64), problem.gradient(before)
    rows = np.full((len(steps), min(batches.size, ROWS_KEPT)), problem.m)
    gradients, sampler = np.zeros_like(before), Sampler(batches, seed, problem.d)
    at_once = max(1, NUMBERS_AT_ONCE // (batches.size * problem.d))
    for done in range(0, run.steps, at_once):
        drawn = sampler.take(min(at_once, run.steps - done))
        here = slice(*np.searchsorted(steps, [done + 1, done + len(drawn) + 1]))
        picked = drawn[steps[here] - done - 1]
        gradients[here] = problem.batch_gradients(before[here], picked)
        rows[here] = picked[:, :ROWS_KEPT]
    return rows, gradients
