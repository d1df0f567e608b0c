"""Derive the visitor's table from their file, their choices and their edits, at each rerun."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from gd_lab.errors import InputError
from gd_lab.runs import sources
from gd_lab.server.visitor_data import Upload, Work, choices_in, digest, says_how_to_read
from gd_lab.settings import Settings, from_query
from gd_lab.settings.edits import edited, with_new_file
from gd_lab.text.names import short
from gd_lab.ui import compute
from gd_lab.ui.session import Session

if TYPE_CHECKING:
    from gd_lab.files import Table

READ_A_SECOND = 20_000_000  # bytes, roughly, once unpacked
READING = ("sheet", "encoding", "turn")  # a change of one of these has the file read again


def refresh(session: Session) -> None:
    """If a file or a choice cannot be read, say so, and leave all as it was."""
    own = session.own_data
    if own.unread:
        _take(session, *own.unread)
    work = own.work
    if session.settings["data"] != "file" or not work or work.content is None:
        return
    if own.owner(session.settings) not in (None, work.digest):  # as after Back
        st.toast("Those choices were made for an earlier file, so they are not used.")
        session.change("data", "file")
        session.stand_in = session.settings
    settings, old = session.settings, own.upload
    from_link = not old and not own.owner(settings)
    if from_link and says_how_to_read(settings):
        return  # the link waits for its own file
    try:
        upload = _derived(work, _reading(settings), old)
        if from_link and not _has_columns(upload.table, settings):
            return
        if upload is not old:
            own.keep(work, upload)
    except InputError as error:
        _refuse(session, settings["sheet"] or work.name, error)
        if old:
            last = from_query([*work.choices.values()][-1])
            session.adopt(edited(settings, None, "data", "file").changed(**last.given))
        return
    _note_choices(work, upload, settings)


def _take(session: Session, name: str, content: bytes) -> None:
    own, settings, work = session.own_data, session.settings, Work(name, digest(content), content)
    old, wants_file = own.work, settings["data"] == "file"
    is_same = bool(old and old.digest == work.digest)
    if old and is_same:
        # Adding a file that is here starts it afresh. One that a reload lost is only put back.
        work = replace(work, choices=old.choices, edits={} if old.content else old.edits)
    if not wants_file or own.owner(settings) not in (None, work.digest):
        settings = with_new_file(settings, session.link)
    elif own.upload and not is_same:
        settings = with_new_file(settings, session.link).changed(**choices_in(settings).given)
    try:
        upload = _derived(work, _reading(settings), None, is_new=True)
        own.keep(work, upload)
    except InputError as error:
        _refuse(session, name, error)
        if settings["sheet"] and not own.upload:  # or a link's sheet would bar every other file
            session.adopt(session.settings.changed(sheet=None))
        return
    own.unread, session.tab.holds = None, None
    session.upload_count += 1
    session.editor_count += 1
    session.adopt(settings)
    _note_choices(work, upload, settings)
    if _has_columns(upload.table, settings):  # if not, a link's choices still wait for their file
        own.claim(settings, work.digest)


def _refuse(session: Session, name: str, error: InputError) -> None:
    session.own_data.unread = session.cancelled_job = None
    session.messages.append(f"“{short(name, 60)}” was not loaded. {error}")


def _note_choices(work: Work, upload: Upload, settings: Settings) -> None:
    work.choices.pop(sheet := upload.table.sheet or "", None)
    work.choices[sheet] = choices_in(settings).query


def _reading(settings: Settings) -> dict[str, Any]:
    return {name: settings[name] for name in READING}


def _derived(
    work: Work, reading: Mapping[str, Any], old: Upload | None, is_new: bool = False
) -> Upload:
    """The old one if nothing has changed. The file is read again only if `reading` has."""
    from gd_lab import files  # pandas takes long to import, and only files need it

    if old and old.reading == reading:
        upload = old
    else:
        assert work.content is not None
        job = partial(sources.usable_table if is_new else files.read, work.content, **reading)
        # Never in the server itself: a tiny file can span millions of empty cells.
        seconds = (files.unpacked_size(work.content) or len(work.content)) / READ_A_SECOND
        table = compute.with_progress(job, "Reading the file", "file", seconds)
        upload = Upload(work.name, reading, table, {}, table)
    if (edits := work.edits.get(upload.view, {})) == upload.edits:
        return upload
    return replace(upload, edits=dict(edits), table=files.edited(upload.unedited, edits))


def _has_columns(table: "Table", settings: Settings) -> bool:
    from gd_lab import files

    try:
        if settings["x"] or settings["y"]:
            files.default_columns(table, settings["x"], settings["y"])
    except InputError:
        return False
    return True
