"""Taking in a visitor's file or pasted cells, and choosing from its columns."""

from functools import partial

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gd_lab.errors import InputError
from gd_lab.runs.study import usable_table
from gd_lab.server import cache
from gd_lab.server.cache import Upload
from gd_lab.settings.edits import edited
from gd_lab.text.names import short
from gd_lab.ui import controls, server, work
from gd_lab.ui.visit import Visit

QUICK = 500_000  # bytes of text that the server reads without a worker


def ask(now: Visit, place: str) -> None:
    """An uploader and a box to paste in. New keys empty them once their content has been taken."""
    file, cells = (f"{kind}-{place}-{now.uploads}" for kind in ("upload", "paste"))
    st.file_uploader(
        "A CSV, text, Excel or ODS file", key=file, on_change=_uploaded, args=(now, file)
    )
    st.text_area(
        "Or paste cells from a spreadsheet, and click outside the box",
        key=cells,
        height=68,
        on_change=_pasted,
        args=(now, cells),
    )


def _uploaded(now: Visit, key: str) -> None:
    if file := st.session_state.pop(key, None):
        now.uploads += 1
        if file.type == server.REFUSED:
            now.messages.append(cache.NO_ROOM)
        else:
            now.locker.arriving = (file.name, file.getvalue())
        if context := get_script_run_ctx():
            context.uploaded_file_mgr.remove_session_files(context.session_id)


def _pasted(now: Visit, key: str) -> None:
    if text := st.session_state[key]:
        now.locker.arriving = ("Pasted cells", text.encode(errors="replace"))


def take_in(now: Visit) -> None:
    """Read the file that has arrived, or the chosen sheet. If that fails, nothing changes."""
    locker, settings = now.locker, now.settings
    old, mine = locker.upload, settings["data"] == "file"
    if locker.arriving:
        # The link's choices wait for a file that was lost, or that came from someone else.
        (name, data), sheet = locker.arriving, settings["sheet"] if mine and not old else None
    elif mine and old and old.workbook and settings["sheet"] not in (None, old.table.sheet):
        name, data, sheet = old.name, old.workbook, settings["sheet"]
    else:
        return
    fresh = bool(locker.arriving)
    try:
        locker.keep(_read(name, data, sheet))
    except InputError as error:
        locker.arriving = now.stopped = None
        refused = name if fresh else str(sheet)
        now.messages.append(f"“{short(refused, 60)}” was not loaded. {error}")
        if sheet:
            now.adopt(settings.changed(sheet=old.table.sheet if old else None))
        return
    assert locker.upload
    now.uploads += 1
    if fresh and (old or not mine):
        settings = edited(settings, None, "data", "file")
    now.adopt(settings.changed(sheet=locker.upload.table.sheet if sheet else None))


def _read(name: str, data: bytes, sheet: str | None) -> Upload:
    heavy = len(data) > QUICK or data.startswith(b"PK")  # a small workbook may unpack to a lot
    table = work.watched(partial(usable_table, data, sheet), "Reading the file", "file", heavy)
    return Upload(name, table, data if len(table.sheets) > 1 else b"")


def choose_columns(now: Visit) -> None:
    """The sheet, x and y, and how doubtful cells are read."""
    assert now.locker.upload
    table, settings = now.locker.upload.table, now.settings
    if len(table.sheets) > 1:
        controls.menu(now, "sheet", list(table.sheets), table.sheet)
    try:
        x, y = work.default_columns(settings)
    except InputError:  # the page says why
        x = y = ""

    def choose(name: str, column: str) -> None:
        # Both are written down, or the default for the other might move.
        now.adopt(settings.changed(x=(settings["x"] or (x,)) if x else (), y=y or None))
        now.enter(name, column)

    names = [column.name for column in table.columns if column.kind != "text"]
    with st.container(horizontal=True, wrap=False):
        for name, column in (("x", x), ("y", y)):
            controls.menu(now, name, names, column, partial(choose, name))
    for name in ("dates", "decimal"):  # an answer to a question can be taken back
        if settings[name]:
            controls.control(now, name, help=None)
