"""A lesson: predict, watch, read why, and then try it."""

from gd_lab.ui import lesson, page_shell
from gd_lab.ui.session import current_session

session = current_session()
lessons = lesson.choose(session)

stages = {"question": lesson.predict, "answer": lesson.explain, "challenge": lesson.challenge}
with page_shell.catching_input_errors(session):
    stages[session.attempt.stage](session, lessons)
lesson.list_all(session, lessons)
