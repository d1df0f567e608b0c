"""The fold in which a student checks the θ that their own code gave."""

from uuid import uuid4

import streamlit as st

from gd_lab.errors import InputError
from gd_lab.runs.experiment import Experiment
from gd_lab.text.homework import exercise
from gd_lab.text.homework.report import CODE_TITLE, Report, report
from gd_lab.text.symbols import THETA
from gd_lab.ui import compute, wording
from gd_lab.ui.controls import bind
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.result_tables import table
from gd_lab.ui.session import Session

TITLE = "**Check my code**: wrote gradient descent yourself? See if it is right, or what to change"

GO_THERE = """<script data-visit="{}">setTimeout(() => {{ // once the fold has opened
  document.querySelector(".st-key-homework")?.scrollIntoView({{ block: "center" }});
  document.querySelector(".st-key-mine input")?.focus();
}}, 400)</script>"""


def signpost(session: Session) -> None:
    """A way to the fold from the first screen, on the pages that have drawn one."""

    def go_there() -> None:
        st.session_state.update({"homework": True, "homework-visit": uuid4().hex})

    if "homework" in session.rerun.keys:
        st.button("Check my code", icon=":material/fact_check:", type="tertiary", on_click=go_there)


def draw(session: Session, run: Experiment) -> None:
    """It opens by itself for each new θ, such as a link's. Closed, it computes nothing."""
    mine, state = session.settings["mine"], st.session_state
    if mine and (session.rerun.arrived or state.get("homework-seen") != mine):
        state["homework"] = True
    state["homework-seen"] = mine
    fold = st.expander(TITLE, key="homework", on_change="rerun")
    session.rerun.keys.add("homework")
    if not fold.open:
        return
    with fold:
        st.markdown(escape_markdown(exercise.described(run)))
        widget = bind(session, "mine", mine or "", lambda text: session.enter("mine", text))
        st.text_input(
            escape_markdown(f"The {THETA} that your code ended at: {exercise.order(run)}"),
            placeholder="Paste it as Python prints it, and press Enter",
            autocomplete="off",
            **widget or {},
        )
        if mine:
            _check(session, run)
        if visit := state.pop("homework-visit", None):  # a script runs again only if it differs
            st.html(GO_THERE.format(visit), unsafe_allow_javascript=True)


def _check(session: Session, run: Experiment) -> None:
    try:
        _show(report(run, compute.workbench().homework(session.settings, run)))
    except compute.Stopped:
        st.info("The check was stopped.")
        st.button("Check it again", on_click=session.adopt, args=(session.settings,))
    except InputError as error:
        st.error(escape_markdown(str(error)))


def _show(said: Report) -> None:
    box = st.success if said.is_right else st.warning
    box(f"**{escape_markdown(said.lead)}** {escape_markdown(said.rest)}")
    if said.code:
        st.caption(CODE_TITLE)
        st.code(wording.notation().code(said.code), "python", wrap_lines=True)
    for note in said.notes:
        st.markdown(escape_markdown(note))
    if said.first_step:
        table(said.first_step_title, ["", ""], said.first_step)
