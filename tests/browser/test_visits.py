import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.harness import serving

HOSTILE = "<img src=//a.test/1>![x](//a.test/2) <a href='//a.test'>www.a.test</a> $x$ :smile:"
ENDLESS = "solver=sgd&rule=adam&eta=0.01&epochs=20000"


def line(slope, header="hours,score"):
    return "\n".join([header, *(f"{x},{slope * x + 1 + (-1) ** x}" for x in range(1, 40))]).encode()


# As on a slow line, the browser draws after each message from the server before it gets the next.
ONE_MESSAGE_AT_A_TIME = """
const listen = WebSocket.prototype.addEventListener;
const drawn = () => new Promise((done) => setTimeout(() => setTimeout(done, 5), 5));
let queue = Promise.resolve();
WebSocket.prototype.addEventListener = function (type, listener, ...rest) {
  const later = (event) => (queue = queue.then(() => listener(event)).then(drawn));
  listen.call(this, type, type === "message" ? later : listener, ...rest);
};
"""


@pytest.mark.parametrize("line", ["", ONE_MESSAGE_AT_A_TIME], ids=["fast", "slow"])
def test_settings_carry_across_pages_and_back_undoes_a_change(open_tab, server, line):
    tab = open_tab(f"{server.url}_stcore/health", ready=False)
    tab.page.add_init_script(line)
    tab.page.goto(server.url)
    tab.ready()
    tab.redrawn(lambda: tab.pick("Insurance"))
    tab.redrawn(lambda: tab.type("eta", "0.2"))
    tab.has_in_url("?data=insurance&eta=0.2&scale=on")
    entries = tab.page.evaluate("history.length")
    tab.redrawn(tab.page.get_by_role("link", name="Learning rate").click)
    tab.has_in_url("learning_rate?data=insurance&eta=0.2&scale=on")
    assert tab.page.evaluate("history.length") == entries + 1
    tab.redrawn(lambda: tab.pick("Line"))
    tab.redrawn(tab.page.go_back)
    assert tab.box("eta").input_value() == "0.2"
    tab.redrawn(tab.page.go_back)
    tab.has_in_url("/?data=insurance&eta=0.2")


def test_two_visitors_with_files_of_one_name_each_see_their_own(open_tab):
    tabs = {slope: open_tab("your_data") for slope in (2, 7)}
    for slope, tab in tabs.items():
        tab.redrawn(lambda tab=tab, slope=slope: tab.upload("data.csv", line(slope)))
    for slope, tab in tabs.items():
        tab.press("Watch the descent")
        tab.says(f"+ {slope} × hours")


def test_names_from_a_file_stay_text(open_tab):
    tab = open_tab("?data=file", ready=False)
    tab.upload(f"{HOSTILE}.csv".replace("/", "_"), line(2, f'"{HOSTILE}","www.b.test **y**"'))
    tab.says("www")
    for page in ("Your data", "More features", "Descend"):
        tab.ready().redrawn(tab.page.get_by_role("link", name=page).click)
        assert tab.page.locator("a[href*='.test'], img[src*='.test'], .katex").count() == 0
        assert "<img src=//a.test/1>" in tab.page.locator(".xtitle").first.text_content()
    assert not [url for url in tab.requests if "//a.test" in url.partition("?")[0]]


def test_controls_show_the_values_in_use_on_every_page(open_tab):
    tab = open_tab("your_data")
    tab.redrawn(lambda: tab.upload("a.csv", b"a,b,c\n1,2001,3\n2,2004,1\n4,2003,9\n"))
    tab.page.locator(".st-key-x input").click()
    tab.redrawn(tab.page.get_by_role("option", name="b").click)
    for name in ("Descend", "More features", "Descend", "Your data", "Descend"):
        tab.redrawn(tab.page.get_by_role("link", name=name).click)
        expect(tab.page.locator(".st-key-y input")).to_have_value("c")
        if name != "Your data":
            expect(tab.page.locator(".st-key-scale-switch input")).to_be_checked()


def test_dates_are_shown_as_dates(open_tab):
    tab = open_tab("?data=file", ready=False, timezone_id="Pacific/Auckland")
    tab.upload("d.csv", b"day,y\n01/02/2020,1\n01/03/2020,2\n01/08/2020,8\n01/11/2020,9\n")
    tab.page.get_by_role("button", name="1 February 2020").click()
    tab.says("Converged")
    assert (
        "2020" in tab.ready().page.locator(".gd-plot").first.locator(".xtick").first.text_content()
    )


def test_a_long_run_shows_progress_and_a_newer_one_ends_it(open_tab, server):
    tab, workers = (
        open_tab("?solver=sgd&rule=adam&eta=0.01&epochs=5"),
        psutil.Process(server.process.pid),
    )
    tab.type("epochs", "20000")
    tab.says("Descending…")
    assert len(workers.children()) == 1
    tab.redrawn(lambda: tab.type("epochs", "6"))
    assert (tab.attribute("steps"), workers.children()) == ("600", [])


def test_a_long_run_from_a_link_can_be_stopped(open_tab, server):
    tab = open_tab(f"?{ENDLESS}", ready=False)
    tab.press("Cancel")
    tab.says("Run it again")
    assert psutil.Process(server.process.pid).children() == []


def test_a_restart_of_the_server_loses_nothing(open_tab):
    with serving() as first:
        owner = open_tab(f"{first.url}?data=file", ready=False)
        owner.upload("mine.csv", line(3))
        owner.says("× hours")
        owner.page.wait_for_function("sessionStorage['gd-lab-file']")
        tab = open_tab(f"{first.url}?solver=sgd&epochs=2000")
        tab.redrawn(lambda: tab.type("t0", "7"))
        tab.has_in_url("t0=7")
        tab.player.get_by_label("Speed").select_option("0.25")
        url, run = tab.page.url, tab.attribute("run")
    step = tab.step
    tab.page.wait_for_timeout(2500)
    assert tab.step > step
    with serving(port=first.port):
        for each in (tab, owner):
            each.page.wait_for_selector("[data-test-connection-state=CONNECTED]", timeout=70_000)
        assert (tab.ready().page.url, tab.attribute("run")) == (url, run)
        tab.redrawn(lambda: tab.type("epochs", "3"))
        tab.has_in_url("t0=7")
        owner.ready().redrawn(lambda: owner.type("epochs", "500"))
        owner.says("+ 3 × hours")


def test_a_full_server_says_so_and_has_room_again_when_a_visitor_leaves(open_tab):
    rows = b"x,y\n" + b"1,2\n2,5\n3,4\n" * 4000  # with its table, over half a megabyte
    with serving(GD_LAB_UPLOAD_MB="1", STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="1") as small:
        first, second = (open_tab(f"{small.url}your_data") for _ in range(2))
        first.redrawn(lambda: first.upload("a.csv", rows))
        # The first is refused on its way in, and the second once it has been read.
        for content, other in ((rows * 20, "Curve"), (rows, "Line")):
            second.upload("b.csv", content)
            second.says("no room")
            second.redrawn(lambda other=other: second.pick(other))
        first.page.close()
        second.page.wait_for_timeout(7000)
        second.redrawn(lambda: second.upload("b.csv", rows))
        second.says("12,000 rows used")
