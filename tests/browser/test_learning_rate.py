import re

import pytest


def verdict(tab):
    return tab.page.locator(".gd-explanation .gd-title").inner_text()


def rate_on_screen(tab):
    return tab.page.locator(".gd-panel .gd-title").first.inner_text().rpartition(" ")[2]


def has_one_rate(tab, eta):
    tab.page.wait_for_function("eta => new URL(location).searchParams.get('eta') === eta", arg=eta)
    tab.says(re.compile(f"moves at η = {eta},"))
    tab.says(re.compile(f"The first 30 steps, with η = {eta}$"))
    assert tab.ready().box("eta").input_value() == eta
    assert float(tab.page.locator(".gd-readout b").first.inner_text()) == float(eta)


def test_a_drag_needs_no_server_and_ends_as_the_one_rate_of_the_page(open_tab):
    tab = open_tab("learning_rate?eta=0.1234")
    box, run, seen = tab.player.get_by_role("slider").bounding_box(), tab.attribute("run"), []
    for percent in range(1, 100, 3):
        tab.page.mouse.move(box["x"] + box["width"] * percent / 100, box["y"] + box["height"] / 2)
        if not seen:
            tab.page.mouse.down()
        seen.append(verdict(tab))
    assert (seen[0], seen[-1], tab.attribute("run")) == ("Crawling", "Diverging", run)
    dragged = rate_on_screen(tab)
    tab.page.mouse.up()
    has_one_rate(tab, dragged)
    tab.page.go_back()
    has_one_rate(tab, "0.1234")
    tab.page.go_forward()
    has_one_rate(tab, dragged)
    tab.page.reload()
    has_one_rate(tab.ready(), dragged)
    tab.press("Share")
    tab.says(f"learning_rate?eta={dragged}")


def test_a_click_sets_the_rate_and_typing_takes_it_back(open_tab):
    tab = open_tab("learning_rate")
    tab.page.mouse.click(*tab.pixel(1, 0.01, 1))
    clicked = rate_on_screen(tab)
    assert float(clicked) == pytest.approx(0.01, rel=0.1)
    has_one_rate(tab, clicked)
    tab.type("eta", "0.2")
    has_one_rate(tab, "0.2")


def test_a_clicker_takes_three_presses_a_verdict_while_answers_arrive(open_tab):
    tab, seen = open_tab("learning_rate?eta=0.0001&present=1"), []
    for _ in range(15):
        tab.page.keyboard.press("PageDown")
        seen.append(verdict(tab))
        tab.page.wait_for_timeout(200)
    assert (seen[0], seen[-1]) == ("Crawling", "Diverging")
    assert {seen.count(title) for title in seen} == {3}
    tab.has_in_url(f"eta={rate_on_screen(tab)}")
