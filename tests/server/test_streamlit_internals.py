import asyncio
import subprocess
import sys
import tempfile
from pathlib import Path
from pkgutil import resolve_name

import pytest
from starlette.requests import Request
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from gd_lab.errors import UnsupportedLibrary
from gd_lab.server import streamlit_internals

ROOT = Path(__file__).parents[2]


def test_an_unknown_origin_is_refused_without_asking_another_host(monkeypatch):
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda url, timeout: pytest.fail(url))
    assert not is_url_from_allowed_origins("https://course.example")


def test_a_large_upload_is_never_written_to_disk(monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: pytest.fail("It went to disk."))
    head = b'--B\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n'
    scope = {"type": "http", "headers": [(b"content-type", b"multipart/form-data; boundary=B")]}

    async def receive():
        return {"type": "http.request", "body": head + bytes(5_000_000) + b"\r\n--B--\r\n"}

    async def size():
        async with Request(scope, receive).form() as form:
            return len(await form["f"].read())

    assert asyncio.run(size()) == 5_000_000


@pytest.mark.parametrize("name", streamlit_internals.NAMES)
def test_a_name_that_is_gone_is_refused_by_name(monkeypatch, name):
    path, _, attribute = name.rpartition(".")
    owner = resolve_name(path)
    monkeypatch.delitem(getattr(owner, "__annotations__", {}), attribute, raising=False)
    monkeypatch.delattr(owner, attribute, raising=False)
    with pytest.raises(UnsupportedLibrary, match=name):
        streamlit_internals.check_names()


@pytest.mark.parametrize(("reader", "patched"), streamlit_internals.READERS_OF_PATCHES.items())
def test_a_patch_that_is_no_longer_read_is_refused(monkeypatch, reader, patched):
    monkeypatch.setattr(reader, lambda *args: None)
    with pytest.raises(UnsupportedLibrary, match=f"a use of {patched[-1]}"):
        streamlit_internals.check_names()


def test_the_app_does_not_start_if_a_patch_would_do_nothing():
    script = "from streamlit import net_util; del net_util.get_external_ip; import app"
    ended = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert ended.returncode == 1
    assert "streamlit.net_util.get_external_ip" in ended.stderr.splitlines()[-1]


@pytest.mark.parametrize("name", ["stHeader", "stSidebarUserContent", "stMainBlockContainer"])
def test_a_selector_that_streamlit_no_longer_has_is_refused_by_name(name):
    css = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("gd_lab/ui/*.css"))
    with pytest.raises(UnsupportedLibrary, match=f": the CSS name {name}Old. "):
        streamlit_internals.check_selectors(css.replace(name, f"{name}Old"))
