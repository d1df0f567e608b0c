"""Studies and runs for the pages: from a cache, at once, or in the background with progress."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from typing import TYPE_CHECKING, TypeVar

import streamlit as st

from gd_core.progress import Watcher
from gd_lab.errors import InputError
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.landscape import Shown
from gd_lab.server import jobs, memory
from gd_lab.server.streamlit_internals import Container
from gd_lab.server.workbench import Workbench
from gd_lab.settings import Settings
from gd_lab.ui.session import current_session

if TYPE_CHECKING:
    from gd_lab.files import Table

T = TypeVar("T")
S = TypeVar("S", bound=Shown)

SHOW_PROGRESS_AFTER = 0.4  # seconds


class Stopped(InputError):
    """The visitor stopped a long job."""


def workbench() -> Workbench:
    return Workbench(with_progress, current_session())


def table(settings: Settings) -> "Table | None":
    return workbench().table(settings)


@contextmanager
def room_for_data(settings: Settings) -> Iterator[None]:
    """Wait for the memory that a page on these settings needs, before it makes anything."""
    numbers = 0
    with suppress(InputError):  # the page says what is wrong with its data
        numbers = workbench().numbers(settings)
    with ExitStack() as held:
        with _progress("Waiting for other large runs", "room") as watch:
            held.enter_context(memory.room_for(numbers, partial(watch, 0.0)))
        yield


def main_run(settings: Settings, straight: bool = True) -> Experiment:
    """The experiment of these settings, as the page's own run."""
    return set_main_run(workbench().experiment(settings, straight, advise=True))


def set_main_run(run: S) -> S:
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
