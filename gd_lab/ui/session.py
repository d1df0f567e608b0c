"""One visitor's settings, kept in step with their URL."""

from collections import deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from gd_core import Plan
from gd_lab.errors import InputError
from gd_lab.runs.experiment import Experiment
from gd_lab.server import streamlit_internals
from gd_lab.server.streamlit_internals import Container
from gd_lab.server.visitor_data import VisitorData
from gd_lab.settings import TABLE, Settings, names_in, parse
from gd_lab.settings.edits import edited

Query = dict[str, list[str]]


@dataclass
class Form:
    """Settings that controls show and change."""

    settings: Settings = field(default_factory=Settings)
    resolved_plan: Plan | None = None  # the plan on the screen, with the values that auto chose
    messages: list[str] = field(default_factory=list)  # refusals that have yet to be shown
    prefix: str = ""  # of the controls' keys

    def adopt(self, settings: Settings) -> None:
        self.settings = settings

    def change(self, name: str, value: Any) -> None:
        self.adopt(edited(self.settings, self.resolved_plan, name, value))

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
    main_run: Experiment | None = None  # the one that the controls and the exports are about
    progress_box: Container | None = None  # where progress is shown
    keys: set[str] = field(default_factory=set)  # of the controls drawn so far

    @property
    def finished(self) -> bool:
        """Whether the whole page has been drawn, so that only a fragment can be running."""
        return not self.pages


@dataclass
class Session(Form):
    own_data: VisitorData = field(kw_only=True)
    page: str = ""
    rerun: Rerun = field(default_factory=Rerun)
    urls: deque[Query] = field(default_factory=lambda: deque(maxlen=8))  # lately read or written
    touched: bool = False  # a control has changed the settings since then
    before_drag: Settings | None = None  # the settings before a drag that is still going on
    worked_step: int | None = None  # a later step that the player has asked about
    stopped: Hashable = None  # the long job that was stopped by hand
    upload_count: int = 0  # part of the uploaders' keys, so that each file gets an empty one
    edited: bool = False  # the table editor has a change to take in
    attempt: Attempt = field(default_factory=Attempt)

    def adopt(self, settings: Settings) -> None:
        self.settings, self.touched, self.before_drag, self.stopped = settings, True, None, None

    def change(self, name: str, value: Any) -> None:
        upload = self.own_data.upload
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


def current_session() -> Session:
    session: Session | None = st.session_state.get("session")
    if session is None:
        own_data = VisitorData(streamlit_internals.session_id())
        session = st.session_state["session"] = Session(own_data=own_data)
    return session


@contextmanager
def resumed(page: str, pages: dict[str, st.Page]) -> Iterator[Session]:
    """Read the URL if the visitor changed it, and afterwards write the settings back."""
    session, url = current_session(), _url()
    rerun = session.rerun = Rerun(pages, arrived=page != session.page)
    session.page = page
    if rerun.arrived and not url:  # Streamlit empties the query on the way to another page
        _write_url(session)
    elif _is_news(url, session):
        session.settings, messages = parse(url)
        session.messages += messages
    session.urls.append(url)
    try:
        yield session
    finally:
        # It would keep the data alive. Where a host lets reruns overlap, a newer one may be here.
        if session.rerun is rerun:
            session.rerun = Rerun()
    if session.before_drag is None:
        _write_url(session)
    session.touched = False


def _url() -> Query:
    return {name: st.query_params.get_all(name) for name in st.query_params if name in TABLE}


def _is_news(url: Query, session: Session) -> bool:
    """A request that crossed our last answer still has an earlier URL. So has the Back button."""
    went_back = streamlit_internals.is_history_navigation()
    return not session.touched and (went_back or url not in session.urls)


def _write_url(session: Session) -> None:
    if _url() != session.settings.texts:
        st.query_params.from_dict(session.settings.texts)
        session.urls.append(session.settings.texts)
