from urllib.parse import urlencode

import pytest

from gd_lab import lessons

LESSONS, _ = lessons.load()


def in_a_new_session(page, shown):
    return page(urlencode(shown.url, doseq=True), "lessons")


def test_a_guess_outlasts_the_session_and_not_the_lesson(page):
    shown = page("lesson=03-learning-rate", "lessons").press("η = 0.47")
    again = in_a_new_session(page, shown)
    assert "Not quite" in again.text
    assert "Predict:" in again.choose("lesson", "04-why-scale").text
    assert again.url.keys() == {"lesson"}


@pytest.mark.parametrize("name", LESSONS)
def test_a_solved_challenge_is_still_solved_in_a_new_session(page, name):
    task = LESSONS[name].challenge
    shown = page(f"lesson={name}&stage=challenge", "lessons")
    assert "✓" not in shown.text
    for control in task.controls:
        if texts := task.solution.texts.get(control):
            shown.app.session_state["session"].attempt.enter(control, *texts)
            shown.run()
    again = in_a_new_session(page, shown)
    assert "✓" in again.text
    assert again.text == shown.text


def test_a_bad_attempt_in_a_link_is_named_and_the_challenge_starts_afresh(page):
    shown = page("stage=challenge&attempt=eta%3Dfast", "lessons")
    assert "eta must be" in shown.error
    assert "Challenge:" in shown.text
    assert "attempt" not in shown.url
