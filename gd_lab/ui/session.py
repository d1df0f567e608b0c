"""What the app remembers of one visitor, from one rerun of a page to the next."""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from secrets import token_urlsafe
from typing import Any

import streamlit as st

from gd_core import Plan
from gd_lab.errors import InputError
from gd_lab.export import Race
from gd_lab.lessons.stages import Stage
from gd_lab.runs.landscape import Shown
from gd_lab.server import streamlit_internals
from gd_lab.server.cache import MB, Cache
from gd_lab.server.streamlit_internals import Container
from gd_lab.server.visitor_data import VisitorData, choices_in
from gd_lab.settings import TABLE, Settings, from_query
from gd_lab.settings.edits import edited
from gd_lab.settings.table import LESSON_PROGRESS, WAY_OF_SHOWING
from gd_lab.ui.page_table import PAGES, Page

Query = dict[str, list[str]]


@dataclass
class Form:
    """Settings that controls show and change."""

    settings: Settings = field(default_factory=Settings)
    resolved_plan: Plan | None = None  # the plan on the screen, with the values that auto chose
    messages: list[str] = field(default_factory=list)  # refusals that have yet to be shown
    prefix: str = ""  # of the controls' keys

    def adopt(self, settings: Settings) -> None:
        """Replace all the settings."""
        self.settings = settings

    def change(self, name: str, value: Any) -> None:
        """Change one setting, and the others that must follow it."""
        self.adopt(edited(self.settings, self.resolved_plan, name, value))

    def enter(self, name: str, *texts: str) -> None:
        """Change a setting to what the texts spell. A bad value leaves all as it was."""
        try:
            self.change(name, TABLE[name].parse(texts))
        except InputError as error:
            self.messages.append(str(error))


@dataclass
class Attempt(Form):
    """How far the visitor is in a lesson. Its settings are those of their try at the challenge.

    All of it is read from the URL at each rerun, so that it outlasts the session.
    """

    lesson: str = ""
    stage: Stage = "question"
    guess: int | None = None  # a class may go on to the answer without one
    save: Callable[[Settings], None] = lambda settings: None

    def adopt(self, settings: Settings) -> None:
        self.settings = settings
        self.save(settings)


@dataclass
class Progress:
    """What the visitor has done in all lessons. A place is a query of `LESSON_PROGRESS`."""

    finished: set[str] = field(default_factory=set)  # the lessons whose challenge has been met
    places: dict[str, str] = field(default_factory=dict)  # by lesson, in this session
    earlier: dict[str, str] | None = None  # those of other sessions, once the browser has told


@dataclass
class Rerun:
    """What the page has put on the screen this time, for the controls that are drawn after it."""

    scripts: dict[str, st.Page] = field(default_factory=dict)  # of all pages, by name
    arrived: bool = False  # the visitor has only just come to this page
    main_run: Shown | None = None  # the one that the controls and the exports are about
    race: Race | None = None  # where runs race, the exports are about them instead
    progress_box: Container | None = None  # where a long job shows its progress
    keys: set[str] = field(default_factory=set)  # of the controls drawn so far

    @property
    def finished(self) -> bool:
        """Whether the whole page has been drawn, so that only a fragment can be running."""
        return not self.scripts


@dataclass
class Tab:
    """What is known of the storage in the visitor's browser tab."""

    answered: bool = False
    stores: bool = True  # false once the browser has refused
    holds: str | None = ""  # the digest of its file, empty for none; None if that must be sent anew
    news: bool = False  # its last answer changes what the page shows
    messages: list[str] = field(default_factory=list)  # on the screen when that answer came


@dataclass
class Session(Form):
    own_data: VisitorData = field(kw_only=True)
    page: Page = PAGES[0]
    heading_for: str | None = None  # the page that a button has asked for
    last_page_name: str = ""  # empty until the first rerun
    embedded: bool = False  # in another page's frame: only the picture and the chosen controls
    rerun: Rerun = field(default_factory=Rerun)
    recent_urls: deque[Query] = field(default_factory=lambda: deque(maxlen=8))  # read or written
    changed_by_control: bool = False  # the settings are newer than the URL
    secret: str = field(default_factory=token_urlsafe)  # the scene route knows the visitor by it
    opening: Settings | None = None  # what a page opened on, for a visitor who had chosen nothing
    # A rate or a start for data would spoil a run on a formula, so the other kind's wait here.
    set_aside: Settings = field(default_factory=Settings)
    mistyped: tuple[str, str] = ("", "")  # a good formula, and what was typed in its place
    answered: int = 0  # the serial number of the player's last request that has been carried out
    cancelled_job: Hashable = None  # the key of the long job whose Cancel button was pressed
    upload_count: int = 0  # part of the uploaders' keys, so that each file gets an empty one
    editor_count: int = 0  # part of the table editor's key, so that it can be started afresh
    # Settings that stand in for a URL's. Written to it, they would keep Back from going further.
    stand_in: Settings | None = None
    tab: Tab = field(default_factory=Tab)
    link: Settings = field(default_factory=Settings)  # as the visitor's URL last gave them
    attempt: Attempt = field(default_factory=Attempt)
    progress: Progress = field(default_factory=Progress)
    # The link's table and the class's files that were shown, each with the choices made for it.
    handed: dict[str, dict[str, Any]] = field(default_factory=dict)
    link_cache: Cache = field(default_factory=lambda: Cache(4 * MB))  # results on a link's table

    def adopt(self, settings: Settings) -> None:
        work = self.own_data.work
        is_new = self.settings["data"] != "file" or choices_in(settings) != choices_in(
            self.settings
        )
        if work and settings["data"] == "file" and is_new:
            self.own_data.claim(settings, work.digest)
        self.settings, self.changed_by_control = settings, True
        self.cancelled_job = None

    def change(self, name: str, value: Any) -> None:
        """A file, or one of its sheets, comes back with the choices that were made for it."""
        super().change(name, value)
        work = self.own_data.work
        if work and work.choices and self.settings["data"] == "file" and name in ("data", "sheet"):
            query = work.choices.get(value, "") if name == "sheet" else [*work.choices.values()][-1]
            self.adopt(self.settings.changed(**from_query(query).given))

    @property
    def chosen(self) -> Settings:
        """The settings that follow the visitor to another page. An untouched opening does not."""
        return Settings() if self.settings is self.opening else self.settings

    def crosses_to(self, page: Page) -> bool:
        """Whether these settings are for data and the page for a formula, or the reverse."""
        return bool(self.settings["f"]) != page.takes_formula

    def carried_to(self, page: Page) -> Settings:
        """The settings that this page is to open with."""
        if not self.crosses_to(page):
            return self.chosen
        everywhere = (*WAY_OF_SHOWING, "lesson", *LESSON_PROGRESS)
        return self.set_aside.changed(**{name: self.settings[name] for name in everywhere})

    def go_to(self, page: str) -> None:
        """For a button's callback. A click that a page reads is lost if its rerun is cut short."""
        self.heading_for = page

    def leave_if_asked(self) -> None:
        if name := self.heading_for:
            self.heading_for, page = None, next(page for page in PAGES if page.name == name)
            st.switch_page(self.rerun.scripts[name], query_params=self.carried_to(page).texts)

    @property
    def presenting(self) -> bool:
        return bool(self.settings["present"]) and self.page.presentable and not self.embedded

    @property
    def racing_solvers(self) -> bool:
        """Whether every solver is on the screen, whichever one the settings name."""
        return self.page.compares_runs and not self.settings["pin"]


def current_session() -> Session:
    session: Session | None = st.session_state.get("session")
    if session is None:
        own_data = VisitorData(streamlit_internals.session_id())
        session = st.session_state["session"] = Session(own_data=own_data)
    return session
