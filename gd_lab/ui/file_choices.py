"""The controls for a table's columns, and for overruling each guess at how it is read."""

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from gd_lab.errors import InputError
from gd_lab.runs.study import Study
from gd_lab.text.names import short
from gd_lab.ui import compute, controls
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import Session

if TYPE_CHECKING:
    from gd_lab.files import Table

LISTED = 12  # columns that the picker explains


def choose_columns(session: Session, table: "Table") -> None:
    """The sheet, x and y, and the answers to questions, so that those can be undone."""
    settings = session.settings
    if len(table.sheets) > 1:
        controls.menu(session, "sheet", list(table.sheets), table.sheet)
    try:
        x, y = compute.default_columns(settings)
    except InputError:  # the page says why
        x = y = ""
    xs = [column.name for column in table.columns if not column.why_not]
    ys = [c.name for c in table.columns if c.has_values or c in table.two_worded or c.name == y]

    def choose(name: str, column: str) -> None:
        # The default x depends on y, and y on x. Fix both, so that only the chosen one changes.
        # A column cannot be both, so choosing the other menu's column swaps the two.
        chosen = (x, *settings["x"][1:]) if x else settings["x"]
        new_x: tuple[str, ...]
        if name == "x":
            new_x, new_y = (column,), y if column != y else x if x in ys else ""
        else:
            others = tuple(each for each in chosen if each != column)
            new_x, new_y = others or ((y,) if column == x and y in xs else ()), column
        session.change("x", new_x)
        session.change("y", new_y or None)

    with st.container(horizontal=True, wrap=False):
        controls.menu(session, "x", xs, x, partial(choose, "x"), help=why_not_x(table))
        controls.menu(session, "y", ys, y, partial(choose, "y"))
    for name in ("dates", "decimal"):
        if settings[name]:
            controls.control(session, name, help=None)


def why_not_x(table: "Table") -> str | None:
    """Markdown on the columns that the picker does not offer."""
    barred = [column for column in table.columns if column.why_not]
    lines = [
        escape_markdown(f"“{short(each.name, 40)}” {each.why_not}.") for each in barred[:LISTED]
    ]
    more = [f"And {len(barred) - LISTED:,} more."] * (len(barred) > LISTED)
    return "  \n".join(["**These cannot be x**", *lines, *more]) if barred else None


def choose_encoding(session: Session, table: "Table") -> None:
    from gd_lab import files  # pandas takes long to import, and only tables need it

    if table.encoding and session.settings["data"] != "table":
        titles = {table.encoding: table.encoding} | files.ENCODINGS
        controls.menu(
            session, "encoding", list(titles), table.encoding, format_func=titles.get, width=210
        )


def choose_reading(session: Session, table: "Table", study: Study | None) -> None:
    """Which way round the table is, and a reading that was only guessed."""
    settings = session.settings
    if table.offers_turn or settings["turn"]:
        widget = controls.bind(session, "turn", settings["turn"], partial(session.change, "turn"))
        st.toggle("Swap rows and columns, to fit along the years", **widget or {})
    chosen = [study.data.y_name, *(feature.name for feature in study.features)] if study else []
    for column in table.columns:
        if column.name in chosen and column.has_values and not column.proven and column.question():
            controls.control(session, column.setting, width=150)


def x_is_category(session: Session, table: "Table") -> bool:
    return any(c.kind == "category" and c.name in session.settings["x"][:1] for c in table.columns)
