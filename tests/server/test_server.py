import asyncio
import tempfile

import pytest
from starlette.requests import Request
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

import gd_lab.server.lifespan  # noqa: F401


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
