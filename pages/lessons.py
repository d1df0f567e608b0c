"""A lesson: predict, watch, read why, and then try it."""

from gd_lab.ui import lesson
from gd_lab.ui.session import current_session

session = current_session()
lessons = lesson.choose(session)
chosen, attempt = lessons[session.attempt.lesson], session.attempt

if attempt.trying:
    lesson.challenge(session, chosen, lessons)
elif attempt.guess is None:
    lesson.predict(session, chosen)
else:
    lesson.explain(session, chosen)
lesson.source(chosen)
