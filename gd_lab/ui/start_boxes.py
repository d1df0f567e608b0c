"""A box for each number of the start, and a button that sets them all to 0."""

from functools import partial

import numpy as np
import streamlit as st

from gd_core.landscape.tree import VARIABLES
from gd_lab.errors import InputError
from gd_lab.runs.landscape import Landscape, Shown
from gd_lab.settings import TABLE
from gd_lab.text.numbers import number
from gd_lab.text.symbols import coefficient
from gd_lab.ui.controls import bind, control
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import Session

Start = tuple[float, ...]


def draw(session: Session) -> None:
    shown = session.rerun.main_run
    if not shown:  # nothing tells how many numbers there are
        control(session, "start")
        return
    drawn = _random_start(shown)
    is_formula = isinstance(shown, Landscape)
    names = VARIABLES if is_formula else [coefficient(j) for j in range(len(drawn))]
    given = shown.plan.start if session.settings["start"] else None
    with st.container(key="starts", horizontal=True, vertical_alignment="center", gap="xsmall"):
        for j, (name, value) in enumerate(zip(names, drawn, strict=False)):
            text = TABLE["start"].spell(given[j : j + 1])[0] if given else ""
            act = partial(_enter, session, given or drawn, drawn, j)
            if widget := bind(session, f"start-{j}" if j else "start", text, act):
                label = escape_markdown(name if j else f"Start {name}")
                st.text_input(label, placeholder=number(value, 3), autocomplete="off", **widget)
        zeros = (0.0,) * len(drawn)
        label, start = ("Random", None) if given == zeros else ("Zeros", zeros)
        st.button(label, "zeros", on_click=_set, args=(session, start), type="tertiary")


def _random_start(shown: Shown) -> Start:
    """In the data's units, and with few enough digits to go into a box."""
    try:
        theta = shown.problem.to_data(shown.problem.starting_point(None, shown.plan.seed))
    except ValueError:  # a formula may have a value only near the start that was given
        theta = np.array(shown.plan.start)
    return tuple(float(f"{value:.4g}") for value in theta)


def _enter(session: Session, start: Start, drawn: Start, j: int, text: str) -> None:
    """An emptied box goes back to its random number. Any box takes a whole start too."""
    try:
        typed = TABLE["start"].parse([text]) or drawn[j : j + 1]
    except InputError:
        typed = ()
    if len(typed) == 1:
        typed = (*start[:j], *typed, *start[j + 1 :])
    elif len(typed) == len(start):
        st.toast(f"Read that as all {len(start)} numbers of the start. For decimals, use a point.")
    else:
        session.messages.append(f"start must be a number in each box, not “{text[:40]}”.")
        return
    _set(session, None if typed == drawn else typed)


def _set(session: Session, start: Start | None) -> None:
    try:
        session.change("start", start)
    except InputError as error:
        session.messages.append(str(error))
