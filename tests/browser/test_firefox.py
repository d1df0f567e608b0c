"""A visit's main steps in Firefox. The other files here try them at length in Chromium."""

import os
from functools import partial

import pytest

from benchmarks.harness import FIREFOX, PLAYER, firefox


@pytest.fixture(scope="module")
def browser():
    if not FIREFOX:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Firefox is not on the PATH")
    with firefox() as launched:
        yield launched


@pytest.fixture
def open_tab(open_tab):
    """Firefox ESR cannot emulate these, which Playwright sets unless told not to."""
    media = ("color_scheme", "reduced_motion", "forced_colors", "contrast")
    return partial(open_tab, **dict.fromkeys(media, "null"))


def test_a_run_plays_and_steps(open_tab):
    tab = open_tab("?preset=batch")
    assert "Firefox" in tab.page.evaluate("navigator.userAgent")
    tab.page.wait_for_selector(f'{PLAYER}:not([data-step="0"])')
    tab.page.keyboard.press("Home")
    tab.until("step", 0)
    tab.page.keyboard.press("ArrowRight")
    tab.until("step", 1)


def test_a_typed_value_outlasts_a_reload_and_back_undoes_it(open_tab):
    tab = open_tab("?epochs=40")
    tab.type("epochs", "70")
    tab.until("steps", 70)
    tab.has_in_url("epochs=70")
    tab.page.reload()
    assert tab.ready().attribute("steps") == "70"
    tab.page.evaluate("history.back()")
    tab.until("steps", 40)


def test_an_upload_is_fitted_and_outlasts_a_reload(open_tab):
    tab = open_tab("your_data")
    tab.upload("marks.csv", b"hours,marks\n1,9\n2,11\n3,13\n4,15\n")
    tab.says("7 + 2 × hours")
    tab.page.wait_for_function("sessionStorage['gd-lab-record']?.includes('marks.csv')")
    tab.page.reload()
    tab.says("7 + 2 × hours")
