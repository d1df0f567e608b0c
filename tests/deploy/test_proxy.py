"""deploy/Caddyfile, in a real Caddy, in front of two servers on loopback."""

import os
import re
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil
import pytest

from benchmarks.harness import CADDY, PLAYER, ROOT, Server, caddy, free_port, serving, wait_for
from tests.browser.test_handed_data import LONGEST
from tests.browser.test_live_scenes import tell

ROWS = b"".join(b"%d,%d\n" % (x, 7 + 2 * x) for x in range(10))


@dataclass
class Site:
    url: str
    replicas: list[Server]
    caddy: subprocess.Popen
    log: Path


def running_caddy(config, folder, **env):
    if not CADDY:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Caddy is not on the PATH")
    return caddy(config, folder, **env)


def wait_for_log(log, words):
    deadline = time.monotonic() + 20
    while words not in log.read_text():
        assert time.monotonic() < deadline, log.read_text()
        time.sleep(0.1)


@contextmanager
def behind_caddy(folder, scheme, prefix, **env):
    """Both the replicas and Caddy get `env`."""
    with ExitStack() as stack:
        replicas = [stack.enter_context(serving(prefix=prefix.strip("/"), **env)) for _ in range(2)]
        address, probe = f"{scheme}://localhost:{free_port()}", f"http://127.0.0.1:{free_port()}"
        env |= {
            "LAB_SITE": f"{address}, {probe}",
            "LAB_PREFIX": prefix,
            "LAB_REPLICAS": " ".join(f"127.0.0.1:{replica.port}" for replica in replicas),
        }
        proxy = stack.enter_context(running_caddy(ROOT / "deploy/Caddyfile", folder, **env))
        log = folder / "caddy.log"
        wait_for(f"{probe}{prefix}/_stcore/health", 20)
        if scheme == "https":
            wait_for_log(log, "certificate obtained")
        yield Site(f"{address}{prefix}/", replicas, proxy, log)


@pytest.fixture(scope="module", params=[("https", ""), ("http", "/course/lab")], ids="".join)
def site(request, tmp_path_factory):
    with behind_caddy(tmp_path_factory.mktemp("caddy"), *request.param) as running:
        yield running


def visitors(replica):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"{replica.url}_stcore/metrics?families=active_sessions") as answer:
        return int(re.search(rb"^active_sessions (\d+)", answer.read(), re.MULTILINE)[1])


def bytes_written(site):
    processes = [site.caddy, *(replica.process for replica in site.replicas)]
    return sum(psutil.Process(each.pid).io_counters().write_bytes for each in processes)


def upload_and_fit(tab, rows):
    tab.upload("private-marks.csv", b"hours,marks\n" + rows)
    tab.has_in_url("data=file")
    tab.page.get_by_role("button", name="Watch the descent").click()
    tab.says(re.compile(r"Converged.*hours"))


def drag_live(tab):
    """A move that is never committed can be answered only by the scene route."""
    for text in ("0.011", "0.012", "0.013"):
        tab.redrawn(partial(tell, tab, "eta", text, "move"))
    tell(tab, "eta", "0.013", "cancel")


def test_it_plays_from_compressed_files_that_browsers_may_keep(site, visit):
    tab = visit(site.url + "compare")
    tab.page.wait_for_selector(f'{PLAYER}:not([data-step="0"])')
    assert [url for url in tab.requests if url.startswith("http") and site.url not in url] == []
    for part in ("/static/js/index.", "/plotly.min.js"):
        url = next(url for url in tab.requests if part in url)
        headers = tab.page.request.get(url, headers={"Accept-Encoding": "gzip"}).headers
        assert headers["content-encoding"] == "gzip"
        assert "immutable" in headers["cache-control"]


def test_the_longest_table_in_a_link_gets_through(site, visit):
    visit(f"{site.url}?table={LONGEST}").says("= 1 + 2 ×")


def test_an_upload_and_its_download_reach_the_visitors_own_replica(site, visit):
    tab = visit(site.url + "your_data")
    upload_and_fit(tab, ROWS)
    drag_live(tab.ready())
    tab.ready().press("Share")
    link = tab.page.get_by_role("dialog").locator("pre code").inner_text()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Every step").click()
    saved = download.value.path().read_bytes()
    assert b"cost" in saved.partition(b"\n")[0]
    # Only one replica has this file, so routing by chance would pass once in 4,096 times.
    offer = {"X-Offer": tab.page.locator("[data-offer]").get_attribute("data-offer")}
    address = next(url for url in tab.requests if "/download/" in url)
    for _ in range(12):  # not by the button, as Chromium drops downloads past ten a second
        assert tab.page.request.get(address, headers=offer).body() == saved

    tab.page.evaluate("sessionStorage.clear()")  # as in any other tab
    tab.page.goto(link)
    tab.says("Add your file to go on")
    assert tab.page.url.startswith(site.url)


@pytest.mark.skipif(not hasattr(psutil.Process, "io_counters"), reason="no disk counters here")
def test_an_upload_reaches_neither_disk_nor_log(site, visit):
    tab, rows = visit(site.url + "your_data"), ROWS.replace(b"\n", b".000000000\n") * 30_000
    before = bytes_written(site)
    upload_and_fit(tab, rows)
    assert bytes_written(site) - before < len(rows) / 4
    assert not re.search("private-marks|hours|upload_file", site.log.read_text())


def test_a_failed_request_is_logged_without_its_link_or_headers(tmp_path):
    port, opener = free_port(), urllib.request.build_opener(urllib.request.ProxyHandler({}))
    url = f"http://127.0.0.1:{port}"
    env = {"LAB_SITE": url, "LAB_REPLICAS": f"127.0.0.1:{free_port()}"}
    headers = {"Referer": f"{url}/?x=private", "X-Any": "private", "Cookie": "any=private"}
    log = tmp_path / "caddy.log"
    with running_caddy(ROOT / "deploy/Caddyfile", tmp_path, **env):
        wait_for_log(log, "serving initial configuration")
        with pytest.raises(urllib.error.HTTPError, match=r"50[23]"):
            opener.open(urllib.request.Request(f"{url}/private?table=private", b"private", headers))
        wait_for_log(log, "http.log.error")
    assert "private" not in log.read_text()


def test_a_visitor_whose_replica_dies_carries_on_with_the_other(visit, tmp_path):
    with behind_caddy(tmp_path, "http", "") as site:
        tab = visit(site.url + "?solver=minibatch&epochs=7")
        spare, used = sorted(site.replicas, key=visitors)
        assert (visitors(spare), visitors(used)) == (0, 1)
        with tab.page.expect_websocket():
            used.process.kill()
        tab.page.wait_for_selector("[data-test-connection-state=CONNECTED]")
        tab.ready().type("epochs", "9")
        tab.until("steps", 45)  # still in mini-batches, five to an epoch
        assert visitors(spare) == 1

        tab.page.get_by_role("link", name="Your data").click()
        tab.says("Watch the descent")
        tab.ready().upload("again.csv", b"hours,marks\n" + ROWS)
        tab.has_in_url("data=file")
