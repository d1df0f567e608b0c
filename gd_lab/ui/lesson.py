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
from gd_lab.ui import controls, stage, verdict, work
from gd_lab.ui.text import plain
from gd_lab.ui.visit import Attempt, Visit


def offer(now: Visit) -> dict[str, Lesson]:
    """List the lessons in the sidebar, and begin the chosen one unless it is under way."""
    found, broken = lessons.load()
    now.messages += broken
    name = now.settings["lesson"] or next(iter(found))
    if name not in found:
        now.messages.append(f"lesson must be one of {', '.join(found)}, not “{short(name)}”.")
        now.change("lesson", None)
        name = next(iter(found))
    if now.attempt.lesson != name:
        start = found[name].challenge.settings
        now.attempt = Attempt(start, messages=now.messages, prefix="try-", lesson=name)
    titles = {each: plain(f"{i} · {found[each].title}") for i, each in enumerate(found, start=1)}
    widget = controls.bound(now, "lesson", name, partial(now.change, "lesson")) or {}
    if not now.presenting:
        st.sidebar.radio("Lessons", list(titles), format_func=titles.__getitem__, **widget)
    return found


def predict(now: Visit, lesson: Lesson) -> None:
    with verdict.headline("Predict:", f" {lesson.question}", [f"Lesson: {lesson.title}"]):
        for i, option in enumerate(lesson.options):
            guess = partial(setattr, now.attempt, "guess", i)
            st.button(plain(option), key=f"option-{i}", on_click=guess)
    stage.play(stills.first_frame(_scene(now, lesson.view, lesson.settings, _runs(lesson))))


def explain(now: Visit, lesson: Lesson) -> None:
    lead = "✓ Right:" if now.attempt.guess == lesson.answer else "✗ Not quite. The answer:"
    with verdict.headline(lead, f" {lesson.options[lesson.answer]}", [lesson.why]):
        begin = partial(setattr, now.attempt, "trying", True)
        st.button("Try the challenge", key="challenge", type="primary", on_click=begin)
    stage.play(_scene(now, lesson.view, lesson.settings, _runs(lesson)))


def challenge(now: Visit, lesson: Lesson, every: dict[str, Lesson]) -> None:
    task, attempt = lesson.challenge, now.attempt
    try:
        run = work.experiment(attempt.settings, task.view != "features", advise=False)
    except InputError as error:
        now.messages.append(str(error))
        attempt.settings = task.settings
        run = work.experiment(task.settings, task.view != "features", advise=False)
    now.rerun.experiment, attempt.used = run, run.plan
    met, how = task.check(run)
    later = list(every)[list(every).index(attempt.lesson) + 1 :]
    with verdict.headline("Challenge:", f" {task.text}", [f"{'✓' if met else '✗'} {how}"]):
        for name in task.controls:
            controls.control(attempt, name, help=None)
        if st.button("Open in the lab", key="open"):
            now.adopt(attempt.settings.changed(present=now.presenting, lesson=attempt.lesson))
            now.go_to("more_features" if task.view == "features" else "descend")
        if later:
            onward = partial(now.change, "lesson", later[0])
            st.button(
                "Next lesson", "next", on_click=onward, type="primary" if met else "secondary"
            )
    stage.play(_scene(now, task.view, attempt.settings, [run]))


def source(lesson: Lesson) -> None:
    if code := lesson.code():
        with st.container(key="below"):
            st.markdown(f"**The code that is running**, from {plain(lesson.source or '')}:")
            st.code(code)


def _runs(lesson: Lesson) -> list[Experiment]:
    return [work.experiment(each, lesson.view != "features", advise=False) for each in lesson.runs]


def _scene(now: Visit, view: str, settings: Settings, runs: list[Experiment]) -> Scene:
    if view == "compare":
        return compare.scene(runs, settings, live=False)
    if view == "features":
        return features.scene(runs[0], settings)
    return descend.scene(runs[0], settings, now.explain, live=False)
