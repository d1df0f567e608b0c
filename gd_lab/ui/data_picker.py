"""The choice of data: built in, the visitor's file, the link's table, or a class file."""

from functools import partial

import streamlit as st

from gd_lab.settings import names_in
from gd_lab.settings.data_names import TITLES, class_folder
from gd_lab.ui.controls import bind
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import Session


def draw(session: Session) -> None:
    settings, folder = session.settings, class_folder()
    name, choose = settings["data"], partial(_choose, session)
    if settings["table"] or name in folder.files:
        session.handed[name] = {each: settings[each] for each in ("table", *names_in("file"))}
    pills = [each for each in TITLES if each != "table" or each in session.handed]
    if widget := bind(session, "data", name if name in pills else None, choose):
        st.pills("Data", pills, format_func=TITLES.__getitem__, required=True, **widget)
    # A menu takes one line, however many files there are.
    chosen = name if name in folder.files else None
    if folder.files and (widget := bind(session, "class-file", chosen, choose)):
        st.selectbox(
            "The class's files",
            list(folder.files),
            index=None,
            placeholder="The class's files",
            label_visibility="collapsed",
            **widget,
        )
    if folder.fault:
        st.warning(escape_markdown(folder.fault))


def _choose(session: Session, name: str | None) -> None:
    """Data that was handed out comes back with the columns and rows that it was left with."""
    session.change("data", name or "line")  # the menu can be cleared
    if name in session.handed:
        session.adopt(session.settings.changed(**session.handed[name]))
