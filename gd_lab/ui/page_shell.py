"""What surrounds every page: its style, the bar at the top, and messages about bad input."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, cast

import streamlit as st

from gd_lab.errors import InputError, NeedsLandscapes, NoFormula
from gd_lab.server import streamlit_internals
from gd_lab.server.workbench import NoFile
from gd_lab.settings import Settings
from gd_lab.settings.table import WAY_OF_SHOWING
from gd_lab.ui import compute, embedding, own_table, share, sidebar, tab_storage, uploads
from gd_lab.ui.controls import buttons, control
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.page_table import PAGES
from gd_lab.ui.session import Session

if TYPE_CHECKING:
    from gd_lab.files import Ambiguous


@cache
def _file(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


_SELECTING = ["page.css", "phone.css", "present.css", "embedded.css"]
streamlit_internals.check_selectors("".join(map(_file, _SELECTING)))


@contextmanager
def draw_around(session: Session) -> Iterator[None]:
    session.leave_if_asked()
    if session.rerun.arrived:
        icon = _file("icon.svg")
        st.set_page_config("Gradient Descent Lab", icon, layout="wide", initial_sidebar_state=300)
    sheets = ["page.css", "live_control.css", "embedded.css" if session.embedded else "phone.css"]
    sheets += ["present.css"] * session.presenting
    st.html(f"<style>{''.join(map(_file, sheets))}</style>")
    bar = st.container(key="bar", horizontal=True, vertical_alignment="center", wrap=False)
    notices = session.rerun.progress_box = st.container(key="notices")
    own_table.refresh(session)
    with st.container(key="tab"):
        tab_storage.exchange(session)
    with catching_input_errors(session):
        yield
    if session.messages:
        notices.error("  \n".join(map(escape_markdown, session.messages)))
        session.messages.clear()
    with bar:
        (embedding.draw_controls if session.embedded else _bar)(session)
    _rerun_on_reconnect()


@st.fragment(run_every=86_400)
def _rerun_on_reconnect() -> None:
    """A restarted server learns the visitor's URL only from a rerun, and after reconnecting the
    browser asks for one only if the page has a timer. So here is one, of a day."""


def _bar(session: Session) -> None:
    if session.presenting and session.page.solver_controls:
        _presenter_controls(session)
    if session.presenting:
        names = [page.name for page in PAGES if page.presentable]
        following = names[(names.index(session.page.name) + 1) % len(names)]
        st.button("Next page", key="next-page", on_click=session.go_to, args=(following,))
    if session.page.presentable:
        label = "Leave" if session.presenting else "Present"
        st.button(
            label, key="present", on_click=session.change, args=("present", not session.presenting)
        )
    if st.button("Share", key="share"):
        share.show(session)


def _presenter_controls(session: Session) -> None:
    """The few that a teacher changes while presenting."""
    if session.page.takes_formula:
        control(session, "rule", label_visibility="collapsed", width=130)
    elif not session.racing_solvers:
        buttons(session, "solver", label_visibility="collapsed")
    if session.settings["solver"] != "svd":
        sidebar.rate_controls(session, help=None)
    if session.settings["solver"] == "minibatch":
        control(session, "batch", help=None)
    control(session, "lambda", help=None)


@contextmanager
def catching_input_errors(session: Session) -> Iterator[None]:
    """If the block cannot be shown, say why, and offer the way on."""
    try:
        yield
    except InputError as error:
        with st.container(key="refusal"):
            _show_error(session, error)


def _show_error(session: Session, error: InputError) -> None:
    if isinstance(error, NoFile):
        uploads.say_file_is_needed(session)
        if not session.page.has_uploader:
            uploads.ask(session, "page")
    elif isinstance(error, compute.Stopped):
        st.info(str(error))
        st.button("Run it again", on_click=session.adopt, args=(session.settings,))
    elif isinstance(error, NeedsLandscapes):
        st.info(str(error))
        st.button(
            "Open it on Landscapes", type="primary", on_click=session.go_to, args=("landscapes",)
        )
    elif isinstance(error, NoFormula):
        st.info(escape_markdown(str(error)))
        args = ("solver", "batch")
        st.button("Use batch descent", type="primary", on_click=session.change, args=args)
    elif hasattr(error, "choices"):  # an `Ambiguous`; importing that class would load pandas
        doubt = cast("Ambiguous", error)
        st.warning(escape_markdown(doubt.question))
        for label, answer in doubt.choices.items():
            ((setting, value),) = answer.items()
            st.button(
                escape_markdown(label),
                key=str(value) if isinstance(value, str) else setting,
                on_click=session.change,
                args=(setting, value),
            )
    else:
        st.error(escape_markdown(str(error)))
        st.button("Reset the settings", on_click=_reset, args=(session,))


def _reset(session: Session) -> None:
    """The data stays, unless it is a link's table or a class file that cannot be read."""
    names = ("f" if session.page.takes_formula else "data", "table", *WAY_OF_SHOWING)
    kept = {name: session.settings[name] for name in names}
    fresh = Settings().changed(**kept)
    try:
        if fresh["data"] != "file":
            compute.table(fresh)
    except InputError:
        fresh = fresh.without("data")
    session.adopt(fresh)
