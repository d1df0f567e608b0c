import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.harness import serving
from benchmarks.visitor import visiting


@pytest.fixture(scope="module")
def server():
    with serving(prefix="course/lab") as running:
        yield running


def sharing(open_tab, path):
    tab = open_tab(path)
    tab.press("Share")
    return tab, tab.page.get_by_role("button", name="Every step")


def test_a_download_outlasts_other_visitors_reruns(open_tab, server):
    async def others():
        async with visiting(server, "") as visitor:
            for _ in range(5):
                await visitor.timed()

    def after_others(route):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(asyncio.run, others()).result()
        route.continue_()

    tab, button = sharing(open_tab, "?epochs=40")
    tab.page.route("**/download/csv", after_others)
    for _ in range(2):
        with tab.page.expect_download() as download:
            button.click()
        assert download.value.suggested_filename == "descent.csv"
        assert len(download.value.path().read_text().splitlines()) == 42


def test_a_download_needs_its_visitors_secret_which_ends_with_the_dialog(open_tab):
    tab, button = sharing(open_tab, "")
    with tab.page.expect_request("**/download/csv") as asked, tab.page.expect_download():
        button.click()
    address, secret = asked.value.url, asked.value.headers["x-offer"]

    def status(secret):
        return tab.page.request.get(address, headers={"X-Offer": secret}).status

    assert secret not in address
    assert [status(secret), status(""), status(secret[1:])] == [200, 404, 404]
    tab.page.keyboard.press("Escape")
    tab.redrawn(lambda: tab.pick("SGD"))
    assert status(secret) == 404


def test_a_download_that_fails_says_why_and_can_be_tried_again(open_tab):
    tab, button = sharing(open_tab, "")
    tab.page.route("**/download/csv", lambda route: route.continue_(headers={}), times=1)
    button.click()
    tab.says("descent.csv was not downloaded. The server no longer has this run.")
    tab.page.route("**/download/csv", lambda route: route.abort(), times=1)
    button.click()
    tab.says("The server could not be reached")
    with tab.page.expect_download():
        button.click()


def test_compares_downloads_hold_the_race(open_tab, tmp_path):
    tab, button = sharing(open_tab, "compare?epochs=2")
    with tab.page.expect_download() as download:
        button.click()
    lines = download.value.path().read_text().splitlines()
    assert {line.partition(",")[0] for line in lines} == {"run", "1", "2", "3"}
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Page that plays offline").click()
    download.value.save_as(tmp_path / "race.html")
    offline = open_tab((tmp_path / "race.html").as_uri())
    assert (offline.attribute("kind"), offline.attribute("steps")) == ("compare", "200")
