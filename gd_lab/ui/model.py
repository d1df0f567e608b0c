"""The controls of the More features page: the columns, the degree and the slice."""

from functools import partial

import streamlit as st

from gd_core.datasets import GENERATED, insurance
from gd_lab.runs.study import Study
from gd_lab.scenes.features import coefficient_names, slice_of
from gd_lab.settings import MAX_FEATURES, Settings
from gd_lab.ui import controls, work
from gd_lab.ui.visit import Visit

EXAMPLES: dict[str, dict[str, object]] = {
    "Several features": {"data": "houses"},
    "A curve": {"data": "curve", "degree": 5, "rows": 40, "holdout": 0.3},
}


def choose(now: Visit) -> None:
    settings = now.settings
    offered, chosen = _columns(now)
    if len(offered) > 1:

        def use(columns: list[str]) -> None:
            if settings["data"] == "file" and settings["y"] is None:  # or its default might move
                now.change("y", work.default_columns(settings)[1])
            now.change("x", tuple(columns))

        widget = controls.bound(now, "x", chosen, use) or {}
        st.multiselect("x columns", offered, max_selections=MAX_FEATURES, wrap=False, **widget)
    if len(chosen) < 2:
        controls.control(now, "degree", width=90)
    controls.control(now, "holdout", width=130)
    if len(chosen) < 2 and settings["degree"] == 1 and settings["data"] != "file":
        for label, values in EXAMPLES.items():
            example = Settings().changed(**values, present=settings["present"])
            st.button(f"Try: {label.lower()}", on_click=now.adopt, args=(example,))


def _columns(now: Visit) -> tuple[list[str], list[str]]:
    """The columns that can be x, and those that are."""
    settings = now.settings
    if settings["data"] == "file":
        x, y = work.default_columns(settings)
        assert now.locker.upload
        columns, usual = now.locker.upload.table.columns, [x]
        names = [column.name for column in columns if column.kind != "text" and column.name != y]
    else:
        data = (
            GENERATED[settings["data"]](2, 0, 0) if settings["data"] in GENERATED else insurance()
        )
        names = list(data.x_names)
        usual = names[:1] if settings["degree"] > 1 else names
    chosen = list(dict.fromkeys(settings["x"])) or usual
    return list(dict.fromkeys(names + chosen)), chosen


def choose_slice(now: Visit, study: Study) -> None:
    names = coefficient_names(study)
    if len(names) < 3:
        return
    for name, chosen in zip(("across", "up"), slice_of(now.settings, len(names)), strict=True):
        act = partial(lambda name, label: now.change(name, names.index(label)), name)
        controls.menu(now, name, names, names[chosen], act, width=160)
