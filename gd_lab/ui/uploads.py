"""Taking in a visitor's file or pasted cells, and choosing from its columns."""

from functools import partial

import streamlit as st

from gd_lab.errors import InputError
from gd_lab.runs.study import usable_table
from gd_lab.server import streamlit_internals
from gd_lab.server.upload_limit import REFUSED
from gd_lab.server.visitor_data import NO_ROOM, Upload
from gd_lab.settings.edits import edited
from gd_lab.text.names import short
from gd_lab.ui import compute, controls
from gd_lab.ui.session import Session

SMALL = 500_000  # bytes of text that the server reads without a subprocess


def ask(session: Session, place: str) -> None:
    """An uploader and a box to paste in. New keys empty them once their content has been taken."""
    file, cells = (f"{kind}-{place}-{session.upload_count}" for kind in ("upload", "paste"))
    st.file_uploader(
        "A CSV, text, Excel or ODS file", key=file, on_change=_uploaded, args=(session, file)
    )
    st.text_area(
        "Or paste cells from a spreadsheet, and click outside the box",
        key=cells,
        height=68,
        on_change=_pasted,
        args=(session, cells),
    )


def _uploaded(session: Session, key: str) -> None:
    if file := st.session_state.pop(key, None):
        session.upload_count += 1
        if file.type == REFUSED:
            session.messages.append(NO_ROOM)
        else:
            session.own_data.unread = (file.name, file.getvalue())
        streamlit_internals.drop_session_uploads()


def _pasted(session: Session, key: str) -> None:
    if text := st.session_state[key]:
        session.own_data.unread = ("Pasted cells", text.encode(errors="replace"))


def read_pending(session: Session) -> None:
    """Read the file that has arrived, or the chosen sheet. If that fails, nothing changes."""
    own_data, settings = session.own_data, session.settings
    old, wants_file = own_data.upload, settings["data"] == "file"
    if own_data.unread:
        # A link or a reload may name a sheet before there is a file. That choice still holds.
        (name, data), sheet = own_data.unread, settings["sheet"] if wants_file and not old else None
    elif wants_file and old and old.workbook and settings["sheet"] not in (None, old.table.sheet):
        name, data, sheet = old.name, old.workbook, settings["sheet"]
    else:
        return
    fresh = bool(own_data.unread)
    try:
        own_data.keep(_read(name, data, sheet))
    except InputError as error:
        own_data.unread = session.cancelled_job = None
        refused = name if fresh else str(sheet)
        session.messages.append(f"“{short(refused, 60)}” was not loaded. {error}")
        if sheet:
            session.adopt(settings.changed(sheet=old.table.sheet if old else None))
        return
    assert own_data.upload
    session.upload_count += 1
    if fresh and (old or not wants_file):
        settings = edited(settings, None, "data", "file")
    session.adopt(settings.changed(sheet=own_data.upload.table.sheet if sheet else None))


def _read(name: str, data: bytes, sheet: str | None) -> Upload:
    heavy = len(data) > SMALL or data.startswith(b"PK")  # a small workbook may unpack to a lot
    table = compute.with_progress(
        partial(usable_table, data, sheet), "Reading the file", "file", heavy
    )
    return Upload(name, table, data if len(table.sheets) > 1 else b"")


def choose_columns(session: Session) -> None:
    """The sheet, x and y, and how doubtful cells are read."""
    assert session.own_data.upload
    table, settings = session.own_data.upload.table, session.settings
    if len(table.sheets) > 1:
        controls.menu(session, "sheet", list(table.sheets), table.sheet)
    try:
        x, y = compute.default_columns(settings)
    except InputError:  # the page says why
        x = y = ""

    def choose(name: str, column: str) -> None:
        # The default x depends on y, and y on x. Fix both, so that only the chosen one changes.
        session.adopt(settings.changed(x=(settings["x"] or (x,)) if x else (), y=y or None))
        session.enter(name, column)

    names = [column.name for column in table.columns if column.kind != "text"]
    with st.container(horizontal=True, wrap=False):
        for name, column in (("x", x), ("y", y)):
            controls.menu(session, name, names, column, partial(choose, name))
    for name in (
        "dates",
        "decimal",
    ):  # so that an answer on how to read them can be undone
        if settings[name]:
            controls.control(session, name, help=None)
