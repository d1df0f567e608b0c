"""The sidebar: the data and the solver, with only the controls that this solver uses."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from gd_core import Plan
from gd_core.datasets import GENERATED
from gd_core.rules import RULES
from gd_core.schedules import SCHEDULES
from gd_lab.errors import InputError
from gd_lab.runs import race
from gd_lab.settings import MAX_PINS
from gd_lab.settings.presets import PRESETS
from gd_lab.text.names import short
from gd_lab.text.numbers import number
from gd_lab.text.sentences import rate
from gd_lab.ui import (
    compute,
    data_picker,
    file_choices,
    formula_box,
    homework,
    start_boxes,
    uploads,
)
from gd_lab.ui.controls import buttons, control
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import Session

LOG_LOSS = "−(1/m) Σ (y ln ŷ + (1 − y) ln(1 − ŷ))"


def draw(session: Session) -> None:
    if session.presenting or not session.page.shared_sidebar:
        return
    settings = session.settings
    if session.page.takes_formula:
        _formula(session)
        return
    plan, racing = session.resolved_plan or settings.plan, session.racing_solvers
    with st.sidebar:
        control(session, "preset", help=None, act=partial(_open_example, session))
        _data(session)
        if not session.page.solver_controls:
            return
        buttons(session, "solver", width="stretch", help=None)
        if settings["solver"] != "svd" or racing:
            control(session, "schedule", help=None)
            rate_controls(session)
            if plan.t0 and plan.has_rate:
                first = number(plan.rate_at(0), 3)
                said = f"{rate(Plan(schedule=plan.schedule))}, which starts at {first}"
                st.caption(escape_markdown(said))
            if settings["solver"] == "minibatch" or racing:
                control(session, "batch")
            control(session, "epochs")
        control(session, "lambda")
        control(session, "cost", help=None)
        if plan.cost == "log":
            st.caption(LOG_LOSS)
        if settings["solver"] != "svd" or racing:
            start_boxes.draw(session)
        if session.page.can_pin and (settings["solver"] != "svd" or racing):
            pin_button(session)
        homework.signpost(session)
        more = st.expander("More", key="more", on_change="rerun")
        if more.open:
            with more:
                _more(session, plan, racing)


def _open_example(session: Session, name: str) -> None:
    """One that races runs, or has several x, opens on the page that can show that."""
    session.enter("preset", name)
    values = PRESETS[name].values if name in PRESETS else {}
    page = "compare" if "pin" in values else "more_features" if "x" in values else None
    if page and page != session.page.name:
        session.go_to(page)


def _formula(session: Session) -> None:
    settings = session.settings
    with st.sidebar:
        control(session, "preset", help=None)
        formula_box.draw(session)
        control(session, "rule")
        rate_controls(session)
        if RULES[settings["rule"]].uses_beta or settings["pin"]:
            control(session, "beta")
        control(session, "epochs", help=None)
        start_boxes.draw(session)
        if (more := st.expander("More", key="more", on_change="rerun")).open:
            with more:
                control(session, "schedule")
                control(session, "window")
                control(session, "notation")


def rate_controls(session: Session, **options: Any) -> None:
    """The settings that make up the rate, under the schedule in use."""
    plan = session.resolved_plan
    schedule = session.settings["schedule"] or (plan and plan.schedule)
    proportional, *others = SCHEDULES[schedule].rates if schedule else ("eta",)
    control(session, proportional, slider=not session.page.has_rate_slider, **options)
    for name in others:
        control(session, name, **options)


def _data(session: Session) -> None:
    data_picker.draw(session)
    if session.page.has_uploader:
        return
    if session.settings["data"] == "file":
        upload = session.own_data.upload
        label = escape_markdown(short(upload.name, 24)) if upload else "Upload or paste"
        with st.popover(label, icon=":material/upload:", width="stretch"):
            uploads.ask(session, "sidebar")
    with suppress(InputError):  # the page says why there is no table
        if table := compute.table(session.settings):
            file_choices.choose_columns(session, table)


def pin_button(session: Session, key: str = "pin") -> None:
    """Pins the settings' run. Where three solvers race it pins all, so that none drops out."""
    settings = session.settings
    pinned, full = race.is_pinned(settings), len(settings["pin"]) == MAX_PINS
    if session.racing_solvers:
        label, pins = "Pin these three runs", race.pins_racing(settings)
    else:
        label = "Add the current run" if session.page.compares_runs else "Pin this run"
        pins = (*settings["pin"], race.pin_of(settings))
    label = "Pinned" if pinned else f"{MAX_PINS} runs are pinned" if full else label
    st.button(
        label + ("" if session.page.compares_runs else " to Compare"),
        key=key,
        icon=":material/push_pin:",
        type="tertiary",
        disabled=full or pinned,
        on_click=session.change,
        args=("pin", pins),
    )


def _more(session: Session, plan: Plan, racing: bool) -> None:
    settings = session.settings
    descends = settings["solver"] != "svd" or racing
    used = {
        "notation": True,
        "penalty": True,
        "rule": descends,
        "beta": descends and RULES[settings["rule"]].uses_beta,
        "scale": True,
        "sampling": settings["solver"] in ("sgd", "minibatch") or racing,
        "first_t": descends and "first_t" in plan.takes,
        "tol": descends,
        "seed": descends,
    } | dict.fromkeys(("rows", "noise", "data_seed"), settings["data"] in GENERATED)
    for name in filter(used.get, used):
        control(session, name)
