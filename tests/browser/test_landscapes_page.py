from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect


def in_link(tab, name):
    tab.has_in_url(f"{name}=")
    return [float(part) for part in parse_qs(urlsplit(tab.page.url).query)[name][0].split(",")]


def axes(tab):
    script = "plot => [...plot._fullLayout.xaxis.range, ...plot._fullLayout.yaxis.range]"
    return tab.page.locator(".gd-plot").first.evaluate(script)


def go(tab, title):
    tab.redrawn(tab.page.get_by_role("link", name=title, exact=True).click)


def test_every_page_is_in_the_navigation_at_1280_pixels(open_tab):
    tab = open_tab("landscapes")
    last = tab.page.get_by_role("link", name="Lessons", exact=True)
    expect(last).to_be_visible()
    box, present = last.bounding_box(), tab.page.locator(".st-key-present").bounding_box()
    assert box["x"] + box["width"] < present["x"]


def test_a_dragged_start_falls_into_another_minimum_over_the_same_contours(open_tab):
    tab = open_tab("landscapes")
    bands, before = tab.page.locator(".gd-plot").first.locator(".js-fill"), axes(tab)
    count = bands.count()
    tab.page.mouse.move(*tab.pixel(0, 0, 0))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.pixel(0, 2, 1), steps=5)
    tab.page.wait_for_selector("[data-run*=dragged]")
    assert bands.count() == count >= 10
    tab.page.mouse.up()
    tab.says("at (3, 2)")
    assert in_link(tab, "start") == pytest.approx([2, 1], abs=0.05)
    assert axes(tab) == before
    tab.page.go_back()
    tab.says("at (−3.779, −3.283)")


def test_a_click_on_a_curve_sets_x(open_tab):
    tab = open_tab("landscapes?preset=wave")
    tab.page.mouse.click(*tab.pixel(0, 8, 5))
    tab.says("Reached a minimum at x = 9.529")
    assert in_link(tab, "start") == pytest.approx([8], abs=0.05)


def test_the_window_is_zoomed_panned_and_kept_in_the_link(open_tab):
    tab = open_tab("landscapes")
    tab.redrawn(lambda: tab.press("Zoom out"))
    assert in_link(tab, "window") == axes(tab) == [-10, 10, -10, 10]
    tab.page.get_by_role("button", name="Pan").click()
    tab.page.mouse.move(*tab.pixel(0, 0, 0))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.pixel(0, -5, 0), steps=5)
    tab.redrawn(tab.page.mouse.up)
    tab.page.wait_for_function("!location.href.includes('window=-10')")
    assert in_link(tab, "window") == pytest.approx([-5, 15, -10, 10], abs=0.2)
    assert "start" not in tab.page.url
    tab.page.reload()
    assert axes(tab.ready()) == pytest.approx([-5, 15, -10, 10], abs=0.2)


def test_data_and_a_formula_each_keep_their_settings(open_tab):
    tab = open_tab("?data=insurance&eta=0.0001")
    go(tab, "Landscapes")
    tab.redrawn(lambda: tab.type("f", "x^4"))
    go(tab, "Compare")
    assert urlsplit(tab.page.url).query == "data=insurance&eta=0.0001"
    go(tab, "Landscapes")
    assert urlsplit(tab.page.url).query == "f=x%5E4"
    tab.redrawn(tab.page.go_back)
    assert tab.attribute("kind") == "compare"
    expect(tab.box("eta")).to_have_value("0.0001")


def test_a_lessons_start_is_set_in_the_picture(open_tab):
    tab = open_tab("lessons?lesson=14-the-start&stage=challenge")
    tab.page.mouse.click(*tab.pixel(0, -3.2, 2.85))
    tab.says("Done: x at the start")
    tab.redrawn(lambda: tab.press("Open in the lab"))
    tab.says("Reached a minimum at (0.9677, 0)")


def test_a_menu_keeps_its_choice_when_the_notation_changes_its_label(open_tab):
    tab = open_tab("?preset=batch")
    tab.page.locator(".st-key-preset input").click()
    tab.page.keyboard.press("End")
    tab.redrawn(tab.page.get_by_role("option", name="Ng: two houses").click)
    expect(tab.page.locator(".st-key-schedule input")).to_have_value("Constant α")
    tab.redrawn(lambda: tab.type("eta", "0.02"))
    tab.has_in_url("eta=0.02")
    assert not tab.page.get_by_role("alert").count()
