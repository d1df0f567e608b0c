import re
import struct

import pytest
from playwright.sync_api import expect

PAUSED = {"reduced_motion": "reduce"}
SHAPES = """() => [...document.querySelectorAll(".gd-plot .scatterlayer path")].map(
  (path) => `${path.getAttribute("d")} ${path.getAttribute("transform")}`)"""


def test_it_opens_playing_and_asks_no_other_host_for_anything(open_tab, server):
    tab = open_tab()
    tab.until("state", "finished")
    assert tab.step == int(tab.attribute("steps")) > 100
    tab.says("Converged")
    assert [url for url in tab.requests if not url.startswith((server.url, "data:", "blob:"))] == []


def test_with_reduced_motion_it_opens_paused(open_tab):
    tab = open_tab(**PAUSED)
    tab.page.wait_for_timeout(500)
    assert (tab.attribute("state"), tab.step) == ("paused", 0)


def test_the_buttons_the_slider_and_the_keys_reach_real_steps(open_tab):
    tab = open_tab("?preset=batch", **PAUSED)
    for name, step in [("Step forward", 1), ("Step forward", 2), ("Step back", 1), ("Restart", 0)]:
        tab.press(name)
        assert tab.step == step
    tab.player.get_by_role("slider", name="Step").fill("40")
    assert tab.step == 40
    for key, step in [("ArrowRight", 41), ("ArrowLeft", 40), ("Home", 0), ("End", 1000)]:
        tab.page.keyboard.press(key)
        assert tab.step == step
    readout = " ".join(tab.page.locator(".gd-readout").inner_text().split())
    assert readout == "step 1,000 of 1,000 epoch 1,000 η 0.100 θ₀ 3.8116 θ₁ 3.2389 cost 1.0986"
    tab.page.keyboard.press("Space")
    assert tab.attribute("state") == "playing"


def test_a_change_restarts_a_finished_run_and_leaves_a_paused_one_at_its_step(open_tab):
    tab = open_tab("?preset=zigzag")
    tab.until("state", "finished")
    tab.redrawn(lambda: tab.type("epochs", "5000"))
    assert tab.attribute("state") == "playing"
    tab.player.get_by_role("slider", name="Step").fill("7")
    tab.redrawn(lambda: tab.type("eta", "0.2"))
    assert (tab.attribute("state"), tab.step) == ("paused", 7)


@pytest.mark.parametrize("path", ["?preset=minibatch", "?preset=diverges", "compare"])
def test_a_moved_picture_is_the_one_that_plotly_draws_in_full(open_tab, path):
    tab = open_tab(path, **PAUSED)
    for frame in ("30", "3"):
        tab.player.get_by_role("slider", name="Step").fill(frame)
    for _ in range(2):  # a worked step's key may take a second line, and the plot then shrinks
        tab.page.evaluate("new Promise(requestAnimationFrame)")
    moved = tab.page.evaluate(SHAPES)
    for width in (1200, 1280):  # a new size makes Plotly draw everything afresh
        tab.page.set_viewport_size({"width": width, "height": 720})
        tab.page.wait_for_timeout(400)
    assert tab.page.evaluate(SHAPES) == moved


def test_the_drawn_point_is_where_the_run_is(open_tab):
    tab = open_tab("?preset=batch&start=1,1&epochs=1", **PAUSED)
    tab.press("Step forward")
    theta = re.findall(r"θ[₀₁] ([\d.]+)", tab.page.locator(".gd-readout").inner_text())
    box = tab.page.locator(".gd-plot").nth(1).locator(".point").last.bounding_box()
    middle = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    assert middle == pytest.approx(tab.pixel(1, *map(float, theta)), abs=1)


def test_a_step_is_worked_out_at_once_and_a_later_one_on_request(open_tab):
    tab = open_tab("?preset=sgd", **PAUSED)
    tab.press("Step forward")
    assert "Step 1, worked out" in tab.page.locator(".gd-explanation").inner_text()
    pink = tab.page.locator('.gd-plot path.js-line[style*="rgb(214, 86, 155)"]')
    assert pink.count() == 2  # the residual, and this row's gradient
    tab.press("Go to the end")
    tab.says("Step 5,000, worked out")


def test_a_click_on_the_contours_sets_the_start_in_the_datas_units(open_tab):
    tab = open_tab("?data=insurance", **PAUSED)
    tab.redrawn(lambda: tab.page.mouse.click(*tab.pixel(1, 60, 40)))
    tab.has_in_url("start=")
    start = re.search(r"start=([-\d.]+)(?:,|%2C)([-\d.]+)", tab.page.url).groups()
    slope = 40 / 23.166  # the claims have a mean of 22.905 and a standard deviation of 23.166
    assert list(map(float, start)) == pytest.approx([60 - 22.905 * slope, slope], rel=0.05)


def test_dragging_a_point_moves_the_fit_before_it_is_let_go(open_tab):
    tab = open_tab("?rows=5")
    plot, mouse = tab.page.locator(".gd-plot").first, tab.page.mouse
    before = plot.get_attribute("aria-label")
    x, y = tab.page.evaluate(
        "['x', 'y'].map(k => document.querySelector('.gd-plot').data[0][k][2])"
    )
    mouse.move(*tab.pixel(0, x, y))
    mouse.down()
    tab.redrawn(lambda: mouse.move(*tab.pixel(0, x, y - 4), steps=5))
    assert plot.get_attribute("aria-label") != before  # it gives the best fit
    assert "point=" not in tab.page.url
    mouse.up()
    tab.has_in_url("point=2")
    tab.ready()
    mouse.click(*tab.pixel(0, 1.7, 3))
    tab.has_in_url("point=5")
    tab.says("all 6 rows")


def test_letting_go_without_a_last_move_frees_the_axes_and_plays(open_tab):
    tab = open_tab("?rows=5")
    axis = "document.querySelectorAll('.gd-plot')[1].layout.xaxis.range"
    before, mouse = tab.page.evaluate(axis), tab.page.mouse
    mouse.move(*tab.pixel(0, 1.5, 8))
    mouse.down()
    tab.redrawn(lambda: mouse.move(*tab.pixel(0, 1.5, 2)))
    assert tab.page.evaluate(axis) == before
    tab.redrawn(mouse.up)
    assert tab.page.evaluate(axis) != before
    assert tab.attribute("state") == "playing"


def test_a_zoom_survives_a_new_rate_but_not_new_data(open_tab):
    tab = open_tab(**PAUSED)
    window = "document.querySelectorAll('.gd-plot')[1]._fullLayout.xaxis.range"
    tab.choose_tool(1, "Zoom")
    tab.page.mouse.move(*tab.pixel(1, 3, 2))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.pixel(1, 4.5, 4), steps=3)
    tab.page.mouse.up()
    tab.redrawn(lambda: tab.type("eta", "0.3"))
    assert tab.page.evaluate(window) == pytest.approx([3, 4.5], abs=0.05)
    tab.redrawn(lambda: tab.pick("Insurance"))
    assert tab.page.evaluate(window)[1] > 90


def test_equal_axes_give_both_the_same_scale(open_tab):
    tab = open_tab()
    tab.redrawn(lambda: tab.press("Equal axes"))
    (x0, y0), (x1, y1) = tab.pixel(1, 1, 1), tab.pixel(1, 2, 2)
    assert x1 - x0 == pytest.approx(y0 - y1, abs=0.1)


MARKED_START = """async () => {
  const plot = document.querySelectorAll(".gd-plot")[1];
  const { x: [x], y: [y], z: [z] } = plot.data.find(({ name }) => name === "start");
  const note = { x, y, z, text: "o", showarrow: false };
  await Plotly.relayout(plot, { "scene.annotations": [note] });
  for (let frames = 0; frames < 100; frames++) {
    await new Promise(requestAnimationFrame);
    const mark = plot.querySelector(".annotation-text-g")?.getBoundingClientRect();
    const start = plot.querySelector(".gd-overlay path").getPointAtLength(0);
    const box = plot.getBoundingClientRect();
    const across = mark?.x + mark?.width / 2 - box.x - start.x;
    if (Math.hypot(across, mark?.y + mark?.height / 2 - box.y - start.y) < 3) return true;
  }
  throw new Error("The path does not begin at the start.");
}"""


def test_the_surface_follows_the_clock(open_tab):
    tab = open_tab("?surface=on&preset=batch", **PAUSED)
    tab.player.get_by_role("slider", name="Step").fill("9")
    path = tab.page.locator(".gd-overlay path").first
    expect(path).to_have_attribute("d", re.compile(r"^M[^L]+(L[^L]+){9}$"))
    # The overlay's line begins where Plotly itself puts the start, after a turn too.
    plot = tab.page.locator(".gd-plot").nth(1)
    plot.drag_to(plot, source_position={"x": 60, "y": 60}, target_position={"x": 110, "y": 70})
    assert tab.page.evaluate(MARKED_START)
    tab.redrawn(lambda: tab.press("3D"))
    assert tab.page.locator(".gd-plot canvas").count() == 0


def test_a_panel_saves_at_the_size_of_a_slide(open_tab):
    tab, saved = open_tab("?data=insurance"), {}
    for kind in ("PNG", "SVG"):
        with tab.page.expect_download() as download:
            tab.choose_tool(0, f"Save as {kind}")
        saved[kind] = download.value.path().read_bytes()
    assert struct.unpack(">II", saved["PNG"][16:24]) == (2560, 1440)
    assert b"paid (thousand kronor)" in saved["SVG"]


def test_the_plots_follow_a_change_of_theme(open_tab):
    tab = open_tab(**PAUSED)
    tab.page.emulate_media(color_scheme="dark")
    tab.page.wait_for_function(
        "getComputedStyle(document.querySelector('.xtick text')).fill.match(/\\d+/)[0] > 200"
    )


@pytest.mark.parametrize("path", ["?preset=sgd", "more_features?preset=sgd", "compare?preset=sgd"])
def test_late_in_a_run_each_key_press_is_one_real_step_however_fast(open_tab, path):
    tab = open_tab(f"{path}&clock=steps", **PAUSED)
    last = int(tab.attribute("steps"))
    for key in ["End", "ArrowLeft", "ArrowLeft"]:
        tab.page.keyboard.press(key)
    tab.until("step", last - 2)
    for key in ["ArrowLeft"] * 45 + ["ArrowRight"] * 4:
        tab.page.keyboard.press(key)
    tab.until("step", last - 43)
    tab.page.wait_for_timeout(400)
    assert tab.step == last - 43


def test_a_run_left_at_its_end_replays_after_a_change(open_tab):
    tab = open_tab("?preset=batch")
    tab.press("Go to the end")
    tab.says("Step 1,000, worked out")
    tab.redrawn(lambda: tab.type("epochs", "5000"))
    assert tab.attribute("state") == "playing"


@pytest.mark.parametrize("gap", [0, 150])
def test_five_quick_clicks_add_five_points(open_tab, gap):
    tab = open_tab("?rows=5", **PAUSED)
    for spot in [tab.pixel(0, x, 3) for x in (0.6, 0.85, 1.1, 1.35, 1.6)]:
        tab.page.mouse.click(*spot)
        tab.page.wait_for_timeout(gap)
    tab.page.wait_for_function("document.querySelector('.gd-plot').data[0].x.length === 10")
    tab.has_in_url("point=9")


def test_the_longest_board_shows_whole_on_a_laptop(open_tab):
    tab = open_tab("?data=insurance&rule=adam&scale=on&eta=0.5&epochs=400", **PAUSED)
    tab.press("Step forward")
    board = tab.page.locator(".gd-explanation")
    assert "direction = mean /" in board.inner_text()
    assert board.evaluate("box => box.scrollHeight <= box.clientHeight")


def test_a_run_that_is_repeated_in_the_background_is_stepped_through_too(open_tab):
    tab = open_tab("?solver=sgd&rule=momentum&eta=0.001&epochs=400", **PAUSED)
    for key in ["End", "ArrowLeft", "ArrowLeft"]:
        tab.page.keyboard.press(key)
    tab.says("Step 39,998, worked out")
    assert tab.page.get_by_test_id("stException").count() == 0


def test_a_scene_that_comes_while_the_player_has_no_width_is_drawn_once_it_has(open_tab):
    tab = open_tab("your_data")
    hidden = tab.page.add_style_tag(content=".gd-plot { display: none !important }")
    tab.redrawn(lambda: tab.press("Watch the descent"))
    hidden.evaluate("style => style.remove()")
    tab.page.wait_for_function(
        "[...document.querySelectorAll('.gd-plot')].filter((plot) => plot.data).length === 3"
    )
    assert tab.page.evaluate("document.querySelector('.gd-plot').data.length") > 10
