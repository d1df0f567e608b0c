"""The lab in a frame of another page: the snippet that puts it there, and the controls it keeps."""

from functools import partial
from html import escape
from typing import Any

import streamlit as st

from gd_core.datasets import GENERATED
from gd_core.rules import RULES
from gd_core.schedules import SCHEDULES
from gd_lab.runs.experiment import Experiment
from gd_lab.settings import TABLE, Settings
from gd_lab.settings.table import EMBEDDABLE
from gd_lab.ui import formula_box
from gd_lab.ui.controls import control, label_of
from gd_lab.ui.page_table import Page
from gd_lab.ui.session import Form, Session, current_session

WIDTH, HEIGHT = 700, 500  # of the frame, in pixels
RATE = ("eta", "t0")  # a schedule has one of these, and a choice of either stands for that one


def notice_frame(page: Page) -> None:
    """A frame that opens on a page with no picture to stand alone keeps the whole lab."""
    session = current_session()
    if not session.last_page_name:
        session.embedded = bool(st.context.is_embedded) and page.presentable


def snippet(address: str, settings: Settings) -> str:
    """
    >>> print(snippet('http://lab/"', Settings({"controls": ("eta",)})).partition(" title")[0])
    <iframe src="http://lab/&quot;?controls=eta&amp;embed=true"
    """
    link = f"{address}?{settings.query}{'&' * bool(settings.query)}embed=true"
    return (
        f'<iframe src="{escape(link)}" title="Gradient Descent Lab" width="{WIDTH}" '
        f'height="{HEIGHT}" style="border: 0; max-width: 100%"></iframe>'
    )


def offer_snippet(address: str, settings: Settings, names: list[str]) -> None:
    """In Share, with a choice among the controls that have these names."""
    fold = st.expander("Embed in a course page", key="share-embed", on_change="rerun")
    if not fold.open:
        return
    chosen, most = [], TABLE["controls"].most
    if names:
        chosen = fold.pills(
            f"Controls to show with the picture, up to {most}",
            names,
            format_func=partial(label_of, current_session()),
            selection_mode="multi",
            key="share-controls",
        )
    if len(chosen) > most:
        fold.error(f"The frame has room for {most} controls, and {len(chosen)} are chosen.")
        return
    code = snippet(address, settings.changed(controls=tuple(chosen)))
    fold.code(code, language=None, wrap_lines=True, height=120 if len(code) > 260 else "content")


def on_offer(session: Session) -> list[str]:
    """The controls that would change this page's picture, as its settings stand."""
    page, settings, run = session.page, session.settings, session.rerun.main_run
    if not page.shared_sidebar:
        return []
    plan = session.resolved_plan or settings.plan
    has_data, racing = not page.takes_formula, session.racing_solvers
    is_free = racing or not page.compares_runs  # a pinned run has settings of its own
    descends = is_free and (plan.solver != "svd" or racing)
    rates = SCHEDULES[plan.schedule].rates if plan.schedule else ("eta",)
    if page.has_rate_slider:
        rates = rates[1:]  # the picture has its own control for the first
    has_several_x = isinstance(run, Experiment) and len(run.study.data.x_names) > 1
    used = {
        "solver": has_data and not page.compares_runs,
        "rule": descends,
        "batch": has_data and descends and (plan.solver == "minibatch" or racing),
        "epochs": descends and not page.has_rate_slider,
        "beta": descends and RULES[settings["rule"]].uses_beta,
        "lambda": has_data and is_free and settings["penalty"] != "none",
        "scale": has_data and is_free,
        "degree": page.takes_degree and not has_several_x,
        "noise": has_data and settings["data"] in GENERATED,
        "f": page.takes_formula,
    } | dict.fromkeys(rates, descends)
    return list(filter(used.get, EMBEDDABLE))


class _BarForm(Form):
    """The session under other keys, since the page may hold a hidden control for one setting."""

    def change(self, name: str, value: Any) -> None:
        current_session().change(name, value)


def draw_controls(session: Session) -> None:
    """Those that the link chose, for as long as the run has a use for them."""
    chosen, usable = session.settings["controls"], on_offer(session)
    if any(name in chosen for name in RATE):
        chosen += RATE
    form = _BarForm(session.settings, session.resolved_plan, session.messages, "embedded-")
    for name in filter(chosen.__contains__, usable):
        if name == "f":
            formula_box.draw(session)
        else:
            control(form, name, help=None)
