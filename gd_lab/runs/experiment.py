"""A study and a plan -> a run, cut down to the steps that can be shown."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from gd_core import Advice, Plan, Problem, Run, diagnose, tune
from gd_core.arrays import Floats, Ints
from gd_core.auto.plan import NeedsDescent
from gd_core.descent import loop
from gd_core.method import Method
from gd_core.objective import Outcome
from gd_core.progress import report
from gd_core.rules import RULES, Move
from gd_core.sampling import Batches, Sampler
from gd_lab.errors import InputError, NoFormula
from gd_lab.runs import scores, thinning
from gd_lab.runs.study import Study
from gd_lab.settings import Settings

ROWS_KEPT = 100  # of each step's batch
NUMBERS_AT_ONCE = 200_000  # of the batches that are drawn again, which bounds their memory
_BY_STEP = ("steps", "path", "costs", "before", "gradients", "rows", "memories")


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
    memories: Floats  # (n, 2, d): the rule's v and s before each step that is `worked`
    close: range = range(0)  # steps that are all here, as well as those of the overview

    @property
    def overview(self) -> Ints:
        """The places of the steps that every record of this run has."""
        return np.searchsorted(self.steps, thinning.recorded_steps(int(self.steps[-1])))

    @property
    def worked(self) -> Ints:
        """The places of the steps that can be worked out."""
        return _worked(self.steps, self.close)

    def narrowed(self, close: range) -> "Record":
        """With only these of the steps that were looked at closely."""
        kept = np.union1d(self.overview, np.flatnonzero(np.isin(self.steps, close)))
        columns = {name: getattr(self, name)[kept] for name in _BY_STEP}
        return replace(self, close=close, **columns)

    @property
    def nbytes(self) -> int:
        return 4000 + sum(v.nbytes for v in vars(self).values() if isinstance(v, np.ndarray))


class Recorded:
    """What a record tells by itself, whatever it is a run on."""

    record: Record

    @property
    def plan(self) -> Plan:
        return self.record.plan

    @property
    def steps(self) -> int:
        return int(self.record.steps[-1])

    @property
    def cost(self) -> float:
        return float(self.record.costs[-1])

    def etas(self, steps: Ints) -> Floats:
        """The rate of each of these steps. The start has none."""
        if not self.steps:
            return np.full(len(steps), np.nan)
        return np.where(steps > 0, self.plan.rate((steps - 1.0).clip(min=0)), np.nan)


@dataclass(frozen=True)
class Experiment(Recorded):
    """A record beside its data."""

    study: Study
    record: Record

    @cached_property
    def problem(self) -> Problem:
        return self.plan.posed(self.study.problem)

    @cached_property
    def batches(self) -> Batches:
        return self.plan.batches(self.problem)

    @cached_property
    def every_cost(self) -> Floats:
        """(steps + 1,): the cost after every step. If the record left some out, this runs again."""
        if len(self.record.costs) > self.steps:
            return self.record.costs
        return tune(self.study.problem, self.plan)[1].costs

    @property
    def theta(self) -> Floats:
        """Where the run ended, in the data's units."""
        if self.plan.solver == "svd" and self.problem.optimum is not None:
            return self.problem.optimum
        return self.problem.to_data(self.record.path[-1])

    def epochs(self, steps: Ints) -> Ints:
        """The epoch, counted from 1, that each of these steps is part of."""
        return -(-steps // self.batches.per_epoch)

    def held_out_costs(self, path: Floats) -> Floats | None:
        """The cost on the held-out rows, which had no say in the run. It has no penalty."""
        if self.study.held_out is None:
            return None
        costs = scores.loss(self.study.held_out, self.plan.cost, self.problem.to_data(path))
        return costs.clip(max=1e300)


def record(problem: Problem, plan: Plan, advise: bool = True) -> Record:
    """Tune the plan, run it, and diagnose the run."""
    given = plan
    try:
        plan, run = tune(problem, given)
    except ValueError as error:
        raise (NoFormula if isinstance(error, NeedsDescent) else InputError)(str(error)) from None
    return cut_down(run, plan, diagnose(plan, run, given) if advise else [], range(0))


def experiment_on(study: Study, settings: Settings, advise: bool = True) -> Experiment:
    """The settings' run, with no cache and no progress."""
    plan = settings.plan_for(study.problem)
    study.check_cost(plan.cost)
    return Experiment(study, record(study.problem, plan, advise))


def look_closer(problem: Problem, known: Record, close: range) -> Record:
    """The record with each of these steps too. They were not kept, so the run is repeated."""
    return cut_down(known.plan.run(problem), known.plan, known.advice, close)


def with_every_step(experiment: Experiment, last: int) -> Experiment:
    """The same run, looked at closely from its start up to step `last`."""
    return replace(
        experiment, record=look_closer(experiment.study.problem, experiment.record, range(last + 1))
    )


def cut_down(run: Run[Any], plan: Plan, advice: list[Advice], close: range) -> Record:
    steps = thinning.recorded_steps(run.steps, close)
    before = run.path[(steps - 1).clip(min=0)]
    rows, gradients = _batches_at(run, plan.seed, steps, before)
    round_steps = thinning.round_steps(run.steps)
    return Record(
        plan,
        run.outcome,
        advice,
        steps,
        run.path[steps],
        run.costs_at(steps),
        before,
        gradients,
        rows,
        round_steps,
        run.path[round_steps],
        _memories(run, plan, steps, _worked(steps, close)),
        close,
    )


def _worked(steps: Ints, close: range) -> Ints:
    return np.flatnonzero((steps <= thinning.WORKED_FIRST) | np.isin(steps, close))[1:]


def _memories(run: Run[Any], plan: Plan, steps: Ints, wanted: Ints) -> Floats:
    """What the rule remembered before the steps at these places. The loop is run to find out."""
    d = run.problem.d
    memories = np.zeros((len(steps), 2, d))
    if plan.rule == "plain" or d > 2 or not len(wanted):  # larger steps are not worked out
        return memories
    places = dict(zip(steps[wanted].tolist(), wanted.tolist(), strict=True))
    last, rule = max(places), RULES[plan.rule].step

    def watched(g: Floats, v: Floats, s: Floats, t: int, beta: float) -> Move:
        if t in places:
            memories[places[t], 0], memories[places[t], 1] = v, s
        if t % 1000 == 0:
            report(t / last)
        return rule(g, v, s, t, beta)

    method = Method(plan.rate, run.batches, plan.epochs or 0, plan.seed, plan.rule, plan.beta, None)
    thetas = loop(run.problem, run.path[0], method.etas(), method.sampler(d), watched, plan.beta)
    with np.errstate(all="ignore"):
        for _ in islice(thetas, last):
            pass
    return memories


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
