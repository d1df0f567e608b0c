"""The box for a formula. A mistake stays in it to be mended, while the last good one plays."""

from functools import partial

import streamlit as st

from gd_core.landscape.tree import FUNCTIONS
from gd_lab.errors import InputError
from gd_lab.settings import TABLE
from gd_lab.ui.controls import live_box
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import Session

HELP = (
    f"In x, or in x and y, like x cos(x) or x^2 + 3y^2. It may use pi, e, {', '.join(FUNCTIONS)}."
)


def draw(session: Session) -> None:
    good, typed = session.mistyped
    if good != session.settings["f"]:
        session.mistyped, typed = ("", ""), session.settings["f"]
    shown = {"label": "Formula f", "help": HELP, "text": typed, "placeholder": ""}
    live_box("f", "f", shown | {"stops": [], "index": 0}, partial(_enter, session))
    try:
        TABLE["f"].value_type.parse(typed)
    except InputError as error:
        st.error(escape_markdown(str(error)))


def _enter(session: Session, text: str) -> None:
    try:
        session.change("f", TABLE["f"].value_type.parse(text))
        session.mistyped = ("", "")
    except InputError:
        session.mistyped = (session.settings["f"], text)
