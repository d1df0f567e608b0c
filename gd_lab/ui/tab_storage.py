"""Keep a copy of the visitor's work in their browser tab, for when the server has lost its own.

A reload, a long break and a restart each begin a new session. Once that has a use for the visitor's
data, it asks the tab what it holds. From then on it sends each change, and the file once.
"""

from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st

from gd_lab.errors import InputError
from gd_lab.server import stored_work
from gd_lab.server.cache import MB
from gd_lab.server.visitor_data import says_how_to_read
from gd_lab.ui.session import Session

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_component = st.components.v2.component("tab_storage", js=_SCRIPT, isolate_styles=False)


def exchange(session: Session) -> None:
    if session.settings["data"] == "file" or session.page.has_uploader:
        session.tab.messages = list(session.messages)
        _exchange(session)


@st.fragment
def _exchange(session: Session) -> None:
    """A fragment, so that an answer with no news does not rerun the page."""
    tab, own = session.tab, session.own_data
    news, tab.news = tab.news, False
    if news and session.rerun.finished:
        session.messages += tab.messages  # they have been on the screen for only a moment
        st.rerun()
    if not (tab.answered or own.work):
        key, data = "tab-asking", dict[str, Any](asking=uuid4().hex)
    elif not own.work and tab.holds == "":
        return  # nothing to store, and nothing to wipe
    else:
        key, file = "tab-keeping", own.work.digest if own.work else ""
        record = stored_work.record(own.work, own.owners)
        data = {"record": record, "digest": file, "stores": tab.stores}
        if tab.holds != file:
            content = own.work.content if own.work else None
            fits = content and len(content) <= stored_work.MAX_BYTES
            data["file"] = stored_work.packed(content) if content and fits else ""
            # The tab answers only if it missed a file. An answer is a rerun, and one that crosses a
            # click can undo it, by asking for the page that the visitor has just left.
            tab.holds = file or None  # a wipe is repeated until the tab confirms it
    _component(key=key, data=data, on_answer_change=partial(_hear, session, key))


def _hear(session: Session, key: str) -> None:
    tab, answer = session.tab, st.session_state[key].get("answer") or {}
    if (stores := bool(answer.get("stores"))) != tab.stores:
        tab.stores, tab.news = stores, True
    if "holds" in answer:
        tab.holds = str(answer["holds"])
    elif not (tab.answered or session.own_data.work):
        _restore(session, answer)
    tab.answered = True


def _restore(session: Session, answer: dict[str, Any]) -> None:
    own, tab = session.own_data, session.tab
    if answer.get("record"):
        try:
            work, own.owners = stored_work.restored(answer["record"], answer["file"])
            own.keep(work, None)
        except InputError as error:
            session.messages.append(f"{error} This tab still holds it: reload to try again.")
            tab.news = True
            return
        except ValueError:
            session.messages.append("What this tab had stored could not be read.")
            work, tab.news = None, True
        if work:
            tab.holds, tab.news = work.digest, True
            if session.settings["data"] == "file" != session.link["data"]:
                session.change("data", "file")  # it was picked just now, so bring its choices
    elif answer.get("reloaded") and not tab.stores and says_how_to_read(session.settings):
        # Nothing tells a link's choices from those made for the file before the reload.
        own.claim(session.settings, "unknown")


def promise(session: Session) -> str:
    """Where the visitor's data is kept, and what a reload does to it."""
    work, most = session.own_data.work, f"{stored_work.MAX_BYTES // MB} MB"
    if not session.tab.stores:
        kept = "This browser will not store it in the tab, so after a reload it is needed again."
    elif work and len(work.content or b"") > stored_work.MAX_BYTES:
        kept = f"This file is over {most}, so after a reload or a long break it is needed again."
    else:
        kept = (
            f"Up to {most} is also kept in this tab until you close it. "
            "A larger file is needed again after a reload."
        )
    return f"Your data is held in the server's memory, where no other visitor sees it. {kept}"
