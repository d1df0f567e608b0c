"""A visit's main steps in Firefox. The other files here try them at length in Chromium."""

import os

import pytest

from benchmarks.harness import PLAYER
from tests.browser.firefox import ENTER, FIREFOX, HOME, RIGHT, firefox

IDLE = "[data-test-script-state=notRunning]"
SLIDER = "input[type=range][data-setting=epochs]"


@pytest.fixture(scope="module")
def launched(tmp_path_factory):
    if not FIREFOX:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Firefox is not on the PATH")
    with firefox(tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture
def tab(launched, server):
    launched.errors.clear()
    launched.open(f"{server.url}?epochs=40")
    launched.find(f'{IDLE} {PLAYER}[data-steps="40"]')
    yield launched
    launched.command("browsingContext.close")
    assert launched.errors == []


def test_a_run_plays_and_steps(tab):
    tab.find(f'{PLAYER}:not([data-step="0"])')
    tab.keys(HOME)
    tab.find(f'{PLAYER}[data-step="0"]')
    tab.keys(RIGHT)
    tab.find(f'{PLAYER}[data-step="1"]')


def test_a_typed_value_outlasts_a_reload_and_back_undoes_it(tab):
    tab.move(".st-key-epochs input:not([type=range])")
    tab.button("Down", "Up")
    tab.until("document.activeElement.select() ?? true")
    tab.keys(f"70{ENTER}")
    tab.find(f'{PLAYER}[data-steps="70"]')
    tab.until("location.search.includes('epochs=70')")
    tab.command("browsingContext.reload", wait="complete")
    tab.find(f'{IDLE} {PLAYER}[data-steps="70"]')
    tab.command("browsingContext.traverseHistory", delta=-1)
    tab.find(f'{PLAYER}[data-steps="40"]')


def test_the_run_follows_a_slider_before_it_is_let_go(tab):
    tab.move(SLIDER)
    tab.button("Down")
    tab.move(SLIDER, right=20)
    tab.find(f'{PLAYER}:not([data-steps="40"])')
    assert tab.until("location.search")["value"] == "?epochs=40"
    tab.button("Up")
    epochs = tab.until(r"location.search.match(/epochs=(?!40$)(\d+)/)?.[1]")["value"]
    tab.find(f'{PLAYER}[data-steps="{epochs}"]')


def test_an_upload_is_read_and_outlasts_a_reload(tab, server, tmp_path):
    (file := tmp_path / "marks.csv").write_text("hours,marks\n1,9\n2,11\n3,13\n4,15\n")
    read = "document.body.innerText.includes('4 rows used')"
    tab.command("browsingContext.navigate", url=f"{server.url}your_data", wait="complete")
    uploader = tab.find(f"{IDLE} [data-testid=stMain] input[type=file]")
    tab.command("input.setFiles", element=uploader, files=[str(file)])
    tab.until(read)
    tab.until("sessionStorage['gd-lab-record']?.includes('marks.csv')")
    tab.command("browsingContext.reload", wait="complete")
    tab.until(read)
