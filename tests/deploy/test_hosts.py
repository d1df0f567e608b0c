"""The lab as others reach it: by a name on the network, in a host's frame, and in a course page."""

from contextlib import contextmanager

import pytest

from benchmarks.harness import CHROMIUM, PLAYER, free_port, serving, wait_for
from tests.browser.conftest import Tab
from tests.deploy.test_proxy import ROWS, behind_caddy, drag_live, running_caddy, upload_and_fit

# What docs/hosting.md asks for when the course page is on another site.
CROSS_SITE = {
    "STREAMLIT_SERVER_XSRF_COOKIE_SAME_SITE": "none",
    "STREAMLIT_SERVER_XSRF_COOKIE_PARTITIONED": "true",
    "LAB_ROUTING": "ip_hash",
}
# Community Cloud puts these over the project's own settings. Its usage statistics stay off here.
CLOUD = {
    "STREAMLIT_RUNNER_FAST_RERUNS": "true",
    "STREAMLIT_SERVER_RUN_ON_SAVE": "true",
    "STREAMLIT_CLIENT_SHOW_ERROR_DETAILS": "false",
}
FRAMING = """{
	admin off
}
http://127.0.0.1:%d {
	bind 127.0.0.1
	%s
	handle {
		header Content-Type text/html
		respond `<iframe name="lab" src="%s" width="1250" height="700"></iframe>`
	}
}
"""


@pytest.fixture(scope="module")
def stranger(browser):
    """A browser that takes laptop.test for this machine, and trusts Caddy's own certificate."""
    flags = [
        "--disable-background-networking",
        "--host-resolver-rules=MAP laptop.test 127.0.0.1",
        "--ignore-certificate-errors",  # Playwright's own option misses a frame's downloads
    ]
    with browser.browser_type.launch(executable_path=CHROMIUM, args=flags) as launched:
        yield launched


@contextmanager
def framed(browser, folder, source, routes="", path=""):
    """The lab inside a page of its own server, which answers every other path with that page."""
    port, config = free_port(), folder / "Caddyfile"
    config.write_text(FRAMING % (port, routes, source))
    with running_caddy(config, folder), browser.new_context() as context:
        wait_for(f"http://127.0.0.1:{port}/", 20)
        outer = Tab(context.new_page())
        outer.page.goto(f"http://127.0.0.1:{port}/{path}")
        yield Tab(outer.page.frame("lab")).ready()
        assert outer.errors == []


def use_and_share(tab, window):
    """Play, upload, drag and download. Returns the link that Share gives, without its query."""
    tab.page.wait_for_selector(f'{PLAYER}:not([data-step="0"])')
    tab.page.get_by_role("link", name="Your data").click()
    tab.says("Watch the descent")
    upload_and_fit(tab.ready(), ROWS)
    drag_live(tab.ready())
    tab.ready().press("Share")
    with window.expect_download() as download:
        tab.page.get_by_role("button", name="Every step").click()
    assert b"cost" in download.value.path().read_bytes().partition(b"\n")[0]
    link = tab.page.get_by_role("dialog").locator("pre code").inner_text()
    return link.partition("?")[0]


def test_a_phone_gets_in_by_a_name_that_the_server_was_never_told(stranger):
    with serving() as server, stranger.new_context() as context:
        tab, url = Tab(context.new_page()), f"http://laptop.test:{server.port}"
        tab.page.goto(url)
        assert not tab.page.evaluate("isSecureContext")  # so some of the browser's APIs are absent
        assert use_and_share(tab.ready(), tab.page).rstrip("/") == url
        assert tab.errors == []


def test_it_works_in_a_frame_under_a_prefix_that_the_server_never_sees(stranger, tmp_path):
    """As on Streamlit Community Cloud, which also asks for /healthz."""
    with serving(**CLOUD) as server:
        wait_for(f"{server.url}healthz", 20)
        routes = f"handle_path /~/+/* {{\nreverse_proxy 127.0.0.1:{server.port}\n}}"
        with framed(stranger, tmp_path, "/~/+{uri}", routes, "compare") as tab:
            assert tab.page.url.partition("?")[0].endswith("/~/+/compare")
            assert "/~/+" not in use_and_share(tab, tab.page.page)


def test_it_works_in_a_course_page_on_another_site(stranger, tmp_path_factory):
    folder = tmp_path_factory.mktemp
    with (
        behind_caddy(folder("lab"), "https", "", **CROSS_SITE) as site,
        framed(stranger, folder("course"), f"{site.url}?preset=sgd") as tab,
    ):
        assert tab.attribute("steps") == "5000"
        assert use_and_share(tab, tab.page.page).rstrip("/") == site.url.rstrip("/")
        tab.page.goto(f"{site.url}?preset=sgd&embed=true")
        assert tab.ready().attribute("steps") == "5000"
