"""Studies and runs for the pages: from a cache, at once, or in the background with progress."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import streamlit as st

from gd_core import Plan
from gd_core.progress import Watcher
from gd_lab.errors import InputError
from gd_lab.runs import race, sources, thinning
from gd_lab.runs.experiment import Experiment, look_closer, record
from gd_lab.runs.study import Study, identity, prepare
from gd_lab.server import jobs, memory
from gd_lab.server.cache import RESULTS, STUDIES, Cache, S
from gd_lab.server.streamlit_internals import Container
from gd_lab.server.visitor_data import Upload
from gd_lab.settings import Settings
from gd_lab.ui.session import current_session

if TYPE_CHECKING:
    from gd_lab.files import Table

T = TypeVar("T")

SMALL = 200_000  # rows times columns that the server fits without a subprocess
FITTED_A_SECOND = 5_000_000  # rows times columns, roughly
SHOW_PROGRESS_AFTER = 0.4  # seconds


class NoFile(InputError):
    """The settings are for the visitor's own data, and there is none."""


class Stopped(InputError):
    """The visitor stopped a long job."""


def table(settings: Settings) -> "Table | None":
    """The visitor's file, the link's table or a class file. None for built-in data."""
    upload = _upload(settings)
    return sources.table_of(settings, upload.table if upload else None)


def study(settings: Settings, straight: bool = True) -> Study:
    """The rows to fit. `straight` asks for a line in one x, whatever the settings' model."""
    cells = table(settings)
    numbers = _numbers(settings, cells)
    seconds = numbers / FITTED_A_SECOND if numbers > SMALL else None
    key = (identity(settings), straight)
    job = partial(prepare, settings, cells, straight)
    store = _private_cache(settings) or STUDIES
    return store.get(key, lambda: with_progress(job, "Fitting the rows", key, seconds))


def _numbers(settings: Settings, cells: "Table | None") -> int:
    rows, columns = (cells.rows, len(cells.columns)) if cells else (settings["rows"], 2)
    return int(rows * max(columns, len(settings["x"])) * settings["degree"])


@contextmanager
def room_for_data(settings: Settings) -> Iterator[None]:
    """Wait for the memory that a page on these settings needs, before it makes anything."""
    numbers = 0
    with suppress(InputError):  # the page says what is wrong with its data
        numbers = _numbers(settings, table(settings))
    with ExitStack() as held:
        with _progress("Waiting for other large runs", "room") as watch:
            held.enter_context(memory.room_for(numbers, partial(watch, 0.0)))
        yield


def experiment(
    settings: Settings, straight: bool = True, plan: Plan | None = None, advise: bool = True
) -> Experiment:
    """The run of these settings, or of another plan on their data."""
    data = study(settings, straight)
    plan = plan or settings.plan_for(data.problem)
    if plan.start and len(plan.start) != data.problem.d and straight != (len(plan.start) == 2):
        plan = replace(plan, start=None)  # it was set on a page with another model
    job = partial(record, data.problem, plan, advise)
    return Experiment(data, cached(settings, (straight, plan, advise), job))


def closer(settings: Settings, run: Experiment, step: int) -> Experiment:
    """A run on these settings' data, with every step around this one."""
    stretch = thinning.stretch(step := min(step, run.steps))
    job = partial(look_closer, run.study.problem, run.record, stretch)
    key = (run.problem.bowl.identity, run.plan, stretch)
    return replace(run, record=cached(settings, key, job).narrowed(thinning.around(step)))


def closer_race(settings: Settings, runs: list[Experiment], tick: int) -> list[Experiment]:
    """Each run with every step around the one it is at, at this tick of the settings' clock."""
    steps = (race.steps_done(run, settings["clock"], np.array(tick)) for run in runs)
    return [closer(settings, run, int(step)) for run, step in zip(runs, steps, strict=True)]


def main_run(settings: Settings, straight: bool = True) -> Experiment:
    """The experiment of these settings, as the page's own run."""
    return set_main_run(experiment(settings, straight))


def set_main_run(run: Experiment) -> Experiment:
    """Make this the run that the controls and the exports are about."""
    session = current_session()
    session.rerun.main_run, session.resolved_plan = run, run.plan
    return run


def default_columns(settings: Settings) -> tuple[str, str]:
    """The x and y of the visitor's table that are used unless others are chosen."""
    from gd_lab import files  # pandas takes long to import, and only files need it

    cells = table(settings)
    assert cells
    return files.default_columns(cells, settings["x"][:1], settings["y"])


def cached(settings: Settings, key: Hashable, job: Callable[[], S]) -> S:
    """The job's result, cached under these settings' data and `key`: all else it depends on."""
    store, key = _private_cache(settings) or RESULTS, (identity(settings), key)
    return store.get(key, lambda: with_progress(job, "Descending", key))


def with_progress(
    job: Callable[[], T], doing: str, key: Hashable, seconds: float | None = None
) -> T:
    """Do the job. One that reports no progress gives a guess at its `seconds`."""
    with _progress(doing, key) as watch:
        if seconds is None:
            return jobs.run_here_if_quick(job, watch)
        return jobs.run_in_subprocess(job, watch, seconds)


@contextmanager
def _progress(doing: str, key: Hashable) -> Iterator[Watcher]:
    """A watcher that shows progress if the wait is long. A newer rerun makes it raise."""
    session, began = current_session(), time.monotonic()
    if session.cancelled_job == key:
        raise Stopped("Stopped. Change a setting, or run it again.")

    with ExitStack() as afterwards:

        @cache
        def progress_bar() -> Container:
            box = (session.rerun.progress_box or st).empty()
            afterwards.callback(box.empty)
            row = box.container(horizontal=True, vertical_alignment="center", border=True)
            bar = row.empty()
            row.button(
                "Cancel",
                f"stop-{hash(key)}",
                on_click=partial(setattr, session, "cancelled_job", key),
            )
            return bar

        def watch(share: float) -> None:
            current_session()  # Streamlit raises here if this rerun has been superseded
            if (seconds := time.monotonic() - began) > SHOW_PROGRESS_AFTER:
                progress_bar().progress(share, f"{doing}… {seconds:.0f} s")

        yield watch


def _private_cache(settings: Settings) -> Cache | None:
    """Where results go that are this visitor's alone. Built-in data and class files have none."""
    if upload := _upload(settings):
        return upload.cache
    return current_session().link_cache if settings["table"] else None


def _upload(settings: Settings) -> Upload | None:
    if settings["data"] != "file":
        return None
    if upload := current_session().own_data.upload:
        return upload
    raise NoFile("Add your file to go on.")
