"""Keep a visitor's settings and their URL in step, so that a link is a saved experiment."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from gd_lab.server import streamlit_internals
from gd_lab.settings import TABLE, from_query, parse
from gd_lab.ui.page_table import PAGES, Page
from gd_lab.ui.session import Query, Rerun, Session, current_session


def keep_query(scripts: dict[str, st.Page]) -> None:
    """Put back the query, which Streamlit empties on the way to another page.

    Call this before `st.navigation`, whose message makes the browser add the new page to its
    history. A query that came after it could be too late, and Back would then stop at an entry
    with no settings. But another query than the present one would add an entry for the page that
    is being left. So between data and a formula none is written, and the player puts it in place.
    """
    session = current_session()
    settled = not session.changed_by_control
    if settled and not _url() and not streamlit_internals.is_history_navigation():
        asked = (page for page in PAGES if streamlit_internals.is_asked_for(scripts[page.name]))
        if not session.crosses_to(next(asked, session.page)):
            _write_url(session, session.chosen.texts)


@contextmanager
def synced_session(page: Page, scripts: dict[str, st.Page]) -> Iterator[Session]:
    """Read the URL if the visitor changed it, and afterwards write the settings back."""
    session, url = current_session(), _url()
    rerun = session.rerun = Rerun(scripts, arrived=page.name != session.last_page_name)
    if crossed := rerun.arrived and session.crosses_to(page):
        session.settings, session.set_aside = session.carried_to(page), session.chosen
        session.stand_in, session.changed_by_control = session.settings, False
    session.page, session.last_page_name = page, page.name
    is_bare = not url and not streamlit_internals.is_history_navigation()
    if changed := not is_bare if crossed else _visitor_changed_url(url, session):
        session.settings, messages = parse(url)
        session.link = session.settings
        session.messages += messages
    if changed or rerun.arrived:
        session.settings = session.chosen
        if page.opens_on and not url and not session.settings.given:
            session.settings = session.opening = from_query(page.opens_on)
        elif page.takes_formula and not session.settings["f"]:
            session.settings = session.settings.changed(**from_query(page.opens_on).given)
            session.stand_in = session.settings
    session.recent_urls.append(url)
    try:
        yield session
    finally:
        # The rerun holds the run and its data, so let it go. But where a host lets reruns overlap,
        # a newer one may have taken its place, and must stay.
        if session.rerun is rerun:
            session.rerun = Rerun()
    unwritten = session.settings is session.opening or session.settings is session.stand_in
    if not unwritten:
        _write_url(session, page.in_link(session.settings).texts)
    session.changed_by_control = False


def _url() -> Query:
    return {name: st.query_params.get_all(name) for name in st.query_params if name in TABLE}


def _visitor_changed_url(url: Query, session: Session) -> bool:
    """A rerun asked for before our last write reached the browser still carries an earlier URL.

    That must not undo the change, so a recent URL counts only if Back or Forward brought it.
    """
    went_back = streamlit_internals.is_history_navigation()
    return not session.changed_by_control and (went_back or url not in session.recent_urls)


def _write_url(session: Session, query: Query) -> None:
    if _url() != query:
        st.query_params.from_dict(query)
        session.recent_urls.append(query)
