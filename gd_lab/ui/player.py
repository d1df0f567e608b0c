"""The player on the page, and what it may ask for."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from gd_core import Problem
from gd_lab.errors import InputError
from gd_lab.player import assets
from gd_lab.scenes.scene import Scene
from gd_lab.settings import TABLE
from gd_lab.ui.session import Session, current_session

Request = dict[str, Any]  # what the player asks for; see `Request` in player/scene.js

_component = st.components.v2.component("player", js=assets.loader(), isolate_styles=False)

# A restarted server learns the visitor's URL only from a rerun, and after reconnecting the browser
# asks for one only if the page has a timer. So this fragment has one, of a day.
rerun_on_reconnect = st.fragment(run_every=86_400)


@rerun_on_reconnect
def play(
    scene: Scene,
    again: Callable[[], Scene] | None = None,
    closer: Callable[[int], Scene] | None = None,
) -> None:
    """A drag, or a request for a closer look, reruns only this.

    `again` remakes the scene, and `closer` makes it with every step around a tick of its clock.
    """
    session = current_session()
    asked_run, tick = session.asked_about
    if session.rerun.finished and (again or asked_run != scene.run):
        try:
            scene = again() if again else st.rerun()
        except InputError:
            st.rerun()  # the whole page says why
    if closer and asked_run == scene.run:
        with suppress(InputError):  # cancelled: the player makes do with the frames it has
            scene = closer(tick)
        scene = replace(scene, asked=tick)
    scene = replace(scene, answered=session.answered)
    run = session.rerun.main_run
    answer = partial(_answer, session, run.problem if run else None)
    attempt = session.attempt
    topic = str((session.page.name, attempt.lesson, attempt.stage))
    dragged = session.before_drag is not None
    scene = replace(scene, presented=session.presenting, dragged=dragged, topic=topic)
    _component(key="player", data=scene.encode(), on_request_change=answer)


def _answer(session: Session, problem: Problem | None) -> None:
    """Streamlit may skip a message for a newer one, so each repeats what is still unanswered."""
    requests: list[Request] = st.session_state["player"].get("request") or []
    new = [request for request in requests if request["serial"] > session.answered]
    for request in new:
        session.answered = int(request["serial"])
        if "look" in request:
            session.asked_about = (str(request["run"]), max(int(request["look"]), 0))
        else:
            _change(session, problem, request)
    if any("look" not in request and not request.get("passing") for request in new):
        st.rerun()


def _change(session: Session, problem: Problem | None, request: Request) -> None:
    # Each move of a drag starts from the settings before it, and an empty request returns to them.
    before = session.before_drag or session.settings
    session.adopt(before)
    for name in request.get("set", {}).keys() & TABLE.keys():
        session.enter(name, str(request["set"][name]))
        if name == "start" and problem and problem.scale and session.settings["start"]:
            start = problem.to_data(np.array(session.settings["start"]))
            session.change("start", tuple(float(f"{value:.10g}") for value in start))
    if request.get("passing"):
        session.before_drag = before
