import pytest

from gd_lab.errors import InputError
from gd_lab.settings import Settings
from gd_lab.settings.edits import edited
from gd_lab.settings.presets import PRESETS

BOOK = "f=x^2&start=10&eta=0.2&epochs=10"


@pytest.mark.parametrize(
    ("preset", "point"),
    [
        ("parabola", "Reached a minimum at x = 0"),
        ("wave", "A lower minimum is in view, at x = 9.529"),
        ("valley", "Reached a minimum at (0, 0)"),
        ("saddle", "Stuck on a saddle at (0, 0)"),
        ("rosenbrock", "Reached a minimum at (1, 1)"),
        ("himmelblau", "Reached a minimum at (−3.779, −3.283), where f = 0"),
        ("plateau", "Still on its way"),
        ("two-dips", "A lower minimum is in view"),
    ],
)
def test_each_example_makes_its_point(page, preset, point):
    shown = page(f"preset={preset}", "landscapes")
    assert point in shown.text
    assert ("lower minimum" in shown.text) == (preset in ("wave", "saddle", "two-dips"))
    assert "global" not in shown.text + str(shown.scene)


def test_each_page_offers_the_examples_that_suit_it(page):
    menus = [page("", name).app.selectbox("preset").options for name in ("descend", "landscapes")]
    assert len(menus[0]) + len(menus[1]) == len(PRESETS) + 2
    assert "A saddle" in menus[1]
    assert "A saddle" not in menus[0]


def test_a_mistake_is_pointed_at_and_stays_in_the_box_while_the_last_formula_plays(page):
    shown = page(BOOK, "landscapes")
    before = shown.scene["id"]
    shown.type("f", "x^2 + * y")
    assert "At character 7" in shown.error
    assert "x^2 + ▸* y" in shown.error
    assert (shown.scene["id"], shown.url["f"]) == (before, "x^2")
    assert shown.live["f"]["text"] == "x^2 + * y"
    assert not shown.type("f", "x^2 + y^2").error
    assert shown.url == {"f": "x^2 + y^2"}


def test_a_changed_formula_keeps_a_start_that_suits_it(page):
    assert page(BOOK, "landscapes").type("f", "2x^2").url == {"f": "2x^2", "start": "10"}
    assert "start" not in page(BOOK, "landscapes").type("f", "log(5 - x)").url


@pytest.mark.parametrize(
    ("start", "said"), [("-4", "cannot be computed"), ("1,2", "a number in each box")]
)
def test_a_start_that_does_not_suit_the_formula_changes_nothing(page, start, said):
    shown = page("f=sqrt(x)&start=4", "landscapes").type("start", start)
    assert said in shown.error
    assert shown.url["start"] == "4"


def test_a_line_still_needs_a_start_of_two_numbers(page):
    shown = page("start=3&eta=0.1")
    assert "at least two numbers" in shown.error
    assert shown.url == {"eta": "0.1"}
    with pytest.raises(InputError, match="at least two numbers"):
        edited(Settings(), None, "start", (3.0,))


def test_in_a_race_the_slider_sets_the_rate_of_the_chosen_rule_alone(page):
    shown = page("preset=valley", "landscapes").press("Race")

    def rates():
        return {name: eta for name, eta, *_ in shown.scene["explanation"]["table"][1:]}

    before = rates()
    assert (len(before), before["Plain"]) == (6, "0.45")
    shown.choose("rule", "adam")
    assert shown.live["eta"]["text"] == before["Adam"]
    shown.type("eta", "0.123").choose("rule", "plain")
    assert rates() == before | {"Adam": "0.123"}
    assert shown.live["eta"]["text"] == "0.45"
    assert "Reached a minimum" in shown.press("End the race").text


def test_the_pins_of_a_link_race_at_their_own_rates(page):
    shown = page(f"{BOOK}&pin=rule%3Dmomentum%26eta%3D0.1&pin=rule%3Dadam%26eta%3D2", "landscapes")
    assert [row[:2] for row in shown.scene["explanation"]["table"][1:]] == [
        ["Momentum", "0.1"],
        ["Adam", "2"],
    ]
    assert shown.live["eta"]["text"] == "0.1"


def test_auto_mends_a_run_that_diverged(page):
    shown = page(BOOK.replace("0.2", "1.1"), "landscapes")
    assert "Diverged: in 10 steps f went from 100 to 3834, at x = 61.92" in shown.text
    assert "Reached a minimum" in shown.press("Let auto").text


def test_a_formula_on_a_page_for_data_leads_to_landscapes(page):
    shown = page(BOOK)
    assert "for a formula" in shown.text
    assert "x = 0.06047" in shown.press("Open it on Landscapes").text


def test_a_bad_pin_is_named_and_does_not_block_other_changes(page):
    shown = page(f"{BOOK}&pin=eta%3Dfast", "landscapes").press("Present")
    assert "In a pinned run, eta must be" in shown.error
    assert "Reached a minimum" in shown.press("Reset").text
