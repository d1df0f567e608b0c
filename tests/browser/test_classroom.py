import os
from functools import partial

import pytest

from benchmarks.harness import ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
PRESENTED = [
    "?preset=insurance",
    "?preset=minibatch",
    "compare?pin=eta%3D0.01&pin=eta%3D0.3&pin=rule%3Dadam&pin=solver%3Dsgd"
    "&pin=solver%3Dminibatch&pin=rule%3Dmomentum",
    "learning_rate?solver=sgd",
    "lessons?lesson=07-batch-size",
    "?solver=minibatch&batch=4&rows=2000",
]
CUT_OFF = """() => {
  const page = document.querySelector("[data-testid=stMain]");
  const ours = ".gd-player, .gd-panel, .gd-explanation, .gd-key, .st-key-bar, .gd-live";
  const boxes = [page, ...page.querySelectorAll(ours)];
  const spills = (box) =>
    box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
  return boxes.filter(spills).map((box) => `${box.className}: ${box.innerText.slice(0, 40)}`);
}"""
SMALL_TEXT = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), small = [];
  while (walker.nextNode()) {
    const { parentElement: parent, data } = walker.currentNode;
    const seen = data.trim() && parent.checkVisibility({ visibilityProperty: true });
    const hidden = parent.closest("#js-plotly-tester, [data-testid=stSkipLink]");
    if (seen && !hidden && parseFloat(getComputedStyle(parent).fontSize) < 20) small.push(data);
  }
  return small;
}"""


@pytest.mark.parametrize("path", PRESENTED)
def test_a_presented_page_fits_every_projector_and_is_legible(open_tab, path):
    tab = open_tab(f"{path}&present=1", reduced_motion="reduce")
    if "lessons" in path:
        tab.redrawn(tab.page.locator(".st-key-option-0 button").click)
    tab.page.keyboard.press("ArrowRight")
    for width, height in [(1024, 768), (1280, 720), (1920, 1080)]:
        tab.page.set_viewport_size({"width": width, "height": height})
        tab.page.wait_for_timeout(500)
        assert tab.page.evaluate(CUT_OFF) == [], (width, height)
    assert tab.page.evaluate(SMALL_TEXT) == []
    assert not tab.page.get_by_test_id("stSidebar").is_visible()


def test_a_clicker_works_straight_after_the_click_on_present(open_tab):
    tab = open_tab("?preset=sgd")
    tab.press("Present")
    tab.page.locator(".gd-presented").wait_for()
    keys = tab.page.keyboard
    keys.press("PageDown")
    assert tab.attribute("state") == "paused"
    for key, step in [("Home", 0), ("PageDown", 1), ("ArrowRight", 2), ("PageUp", 1)]:
        keys.press(key)
        assert tab.step == step
    keys.press("Space")
    assert tab.attribute("state") == "playing"
    keys.press("?")
    assert "Page Down" in tab.page.get_by_role("dialog", name="Keys").inner_text()
    keys.press("Escape")
    assert tab.page.locator(".gd-presented").is_visible()
    keys.press("Escape")
    tab.page.get_by_test_id("stSidebar").wait_for()
    tab.page.wait_for_function("!location.href.includes('present')")


@pytest.mark.parametrize(
    "path", ["", "compare", "learning_rate", "more_features?data=houses", "landscapes"]
)
def test_the_first_screen_holds_the_whole_player(open_tab, path):
    box = open_tab(path).player.bounding_box()
    assert box["y"] + box["height"] <= 720


def test_on_a_phone_the_panels_stack_and_a_finger_works(open_tab):
    tab = open_tab("?preset=batch", (390, 844), has_touch=True, is_mobile=True)
    boxes = [panel.bounding_box() for panel in tab.page.locator(".gd-panel").all()]
    assert all(0 <= box["x"] < box["x"] + box["width"] <= 390 < 2 * box["width"] for box in boxes)
    assert boxes[0]["y"] + boxes[0]["height"] <= boxes[1]["y"]
    for name in ("Pause", "Restart", "Step forward"):
        tab.page.get_by_role("button", name=name).tap()
    assert tab.step == 1
    tab.page.touchscreen.tap(*tab.pixel(1, 2, 4))
    tab.has_in_url("start=")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_our_markup(open_tab, scheme):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core needs `npm install`")
    for path in ("?preset=diverges", "compare", "learning_rate"):
        tab = open_tab(path, color_scheme=scheme)
        tab.page.keyboard.press("ArrowRight")
        tab.page.add_script_tag(path=AXE)
        found = tab.page.evaluate(
            "axe.run('.gd-player, .gd-live, .st-key-head, .st-key-bar, .numbers')"
        )
        serious = [v for v in found["violations"] if v["impact"] in ("serious", "critical")]
        assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == []
        assert len(found["passes"]) > 10


def test_the_shared_link_restores_the_page_and_the_export_plays_offline(open_tab, tmp_path):
    tab = open_tab("compare?data=outlier&clock=rows")
    tab.redrawn(lambda: tab.type("epochs", "12"))
    tab.press("Share")
    tab.says("a phone cannot reach it")
    assert tab.page.locator("img.qr").bounding_box()["width"] > 450
    link = tab.page.locator("[role=dialog] pre").inner_text().strip()
    assert open_tab(link).attribute("run") == tab.attribute("run")

    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Page that plays offline").click()
    download.value.save_as(saved := tmp_path / "descent.html")
    offline = open_tab(saved.as_uri(), offline=True)
    assert (offline.attribute("kind"), offline.attribute("steps")) == ("compare", "1200")
    for key, step in [("Home", 0), ("PageDown", 1), ("PageDown", 2), ("PageUp", 1)]:
        offline.page.keyboard.press(key)
        assert offline.step == step
    assert {url.split(":")[0] for url in offline.requests} <= {"file", "data", "blob"}


def test_a_pause_in_one_lesson_does_not_stop_the_next(open_tab):
    tab = open_tab("lessons?lesson=01-line-and-bowl")
    tab.redrawn(tab.page.locator(".st-key-option-0 button").click)
    tab.page.keyboard.press("End")
    tab.redrawn(tab.page.get_by_text("· Why scale x").click)
    tab.redrawn(tab.page.locator(".st-key-option-0 button").click)
    assert tab.attribute("state") == "playing"


def test_the_keys_work_again_once_a_rate_has_been_typed(open_tab):
    tab = open_tab("?present=1", reduced_motion="reduce")
    box = tab.box("eta")
    box.fill("0.3")
    tab.redrawn(lambda: box.press("Enter"))
    tab.page.keyboard.press("ArrowRight")
    tab.until("step", 1)


def test_a_lesson_goes_from_prediction_to_the_free_lab(open_tab):
    tab = open_tab("lessons?lesson=03-learning-rate")
    assert tab.attribute("steps") == "0"
    tab.redrawn(lambda: tab.press("η = 0.3"))
    tab.says("Right")
    tab.redrawn(lambda: tab.press("Try the challenge"))
    tab.says("Not yet")
    tab.type("try-eta", "0.33")
    tab.says("Done")
    tab.press("Open in the lab")
    tab.has_in_url("eta=0.33")
    tab.says("Unfinished")
    assert "/lessons" not in tab.page.url


def test_a_clicker_goes_through_a_lesson_to_the_next_and_back(open_tab):
    tab = open_tab("lessons?present=1")
    path = [
        "Your turn",
        "The first line cost",
        "Drag the line until",
        "This cost is x²",
        "The answer:",
        "Find the rate that lands",
        "Each point in the bowl",
    ]
    for key, texts in [("PageDown", path[1:]), ("PageUp", path[-2::-1])]:
        for text in texts:
            tab.redrawn(partial(tab.page.keyboard.press, key))
            tab.says(text)


def test_a_double_click_on_an_option_stops_at_the_explanation(open_tab):
    tab = open_tab("lessons?lesson=03-learning-rate")
    tab.redrawn(lambda: tab.press("η = 0.47"))
    # The second click, on whichever button has come under the pointer.
    for key in ("challenge", "back"):
        tab.page.locator(f".st-key-{key} button").hover()
        tab.page.mouse.down(click_count=2)
        tab.page.mouse.up(click_count=2)
        tab.page.wait_for_timeout(500)
        assert "Not quite" in tab.ready().page.locator(".st-key-head").inner_text()
    tab.redrawn(lambda: tab.press("Back"))
    tab.says("Predict:")


def test_present_has_keys_for_the_fix_and_the_next_page(open_tab):
    tab = open_tab("?preset=diverges&present=1")
    tab.redrawn(lambda: tab.page.keyboard.press("f"))
    tab.says("Converged")
    for page in ("compare", "learning_rate"):
        tab.redrawn(lambda: tab.page.keyboard.press("n"))
        tab.has_in_url(f"/{page}?")
        tab.has_in_url("present=1")


def test_a_clicked_control_gives_up_the_keys_and_one_reached_by_tab_keeps_them(open_tab):
    tab = open_tab("?preset=batch", reduced_motion="reduce")
    page, keys = tab.page, tab.page.keyboard

    def pick_an_example():
        page.locator(".st-key-preset input").click()
        page.get_by_role("option", name="Solver: stochastic").click()

    for click in (pick_an_example, partial(tab.pick, "Batch")):
        tab.redrawn(click)
        run = tab.attribute("run")
        for key in ("Home", "ArrowRight"):
            keys.press(key)
        assert tab.step == 1
        for state in ("playing", "paused"):
            keys.press("Space")
            assert tab.attribute("state") == state
        assert tab.ready().attribute("run") == run

    for key in ("Home", "Tab", "Shift+Tab", "ArrowRight"):
        keys.press(key)
    assert tab.step == 0
    tab.redrawn(lambda: keys.press("Space"))
