"""The three parts of a lesson."""

from functools import partial

import streamlit as st

from gd_lab import lessons
from gd_lab.errors import InputError
from gd_lab.lessons import Lesson
from gd_lab.runs.experiment import Experiment
from gd_lab.scenes import compare, descend, features, stills
from gd_lab.scenes.scene import Scene
from gd_lab.settings import Settings
from gd_lab.text.names import short
from gd_lab.ui import compute, controls, player, verdict
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import Attempt, Session


def choose(session: Session) -> dict[str, Lesson]:
    """List the lessons in the sidebar, and begin the chosen one unless it is under way."""
    found, broken = lessons.load()
    session.messages += broken
    name = session.settings["lesson"] or next(iter(found))
    if name not in found:
        session.messages.append(f"lesson must be one of {', '.join(found)}, not “{short(name)}”.")
        session.change("lesson", None)
        name = next(iter(found))
    if session.attempt.lesson != name:
        start = found[name].challenge.settings
        session.attempt = Attempt(start, messages=session.messages, prefix="try-", lesson=name)
    titles = {
        each: escape_markdown(f"{i} · {found[each].title}") for i, each in enumerate(found, start=1)
    }
    widget = controls.bind(session, "lesson", name, partial(session.change, "lesson")) or {}
    if not session.presenting:
        st.sidebar.radio("Lessons", list(titles), format_func=titles.__getitem__, **widget)
    return found


def predict(session: Session, lesson: Lesson) -> None:
    with verdict.headline("Predict:", f" {lesson.question}", [f"Lesson: {lesson.title}"]):
        for i, option in enumerate(lesson.options):
            guess = partial(setattr, session.attempt, "guess", i)
            st.button(escape_markdown(option), key=f"option-{i}", on_click=guess)
    player.play(stills.first_frame(_scene(session, lesson.view, lesson.settings, _runs(lesson))))


def explain(session: Session, lesson: Lesson) -> None:
    lead = "✓ Right:" if session.attempt.guess == lesson.answer else "✗ Not quite. The answer:"
    with verdict.headline(lead, f" {lesson.options[lesson.answer]}", [lesson.why]):
        begin = partial(setattr, session.attempt, "trying", True)
        st.button("Try the challenge", key="challenge", type="primary", on_click=begin)
    player.play(_scene(session, lesson.view, lesson.settings, _runs(lesson)))


def challenge(session: Session, lesson: Lesson, every: dict[str, Lesson]) -> None:
    task, attempt = lesson.challenge, session.attempt
    try:
        run = compute.experiment(attempt.settings, task.view != "features", advise=False)
    except InputError as error:
        session.messages.append(str(error))
        attempt.settings = task.settings
        run = compute.experiment(task.settings, task.view != "features", advise=False)
    session.rerun.main_run, attempt.resolved_plan = run, run.plan
    met, how = task.check(run)
    later = list(every)[list(every).index(attempt.lesson) + 1 :]
    with verdict.headline("Challenge:", f" {task.text}", [f"{'✓' if met else '✗'} {how}"]):
        for name in task.controls:
            controls.control(attempt, name, help=None)
        if st.button("Open in the lab", key="open"):
            session.adopt(
                attempt.settings.changed(present=session.presenting, lesson=attempt.lesson)
            )
            session.go_to("more_features" if task.view == "features" else "descend")
        if later:
            onward = partial(session.change, "lesson", later[0])
            st.button(
                "Next lesson", "next", on_click=onward, type="primary" if met else "secondary"
            )
    player.play(_scene(session, task.view, attempt.settings, [run]))


def source(lesson: Lesson) -> None:
    if code := lesson.code():
        with st.container(key="below"):
            st.markdown(
                f"**The code that is running**, from {escape_markdown(lesson.source or '')}:"
            )
            st.code(code)


def _runs(lesson: Lesson) -> list[Experiment]:
    return [
        compute.experiment(each, lesson.view != "features", advise=False) for each in lesson.runs
    ]


def _scene(session: Session, view: str, settings: Settings, runs: list[Experiment]) -> Scene:
    if view == "compare":
        return compare.scene(runs, settings, live=False)
    if view == "features":
        return features.scene(runs[0], settings)
    return descend.scene(runs[0], settings, session.worked_step, live=False)
