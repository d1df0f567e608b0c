"""Which lessons are finished, and the place in each. The browser keeps both between visits."""

from functools import partial
from pathlib import Path
from urllib.parse import parse_qs

import streamlit as st

from gd_lab.settings import Settings
from gd_lab.settings.table import LESSON_PROGRESS
from gd_lab.settings.values import parse
from gd_lab.ui.session import Progress, Session

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_component = st.components.v2.component("lesson_progress", js=_SCRIPT, isolate_styles=False)


def keep(session: Session) -> None:
    """Note the place in the lesson on the screen, and hand the browser all that is known."""
    progress, name = session.progress, session.attempt.lesson
    place = Settings().changed(**{each: session.settings[each] for each in LESSON_PROGRESS}).query
    # Merely opening a lesson's link must not wipe the place of an earlier visit.
    if place or name in progress.places:
        progress.places[name] = place
    data = {
        "places": progress.places,
        "finished": sorted(progress.finished),
        "asking": progress.earlier is None,
    }
    with st.container(key="progress"):
        _component(key="lesson-progress", data=data, on_held_change=partial(_hear, progress))


def take_up(session: Session, name: str) -> None:
    """Go to a lesson, at the place where it was left."""
    places = (session.progress.earlier or {}) | session.progress.places
    left, _ = parse(parse_qs(places.get(name, "")))
    place = {each: left[each] for each in LESSON_PROGRESS}
    session.adopt(session.settings.changed(lesson=name, **place))


def _hear(progress: Progress) -> None:
    match st.session_state["lesson-progress"].get("held"):
        case {"places": dict(places), "finished": list(finished)}:
            progress.earlier = {name: str(place) for name, place in places.items()}
            progress.finished |= set(map(str, finished))
