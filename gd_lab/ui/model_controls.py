"""The controls of the More features page: the columns, the degree and the slice."""

from functools import partial

import streamlit as st

from gd_core.datasets import GENERATED, RECORDED
from gd_lab.feature import MAX_FEATURES
from gd_lab.runs.sources import has_table
from gd_lab.runs.study import Study
from gd_lab.scenes.features import coefficient_names, slice_of
from gd_lab.settings import Settings
from gd_lab.settings.table import WAY_OF_SHOWING
from gd_lab.text.names import short
from gd_lab.text.symbols import coefficient
from gd_lab.ui import compute, controls
from gd_lab.ui.session import Session
from gd_lab.ui.wording import worded

EXAMPLES: dict[str, dict[str, object]] = {
    "Several features": {"data": "houses"},
    "A curve": {"data": "curve", "degree": 5, "rows": 40, "holdout": 0.3},
}


def choose(session: Session) -> None:
    settings = session.settings
    columns, chosen = _columns(settings)
    if len(columns) > 1:
        _pick_columns(session, columns, chosen)
    if len(chosen) < 2:
        controls.control(session, "degree", width=90)
    controls.control(session, "holdout", width=130)
    if settings["degree"] == 1 and not has_table(settings):
        for label, values in EXAMPLES.items():
            if values["data"] == settings["data"] == "houses":
                continue
            kept = {name: settings[name] for name in WAY_OF_SHOWING}
            example = Settings().changed(**values, **kept)
            st.button(f"Try: {label.lower()}", on_click=session.adopt, args=(example,))


def _columns(settings: Settings) -> tuple[dict[str, str | None], list[str]]:
    """Every column but y, with why it cannot be x if it cannot. Then those that are x."""
    if table := compute.table(settings):
        x, y = compute.default_columns(settings)
        columns, usual = {each.name: each.why_not for each in table.columns if each.name != y}, [x]
    else:
        name = settings["data"]
        names = list((GENERATED[name](2, 0, 0) if name in GENERATED else RECORDED[name]()).x_names)
        columns, usual = dict.fromkeys(names), names[:1] if settings["degree"] > 1 else names
    chosen = list(dict.fromkeys(settings["x"])) or usual
    return columns | {name: None for name in chosen if name not in columns}, chosen


def _pick_columns(session: Session, why_not: dict[str, str | None], chosen: list[str]) -> None:
    """Those that cannot be x come last in the list, each with its reason."""

    def label(name: str) -> str:
        return f"Cannot be x: “{name}” {why_not[name]}" if why_not[name] else name

    def use(columns: list[str]) -> None:
        settings, usable = session.settings, [name for name in columns if not why_not[name]]
        for name in columns:
            if name not in usable + chosen:
                session.messages.append(f"“{short(name)}” cannot be x: it {why_not[name]}.")
        if usable == chosen:
            return
        if has_table(settings) and settings["y"] is None:  # the default y depends on x
            session.change("y", compute.default_columns(settings)[1])
        session.change("x", tuple(usable))

    st.multiselect(
        "x columns",
        sorted(why_not, key=lambda name: bool(why_not[name])),
        format_func=label,
        max_selections=MAX_FEATURES,
        wrap=False,
        **controls.bind(session, "x", chosen, use) or {},
    )


def choose_slice(session: Session, study: Study) -> None:
    names = coefficient_names(study)
    if len(names) < 3:
        return
    label = {name: worded(_power_first(study, name)) for name in names}.__getitem__
    for name, chosen in zip(("across", "up"), slice_of(session.settings, len(names)), strict=True):
        act = partial(lambda name, label: session.change(name, names.index(label)), name)
        controls.menu(session, name, names, names[chosen], act, format_func=label)


def _power_first(study: Study, name: str) -> str:
    """A closed menu shows only the start of a long name, and a polynomial's differ at the end."""
    symbol, _, term = name.partition(" ")
    power = term.removeprefix(study.terms[0])
    long = study.problem.degree > 1 and len(study.terms[0]) > 12 and symbol != coefficient(0)
    return f"{symbol} x{power}: {term}" if long else name
