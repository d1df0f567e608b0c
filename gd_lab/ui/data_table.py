"""The table's cells as written: to read, to edit, and to tick the rows that are used."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import streamlit as st

from gd_lab.errors import InputError
from gd_lab.runs.study import Study
from gd_lab.server.visitor_data import Edits, Upload, Work
from gd_lab.text.names import short, title
from gd_lab.text.numbers import counted
from gd_lab.ui import compute, file_choices, left_out, uploads
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import Session

if TYPE_CHECKING:
    from gd_lab.files import Table

SHOWN_ROWS = 1000  # a table of more is shown in part, and its cells cannot be edited
SHOWN_CELLS = 50_000
SPARE = 10  # empty rows come in blocks, since the editor scrolls to the top if its length changes
USE, WHY = "use", "why"  # the keys of our own columns; the table's are their positions

Changes = dict[tuple[int, str], Any]  # (row number, column's key) -> the new value


def show(session: Session, table: "Table", study: Study | None) -> None:
    """`study` is None while there is no fit, as when a question is open."""
    work, upload = session.own_data.work, session.own_data.upload
    upload = upload if session.settings["data"] == "file" else None
    most = min(SHOWN_ROWS, SHOWN_CELLS // len(table.columns))
    cells = table.cells(most + 1)
    whole, cells = len(cells) <= most, cells.iloc[:most]
    names = {str(column.position): column.name for column in table.columns}
    frame = cells.set_axis(list(names), axis="columns")

    why = pd.Series("", frame.index)
    for reason, rows in (study.skipped if study else table.left_out).items():
        why[frame.index.isin(rows)] = reason
    out = left_out.returnable(session, table, study)
    frame.insert(0, USE, (why == "") if study else ~frame.index.isin(out))
    frame[WHY] = why

    def apply(changes: Changes) -> None:
        if ticks := {row: bool(value) for (row, key), value in changes.items() if key == USE}:
            for row in [row for row, used in ticks.items() if used and row not in out]:
                st.toast(f"Row {row} needs a value in each chosen column.")
                del ticks[row]
            left_out.use(session, table, ticks)
        if work and upload and (edits := _edits(changes)):
            work.edits.setdefault(upload.view, {}).update(edits)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = upload.name if upload else title("data", session.settings["data"])
        _heading(name, table.rows, len(cells), whole)
        if session.settings["encoding"] or not cells.to_csv().isascii():  # else all agree
            file_choices.choose_encoding(session, table)
        file_choices.choose_reading(session, table, study)
    editable = bool(upload) and whole
    _editor(session, frame, names, editable, apply)
    hint = "Untick a row to leave it out." + " Double-click a cell to edit it." * editable
    st.caption(escape_markdown(" ".join([*table.notes, hint])))
    with st.container(horizontal=True):
        if work and upload and upload.edits:
            label = f"Undo {counted(len(upload.edits), 'edit')}"
            st.button(label, on_click=_undo_edits, args=(session, work, upload))
        if upload:
            st.button("Forget this data", type="tertiary", on_click=uploads.forget, args=(session,))


def _undo_edits(session: Session, work: Work, upload: Upload) -> None:
    work.edits.pop(upload.view, None)
    for name in ("skip", "keep"):  # they may name an added row, which is now gone
        rows = np.intersect1d(session.settings[name], upload.unedited.row_numbers)
        session.change(name, tuple(map(int, rows)))


def show_built_in(session: Session) -> None:
    """An edit makes these rows the visitor's own file, so it must not push out one of theirs."""
    try:
        data = (
            compute.workbench()
            .study(session.settings.without("degree", "holdout"), straight=False)
            .data
        )
    except InputError:
        return  # the page's other half says why
    names = {str(i): name for i, name in enumerate((*data.x_names, data.y_name))}
    values = np.column_stack([data.x[:SHOWN_ROWS], data.y[:SHOWN_ROWS]])
    frame = pd.DataFrame(np.char.mod("%.12g", values), columns=list(names))
    frame.index += 2  # as in the file that they become, under its header
    name, whole = title("data", session.settings["data"]), len(frame) == len(data.y)

    def apply(changes: Changes) -> None:
        cells = frame.copy()
        for (row, position), text in _edits(changes).items():
            cells.loc[row, str(position)] = text
        content = cells.to_csv(header=list(names.values()), index=False).encode()
        session.own_data.unread = (f"{name}, edited", content)

    _heading(name, len(data.y), len(frame), whole)
    editable = whole and not session.own_data.work
    _editor(session, frame, names, editable, apply)
    if editable:
        st.caption("Double-click a cell to edit it.")


def _heading(name: str, rows: int, shown: int, whole: bool) -> None:
    part = "" if whole else f" The first {shown:,} are shown."
    st.markdown(f"**{escape_markdown(short(name, 60))}**: {counted(rows, 'row')}.{part}")


def _edits(changes: Changes) -> Edits:
    return {(row, int(key)): text or "" for (row, key), text in changes.items() if key != USE}


def _editor(
    session: Session,
    frame: pd.DataFrame,
    names: dict[str, str],
    editable: bool,
    apply: Callable[[Changes], None],
) -> None:
    """The editor owns nothing. What differs from `frame` is handed on, and comes back in it."""
    last, spare = int(frame.index.max()), (SPARE - len(frame) % SPARE) * editable
    index = pd.Index([*frame.index, *range(last + 1, last + 1 + spare)], name="row")
    blanks = {key: False if key == USE else "" for key in frame}
    frame = frame.reindex(index).fillna(blanks).astype({key: type(blanks[key]) for key in frame})

    def changes(key: str) -> Changes:
        entered = st.session_state.get(key, {}).get("edited_rows", {})
        return {
            (int(index[at]), column): value
            for at, row in entered.items()
            for column, value in row.items()
            if at < len(index) and column in frame
            if (value or blanks[column]) != frame[column].iloc[at]
        }

    # The editor goes on showing what was entered. Where that has been undone, it must start again.
    session.editor_count += bool(changes(f"cells-{session.editor_count}"))
    key = f"cells-{session.editor_count}"
    config = {column: st.column_config.TextColumn(name) for column, name in names.items()}
    config[USE] = st.column_config.CheckboxColumn("use", width=62, pinned=True)
    config[WHY] = st.column_config.TextColumn("left out because")
    st.data_editor(
        frame,
        key=key,
        height=300,
        column_config=config,
        column_order=[each for each in frame.columns if each != WHY or frame[WHY].any()],
        disabled=["_index", WHY, *([] if editable else names)],
        on_change=lambda: apply(changes(key)),
        alt="The table's cells, as written",
    )
