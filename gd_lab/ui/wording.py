"""The notation that the visitor has chosen, for the text of a page."""

import streamlit as st

from gd_lab.server.live_scenes import at_once, notation_of
from gd_lab.server.workbench import Workbench
from gd_lab.text.notation import OURS, Notation
from gd_lab.ui.session import Form, Session


def notation(form: Form | None = None) -> Notation:
    """For the page's own run, or for that of another form, such as a lesson's challenge."""
    session: Session | None = st.session_state.get("session")
    if not session or session.settings["notation"] == "theta":
        return OURS
    shown, settings = session.rerun.main_run, (form or session).settings
    return notation_of(
        Workbench(at_once, session),
        settings.changed(notation=session.settings["notation"]),
        several=bool(shown and shown.problem.d > 2),
        mixed=session.page.compares_runs,
    )


def worded(text: str) -> str:
    return notation()(text)
