import re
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


def test_a_lesson_is_resumed_and_only_a_met_challenge_is_ticked(page):
    shown = page("lesson=03-learning-rate&stage=challenge", "lessons")
    assert "✓" not in "".join(shown.app.radio("lesson").proto.captions)
    shown.type("try-eta", "0.33")
    assert "Predict:" in shown.choose("lesson", "04-why-scale").text
    ticks = zip(LESSONS, shown.app.radio("lesson").proto.captions, strict=True)
    assert [name for name, tick in ticks if tick] == ["03-learning-rate"]
    assert "Done" in shown.choose("lesson", "03-learning-rate").text


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("9,-2", "8.01 times the least"),
        ("4,3.24", "% above the least"),
        ("3.81,3.24", "as good as"),
    ],
)
def test_the_computer_descends_from_the_drawn_line_and_says_how_close_it_was(page, line, said):
    shown = page(f"lesson=00-fit-by-hand&drawn={line}", "lessons")
    assert not re.search("best fit|optimum|least", str(shown.scene))
    assert "optimum" in str(shown.press("Show the best fit").scene)
    assert said in shown.press("Let the computer do it").text
