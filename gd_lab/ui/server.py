"""What the web server does besides running the pages."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from itertools import chain

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import net_util, runtime
from streamlit.runtime.stats import CacheStat

from gd_lab.player import assets
from gd_lab.server import cache

SWEEP_EVERY = 5  # seconds
REFUSED = "application/x-no-room"  # the type of the empty file that stands for a refused one

# Starlette would spool an upload of over 1 MB to a temporary file.
MultiPartParser.spool_max_size = 2**40
# To judge an unknown origin, Streamlit would ask an outside service for this machine's address.
net_util.get_external_ip = lambda: None  # type: ignore[assignment]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    running = asyncio.gather(_warm_up(), _sweep(), return_exceptions=True)
    yield
    running.cancel()


async def _warm_up() -> None:
    """Do what a first visit or a first upload would otherwise make everyone wait for."""
    await asyncio.to_thread(assets.compressed, assets.PLOTLY)
    await asyncio.sleep(2)  # the visitor who started the server comes first
    await asyncio.to_thread(import_module, "gd_lab.files")
    gc.collect()
    gc.freeze()  # later collections need not look through the imported modules


async def _sweep() -> None:
    """Streamlit lets go of a visitor who has left only when others come and go. Do it on time."""
    while True:
        await asyncio.sleep(SWEEP_EVERY)
        server, grace = runtime.get_instance(), st.get_option("server.disconnectedSessionTTL")
        gone = cache.sweep(server.is_active_session, grace)
        for session in gone:
            server.close_session(session)
        if gone:
            gc.collect()


class HeadStart:
    """Have the page fetch the player at once, and not only when Streamlit has started."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        wanted = Headers(scope=scope).get("accept", "") if scope["type"] == "http" else ""
        if "text/html" not in wanted or "/media/" in scope["path"]:
            return await self.app(scope, receive, send)
        del MutableHeaders(scope=scope)["accept-encoding"]

        async def amended(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name in ("content-length", "etag", "last-modified"):
                    del MutableHeaders(scope=message)[name]
            elif body := message.get("body"):
                message["body"] = body.replace(b"</head>", f"{assets.head()}</head>".encode(), 1)
            await send(message)

        return await self.app(scope, receive, amended)


class UploadGate:
    """Count files against the room for uploads while they are still on their way in.

    The uploader shows only a status code when a request fails. So a file that does not fit is
    discarded as it arrives and an empty one goes on in its place, for the page to explain.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app, self.on_the_way = app, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            return await self.app(scope, receive, send)
        headers, server = MutableHeaders(scope=scope), runtime.get_instance()
        size = int(headers.get("content-length", st.get_option("server.maxUploadSize") * cache.MB))
        stats = chain.from_iterable(server.uploaded_file_mgr.get_stats().values())
        unread = sum(stat.byte_length for stat in stats if isinstance(stat, CacheStat))
        if cache.uploaded_bytes() + unread + self.on_the_way + size > cache.room():
            while (await receive()).get("more_body"):
                pass
            del headers["content-length"]
            headers["content-type"] = "multipart/form-data; boundary=B"
            return await self.app(scope, _empty_file, send)
        self.on_the_way += size
        try:
            await self.app(scope, receive, send)
        finally:
            self.on_the_way -= size


async def _empty_file() -> Message:
    head = f'Content-Disposition: form-data; name="f"; filename="f"\r\nContent-Type: {REFUSED}'
    return {"type": "http.request", "body": f"--B\r\n{head}\r\n\r\n\r\n--B--\r\n".encode()}


ROUTES = [assets.ROUTE]
MIDDLEWARE = [Middleware(HeadStart), Middleware(UploadGate)]
