import pytest

from gd_lab import lessons


def raced(shown):
    return [row[0].rstrip(" ✓✗") for row in shown.scene["explanation"]["table"][1:]]


def test_compare_races_the_three_solvers(page):
    assert raced(page(name="compare")) == ["Batch", "SGD", "Mini-batch 20"]


def test_who_wins_depends_on_the_clock(page):
    race = "rows=2000&eta=0.1&epochs=200&pin=solver%3Dsgd%26t0%3D5%26t1%3D50%26epochs%3D5"
    assert "Batch wins" in page(f"{race}&clock=steps", "compare").text
    assert "SGD wins" in page(f"{race}&clock=rows", "compare").text


def test_pinned_runs_are_in_the_url_and_can_be_unpinned(page):
    shown = page("eta=0.01&scale=off").press("Pin").type("eta", "0.2").go("compare")
    assert shown.url["pin"] == "eta=0.01&scale=off"
    assert raced(shown) == ["η = 0.01", "η = 0.2"]
    assert "pin" not in shown.press("Unpin all").url


def test_a_pinned_run_keeps_its_scaling_beside_its_fix(page):
    shown = page("preset=insurance").press("Pin").press("Fix").go("compare")
    ends = {row[0]: row[1] for row in shown.scene["explanation"]["table"][1:]}
    assert ends == {"unscaled": "(19.88, 3.416)", "standardised ✓": "(19.99, 3.414)"}


def test_a_seventh_run_cannot_be_pinned(page):
    pins = "&".join(f"pin=eta%3D0.0{n}" for n in range(1, 7))
    shown = page(pins, "compare")
    assert len(raced(shown)) == 7
    assert shown.app.button("pin").disabled
    assert "at most 6" in page(f"{pins}&pin=eta%3D0.07", "compare").error


def test_a_bad_pin_is_named(page):
    assert "In a pinned run, eta must be" in page("pin=eta%3Dx", "compare").error


def test_the_sweep_goes_from_crawling_to_diverging(page):
    scene = page(name="learning_rate").scene
    verdicts = list(dict.fromkeys(scene["rate_slider"]["verdicts"]))
    assert verdicts == ["crawling", "steady", "best", "zigzag", "diverging"]
    assert "limit: 0.4496" in [trace.get("name") for trace in scene["panels"][1]["traces"]]


def test_more_features_says_what_makes_it_hard(page):
    shown = page(name="more_features").press("Try: several")
    assert "Converged" in shown.text
    assert "Nearly alike: floor area (ft²) and heated area (m²)" in shown.text
    assert len(shown.tables) == 1 + 5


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
    shown.app.button(f"option-{lesson.answer}").click()
    assert "✓ Right" in shown.run().text
    assert "✗" in shown.press("Try the challenge").text
    for control in lesson.challenge.controls:
        value = lesson.challenge.solution.texts.get(control, [""])[0]
        if value:
            shown.choose(f"try-{control}", value)
    assert "✓" in shown.text
    assert shown.press("Open in the lab").scene["kind"] in ("descend", "features")
