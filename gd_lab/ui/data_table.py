"""The table as it was understood, to read or to edit, and which of its rows were used."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from gd_lab import files
from gd_lab.errors import InputError
from gd_lab.runs.study import Study
from gd_lab.server.visitor_data import Upload
from gd_lab.text.names import short, title
from gd_lab.text.numbers import counted
from gd_lab.ui import compute
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import Session

SHOWN_ROWS = 1000  # a table of more is shown in part, and cannot be edited
SHOWN_CELLS = 50_000
LISTED = 8  # skipped rows that are named, for each reason
HEIGHT = 300


def show(session: Session) -> None:
    settings, upload = session.settings, session.own_data.upload
    if settings["data"] != "file":
        try:
            data = compute.study(settings.without("degree", "holdout"), straight=False).data
        except InputError:
            return  # the page's other half says why
        columns = dict(zip(data.x_names, data.x[:SHOWN_ROWS].T, strict=True))
        cells = pd.DataFrame(columns | {data.y_name: data.y[:SHOWN_ROWS]})
        cells.index += 1
        _table(session, title("data", settings["data"]), cells, len(data.y))
    elif upload:
        table = upload.table
        most = min(SHOWN_ROWS, SHOWN_CELLS // len(table.columns))
        cells = table.cells(most)
        _table(session, upload.name, cells, table.rows)
        if table.notes:
            st.caption(escape_markdown(" ".join(table.notes)))


def _table(session: Session, name: str, cells: pd.DataFrame, rows: int) -> None:
    is_own, upload = session.settings["data"] == "file", session.own_data.upload
    heading, hint = st.empty(), ""
    # Edited built-in data becomes the visitor's own, which must not push out a file of theirs.
    editable = len(cells) == rows and (is_own or not upload)
    if upload and not (editable and "cells" in st.session_state):
        upload.unedited = None
    if editable:
        rows = _edit(session, name, cells)
    else:
        st.dataframe(cells, **_display_options(cells))
        hint = f" The first {len(cells):,} are shown." if len(cells) < rows else ""
    heading.markdown(f"**{escape_markdown(short(name, 60))}**: {counted(rows, 'row')}.{hint}")


def _display_options(cells: pd.DataFrame) -> dict[str, Any]:
    # Streamlit would round small and long numbers for display, and give every date a time.
    digits = st.column_config.NumberColumn(format="%.12g")
    formats = dict.fromkeys(cells.select_dtypes("number"), digits)
    for column, times in cells.select_dtypes("datetime").items():
        if times.equals(times.dt.normalize()):
            formats[column] = st.column_config.DatetimeColumn(format="YYYY-MM-DD")
    return {"height": HEIGHT, "column_config": formats, "alt": "The table, as it was understood"}


def _edit(session: Session, name: str, cells: pd.DataFrame) -> int:
    """Show the editor, take in its changes, and return how many rows it holds."""
    upload = session.own_data.upload
    # An open editor holds changes to the frame that it began with, so it goes on getting that one.
    unedited = cells if upload is None or upload.unedited is None else upload.unedited
    # With any index but a range, an added row is ignored until it is given a number.
    first = unedited.index[0]
    counting = pd.RangeIndex(first, first + len(unedited), name="row")
    edited = st.data_editor(
        unedited.set_axis(counting),
        key="cells",
        num_rows="dynamic",
        hide_index=not counting.equals(unedited.index),
        on_change=partial(setattr, session, "table_edited", True),
        **_display_options(cells),
    )
    st.caption("Double-click a cell to edit it.")
    if session.table_edited:
        session.table_edited = False
        numbers = edited.index.map(dict(zip(counting, unedited.index, strict=True)))
        try:
            _keep(session, name, edited.set_axis(numbers), unedited)
        except InputError as error:
            session.messages.append(f"That edit was not used. {error}")
    return len(edited)


def _keep(session: Session, name: str, edited: pd.DataFrame, unedited: pd.DataFrame) -> None:
    table, old = files.read(edited.to_csv(index=False).encode()), session.own_data.upload
    if old:
        table = replace(old.table, columns=table.columns, row_numbers=table.row_numbers)
        session.own_data.keep(Upload(name, table, old.workbook, unedited))
    else:
        session.own_data.keep(Upload(f"{name}, edited", table, unedited=unedited))
        session.change("data", "file")


def rows_used(study: Study) -> None:
    """How many rows were used, and which were not."""
    lines = [f"**{counted(study.problem.m, 'row')} used**, {study.rows_skipped:,} skipped."]
    for reason, rows in study.skipped.items():
        named = ", ".join(map(str, rows[:LISTED]))
        more = f" and {len(rows) - LISTED:,} more" if len(rows) > LISTED else ""
        lines.append(f"Row{'s' * (len(rows) > 1)} {named}{more}: {escape_markdown(reason)}.")
    st.markdown("  \n".join(lines))
