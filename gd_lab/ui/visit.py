"""One visitor's settings, kept in step with their URL."""

from collections import deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gd_core import Plan
from gd_lab.errors import InputError
from gd_lab.runs.experiment import Experiment
from gd_lab.server.cache import Locker
from gd_lab.settings import TABLE, Settings, names_in, parse
from gd_lab.settings.edits import edited

Query = dict[str, list[str]]


@dataclass
class Form:
    """Settings that controls show and change."""

    settings: Settings = field(default_factory=Settings)
    used: Plan | None = None  # the plan on the screen, with the values that auto chose
    messages: list[str] = field(default_factory=list)  # refusals that have yet to be shown
    prefix: str = ""  # of the controls' keys

    def adopt(self, settings: Settings) -> None:
        self.settings = settings

    def change(self, name: str, value: Any) -> None:
        self.adopt(edited(self.settings, self.used, name, value))

    def enter(self, name: str, text: str) -> None:
        """Change a setting to what the text spells. A bad value leaves all as it was."""
        try:
            self.change(name, TABLE[name].parse([text]))
        except InputError as error:
            self.messages.append(str(error))


@dataclass
class Attempt(Form):
    """How far the visitor is in a lesson. Its settings are those of their try at the challenge."""

    lesson: str = ""
    guess: int | None = None
    trying: bool = False


@dataclass
class Rerun:
    """What the page has put on the screen this time, for the controls that are drawn after it."""

    pages: dict[str, st.Page] = field(default_factory=dict)
    arrived: bool = False  # the visitor has only just come to this page
    experiment: Experiment | None = None
    overlay: DeltaGenerator | None = None  # where progress is shown
    keys: set[str] = field(default_factory=set)  # of the controls drawn so far

    @property
    def over(self) -> bool:
        """Whether the whole page has been drawn, so that only a fragment can be running."""
        return not self.pages


@dataclass
class Visit(Form):
    locker: Locker = field(kw_only=True)
    page: str = ""
    rerun: Rerun = field(default_factory=Rerun)
    urls: deque[Query] = field(default_factory=lambda: deque(maxlen=8))  # lately read or written
    touched: bool = False  # a control has changed the settings since then
    undragged: Settings | None = None  # the settings before a drag that is still going on
    explain: int | None = None  # a later step that the player has asked about
    stopped: Hashable = None  # the long job that was stopped by hand
    uploads: int = 0  # how many have come; it makes the uploaders' keys
    edited: bool = False  # the table editor has a change to take in
    attempt: Attempt = field(default_factory=Attempt)

    def adopt(self, settings: Settings) -> None:
        self.settings, self.touched, self.undragged, self.stopped = settings, True, None, None

    def change(self, name: str, value: Any) -> None:
        upload = self.locker.upload
        if upload and self.settings["data"] == "file":
            upload.choices = {each: self.settings[each] for each in names_in("file")}
        super().change(name, value)
        if upload and (name, value) == ("data", "file"):
            self.adopt(self.settings.changed(**upload.choices))

    def go_to(self, page: str) -> None:
        st.switch_page(self.rerun.pages[page], query_params=self.settings.texts)

    @property
    def presenting(self) -> bool:
        return bool(self.settings["present"]) and self.page != "your_data"


def current() -> Visit:
    visit: Visit | None = st.session_state.get("visit")
    if visit is None:
        context = get_script_run_ctx()
        visit = st.session_state["visit"] = Visit(
            locker=Locker(context.session_id if context else "")
        )
    return visit


@contextmanager
def resumed(page: str, pages: dict[str, st.Page]) -> Iterator[Visit]:
    """Read the URL if the visitor changed it, and afterwards write the settings back."""
    visit, url = current(), _url()
    rerun = visit.rerun = Rerun(pages, arrived=page != visit.page)
    visit.page = page
    if rerun.arrived and not url:  # Streamlit empties the query on the way to another page
        _write_url(visit)
    elif _is_news(url, visit):
        visit.settings, messages = parse(url)
        visit.messages += messages
    visit.urls.append(url)
    try:
        yield visit
    finally:
        # It would keep the data alive. Where a host lets reruns overlap, a newer one may be here.
        if visit.rerun is rerun:
            visit.rerun = Rerun()
    if visit.undragged is None:
        _write_url(visit)
    visit.touched = False


def _url() -> Query:
    return {name: st.query_params.get_all(name) for name in st.query_params if name in TABLE}


def _is_news(url: Query, visit: Visit) -> bool:
    """A request that crossed our last answer still has an earlier URL. So has the Back button."""
    context = get_script_run_ctx()
    went_back = bool(context and context.is_history_navigation)
    return not visit.touched and (went_back or url not in visit.urls)


def _write_url(visit: Visit) -> None:
    if _url() != visit.settings.texts:
        st.query_params.from_dict(visit.settings.texts)
        visit.urls.append(visit.settings.texts)
