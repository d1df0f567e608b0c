"""The controls of the More features page: the columns, the degree and the slice."""

from functools import partial

import streamlit as st

from gd_core.datasets import GENERATED, insurance
from gd_lab.runs.sources import has_table
from gd_lab.runs.study import Study
from gd_lab.scenes.features import coefficient_names, slice_of
from gd_lab.settings import MAX_FEATURES, Settings
from gd_lab.ui import compute, controls
from gd_lab.ui.session import Session

EXAMPLES: dict[str, dict[str, object]] = {
    "Several features": {"data": "houses"},
    "A curve": {"data": "curve", "degree": 5, "rows": 40, "holdout": 0.3},
}


def choose(session: Session) -> None:
    settings = session.settings
    offered, chosen = _columns(session)
    if len(offered) > 1:

        def use(columns: list[str]) -> None:
            if settings["data"] == "file" and settings["y"] is None:  # the default y depends on x
                session.change("y", compute.default_columns(settings)[1])
            session.change("x", tuple(columns))

        widget = controls.bind(session, "x", chosen, use) or {}
        st.multiselect("x columns", offered, max_selections=MAX_FEATURES, wrap=False, **widget)
    if len(chosen) < 2:
        controls.control(session, "degree", width=90)
    controls.control(session, "holdout", width=130)
    if settings["degree"] == 1 and not has_table(settings):
        for label, values in EXAMPLES.items():
            if values["data"] == settings["data"] == "houses":
                continue
            example = Settings().changed(**values, present=settings["present"])
            st.button(f"Try: {label.lower()}", on_click=session.adopt, args=(example,))


def _columns(session: Session) -> tuple[list[str], list[str]]:
    """The columns that can be x, and those that are."""
    settings = session.settings
    if settings["data"] == "file":
        x, y = compute.default_columns(settings)
        assert session.own_data.upload
        columns, usual = session.own_data.upload.table.columns, [x]
        names = [column.name for column in columns if column.kind != "text" and column.name != y]
    else:
        data = (
            GENERATED[settings["data"]](2, 0, 0) if settings["data"] in GENERATED else insurance()
        )
        names = list(data.x_names)
        usual = names[:1] if settings["degree"] > 1 else names
    chosen = list(dict.fromkeys(settings["x"])) or usual
    return list(dict.fromkeys(names + chosen)), chosen


def choose_slice(session: Session, study: Study) -> None:
    names = coefficient_names(study)
    if len(names) < 3:
        return
    label = partial(_power_first, study)
    for name, chosen in zip(("across", "up"), slice_of(session.settings, len(names)), strict=True):
        act = partial(lambda name, label: session.change(name, names.index(label)), name)
        controls.menu(session, name, names, names[chosen], act, format_func=label)


def _power_first(study: Study, name: str) -> str:
    """A closed menu shows only the start of a long name, and a polynomial's differ at the end."""
    symbol, _, term = name.partition(" ")
    power = term.removeprefix(study.terms[0])
    long = study.problem.degree > 1 and len(study.terms[0]) > 12 and symbol != "θ0"
    return f"{symbol} x{power}: {term}" if long else name
