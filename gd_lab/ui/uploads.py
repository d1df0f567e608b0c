"""Taking in a visitor's file or pasted cells."""

import streamlit as st

from gd_lab.server import streamlit_internals
from gd_lab.server.upload_limit import REFUSED
from gd_lab.server.visitor_data import NO_ROOM
from gd_lab.text.names import short
from gd_lab.ui import tab_storage
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import Session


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
    st.caption(tab_storage.promise(session))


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


def say_file_is_needed(session: Session) -> None:
    """Why there is no picture, where the settings are for a file and none has been read."""
    work = session.own_data.work
    name = f"“{escape_markdown(short(work.name, 40))}”" if work else ""
    if work and work.content is None:
        why = f"This tab could not hold {name}. Add it again, and your choices are back too."
    elif work:
        why = f"This tab holds {name}, but these choices were not made for it."
    else:
        why = "A link holds the settings, but never the file."
    with st.container(key="file-needed"):
        st.info(f"**Add your file to go on.** {why}")
        if work and work.content:
            args = (session.settings, work.digest)
            st.button(f"Use {name}", on_click=session.own_data.claim, args=args)


def forget(session: Session) -> None:
    """Drop the file, on the server and in the tab."""
    session.own_data.keep(None, None)
    session.tab.holds = None
    session.change("data", "file")
