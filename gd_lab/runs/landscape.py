"""Runs on a typed formula: one, or a race of update rules from one start."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from gd_core import Formula, Plan, Run
from gd_core.arrays import Floats
from gd_core.landscape.endings import Ending, ending, kind_of_point, newton
from gd_core.landscape.trial import levels_out, tune_formula
from gd_core.rules import RULES
from gd_lab.errors import InputError
from gd_lab.runs import thinning
from gd_lab.runs.experiment import Experiment, Record, Recorded, cut_down
from gd_lab.runs.study import Study
from gd_lab.runs.terrain import Terrain, given_window, survey, window_around
from gd_lab.settings import MAX_PINS, Settings
from gd_lab.settings.formula_edits import MAY_BE_OWN, OWN, pin_of, racers
from gd_lab.settings.value_types import formula_of

Cached = Callable[[Hashable, Callable[[], Any]], Any]

RACE_STEPS = 300
THERE = 0.01  # of the way from its start to its end: a run that stays this near has got there


@dataclass(frozen=True)
class FormulaRun(Recorded):
    problem: Formula
    record: Record
    ending: Ending

    @property
    def theta(self) -> Floats:
        theta: Floats = self.record.path[-1]
        return theta

    @cached_property
    def is_almost_there(self) -> bool:
        """Whether it ended right beside a minimum, though its gradient had not yet vanished."""
        if self.ending != "on_its_way" or kind_of_point(self.problem, self.theta) != "minimum":
            return False
        return bool(self.still_to_go <= THERE * np.abs(self.theta - self.record.path[0]).max())

    @property
    def still_to_go(self) -> float:
        """About how far it ended from where the gradient vanishes."""
        return float(np.abs(newton(self.problem, self.theta)[0]).max())

    @cached_property
    def runs_away(self) -> bool:
        """Whether it has gone far from its start, to ground that is no flatter."""
        first = self.record.path[0]
        is_far = np.abs(self.theta - first).max() > 2 * (1 + np.abs(first).max())
        return bool(is_far and not levels_out(self.problem, first, self.theta))

    @property
    def has_arrived(self) -> bool:
        return self.ending == "minimum" or self.is_almost_there

    @cached_property
    def window(self) -> tuple[float, ...]:
        return window_around(self.problem, self.record.path, self.runs_away)

    @property
    def there_by(self) -> int:
        """The first recorded step from which it stays where it ends."""
        away = np.abs(self.record.path - self.theta).max(axis=1)
        return int(self.record.steps[np.flatnonzero(away > THERE * away[0]).max(initial=-1) + 1])

    @property
    def nbytes(self) -> int:
        return self.record.nbytes

    def repeated(self) -> Run[Formula]:
        """With every step."""
        return tune_formula(self.problem, self.plan)[1]


@dataclass(frozen=True)
class Landscape:
    """All that the page shows."""

    terrain: Terrain
    runs: list[FormulaRun]
    rule: str  # the controls are about the first run that has it

    @property
    def own(self) -> FormulaRun:
        return next((run for run in self.runs if run.plan.rule == self.rule), self.runs[0])

    @property
    def plan(self) -> Plan:
        return self.own.plan

    @property
    def problem(self) -> Formula:
        return self.own.problem


Shown = Experiment | Landscape  # what a page's controls and its exports are about


def study_of(shown: Shown | FormulaRun | None) -> Study | None:
    return shown.study if isinstance(shown, Experiment) else None


def landscape_of(settings: Settings, cached: Cached = lambda key, job: job()) -> Landscape:
    """`cached` does each job, which depends on the formula and its key alone."""
    if not (f := settings["f"]):
        raise InputError("f must be given: this view shows a formula.")

    def run(plan: Plan) -> FormulaRun:
        made: FormulaRun = cached(plan, partial(descended, f, plan))
        return made

    plans = [plan_of(each) for each in racers(settings)]
    # Auto's plain steps choose the window, so that no change of the rate or the rule moves it.
    ends = given_window(settings) or run(Plan(start=plans[0].start, seed=plans[0].seed)).window
    terrain = cached(ends, partial(survey, f, ends))
    return Landscape(terrain, list(map(run, plans)), settings["rule"])


def looked_at(shown: Landscape, step: int, cached: Cached) -> Landscape:
    """With every step around this one."""
    stretch, near, runs = thinning.stretch(step), thinning.around(step), []
    for run in shown.runs:
        run = cached((run.plan, stretch), partial(descended, run.problem.text, run.plan, stretch))
        runs.append(replace(run, record=run.record.narrowed(near)))
    return replace(shown, runs=runs)


def plan_of(settings: Settings) -> Plan:
    """Only the settings that a formula has a use for. An example's start gives way to another f."""
    start = settings["start"]
    if "start" not in settings.given and len(start or ()) != formula_of(settings["f"]).d:
        start = None
    return Plan(**{name: settings[name] for name in (*MAY_BE_OWN, "seed")}, start=start)


def descended(f: str, plan: Plan, close: range = range(0)) -> FormulaRun:
    """The run, with auto's choices filled in, and with every step that is `close`."""
    formula = formula_of(f)
    try:
        plan, run = tune_formula(formula, plan)
    except ValueError as error:
        raise InputError(str(error)) from None
    return FormulaRun(formula, cut_down(run, plan, [], close), ending(run))


def every_rule(settings: Settings, shown: Plan) -> Settings:
    """A race of all the rules. The one that is shown keeps its rate, and auto finds the others'."""
    steps, pins = max(shown.epochs or 0, RACE_STEPS), []
    for rule in list(RULES)[:MAX_PINS]:
        plan = Plan(schedule="constant", rule=rule, beta=shown.beta, start=shown.start, epochs=1)
        plan = shown if rule == shown.rule else descended(settings["f"], plan).plan
        values = {name: getattr(plan, name) for name in OWN}
        pins.append(pin_of(values | ({"schedule": None} if plan.schedule == "constant" else {})))
    return settings.changed(pin=tuple(pins), epochs=steps)
