import html
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, quote, urlsplit

import pytest

from gd_lab.settings import from_query
from gd_lab.ui.embedding import snippet
from tests.browser.conftest import Tab

OVERFLOW = """() => [document.documentElement, document.querySelector("[data-testid=stMain]")]
  .flatMap((box) => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight])"""


@pytest.fixture
def in_course_page(open_tab, tmp_path):
    """Serves a page that holds this markup, and gives the lab in its frame."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as course:
        threading.Thread(target=course.serve_forever).start()

        def opened(markup):
            (tmp_path / "index.html").write_text(f"<h1>Week 2</h1>{markup}")
            outer = open_tab(f"http://127.0.0.1:{course.server_port}/", ready=False)
            return Tab(outer.page.frames[1]).ready()

        yield opened
        course.shutdown()


def test_the_snippet_shows_the_picture_with_the_chosen_control(open_tab, in_course_page):
    name = "</iframe><img src=x>"
    teacher = open_tab(f"?table={quote(f'{name},y;1,2;2,5;3,6')}&epochs=30")
    teacher.press("Share")
    teacher.page.get_by_text("Embed in a course page").click()
    teacher.page.locator(".st-key-share-controls button", has_text="Epochs").click()
    markup = teacher.page.locator("pre code", has_text="controls=epochs").inner_text()
    assert markup.count("<") == 2
    link = html.unescape(re.search('src="(.*?)"', markup)[1])
    assert parse_qs(urlsplit(link).query)["table"][0].startswith(name)

    lab = in_course_page(markup)
    assert lab.attribute("steps") == "30"
    lab.type("embedded-epochs", "12")
    lab.until("steps", "12")
    lab.has_in_url("epochs=12")
    assert lab.page.locator(".gd-live:visible").count() == 1
    lab.page.goto(lab.page.url)
    assert lab.ready().attribute("steps") == "12"
    assert lab.page.get_by_role("button", name="Share").count() == 0


def test_a_fifth_control_is_refused(open_tab):
    teacher = open_tab("?preset=sgd")
    teacher.press("Share")
    teacher.page.get_by_text("Embed in a course page").click()
    for i in range(5):
        teacher.page.locator(
            "pre code", has_text=re.compile(f"<iframe(.*?controls=){{{i}}}")
        ).wait_for()
        teacher.page.locator(".st-key-share-controls button").nth(i).click()
    teacher.says("The frame has room for 4 controls, and 5 are chosen.")


@pytest.mark.parametrize(
    ("page", "query", "controls"),
    [
        ("", "preset=sgd", 0),
        ("", "preset=sgd&present=1&controls=solver&controls=eta&controls=t1&controls=batch", 3),
        ("compare", "controls=batch&controls=solver", 1),
        ("learning_rate", "controls=scale", 1),
        ("more_features", "data=curve&degree=3&controls=degree&controls=noise", 2),
        ("landscapes", "preset=himmelblau&controls=f&controls=rule", 2),
        ("lessons", "lesson=03-learning-rate&stage=answer", 0),
    ],
)
def test_a_page_fits_its_frame(in_course_page, server, page, query, controls):
    lab = in_course_page(snippet(server.url + page, from_query(query)))
    lab.page.wait_for_function(
        "n => document.querySelectorAll('.st-key-bar label').length === n", arg=controls
    )
    lab.page.wait_for_function(f"() => ({OVERFLOW})().every((pixels) => pixels <= 0)")
    plots = [plot.bounding_box() for plot in lab.page.locator(".gd-plot:visible").all()]
    assert len(plots) == 2
    assert all(plot["width"] > 240 and plot["height"] > 120 for plot in plots)
    assert lab.page.get_by_role("link", name="Compare").count() == 0
    assert lab.page.locator(".st-key-head").is_visible() == (page == "lessons")


def test_a_control_that_the_page_also_has_works(in_course_page, server):
    lab = in_course_page(snippet(f"{server.url}more_features", from_query("controls=degree")))
    lab.redrawn(lambda: lab.type("embedded-degree", "2"))
    lab.has_in_url("degree=2")
    lab.type("embedded-degree", "99")
    lab.says("degree must be")


def test_a_wide_frame_draws_nothing_before_it_knows_the_place(open_tab):
    tab = open_tab(ready=False)
    tab.page.route_web_socket("**/stream", lambda socket: None)
    tab.page.goto(tab.page.url.partition("?")[0] + "?embed=true", wait_until="networkidle")
    assert tab.player.count() == 0


def test_a_frame_that_opens_on_your_data_keeps_the_whole_lab(in_course_page, server):
    source = f"{server.url}your_data?embed=true"
    lab = in_course_page(f'<iframe src="{source}" width="1200" height="650"></iframe>')
    lab.page.get_by_role("link", name="Compare").click()
    lab.until("kind", "compare")
    lab.ready().press("Share")
    lab.says("Every step")
