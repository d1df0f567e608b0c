"""What surrounds every page: its style, the bar at the top, and messages about bad input."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, cast

import streamlit as st

from gd_lab.errors import InputError
from gd_lab.settings import Settings
from gd_lab.ui import share, sidebar, stage, uploads, work
from gd_lab.ui.controls import buttons, control, rate_slider
from gd_lab.ui.text import plain
from gd_lab.ui.visit import Visit

if TYPE_CHECKING:
    from gd_lab.files import Ambiguous


@cache
def _file(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


@contextmanager
def around(now: Visit) -> Iterator[None]:
    if now.rerun.arrived:
        icon = _file("icon.svg")
        st.set_page_config("Gradient Descent Lab", icon, layout="wide", initial_sidebar_state=300)
    st.html(f"<style>{_file('page.css')}{_file('present.css') * now.presenting}</style>")
    bar = st.container(key="bar", horizontal=True, vertical_alignment="center", wrap=False)
    notices = now.rerun.overlay = st.container(key="notices")
    uploads.take_in(now)
    with explaining(now):
        yield
    if now.messages:
        notices.error("  \n".join(map(plain, now.messages)))
        now.messages.clear()
    with bar:
        _bar(now)


def _bar(now: Visit) -> None:
    if now.presenting and now.page != "lessons":
        _live_controls(now)
    if now.page != "your_data":
        label = "Leave" if now.presenting else "Present"
        st.button(label, key="present", on_click=now.change, args=("present", not now.presenting))
    if st.button("Share", key="share"):
        share.dialog(now.settings, now.rerun.experiment, now.page)


def _live_controls(now: Visit) -> None:
    """The few that a teacher changes while presenting."""
    if now.page != "compare" or now.settings["pin"]:
        buttons(now, "solver", label_visibility="collapsed")
    if now.settings["solver"] == "svd":
        return
    for name in (*sidebar.rate_names(now), *["batch"] * (now.settings["solver"] == "minibatch")):
        control(now, name, help=None)
    if (run := now.rerun.experiment) and run.plan.eta and now.page != "learning_rate":
        rate_slider(now, run.problem.eta_limit, label_visibility="collapsed")


@contextmanager
def explaining(now: Visit) -> Iterator[None]:
    """If the block cannot be shown, say why, and offer the way on."""
    try:
        yield
    except InputError as error:
        with st.container(key="refusal"):
            _refuse(now, error)
        stage.reconnecting(lambda: None)()  # there is no player to hold the timer


def _refuse(now: Visit, error: InputError) -> None:
    if isinstance(error, work.NoFile):
        st.info(
            "**Add your file to go on.** A file is kept only in memory, for the length of a "
            "visit. So after a link, a reload or a restart of the server, it is needed again."
        )
        if now.page != "your_data":
            uploads.ask(now, "page")
    elif isinstance(error, work.Stopped):
        st.info(str(error))
        st.button("Run it again", on_click=now.adopt, args=(now.settings,))
    elif hasattr(error, "choices"):
        doubt = cast("Ambiguous", error)
        st.warning(plain(doubt.question))
        for value, label in doubt.choices.items():
            st.button(plain(label), key=value, on_click=now.change, args=(doubt.setting, value))
    else:
        st.error(plain(str(error)))
        fresh = Settings().changed(data=now.settings["data"], present=now.settings["present"])
        st.button("Reset the settings", on_click=now.adopt, args=(fresh,))
