import pytest

from gd_lab import lessons
from gd_lab.runs.slider_stops import LIVE


def test_the_sweep_goes_from_crawling_to_diverging(page):
    scene = page(name="learning_rate").scene
    verdicts = list(dict.fromkeys(scene["rate_slider"]["verdicts"]))
    assert verdicts == ["crawling", "steady", "zigzag", "best", "diverging"]
    assert "limit: 0.4496" in [trace.get("name") for trace in scene["panels"][1]["traces"]]


def test_more_features_says_what_makes_it_hard(page):
    shown = page(name="more_features")
    assert "Converged" in shown.text
    assert "Nearly alike: floor area (ft²) and heated area (m²)" in shown.text
    assert sum(row[0].startswith("θ") for row in shown.tables) == 5


def test_a_high_degree_is_unfinished_and_offers_svd(page):
    shown = page("degree=10", "more_features")
    assert "Unfinished" in shown.text
    assert "Solved exactly" in shown.press("Fix: use SVD").text


def test_a_repeated_column_gets_a_plain_note(page):
    assert "many fits are equally good" in page("x=x&x=x", "more_features").text


def test_held_out_cost_is_drawn_beside_the_training_cost(page):
    cost = page(name="more_features").press("Try: a curve").scene["panels"][2]
    assert {"training cost", "held-out cost"} <= {trace.get("name") for trace in cost["traces"]}


@pytest.mark.parametrize(("name", "lesson"), lessons.load()[0].items())
def test_a_lesson_can_be_worked_through(page, name, lesson):
    shown = page(f"lesson={name}", "lessons")
    assert shown.scene["kind"] == "before"
    shown.app.button(f"option-{lesson.answer}" if lesson.options else "reveal").click()
    assert ("✓ Right" if lesson.options else "The first line cost") in shown.run().text
    assert "✗" in shown.press("Try the challenge").text
    for control in lesson.challenge.controls:
        value = lesson.challenge.solution.texts.get(control, [""])[0]
        if value:
            (shown.type if control in LIVE else shown.choose)(f"try-{control}", value)
    assert "✓" in shown.text
    assert shown.press("Open in the lab").scene["kind"] in ("descend", "features", "landscape")
