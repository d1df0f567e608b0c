"""A visitor who speaks Streamlit's websocket protocol and asks the scene route, on loopback."""

import asyncio
import json
import random
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.harness import Server

LONGEST = 30  # seconds, after which an answer counts as dropped
PICTURES = ("player", "floor")  # the components that draw one
RERUN_WAITS = 0.12  # seconds at most, for the route's scene, as in player/after_picture.js
FRAME = 1 / 60  # seconds; a drag asks for at most one scene in each


@dataclass
class Visitor:
    """What a browser says and hears, without drawing any of it."""

    server: Server
    socket: ClientConnection
    query: str
    page: str = ""
    session: str = ""
    widgets: dict[str, str] = field(default_factory=dict)  # ids, by the start of their key
    rates: list[str] = field(default_factory=list)  # its slider's; the baselines have only a box
    source: dict[str, str] = field(default_factory=dict)  # what the scene route is asked with
    route: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None  # kept alive
    has_asked: bool = False  # on that connection
    drawn_at: float = 0.0  # when a rerun last brought a picture

    async def ask(self, message: BackMsg | None = None) -> None:
        message = message or BackMsg()
        message.rerun_script.query_string, message.rerun_script.page_name = self.query, self.page
        await self.socket.send(message.SerializeToString())

    async def answer(self) -> None:
        """Listen until the page is complete. Anything but a drawn scene is an error."""
        drawn = False
        while True:
            message = ForwardMsg.FromString(await self.socket.recv(decode=False))
            element = message.delta.new_element
            kind = element.WhichOneof("type") or message.WhichOneof("type")
            if kind == "plotly_chart" or element.bidi_component.component_name in PICTURES:
                drawn, self.drawn_at = True, time.perf_counter()
                if source := re.search(rb'"source": ?({.*?})', element.bidi_component.bytes):
                    self.source = json.loads(source[1])
            if element.bidi_component.component_name == "live_control":
                control = json.loads(element.bidi_component.json)
                self.rates = control["stops"] if control["setting"] == "eta" else self.rates
            if kind in ("text_input", "file_uploader", "bidi_component"):
                identity = getattr(element, kind).id
                self.widgets[identity.split("-")[2]] = identity
            elif kind == "page_info_changed":
                self.query = message.page_info_changed.query_string
            elif kind == "new_session":
                self.session = message.new_session.initialize.session_id
            elif kind == "exception":
                raise RuntimeError("The page failed.")
            elif kind == "script_finished" and not message.script_finished:  # 0 is success
                if not drawn and "upload" not in self.widgets:
                    raise RuntimeError("Nothing was drawn.")
                return

    async def timed(self, message: BackMsg | None = None) -> float:
        began = time.perf_counter()
        await self.ask(message)
        await asyncio.wait_for(self.answer(), LONGEST)
        return time.perf_counter() - began

    async def change_rate(self) -> tuple[float, float]:
        """Seconds to the new picture, by whichever way brings it first, and to the whole page."""
        eta = f"{random.uniform(0.02, 0.3):.8f}"  # typed, so that no cache has its run
        began = time.perf_counter()
        scenes = [asyncio.ensure_future(self.scene(eta, passing=False))] if self.source else []
        if scenes:
            await asyncio.wait(scenes, timeout=RERUN_WAITS)
        await self.timed(self._entering(eta))
        page = time.perf_counter() - began
        return min([*await asyncio.gather(*scenes), self.drawn_at]) - began, page

    async def drag(self, seconds: float) -> float:
        """Scenes a second. The slider goes to and fro over its range, from a random place."""
        began, count = time.perf_counter(), 0
        sweep = self.rates + self.rates[::-1]
        first = random.randrange(len(sweep))
        while (asked := time.perf_counter()) < began + seconds:
            await self.scene(sweep[(first + count) % len(sweep)], passing=True)
            count += 1
            await asyncio.sleep(asked + FRAME - time.perf_counter())
        return count / (time.perf_counter() - began)

    async def scene(self, eta: str, passing: bool) -> float:
        """Fetch this rate's scene, and say when it came."""
        if not self.route or self.route[0].at_eof():  # the server closes an idle connection
            self.hang_up()
            self.route = await asyncio.open_connection("127.0.0.1", self.server.port)
        reader, writer = self.route
        body = json.dumps(self.source | {"set": [["eta", eta]], "passing": passing})
        head = "POST /scene HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip"
        writer.write(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        try:
            answer = await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), LONGEST)
        except (asyncio.IncompleteReadError, ConnectionResetError):
            if not self.has_asked:
                raise
            self.hang_up()  # it was closed just as it was used again, and a browser then retries
            return await self.scene(eta, passing)
        length = re.search(rb"content-length: (\d+)", answer)
        if not (answer.startswith(b"HTTP/1.1 200") and length):
            raise RuntimeError("The scene was refused.")
        await reader.readexactly(int(length[1]))
        self.has_asked = True
        return time.perf_counter()

    def hang_up(self) -> None:
        if self.route:
            self.route[1].close()
        self.route, self.has_asked = None, False

    def _entering(self, eta: str) -> BackMsg:
        message = BackMsg()
        state = message.rerun_script.widget_states.widgets.add(id=self.widgets["eta"])
        if self.rates:
            state.json_value = json.dumps({"entry": {"id": eta, "text": eta}})
        else:
            state.string_value = eta
        return message

    async def upload(self, content: bytes) -> None:
        head = b'--B\r\nContent-Disposition: form-data; name="f"; filename="data.csv"\r\n\r\n'
        body, token = head + content + b"\r\n--B--\r\n", "0" * 32
        reader, writer = await asyncio.open_connection("127.0.0.1", self.server.port)
        writer.write(
            f"PUT /_stcore/upload_file/{self.session}/f HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Cookie: _streamlit_xsrf={token}\r\nX-Xsrftoken: {token}\r\nConnection: close\r\n"
            "Content-Type: multipart/form-data; boundary=B\r\n"
            f"Content-Length: {len(body)}\r\n\r\n".encode()
            + body
        )
        if b" 204 " not in await reader.readline():
            raise RuntimeError("The upload was refused.")
        writer.close()
        message = BackMsg()
        state = message.rerun_script.widget_states.widgets.add(id=self.widgets.pop("upload"))
        state.file_uploader_state_value.uploaded_file_info.add(file_id="f", name="data.csv")
        await self.ask(message)
        await self.answer()
        if "eta" not in self.widgets:
            raise RuntimeError("The upload was not fitted.")


@asynccontextmanager
async def visiting(server: Server, query: str, page: str = "") -> AsyncIterator[Visitor]:
    address = f"ws{server.url.removeprefix('http')}_stcore/stream"
    async with connect(address, max_size=None, open_timeout=LONGEST, proxy=None) as socket:
        visitor = Visitor(server, socket, query, page)
        try:
            yield visitor
        finally:
            visitor.hang_up()
