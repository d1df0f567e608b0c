from urllib.parse import parse_qs, urlparse

import numpy as np
import pytest

RANGES = """[...document.querySelectorAll(".gd-plot")]
  .map(({ layout }) => [layout.xaxis.range, layout.yaxis.range])"""


def handles(tab):
    x, y = tab.page.evaluate("""() => {
      const { x, y } = document.querySelector(".gd-plot").data.at(-1);
      return [[...x], [...y]];
    }""")
    return np.array(x), np.array(y)


def drag(tab, x, y, to):
    tab.page.mouse.move(*tab.pixel(0, x, y))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.pixel(0, x, to), steps=4)
    tab.page.mouse.up()


def line_in_url(tab, name):
    tab.has_in_url(f"{name}=")
    tab.ready()
    return np.array(parse_qs(urlparse(tab.page.url).query)[name][0].split(","), float)


def test_a_handle_turns_the_line_about_the_other_on_axes_that_hold_still(open_tab):
    tab = open_tab("lessons?lesson=00-fit-by-hand")
    (x, y), ranges = handles(tab), tab.page.evaluate(RANGES)
    drag(tab, x[1], y[1], 10)
    intercept, slope = line_in_url(tab, "drawn")
    assert intercept + slope * x == pytest.approx([y[0], 10], abs=0.06)
    assert tab.page.evaluate(RANGES) == ranges


def test_the_keys_move_a_handle(open_tab):
    tab = open_tab("lessons?lesson=00-fit-by-hand&present=1")
    x, y = handles(tab)
    tab.page.get_by_role("spinbutton", name="Left handle").press("Shift+ArrowDown")
    intercept, slope = line_in_url(tab, "drawn")
    assert intercept + slope * x[0] < y[0] - 0.3
    assert intercept + slope * x[1] == pytest.approx(y[1], abs=0.03)


def test_grabbing_the_start_line_moves_no_point_and_keeps_the_axes(open_tab):
    tab = open_tab("?eta=0.1&residuals=on&scale=on&seed=42")
    (x, y), ranges = handles(tab), tab.page.evaluate(RANGES)
    drag(tab, x.mean(), y.mean(), y.mean() + 1)
    intercept, slope = line_in_url(tab, "start")
    assert intercept + slope * x == pytest.approx(y + 1, abs=0.1)
    assert "point=" not in tab.page.url
    assert tab.page.evaluate(RANGES)[:2] == ranges[:2]


def test_a_tick_and_a_place_outlast_the_visit(open_tab, server):
    tab = open_tab("lessons?lesson=00-fit-by-hand&stage=challenge")
    tab.type("try-start", "20,3.5")
    tab.says("✓ Finished")
    assert tab.ready().page.get_by_role("radio", name="Fit it by hand").is_checked()
    tab.page.goto(server.url + "lessons?lesson=02-one-step")
    tab.says("✓ Finished")
    tab.page.get_by_text("1 · Fit it by hand").click()
    tab.says("Done")
