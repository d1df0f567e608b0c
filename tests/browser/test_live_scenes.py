import pytest

from benchmarks.harness import PLAYER, serving

TELL = """([setting, text, phase]) =>
  dispatchEvent(new CustomEvent("gd-setting", { detail: { setting, text, phase } }))"""
RECORD = """() => {
  const player = document.querySelector("[data-testid=player]");
  window.runs = [];
  new MutationObserver(() => runs.at(-1) === player.dataset.run || runs.push(player.dataset.run))
    .observe(player, { attributeFilter: ["data-run"] });
}"""
AXES = "[...document.querySelectorAll('.gd-plot')].map((p) => p._fullLayout.xaxis.range)"


def tell(tab, setting, text, phase):
    tab.page.evaluate(TELL, [setting, text, phase])


def held_back(tab, url):
    """Messages to Streamlit wait in the list that this returns, until they are called."""
    waiting = []

    def relay(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda message: waiting.append(lambda: server.send(message)))

    tab.page.route_web_socket("**/_stcore/stream", relay)
    tab.page.goto(url)
    return waiting


def release(tab, waiting):
    for _ in range(200):
        if not waiting:
            tab.page.wait_for_timeout(50)
    waiting.pop(0)()


@pytest.mark.parametrize(
    "path",
    ["", "compare", "learning_rate", "more_features", "your_data", "?table=a,b;1,3;2,5;4,8"],
)
def test_a_move_is_drawn_on_still_axes_and_a_cancel_takes_it_back(open_tab, path):
    tab = open_tab(path)
    run, axes, url = tab.attribute("run"), tab.page.evaluate(AXES), tab.page.url
    tab.redrawn(
        lambda: tell(tab, *(("epochs", "7") if "table" in path else ("noise", "3")), "move")
    )
    assert (tab.page.evaluate(AXES), tab.page.url) == (axes, url)
    tell(tab, "noise", "1", "cancel")
    assert tab.attribute("run") == run


def test_a_paused_run_shows_its_whole_path_in_a_drag_and_then_its_step_again(open_tab):
    tab = open_tab("?preset=batch", reduced_motion="reduce")
    tab.press("Step forward")
    tab.redrawn(lambda: tell(tab, "eta", "0.2", "move"))
    assert tab.step == 1000
    tab.redrawn(lambda: tab.type("eta", "0.2"))
    assert (tab.attribute("state"), tab.step) == ("paused", 1)


def test_late_reruns_neither_replace_nor_restart_a_newer_scene(open_tab, server):
    tab = open_tab("_stcore/health", ready=False)
    waiting = held_back(tab, f"{server.url}?preset=batch")
    release(tab, waiting)
    tab.ready()
    for epochs in ("300", "2000"):
        tab.type("epochs", epochs)
        tab.until("steps", epochs)
    tab.page.evaluate(RECORD)
    run, step = tab.attribute("run"), tab.step
    release(tab, waiting)
    while waiting:
        tab.page.wait_for_timeout(300)
        release(tab, waiting)
    tab.has_in_url("epochs=2000")
    assert set(tab.ready().page.evaluate("runs")) <= {run}
    assert tab.step > step


def test_without_the_route_the_rerun_brings_the_scene(open_tab):
    tab = open_tab("?preset=batch")
    tab.page.route("**/scene", lambda route: route.abort())
    tell(tab, "epochs", "50", "move")
    tab.type("epochs", "70")
    tab.until("steps", 70)
    assert tab.attribute("state") == "playing"


def test_an_upload_follows_a_move_and_no_url_holds_the_secret(open_tab):
    tab = open_tab("?data=file", ready=False)
    tab.upload("mine.csv", b"a,b\n1,2\n2,3\n3,5\n4,4")
    tab.ready()
    with tab.page.expect_request("**/scene") as asked:
        tell(tab, "epochs", "9", "move")
    tab.until("steps", 9)
    secret = asked.value.post_data_json["secret"]
    assert len(secret) > 40
    assert not any(secret in url for url in [*tab.requests, tab.page.url])


@pytest.mark.parametrize(("path", "scheme"), [("", "light"), ("compare", "dark")])
def test_the_first_scene_moves_before_streamlit_and_then_stays_put(open_tab, path, scheme):
    look = """(player) => [player.getBoundingClientRect().toJSON(), getComputedStyle(player).color,
      getComputedStyle(player).font, getComputedStyle(player).getPropertyValue("box-sizing")]"""
    with serving(prefix="course/lab") as server:
        tab = open_tab(f"{server.url}_stcore/health", ready=False, color_scheme=scheme)
        waiting = held_back(tab, f"{server.url}{path}?preset=sgd")
        tab.page.wait_for_selector(f'{PLAYER}[data-run]:not([data-step="0"])')
        before, run, step = tab.player.evaluate(look), tab.attribute("run"), tab.step
        tab.page.evaluate(RECORD)
        release(tab, waiting)
        tab.ready()
        assert tab.player.evaluate(look) == before
        assert set(tab.page.evaluate("runs")) == {run}
        assert tab.step >= step
        assert tab.page.locator(".gd-early").count() == 0
