"""A race, on Compare or in a lesson: which runs take part, how they are timed, and who wins."""

import zlib
from dataclasses import dataclass, replace
from urllib.parse import parse_qs, urlencode

import numpy as np

from gd_core import Plan, Problem
from gd_core.arrays import Floats, Ints
from gd_core.auto.tuning import framed
from gd_lab.errors import InputError
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.thinning import thinned
from gd_lab.settings import PLANNED, TABLE, Settings, from_query, names_in, parse

SOLVERS = ("batch", "sgd", "minibatch")
SHARED = ("data", "start", "seed")  # the race's own, whatever a pin had
DATA_DETAILS = ("table", "rows", "noise", "data_seed", "point", *names_in("file"))
MOST_ROWS_COSTED = 200_000_000  # past that, a run is timed by its recorded steps, to 0.8 %
FINISH_LINE = 0.05  # a run has arrived once its cost stays within this share of the least


@dataclass(frozen=True)
class Entrant:
    pin: str  # the value of `pin` that enters it
    plan: Plan
    moved: bool  # its random start was replaced, to be the same line as an unscaled run's


@dataclass(frozen=True)
class Result:
    winners: tuple[int, ...]  # several in a tie, and none if no run arrives
    time: float  # the steps, epochs or rows after which they have arrived
    nbytes = 200


def pin_of(settings: Settings) -> str:
    """The settings' run, as a value of `pin`. It notes the data, start and seed that it had."""
    own = Settings().changed(**{name: settings[name] for name in PLANNED})
    shared = {name: TABLE[name].spell(settings[name]) for name in SHARED}
    return urlencode(own.texts | shared | _data_checksum(settings), doseq=True, safe=",")


def pins_racing(settings: Settings) -> tuple[str, ...]:
    """What races: the pinned runs or, with none pinned, the settings' run by each solver."""
    return settings["pin"] or tuple(pin_of(settings.changed(solver=each)) for each in SOLVERS)


def entrants(settings: Settings, problem: Problem) -> list[Entrant]:
    """The runs that race, from one start. A run that is pinned twice races once."""
    pins = {plan_of(pin, settings, problem): pin for pin in pins_racing(settings)}
    first = next(iter(pins))
    if first.start or len({plan.scale for plan in pins}) == 1:
        return [Entrant(pin, plan, moved=False) for plan, pin in pins.items()]
    # The same random θ is a different line in each scaling, so fix it in the data's units.
    start = tuple(first.origin(problem).tolist())
    return [Entrant(pin, replace(p, start=start), bool(p.scale)) for p, pin in pins.items()]


def plan_of(pin: str, settings: Settings, problem: Problem) -> Plan:
    """A pin's plan, with the race's start and seed."""
    plan, start = _read(pin).plan_for(problem), settings["start"]
    if start and len(start) != problem.d:
        start = None  # it was set on a page with another model
    solver = plan.solver.replace("svd", "batch")  # SVD takes no steps to race with
    plan = framed(problem, replace(plan, solver=solver, start=start, seed=settings["seed"]))
    # Its epochs may have been set for another solver or fewer rows. The table gives its steps.
    return replace(plan, epochs=plan.epochs and max(1, min(plan.epochs, plan.most_epochs(problem))))


def is_pinned(settings: Settings) -> bool:
    """Whether a pin already enters the settings' own run."""
    own = _unshared(pin_of(settings))
    return any(_unshared(pin) == own for pin in settings["pin"])


def overruled(pin: str, settings: Settings) -> list[str]:
    """Which of the data, the start and the seed were different when this run was pinned."""
    noted, alone = parse_qs(pin), _read(pin)
    differs = {name: alone[name] != settings[name] for name in SHARED}
    if alone["table"]:  # written by hand: the Pin button notes only a table's checksum
        noted["data"], differs["data"] = ["table"], alone["table"] != settings["table"]
    else:
        differs["data"] |= noted.get("data_sum") != _data_checksum(settings).get("data_sum")
    return [name for name in SHARED if name in noted and differs[name]]


def pins_carried(old: Settings, new: Settings) -> tuple[str, ...]:
    """The old settings' pins, for new ones that give the same rows in another way."""

    def carried(pin: str) -> str:
        noted = parse_qs(pin)
        if "data" not in noted or "data" in overruled(pin, old):
            return pin
        return urlencode(noted | {"data": [new["data"]]} | _data_checksum(new), True, safe=",")

    return tuple(map(carried, old["pin"]))


def _data_checksum(settings: Settings) -> dict[str, list[str]]:
    """The data's details in a few letters, as 50 moved points would make each pin too long."""
    details = Settings().changed(**{name: settings[name] for name in DATA_DETAILS}).query
    return {"data_sum": [f"{zlib.crc32(details.encode()):x}"]} if details else {}


def _unshared(pin: str) -> Plan:
    settings, _ = parse(parse_qs(pin))  # a bad pin is for Compare to report, not for every page
    return settings.without(*SHARED).plan


def _read(pin: str) -> Settings:
    try:
        return from_query(pin)
    except InputError as error:
        raise InputError(f"In a pinned run, {error}") from None


def reference(runs: list[Experiment]) -> Experiment:
    """The run on whose bowl they are all drawn: the first, or the first that is unscaled."""
    if len({run.problem.loss.classifies for run in runs}) > 1:
        raise InputError(
            "A run on the log loss cannot race one on another cost, as their θ mean different "
            "things. Remove one kind of pin."
        )
    return min(runs, key=lambda run: run.problem.scale)


def share_an_optimum(runs: list[Experiment]) -> bool:
    """Halving the squared error keeps it, and so does scaling, unless there is a penalty."""
    kinds = {
        (
            bool(p.loss.square) or p.cost_name,
            (p.penalty_name, p.strength, p.scale) * bool(p.penalty),
        )
        for p in (run.problem for run in runs)
    }
    return len(kinds) == 1


def on_one_bowl(runs: list[Experiment]) -> tuple[Problem, list[Floats], list[Floats]]:
    """The reference's problem, and each run's path and costs in its terms."""
    problem, paths, costs = reference(runs).problem, [], []
    for run in runs:
        path = run.record.path if problem.scale else run.problem.to_data(run.record.path)
        is_own = run.problem.bowl.identity == problem.bowl.identity
        paths.append(path)
        costs.append(run.record.costs if is_own else problem.cost(path))
    return problem, paths, costs


def clock_counts(run: Experiment, clock: str, steps: Ints) -> Ints:
    """What the clock has counted by each of these steps of a run. See `counts_per_unit`."""
    if clock == "epochs":
        return -(-steps * run.problem.m // run.batches.per_epoch)  # rounded up
    return run.batches.rows_seen(steps) if clock == "rows" else steps


def counts_per_unit(problem: Problem, clock: str) -> int:
    """An epoch counts as m, so that part of one is still a whole number and compares exactly."""
    return problem.m if clock == "epochs" else 1


def steps_done(run: Experiment, clock: str, ticks: Ints) -> Ints:
    """How many steps a run has finished at these ticks of the clock, recorded or not."""
    batches = run.batches
    if clock == "epochs":
        ticks = ticks * batches.per_epoch // run.problem.m
    elif clock == "rows":
        epochs, rows = np.divmod(ticks, batches.rows_seen(np.array(batches.per_epoch)))
        ticks = epochs * batches.per_epoch + rows // batches.size
    return np.minimum(ticks, run.steps)


def overview_ticks(runs: list[Experiment], clock: str, most: int) -> Ints:
    """About `most` moments at which some run steps. Every run's end is among them."""
    counts = [clock_counts(run, clock, run.record.steps[run.record.overview]) for run in runs]
    moments = np.unique(np.concatenate(counts))
    kept = moments[thinned(len(moments), first=60, most=most)]
    return np.union1d(kept, [own[-1] for own in counts])


def timeline(runs: list[Experiment], clock: str, most: int) -> tuple[Ints, list[Ints]]:
    """The ticks of the clock, and for each run its place in its record at each tick.

    The ticks are the overview's, and those at which all the runs are looked at closely. At a tick,
    a run stands at the last recorded step that it has finished.
    """
    counts = [clock_counts(run, clock, run.record.steps) for run in runs]
    close = np.unique(np.concatenate(counts))
    for run in runs:
        close = close[np.isin(steps_done(run, clock, close), run.record.close)]
    ticks = np.union1d(overview_ticks(runs, clock, most), close)
    return ticks, [np.searchsorted(own, ticks, side="right") - 1 for own in counts]


def joined(runs: list[Experiment], clock: str, ticks: Ints) -> Ints:
    """1 for each tick that follows the one before with no step of any run left out, else 0."""
    follows = np.ones(len(ticks) - 1, dtype=bool)
    for run in runs:
        done = steps_done(run, clock, ticks)
        recorded = np.isin(done, run.record.steps)
        follows &= (
            recorded[:-1] & recorded[1:] & (steps_done(run, clock, ticks[1:] - 1) == done[:-1])
        )
    return np.append(0, follows)


def margin(problem: Problem) -> float:
    """How far above the least cost a run may be, and have arrived. The least may be 0."""
    return max(FINISH_LINE * problem.least_cost, 1e-6 * problem.unit)


def result(runs: list[Experiment], clock: str) -> Result:
    """Who arrives first, to stay until its last step."""
    # A record skips steps, so it only says how soon a run could have arrived. Those that could
    # still win are taken again, to look at every step.
    soonest = [_arrival(run, clock, run.record.steps, run.record.costs) for run in runs]
    times = np.full(len(runs), np.inf)
    for i in np.argsort(soonest):
        if np.isfinite(soonest[i]) and soonest[i] <= times.min():
            run, steps, times[i] = runs[i], np.arange(runs[i].steps + 1), soonest[i]
            if run.steps * run.problem.rows_in_full_batch <= MOST_ROWS_COSTED:
                times[i] = _arrival(run, clock, steps, run.plan.run(run.problem).costs_at(steps))
    winners = np.flatnonzero(np.isfinite(times) & (times == times.min()))
    return Result(tuple(winners.tolist()), float(times.min()))


def _arrival(run: Experiment, clock: str, steps: Ints, costs: Floats) -> float:
    """The clock, one step after the last of these at which the run is short of the finish line."""
    away = costs > run.problem.least_cost + margin(run.problem)
    if away[-1] or run.record.outcome == "diverged" or not run.problem.bowl.has_bottom:
        return np.inf
    (count,) = clock_counts(run, clock, np.array([steps[away].max(initial=-1) + 1]))
    return float(count) / counts_per_unit(run.problem, clock)
