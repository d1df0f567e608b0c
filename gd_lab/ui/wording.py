"""The notation that the visitor has chosen, for the text of a page."""

from contextlib import suppress

import streamlit as st

from gd_lab.errors import InputError
from gd_lab.runs.landscape import study_of
from gd_lab.server.live_scenes import at_once
from gd_lab.server.workbench import Workbench
from gd_lab.text.notation import OURS, Notation
from gd_lab.ui.session import Form, Session


def notation(form: Form | None = None) -> Notation:
    """For the page's own run, or for that of another form, such as a lesson's challenge."""
    session: Session | None = st.session_state.get("session")
    if not session or session.settings["notation"] == "theta":
        return OURS
    settings, names = (form or session).settings.changed(notation="wb"), []
    with suppress(InputError):  # the page says why there is no table
        table = Workbench(at_once, session).table(settings)
        names = [column.name for column in table.columns] if table else []
    study = study_of(session.rerun.main_run)
    return Notation.of(settings, study, session.page.compares_runs, names)


def worded(text: str) -> str:
    return notation()(text)
