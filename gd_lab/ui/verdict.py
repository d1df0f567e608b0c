"""Above the panels: how the run ended, why, and what would mend it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import streamlit as st

from gd_core.problem import NARROW
from gd_lab.runs.experiment import Experiment
from gd_lab.text import sentences
from gd_lab.ui import controls, visit
from gd_lab.ui.text import plain

TERMS = 2  # of the equation; a longer one is in the table below the panels


@contextmanager
def headline(lead: str, rest: str, more: Sequence[str] = ()) -> Iterator[None]:
    """A sentence with smaller ones under it. What is drawn in the block stands beside them."""
    with st.container(key="head", horizontal=True, wrap=False):
        st.markdown(
            f"**{plain(lead)}**{plain('.' + rest)[1:]}\n\n{plain(' '.join(more))}", width="stretch"
        )
        with st.container(key="actions", width="content", horizontal=True, gap="xsmall"):
            yield


def show(run: Experiment, notes: Sequence[str] = ()) -> None:
    now, advice = visit.current(), run.record.advice
    said = [*(each.text for each in advice), *notes, *sentences.notes(run)]
    with headline(*sentences.verdict(run, TERMS), said or [sentences.recipe(run)]):
        for i, each in enumerate(advice):
            st.button(
                plain(sentences.fix_label(run.plan, each.fix)),
                key=f"fix-{i}",
                type="secondary" if i else "primary",
                on_click=now.adopt,
                args=(now.settings.changed(**each.fix),),
            )
        if (run.problem.scale or run.problem.condition > NARROW) and len(advice) < 2:
            widget = controls.bound(
                now, "scale-switch", run.problem.scale, partial(now.change, "scale")
            )
            st.toggle("Standardise x", wrap=True, **widget or {})
        if now.settings["point"]:
            st.button(
                "Put the points back", type="tertiary", on_click=now.change, args=("point", ())
            )
