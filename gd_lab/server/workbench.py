"""Studies and runs for one visitor, from the right cache or made anew. It needs no Streamlit."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from gd_core import Plan
from gd_lab.errors import InputError
from gd_lab.runs import race, sources, thinning
from gd_lab.runs.experiment import Experiment, look_closer, record
from gd_lab.runs.homework.check import Check, check, left_to_auto
from gd_lab.runs.landscape import Landscape, landscape_of, looked_at
from gd_lab.runs.study import Study, identity, prepare
from gd_lab.server.cache import RESULTS, STUDIES, Cache, S
from gd_lab.server.visitor_data import Upload, VisitorData
from gd_lab.settings import Settings

if TYPE_CHECKING:
    from gd_lab.files import Table

SMALL = 200_000  # rows times columns that the server fits without a subprocess
HURRIED_STEPS = 2000  # taken one by one, these leave time for 30 scenes a second
FITTED_A_SECOND = 5_000_000  # rows times columns, roughly

# Takes a job, what it is doing, a key for it, and its seconds if it is known to be long.
Runner = Callable[[Callable[[], Any], str, Hashable, float | None], Any]


class NoFile(InputError):
    """The settings are for the visitor's own data, and there is none."""


class Visitor(Protocol):
    """What is one visitor's alone."""

    own_data: VisitorData
    link_cache: Cache


@dataclass(frozen=True)
class Workbench:
    """A rerun and the scene route each have one. They differ in how a long job is run."""

    run_job: Runner
    visitor: Visitor | None = None
    # If given, new results go here. A drag makes dozens a second, and in the lasting caches they
    # would push out other visitors' long runs.
    scratch: Cache | None = None
    # Auto gives a new run at most HURRIED_STEPS, and a formula's scene leaves out its backdrop.
    hurried: bool = False

    def table(self, settings: Settings) -> "Table | None":
        """The visitor's file, the link's table or a class file. None for built-in data."""
        upload = self._upload(settings)
        return sources.table_of(settings, upload.table if upload else None)

    def numbers(self, settings: Settings) -> int:
        """The size of the data, as rows times columns."""
        cells = self.table(settings)
        rows, columns = (cells.rows, len(cells.columns)) if cells else (settings["rows"], 2)
        return int(rows * max(columns, len(settings["x"])) * settings["degree"])

    def study(self, settings: Settings, straight: bool = True) -> Study:
        """The rows to fit. `straight` asks for a line in one x, whatever the settings' model."""
        cells, numbers = self.table(settings), self.numbers(settings)
        seconds = numbers / FITTED_A_SECOND if numbers > SMALL else None
        key = (identity(settings), straight)
        job = partial(prepare, settings, cells, straight)
        make = partial(self.run_job, job, "Fitting the rows", key, seconds)
        study: Study = self._get(self._store(settings, STUDIES), key, make)
        return study

    def experiment(
        self,
        settings: Settings,
        straight: bool = True,
        plan: Plan | None = None,
        advise: bool = False,
    ) -> Experiment:
        """The run of these settings, or of another plan on their data."""
        data = self.study(settings, straight)
        plan = plan or settings.plan_for(data.problem)
        data.check_cost(plan.cost)
        if plan.start and len(plan.start) != data.problem.d and straight != (len(plan.start) == 2):
            plan = replace(plan, start=None)  # it was set on a page with another model
        for advised in (True, advise):
            key = (identity(settings), (straight, plan, advised))
            if known := self._store(settings, RESULTS).find(key):
                return Experiment(data, known)
        if self.hurried:
            plan = replace(plan, auto_steps=HURRIED_STEPS)
        job = partial(record, data.problem, plan, advise)
        return Experiment(data, self.cached(settings, (straight, plan, advise), job))

    def closer(self, settings: Settings, run: Experiment, step: int | None) -> Experiment:
        """A run on these settings' data, with every step around this one, if one is given."""
        if step is None:
            return run
        stretch = thinning.stretch(step := min(step, run.steps))
        job = partial(look_closer, run.study.problem, run.record, stretch)
        key = (run.problem.bowl.identity, run.plan, stretch)
        return replace(run, record=self.cached(settings, key, job).narrowed(thinning.around(step)))

    def closer_race(
        self, settings: Settings, runs: list[Experiment], tick: int | None
    ) -> list[Experiment]:
        """Each run with every step around the one it is at, at this tick of the settings' clock."""
        if tick is None:
            return runs
        steps = (race.steps_done(run, settings["clock"], np.array(tick)) for run in runs)
        return [self.closer(settings, run, int(at)) for run, at in zip(runs, steps, strict=True)]

    def homework(self, settings: Settings, run: Experiment) -> Check:
        """How the visitor's own θ stands to a run on these settings' data."""
        asked = settings["mine"], left_to_auto(settings, run)
        job = partial(check, run.study.problem, run.record, *asked)
        key = ("homework", run.problem.bowl.identity, run.plan, *asked)
        return self.cached(settings, key, job, "Trying each mistake")

    def landscape(self, settings: Settings, step: int | None = None) -> Landscape:
        """The runs on the settings' formula, with every step around this one, if one is given."""
        shown = landscape_of(settings, cached := partial(self.cached, settings))
        return shown if step is None else looked_at(shown, step, cached)

    def cached(
        self, settings: Settings, key: Hashable, job: Callable[[], S], doing: str = "Descending"
    ) -> S:
        """The job's result, cached under these settings' data and `key`: all else it depends on."""
        key = (identity(settings), key)
        make: Callable[[], S] = partial(self.run_job, job, doing, key, None)
        return self._get(self._store(settings, RESULTS), key, make)

    def _get(self, store: Cache, key: Hashable, make: Callable[[], S]) -> S:
        found: S | None = store.find(key)
        return found or (self.scratch or store).get(key, make)

    def _store(self, settings: Settings, shared: Cache) -> Cache:
        if is_public(settings):
            return shared
        if upload := self._upload(settings):
            return upload.cache
        return self.visitor.link_cache if self.visitor else Cache(0)

    def _upload(self, settings: Settings) -> Upload | None:
        if settings["data"] != "file":
            return None
        if self.visitor and (upload := self.visitor.own_data.upload):
            return upload
        raise NoFile("Add your file to go on.")


def is_public(settings: Settings) -> bool:
    """Whether results may be shared among visitors: those on built-in data and class files."""
    return settings["data"] != "file" and not settings["table"]
