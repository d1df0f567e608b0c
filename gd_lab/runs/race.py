"""The Compare page's race: which runs take part, how they are timed, and which one wins."""

from dataclasses import replace

import numpy as np

from gd_core import Plan, Problem
from gd_core.arrays import Floats, Ints
from gd_core.auto.tuning import framed
from gd_lab.errors import InputError
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.thinning import thinned
from gd_lab.settings import PLANNED, Settings, from_query

SOLVERS = ("batch", "sgd", "minibatch")
SHARED = ("start", "seed")  # every run sets out from one start
FINISH_LINE = 0.05  # a run has arrived once its cost stays within this share of the least


def pin_of(settings: Settings) -> str:
    """The sidebar's run, as a value of `pin`."""
    own = Settings().changed(**{name: settings[name] for name in PLANNED if name not in SHARED})
    return own.query or "solver=batch"


def plans(settings: Settings, problem: Problem) -> tuple[list[Plan], int]:
    """The plans to race, and which of them is the sidebar's own.

    They are the pinned runs and the sidebar's or, with none pinned, the sidebar's by each solver.
    """
    now = settings.plan
    others = [*map(_pinned, settings["pin"])] or [replace(now, solver=each) for each in SOLVERS]
    shared = {name: getattr(now, name) for name in SHARED}
    # SVD takes no steps to race with, so batch descent stands in for it.
    runs = [
        framed(problem, replace(run, solver=run.solver.replace("svd", "batch"), **shared))
        for run in (*others, now)
    ]
    # The same random θ is a different line in each scaling, so fix it in the data's units.
    if len({run.scale for run in runs}) > 1:
        start = tuple(runs[-1].origin(problem.using(now.cost, False)).tolist())
        runs = [replace(run, start=start) for run in runs]
    return list(dict.fromkeys(runs)), list(dict.fromkeys(runs)).index(runs[-1])


def _pinned(pin: str) -> Plan:
    try:
        return from_query(pin).plan
    except InputError as error:
        raise InputError(f"In a pinned run, {error}") from None


def on_one_bowl(runs: list[Experiment]) -> tuple[Problem, list[Floats], list[Floats]]:
    """A problem, and each run's path and costs in its terms. It is unscaled if any run is."""
    problem = min((run.problem for run in runs), key=lambda each: each.scale)
    paths = [
        run.record.path if problem.scale else run.problem.to_data(run.record.path) for run in runs
    ]
    return (
        problem,
        paths,
        [run.record.costs * problem.bowl.weight / run.problem.bowl.weight for run in runs],
    )


def clock_counts(run: Experiment, clock: str) -> Ints:
    """What the clock has counted by each recorded step of a run. See `counts_per_unit`."""
    steps = run.record.steps
    if clock == "epochs":
        return -(-steps * run.problem.m // run.batches.per_epoch)  # rounded up
    return run.batches.rows_seen(steps) if clock == "rows" else steps


def counts_per_unit(problem: Problem, clock: str) -> int:
    """An epoch counts as m, so that part of one is still a whole number and compares exactly."""
    return problem.m if clock == "epochs" else 1


def timeline(runs: list[Experiment], clock: str, most: int) -> tuple[Ints, list[Ints]]:
    """About `most` ticks of the clock, and for each run its place in its record at each tick.

    The ticks are moments at which some run steps, and every run's end is among them. At a tick, a
    run stands at the last step that it has finished.
    """
    counts = [clock_counts(run, clock) for run in runs]
    moments = np.unique(np.concatenate(counts))
    kept = moments[thinned(len(moments), first=60, most=most)]
    ticks = np.union1d(kept, [own[-1] for own in counts])
    return ticks, [np.searchsorted(own, ticks, side="right") - 1 for own in counts]


def winner(runs: list[Experiment], clock: str) -> tuple[int, float] | None:
    """Which run arrives first, and after how many steps, epochs or rows. None if none arrives."""
    arrivals = [_arrival(run, clock) for run in runs]
    first = int(np.argmin(arrivals))
    return (first, arrivals[first]) if np.isfinite(arrivals[first]) else None


def _arrival(run: Experiment, clock: str) -> float:
    least = run.problem.least_cost
    near = least + max(FINISH_LINE * least, 1e-6 * run.problem.unit)  # the least may be 0
    last_away = np.flatnonzero(run.record.costs > near).max(initial=-1)
    count = np.r_[clock_counts(run, clock), np.inf][last_away + 1]
    return float(count) / counts_per_unit(run.problem, clock)
