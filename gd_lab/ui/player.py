"""The player on the page, and the changes that it commits."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from gd_lab.errors import InputError
from gd_lab.player import assets
from gd_lab.scenes.scene import labelled
from gd_lab.server import live_scenes, scene_route
from gd_lab.server.views import VIEWS, entered
from gd_lab.settings import TABLE, Settings
from gd_lab.ui import compute
from gd_lab.ui.session import Form, Session, current_session

_component = st.components.v2.component("player", js=assets.loader(), isolate_styles=False)


def play(view: str, settings: Settings, form: Form | None = None) -> None:
    """Show a view's scene, and tell the player how to ask the scene route for others like it.

    A start that is set in the picture goes to the `form`, if there is one.
    """
    session = current_session()
    scene_route.VISITORS[session.secret] = session
    settings = settings.changed(notation=session.settings["notation"])  # a lesson's has none
    source = {"view": view, "query": settings.query, "secret": session.secret}
    scene_route.wait_for_commit(session.secret)
    scene = live_scenes.encoded(view, compute.workbench(), settings)
    show(scene, view, form, source=source, key=live_scenes.key_of(settings))


def show(scene: bytes, view: str = "descend", form: Form | None = None, **labels: object) -> None:
    """Without a `source` among the labels, the scene changes only with a rerun."""
    session = current_session()
    attempt = session.attempt
    stage = f" {attempt.lesson} {attempt.stage}" if attempt.lesson else ""
    data = labelled(
        scene,
        presented=session.presenting,
        topic=session.page.name + stage,
        answered=session.answered,
        address=urlencode(session.settings.texts, True) * (session.settings is session.stand_in),
        **labels,
    )
    commit = partial(_commit, session, form or session, view, (form or session).settings)
    _component(key="player", data=data, on_request_change=commit)


def _commit(session: Session, form: Form, view: str, drawn: Settings) -> None:
    """Streamlit may skip a message for a newer one, so each repeats what is still unanswered."""
    requests: list[dict[str, Any]] = st.session_state["player"].get("request") or []
    for request in requests:
        if request["serial"] > session.answered and (name := request["setting"]) in TABLE:
            session.answered = int(request["serial"])
            try:
                # Looked up again: a callback that held the run would keep its rows in memory.
                shown = (
                    VIEWS[view].main_run(compute.workbench(), drawn) if name == "start" else None
                )
                changed = form if name == "start" else session
                for change in entered(name, str(request["text"]), shown).items():
                    changed.change(*change)
            except InputError as error:
                session.messages.append(str(error))
