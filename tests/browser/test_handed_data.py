"""Data that a teacher hands out: a table in a link, and the class's files."""

import socket
import time
from urllib.parse import parse_qs, quote, urlsplit

import pytest

from benchmarks.harness import serving

TABLE = "hours,sleep,score;1,8,52;2,6,54;4,5,58"
# 6,000 characters, nearly all of four bytes: a link of 71 KB.
LONGEST = f"{'𠮷' * 2980},{'𩸽' * 3007};1,3;2,5;3,7"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    for slope in range(1, 31):
        (folder / f"week {slope:02}.csv").write_text(f"day,rain\n0,0\n1,{slope}\n3,{3 * slope}\n")
    with serving(GD_LAB_DATA=str(folder)) as running:
        yield running


def table_in(link):
    return parse_qs(urlsplit(link).query).get("table", [None])[0]


def test_the_longest_link_may_arrive_in_pieces(server):
    request = f"GET /?table={quote(LONGEST)} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(request[:-4])
        time.sleep(0.2)
        connection.sendall(request[-4:])
        assert connection.recv(12) == b"HTTP/1.1 200"


def test_the_longest_table_survives_another_page_a_reload_and_back(open_tab):
    tab = open_tab(f"?table={quote(LONGEST)}")
    tab.page.get_by_role("link", name="Compare").click()
    tab.has_in_url("compare?table=")
    tab.ready().page.reload()
    assert table_in(tab.ready().page.url) == LONGEST
    tab.page.go_back()
    tab.says("= 1 + 2 ×")
    assert table_in(tab.ready().page.url) == LONGEST


def test_each_kind_of_data_comes_back_as_it_was_left(open_tab):
    tab = open_tab("your_data")
    tab.upload("mine.csv", b"age,height\n1,7\n2,10\n5,19\n")
    tab.has_in_url("data=file")
    tab.ready().page.goto(f"{tab.page.url.partition('your_data')[0]}?table={TABLE}&x=sleep")
    tab.says("× sleep")
    for _ in range(2):
        tab.ready().page.locator(".st-key-class-file input").fill("week 27")
        tab.page.get_by_role("option", name="week 27.csv").click()
        tab.says("27 × day")
        assert table_in(tab.ready().page.url) is None
        for name, fit in (
            ("Your file", "3 × age"),
            ("Line", "ŷ = 3.81"),
            ("From the link", "× sleep"),
        ):
            tab.ready().pick(name)
            tab.says(fit)
    tab.ready().page.reload()
    tab.says("× sleep")
    tab.ready().pick("Your file")
    tab.says("3 × age")
    tab.ready().page.go_back()
    tab.says("× sleep")


def test_share_puts_a_file_in_the_link_only_when_asked(open_tab):
    tab = open_tab("your_data")
    tab.upload("mine.csv", b"name,age,height\nAnn,1,7\nBo,2,10\nCy,5,19\n")
    tab.has_in_url("data=file")
    for _ in range(2):
        tab.ready().press("Share")
        tab.says("Your file is not in the link")
        code = tab.page.get_by_role("dialog").locator("pre code")
        assert table_in(code.inner_text()) is None
        tab.page.get_by_text("Put the data in the link").click()
        tab.says("Whoever has the link has the data")
        link = code.filter(has_text="table=").inner_text()
        assert table_in(link) == "age,height;1,7;2,10;5,19"
        tab.page.keyboard.press("Escape")
    assert table_in(tab.page.url) is None
    open_tab(link.replace("your_data", "")).says("height = 4 + 3 × age")
