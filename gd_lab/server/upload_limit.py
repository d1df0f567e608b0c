"""Hold uploads to the server's limit before they have arrived in full."""

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gd_lab.server import streamlit_internals, visitor_data
from gd_lab.server.cache import MB

REFUSED = "application/x-no-room"  # the type of the empty file that stands for a refused one


class UploadLimit:
    """Count files against the room for uploads while they are still on their way in.

    The uploader shows only a status code when a request fails. So a file that does not fit is
    discarded as it arrives and an empty one goes on in its place, for the page to explain.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app, self.on_the_way = app, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            return await self.app(scope, receive, send)
        headers = MutableHeaders(scope=scope)
        size = int(headers.get("content-length", st.get_option("server.maxUploadSize") * MB))
        if not visitor_data.has_room(
            streamlit_internals.held_upload_bytes() + self.on_the_way + size
        ):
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
