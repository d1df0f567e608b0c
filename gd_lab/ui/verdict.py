"""Above the panels: how the run ended, why, and what would mend it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import streamlit as st

from gd_core.least_squares.bowl import NARROW
from gd_lab.runs.experiment import Experiment
from gd_lab.settings import as_settings
from gd_lab.text import sentences
from gd_lab.ui import controls
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import current_session

WELCOME = "Gradient Descent Lab", " · watch a computer find the line that fits best"
TERMS = 2  # of the equation; a longer one is in the table below the panels


@contextmanager
def headline(lead: str, rest: str, more: Sequence[str] = ()) -> Iterator[None]:
    """A sentence with smaller ones under it. What is drawn in the block stands beside them."""
    with st.container(key="head", horizontal=True, wrap=False):
        lead, small = escape_markdown(lead), escape_markdown(" ".join(more))
        rest = escape_markdown("." + rest)[1:]  # the dot keeps a leading space from being trimmed
        st.markdown(f"**{lead}**{rest}\n\n{small}", width="stretch")
        with st.container(key="actions", width="content", horizontal=True, gap="xsmall"):
            yield


def show(run: Experiment, notes: Sequence[str] = (), welcome: bool = False) -> None:
    """With `welcome`, the lab's name and the way in lead, unless the run needs mending."""
    session, advice = current_session(), run.record.advice
    said = [*(each.text for each in advice), *notes, *sentences.notes(run)]
    (lead, rest), said = sentences.verdict(run, TERMS), said or [sentences.recipe(run)]
    welcome = welcome and not advice
    if welcome:
        (lead, rest), said = WELCOME, [lead + rest, *said]
    with headline(lead, rest, said):
        if welcome and not session.presenting:
            st.page_link(
                session.rerun.scripts["lessons"],
                label="New here? Fit a line by hand →",
                query_params={"lesson": "00-fit-by-hand"},
            )
        for i, each in enumerate(each for each in advice if each.fix):
            st.button(
                escape_markdown(sentences.fix_label(run.plan, each.mended)),
                key=f"fix-{i}",
                type="secondary" if i else "primary",
                on_click=session.adopt,
                args=(session.settings.changed(**as_settings(each.fix)),),
            )
        if (run.problem.scale or run.problem.condition > NARROW) and len(advice) < 2:
            widget = controls.bind(
                session, "scale-switch", run.problem.scale, partial(session.change, "scale")
            )
            st.toggle("Standardise x", wrap=True, **widget or {})
        if session.settings["point"]:
            st.button(
                "Put the points back", type="tertiary", on_click=session.change, args=("point", ())
            )
