"""A run and a student's θ -> whether it matches, or which mistakes give it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal, get_args

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats
from gd_core.progress import report
from gd_core.schedules import RATES
from gd_lab.errors import InputError
from gd_lab.runs.experiment import Experiment, Record
from gd_lab.runs.homework import mistakes
from gd_lab.runs.homework.mistakes import Finding, Trial, Verdict
from gd_lab.runs.homework.program import Program, part_of
from gd_lab.runs.homework.typed_theta import TypedTheta, read
from gd_lab.settings import Settings

MOST_WORK = 3_000_000  # steps on a few rows, in all trials together: about a minute
FEW_STEPS = 3  # one would hide a missing update, and after many, all paths end at the optimum

# Why no mistake in descending was looked for, or none can be blamed.
Obstacle = Literal["svd", "sampling", "auto", "length", "rounding"]


@dataclass(frozen=True)
class Check:
    typed: TypedTheta
    right: Floats  # where right code ends, in the data's units
    epochs: int
    fits: tuple[Finding, ...]  # one for each verdict that gives the typed θ, the likeliest first
    obstacle: Obstacle | None = None
    auto: tuple[str, ...] = ()  # settings that the lab chose, and the exercise may not share
    at_optimum: bool = False
    fewer: int | None = None  # epochs after which some of the fits differ

    nbytes = 4000

    @property
    def verdict(self) -> Verdict:
        return self.fits[0].verdict if self.fits else "unknown"


def typed_for(problem: Problem, text: str) -> TypedTheta:
    """The θ in the text, which must suit this model, or have grown by broadcasting."""
    typed, d = read(text), problem.d
    count = len(typed.values)
    if count == d or (typed.is_matrix and count == d * problem.m):
        return typed
    hint = ""
    if count == d - 1:
        hint = " If your model has no intercept, put a 0 first."
    elif count > d and "," in text:
        hint = " Every comma ends a number, so write 1234.5, and not 1,234.5 or 1234,5."
    raise InputError(
        f"Your θ needs {d} numbers here, the intercept and then "
        f"{'the slope' if d == 2 else f'{d - 1} slopes'}, but it has {count}.{hint}"
    )


def left_to_auto(settings: Settings, run: Experiment) -> tuple[str, ...]:
    names = [*(name for name in run.plan.takes if name in RATES), "epochs"]
    names += ["lambda"] * (run.plan.penalty != "none")
    return tuple(name for name in names if settings[name] is None)


@np.errstate(all="ignore")  # overflow is a result here
def check(problem: Problem, record: Record, text: str, auto: tuple[str, ...]) -> Check:
    """Compare the θ in the text with the record's run. `auto` is from `left_to_auto`."""
    plan, problem = record.plan, record.plan.posed(problem)
    typed, program = typed_for(problem, text), Program(problem, plan, record.path[0])
    obstacle, epochs = _obstacle(program, auto), _epochs(record, program)
    report(0)
    is_whole = record.steps[-1] == epochs * program.batches.per_epoch
    ends = {program: record.path[-1] if is_whole else program.end(epochs, report)}
    result = Check(typed, problem.to_data(ends[program]), epochs, (), obstacle, auto)
    if len(typed.values) > problem.d:
        return replace(result, fits=(Finding("broadcast", "grown"),), obstacle=None)

    trials = [Trial(Finding("matches"), program, problem.to_data), *mistakes.in_printing(program)]
    if obstacle is None:
        more = [*_from_zeros(program), *mistakes.in_descending(program)]
        if sum(each.work(epochs) for each in {trial.program for trial in more}) > MOST_WORK:
            result = replace(result, obstacle="length")
        else:
            trials += more
    reach = _carry_out(trials, ends, epochs, measure=result.obstacle is None)
    fits = _ranked((each for each in trials if _gives(each, ends[each.program], typed)), problem)

    optimum = problem.optimum
    at_optimum = optimum is not None and typed.is_rounding_of(optimum, _slack(optimum))
    result = replace(result, at_optimum=at_optimum)
    if at_optimum and not problem.scale:  # in the data's units, it bears no trace of standardising
        fits = [t for t in fits if t.finding.verdict != "scaled_units" or t.finding.standardised]
    if fits and is_right(fits[0].finding, problem):
        return _with_fits(result, fits)
    if at_optimum and obstacle in ("svd", "auto"):  # there is no more to ask of it
        return replace(result, fits=(Finding("matches", "optimum"),))
    if reach.any() and _is_within(10 * reach, ends[program], typed, problem):
        return replace(result, obstacle="rounding")
    if plan.start is None and (typed.is_rough or at_optimum):
        # Right code from another start could end here by chance.
        fits = [trial for trial in fits if trial.program is program]
    return _with_fits(result, fits)


def is_right(finding: Finding, problem: Problem) -> bool:
    """Where the exercise standardises x, a θ for standardised x is no mistake."""
    return finding.verdict == "matches" or (finding.verdict == "scaled_units" and problem.scale)


def _obstacle(right: Program, auto: tuple[str, ...]) -> Obstacle | None:
    """Right code with other rows or another rate could pass for a mistake, so none is tried."""
    if right.plan.solver == "svd":
        return "svd"
    if not right.repeats_its_rows:
        return "sampling"
    return "auto" if auto else None


def _epochs(record: Record, right: Program) -> int:
    """As many as were planned, even if the lab gave up on the run, unless `tol` stopped it."""
    if record.plan.solver == "svd":
        return 0
    if record.plan.tol is not None:
        return max(1, -(-int(record.steps[-1]) // right.batches.per_epoch))
    return record.plan.epochs or 0


def _from_zeros(right: Program) -> list[Trial]:
    """Most exercises start from zeros, and a student may not have told the lab."""
    if right.plan.start is not None:
        return []
    program = replace(right, start=np.zeros(right.problem.d))
    trials = [Trial(Finding("matches", "zeros"), program, right.problem.to_data)]
    if right.problem.scale:
        trials.append(Trial(Finding("matches", "zeros", True), program, np.array))
    return trials


def _carry_out(
    trials: list[Trial], ends: dict[Program, Floats], epochs: int, measure: bool
) -> Floats:
    """Add each program's end to `ends`. With `measure`, return the first's `rounding_reach`."""
    right = trials[0].program
    waiting = list(dict.fromkeys(each.program for each in trials if each.program not in ends))
    done, last = 0.0, 2 * right.work(epochs)
    whole = sum(program.work(epochs) for program in waiting) + last
    for program in waiting:
        work = program.work(epochs)
        ends[program] = program.end(epochs, part_of(report, done, work, whole))
        done += work
    if not measure:
        return np.zeros(right.problem.d)
    return right.rounding_reach(epochs, part_of(report, done, last, whole))


def _slack(theta: Floats, start: Floats | float = 0) -> Floats:
    """What two right programs may differ by, since they do their sums in another order."""
    slack: Floats = 1e-9 * np.abs(theta) + 1e-12 * max(np.abs(theta).max(), np.abs(start).max())
    return slack


def _gives(trial: Trial, end: Floats, typed: TypedTheta) -> bool:
    """Only a right answer gets the benefit of the doubt, that its digits were cut off."""
    theta = trial.printed(end)
    if typed.is_rounding_of(theta, _slack(theta, trial.program.start)):
        return True
    return trial.finding.verdict == "matches" and typed.is_cut_from(theta)


def _is_within(reach: Floats, end: Floats, typed: TypedTheta, problem: Problem) -> bool:
    """Whether the typed θ is this near the end, in the data's units or those descended in."""
    in_data = reach / problem.std
    in_data[0] += in_data @ np.abs(problem.mean)
    return typed.is_rounding_of(problem.to_data(end), in_data) or typed.is_rounding_of(end, reach)


def _ranked(fitting: Iterable[Trial], problem: Problem) -> list[Trial]:
    """One trial for each verdict: right answers first, and then in the order of `Verdict`."""
    firsts: dict[Verdict, Trial] = {}
    for trial in fitting:
        firsts.setdefault(trial.finding.verdict, trial)
    ranked = [firsts[verdict] for verdict in get_args(Verdict) if verdict in firsts]
    return sorted(ranked, key=lambda trial: not is_right(trial.finding, problem))


def _with_fits(result: Check, fits: list[Trial]) -> Check:
    """Where several fit, find out whether a shorter run would tell any of them apart."""
    result = replace(result, fits=tuple(trial.finding for trial in fits))
    few = FEW_STEPS if fits and fits[0].program.batches.full else 1
    if len(fits) < 2 or result.epochs <= few or result.obstacle:
        return result
    early = [trial.printed(trial.program.end(few)) for trial in fits]
    alike = all(np.allclose(a, b, rtol=1e-6, atol=0) for a, b in combinations(early, 2))
    return result if alike else replace(result, fewer=few)
