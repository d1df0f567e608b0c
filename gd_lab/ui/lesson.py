"""The three stages of a lesson. A clicker finds their buttons by key: see `player/keys.js`."""

from functools import partial
from urllib.parse import parse_qs

import streamlit as st

from gd_lab import lessons
from gd_lab.errors import InputError
from gd_lab.lessons import Lesson
from gd_lab.lessons.stages import Place, neighbours
from gd_lab.runs.landscape import Landscape
from gd_lab.scenes import stills
from gd_lab.server.views import VIEWS
from gd_lab.settings import TABLE, Settings
from gd_lab.settings.table import LESSON_PROGRESS, WAY_OF_SHOWING
from gd_lab.text.by_hand import how_close
from gd_lab.text.names import short
from gd_lab.ui import compute, controls, lesson_progress, player, verdict, wording
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import Attempt, Session


def choose(session: Session) -> dict[str, Lesson]:
    """All lessons. The chosen one is taken up where the URL says."""
    found, broken = lessons.load()
    session.messages += broken
    name = session.settings["lesson"] or next(iter(found))
    if name not in found:
        session.messages.append(f"lesson must be one of {', '.join(found)}, not “{short(name)}”.")
        session.change("lesson", None)
        name = next(iter(found))
    _resume(session, name, found[name])
    return found


def list_all(session: Session, every: dict[str, Lesson]) -> None:
    """In the sidebar. It comes after the stage, which may have just earned its tick."""
    lesson_progress.keep(session)
    titles = {
        each: escape_markdown(f"{i} · {every[each].title}") for i, each in enumerate(every, start=1)
    }
    # Streamlit knows an option by its label, so a tick in that would lose the choice.
    ticks = ["✓ Finished" * (each in session.progress.finished) for each in every]
    take_up = partial(lesson_progress.take_up, session)
    widget = controls.bind(session, "lesson", session.attempt.lesson, take_up) or {}
    if not session.presenting:
        st.sidebar.radio(
            "Lessons", list(titles), format_func=titles.__getitem__, captions=ticks, **widget
        )
        with st.sidebar:
            controls.control(session, "notation")


def predict(session: Session, every: dict[str, Lesson]) -> None:
    attempt = session.attempt
    lesson = every[attempt.lesson]
    if lesson.view == "hand":
        _fit_by_hand(session, every)
        return

    def answer(guess: int | None) -> None:
        _note(session, stage="answer", guess=guess)

    with verdict.headline("Predict:", f" {lesson.question}", [f"Lesson: {lesson.title}"]):
        for i, option in enumerate(lesson.options):
            st.button(escape_markdown(option), key=f"option-{i}", on_click=answer, args=(i,))
        with st.container(horizontal=True, width="content", wrap=False):
            _back_button(session, every)
            st.button("Show the answer", "reveal", on_click=answer, args=(None,), type="tertiary")
    run = VIEWS[f"lesson_{lesson.view}"].main_run(compute.workbench(), lesson.runs[0])
    player.show(stills.before_the_run(run, lesson.settings).encode(wording.notation()))


def explain(session: Session, every: dict[str, Lesson]) -> None:
    lesson = every[session.attempt.lesson]
    if lesson.view == "hand":
        _descend_from_the_hand(session, every)
        return
    leads = {None: "The answer:", lesson.answer: "✓ Right:"}
    lead = leads.get(session.attempt.guess, "✗ Not quite. The answer:")
    with verdict.headline(lead, f" {lesson.options[lesson.answer]}", [lesson.why]):
        _back_button(session, every)
        _onward_button(session, every, "Try the challenge", "challenge", primary=True)
    player.play(f"lesson_{lesson.view}", lesson.settings.changed(lesson=session.attempt.lesson))
    _source(lesson)


def challenge(session: Session, every: dict[str, Lesson]) -> None:
    attempt = session.attempt
    task = every[attempt.lesson].challenge
    view, bench = f"lesson_{task.view}", compute.workbench()
    if task.view == "landscape" and "start" in task.controls:
        view = "lesson_landscape_start"
    try:
        run = VIEWS[view].main_run(bench, attempt.settings)
    except InputError as error:
        session.messages.append(str(error))
        attempt.adopt(task.settings)
        run = VIEWS[view].main_run(bench, task.settings)
    session.rerun.main_run, attempt.resolved_plan = run, run.plan
    met, how = task.check(run.own if isinstance(run, Landscape) else run, attempt.settings)
    if met:
        session.progress.finished.add(attempt.lesson)
    with verdict.headline("Challenge:", f" {task.text}", [f"{'✓' if met else '✗'} {how}"]):
        for name in task.controls:
            controls.control(attempt, name, help=None)
        st.button("Open in the lab", key="open", on_click=_open_in_lab, args=(session, task.view))
        _back_button(session, every)
        _onward_button(session, every, "Next lesson", "next", primary=met)
    player.play(view, attempt.settings, attempt)
    _source(every[attempt.lesson])


def _fit_by_hand(session: Session, every: dict[str, Lesson]) -> None:
    lesson, best = every[session.attempt.lesson], session.settings["best"]
    about = [f"Lesson: {lesson.title}.", "The cost is one number for all the line's misses."]
    with verdict.headline("Your turn:", f" {lesson.question}", about):
        go = partial(_note, session, stage="answer")
        st.button("Let the computer do it", "reveal", on_click=go, type="primary")
        with st.container(horizontal=True, width="content", wrap=False):
            _back_button(session, every)
            label = f"{'Hide' if best else 'Show'} the best fit"
            st.button(
                label, "best", on_click=partial(_note, session, best=not best), type="tertiary"
            )
    line = Attempt(
        _with_drawn_line(session, lesson).changed(best=best),
        save=lambda moved: _note(session, drawn=moved["start"]),
    )
    player.play("lesson_hand", line.settings, line)


def _descend_from_the_hand(session: Session, every: dict[str, Lesson]) -> None:
    lesson = every[session.attempt.lesson]
    settings = _with_drawn_line(session, lesson).changed(residuals=True)
    run = compute.workbench().experiment(settings)
    with verdict.headline(*how_close(run, bool(session.settings["drawn"])), [lesson.why]):
        _back_button(session, every)
        _onward_button(session, every, "Try the challenge", "challenge", primary=True)
    player.play("lesson_descend", settings)
    _source(lesson)


def _with_drawn_line(session: Session, lesson: Lesson) -> Settings:
    return lesson.settings.changed(start=session.settings["drawn"] or lesson.settings["start"])


def _resume(session: Session, name: str, lesson: Lesson) -> None:
    start, settings = lesson.challenge.settings, session.settings
    if session.attempt.lesson != name:
        save = partial(_save_attempt, session, start)
        session.attempt = Attempt(messages=session.messages, prefix="try-", lesson=name, save=save)
    attempt = session.attempt
    attempt.stage, attempt.guess = settings["stage"], settings["guess"]
    texts = parse_qs(settings["attempt"] or "")
    try:
        changes = {each: TABLE[each].parse(texts[each]) for each in texts if each in TABLE}
        attempt.settings = start.changed(**changes)
    except InputError as error:
        session.messages.append(str(error))
        attempt.adopt(start)


def _save_attempt(session: Session, start: Settings, tried: Settings) -> None:
    changes = Settings({name: tried[name] for name in TABLE if tried[name] != start[name]})
    _note(session, attempt=changes.query or None)


def _note(session: Session, **progress: object) -> None:
    session.adopt(session.settings.changed(lesson=session.attempt.lesson, **progress))


def _go(session: Session, place: Place) -> None:
    name, stage = place
    if name != session.attempt.lesson:
        lesson_progress.take_up(session, name)
    session.adopt(session.settings.changed(lesson=name, stage=stage))


def _open_in_lab(session: Session, view: str) -> None:
    attempt = session.attempt
    kept = {name: session.settings[name] for name in (*WAY_OF_SHOWING, *LESSON_PROGRESS)}
    session.adopt(attempt.settings.changed(lesson=attempt.lesson, **kept))
    session.go_to({"features": "more_features", "landscape": "landscapes"}.get(view, "descend"))


def _back_button(session: Session, every: dict[str, Lesson]) -> None:
    before, _ = neighbours(every, (session.attempt.lesson, session.attempt.stage))
    args = (session, before)
    st.button("Back", "back", on_click=_go, args=args, type="tertiary", disabled=not before)


def _onward_button(
    session: Session, every: dict[str, Lesson], label: str, key: str, primary: bool
) -> None:
    _, after = neighbours(every, (session.attempt.lesson, session.attempt.stage))
    if after:
        args = (session, after)
        st.button(label, key, on_click=_go, args=args, type="primary" if primary else "secondary")


def _source(lesson: Lesson) -> None:
    """Never under the question, since code and its comments can tell the answer."""
    if code := lesson.code():
        with st.container(key="below"), st.expander("Show the code"):
            st.markdown(
                f"**The definition**, from {escape_markdown(lesson.source or '')}. "
                "The lab may take a faster way to the same numbers."
            )
            st.code(wording.notation().code(code))
