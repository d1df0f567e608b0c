"""The sidebar: the data and the solver, with only the controls that this solver uses."""

import streamlit as st

from gd_core import Plan
from gd_core.datasets import GENERATED
from gd_lab.runs import race
from gd_lab.settings import MAX_PINS
from gd_lab.text.names import short
from gd_lab.text.numbers import number
from gd_lab.ui import uploads
from gd_lab.ui.controls import buttons, control, rate_slider
from gd_lab.ui.text import plain
from gd_lab.ui.visit import Form, Visit

HALF = 116  # pixels: two boxes side by side


def draw(now: Visit) -> None:
    if now.presenting or now.page == "lessons":
        return
    settings = now.settings
    plan, racing = now.used or settings.plan, now.page == "compare" and not settings["pin"]
    with st.sidebar:
        control(now, "preset", help=None)
        _data(now)
        if now.page == "your_data":
            return
        buttons(now, "solver", width="stretch", help=None)
        if settings["solver"] != "svd" or racing:
            control(now, "schedule", help=None)
            with st.container(horizontal=True, key="rates"):
                _rate(now, plan)
                if settings["solver"] == "minibatch" or racing:
                    control(now, "batch", width=HALF)
                control(now, "epochs", width=HALF)
            if now.page != "more_features":
                _pin(now)
        more = st.expander("More", key="more", on_change="rerun")
        if more.open:
            with more:
                _more(now, plan, racing)


def rate_names(form: Form) -> tuple[str, ...]:
    """The settings that make up the rate, under the schedule in use."""
    settings = form.settings
    schedule = settings["schedule"] or (form.used and form.used.schedule)
    return ("t0", "t1") if schedule == "decay" else ("eta",)


def _rate(now: Visit, plan: Plan) -> None:
    for name in rate_names(now):
        control(now, name, width=HALF)
    if plan.schedule == "decay" and plan.t0 and plan.t1:
        first = number(plan.rate_at(0), 3)
        st.caption(f"η = t0 / (t + t1), which starts at {first}", width=2 * HALF)
    elif run := now.rerun.experiment:
        control(now, "epochs", width=HALF)
        rate_slider(now, run.problem.eta_limit, label_visibility="collapsed", width=2 * HALF + 8)


def _data(now: Visit) -> None:
    buttons(now, "data", joined=False)
    upload = now.locker.upload
    if now.settings["data"] != "file" or now.page == "your_data":
        return
    label = plain(short(upload.name, 24)) if upload else "Upload or paste"
    with st.popover(label, icon=":material/upload:", width="stretch"):
        uploads.ask(now, "sidebar")
    if upload:
        uploads.choose_columns(now)


def _pin(now: Visit) -> None:
    pins, pin = now.settings["pin"], race.pin_of(now.settings)
    full = len(pins) == MAX_PINS
    label = "Pinned" if pin in pins else f"{MAX_PINS} runs are pinned" if full else "Pin this run"
    st.button(
        label + (" to Compare" if now.page != "compare" else ""),
        key="pin",
        icon=":material/push_pin:",
        type="tertiary",
        disabled=full or pin in pins,
        on_click=now.change,
        args=("pin", (*pins, pin)),
    )


def _more(now: Visit, plan: Plan, racing: bool) -> None:
    settings = now.settings
    descends = settings["solver"] != "svd" or racing
    used = {
        "rule": descends,
        "beta": descends and settings["rule"] in ("momentum", "nesterov", "adam"),
        "scale": True,
        "start": descends,
        "sampling": settings["solver"] in ("sgd", "minibatch") or racing,
        "first_t": descends and plan.schedule == "decay",
        "tol": descends,
        "cost": True,
        "seed": descends,
    } | dict.fromkeys(("rows", "noise", "data_seed"), settings["data"] in GENERATED)
    for name in filter(used.get, used):
        control(now, name)
