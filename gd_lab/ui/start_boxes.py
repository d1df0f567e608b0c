"""A box for each number of the start, and a button that sets them all to 0."""

from functools import partial

import numpy as np
import streamlit as st

from gd_core.landscape.tree import VARIABLES
from gd_lab.errors import InputError
from gd_lab.runs.landscape import Landscape
from gd_lab.settings import TABLE
from gd_lab.text.numbers import number
from gd_lab.text.symbols import coefficient
from gd_lab.ui.controls import bind, control
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import Session


def draw(session: Session) -> None:
    shown = session.rerun.main_run
    if not shown:  # nothing tells how many numbers there are
        control(session, "start")
        return
    if isinstance(shown, Landscape):
        first, names = shown.own.record.path[0], list(VARIABLES)
    else:
        first = shown.problem.to_data(shown.record.path[0])
        names = [coefficient(j) for j in range(len(first))]
    given = shown.plan.start if session.settings["start"] else None
    start = given or tuple(float(f"{value:.4g}") for value in first)
    with st.container(key="starts", horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        for j, (name, value) in enumerate(zip(names, start, strict=False)):
            text = TABLE["start"].spell((value,))[0] if given else ""
            act = partial(_enter, session, start, j)
            if widget := bind(session, f"start-{j}" if j else "start", text, act):
                label = escape_markdown(f"Start {name}")
                st.text_input(label, placeholder=number(value, 3), autocomplete="off", **widget)
        zeros = (0.0,) * len(start)
        st.button("Zeros", "zeros", on_click=_set, args=(session, zeros), disabled=given == zeros)


def _enter(session: Session, start: tuple[float, ...], j: int, text: str) -> None:
    """An empty box makes the start random again. Any box takes a whole start too."""
    try:
        typed = TABLE["start"].parse([text])
    except InputError as error:
        session.messages.append(str(error))
        return
    if typed and len(typed) == 1:
        typed = tuple(np.r_[start[:j], typed, start[j + 1 :]].tolist())
    if typed and len(typed) != len(start):
        session.messages.append(f"start needs one number in a box, or all {len(start)}.")
    else:
        _set(session, typed)


def _set(session: Session, start: tuple[float, ...] | None) -> None:
    try:
        session.change("start", start)
    except InputError as error:
        session.messages.append(str(error))
