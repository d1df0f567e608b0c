"""A lecture hall on one server: visitors who speak Streamlit's websocket protocol, on loopback."""

import asyncio
import io
import json
import multiprocessing
import random
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from urllib.parse import urlencode

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from benchmarks.harness import Server, serving
from benchmarks.report import Result

ARRIVING, EVERY, CHANGES = 10, 5, 4  # seconds, seconds, and changes by each visitor
LONGEST = 30  # seconds, after which an answer counts as dropped
HALLS = (10, 15, 20, 30, 45, 70, 100, 150, 200, 250, 300, 400, 500, 650, 800)
LESSON = "preset=batch"  # the run that frames draws
LONGEST_ADAM = {"solver": "sgd", "rule": "adam", "eta": 0.01, "epochs": 20_000}


@dataclass
class Visitor:
    """What a browser says and hears, without drawing any of it."""

    server: Server
    socket: ClientConnection
    query: str
    page: str = ""
    session: str = ""
    widgets: dict[str, str] = field(default_factory=dict)  # ids, by the start of their key
    has_live_controls: bool = False  # the baselines have Streamlit's own box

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
            drawn |= kind == "plotly_chart" or element.bidi_component.component_name == "player"
            self.has_live_controls |= element.bidi_component.component_name == "live_control"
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

    def new_rate(self) -> BackMsg:
        message = BackMsg()
        eta = f"{random.uniform(0.02, 0.3):.8f}"
        state = message.rerun_script.widget_states.widgets.add(id=self.widgets["eta"])
        if self.has_live_controls:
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
        yield Visitor(server, socket, query, page)


@dataclass
class Hall:
    answers: list[float] = field(default_factory=list)  # seconds, of arrivals and changes alike
    failures: int = 0

    @property
    def p95(self) -> float:
        return 1000 * float(np.percentile(self.answers or [LONGEST], 95))


async def lecture(server: Server, visitors: int) -> Hall:
    hall = Hall()

    async def attend(delay: float) -> None:
        await asyncio.sleep(delay)
        try:
            async with visiting(server, LESSON) as visitor:
                hall.answers.append(await visitor.timed())
                for _ in range(CHANGES):
                    await asyncio.sleep(EVERY * random.uniform(0.8, 1.2) - hall.answers[-1])
                    hall.answers.append(await visitor.timed(visitor.new_rate()))
        except (OSError, RuntimeError, WebSocketException):
            hall.failures += 1

    await asyncio.gather(*(attend(random.uniform(0, ARRIVING)) for _ in range(visitors)))
    return hall


async def cpu_per_change(server: Server, count: int = 50) -> float:
    """Milliseconds. It also warms the server up."""
    process = psutil.Process(server.process.pid)
    async with visiting(server, LESSON) as visitor:
        await visitor.timed()
        await visitor.timed(visitor.new_rate())
        before = sum(process.cpu_times()[:4])
        for _ in range(count):
            await visitor.timed(visitor.new_rate())
        return 1000 * (sum(process.cpu_times()[:4]) - before) / count


async def held(server: Server, cpu: float) -> int:
    """The largest hall with no failure and a 95th percentile under 500 ms."""
    for size in reversed([size for size in HALLS if size * cpu < 1300 * EVERY]):
        hall = await lecture(server, size)
        if hall.p95 < 500 and not hall.failures:
            return size
    return 0


def table(rows: int, columns: int = 2) -> bytes:
    text = io.BytesIO()
    np.savetxt(text, np.random.default_rng().random((min(rows, 50_000), columns)), "%.7f", ",")
    return text.getvalue() * max(1, rows // 50_000)


async def at_the_limits(server: Server) -> None:
    """The largest file, the longest Adam run and six such runs pinned, over and over."""
    largest = table(2_000_000, 5)
    pins = [("pin", urlencode(LONGEST_ADAM | {"beta": f"0.{n}"})) for n in range(1, 7)]
    while True:
        async with visiting(server, "data=file") as visitor:
            await visitor.timed()
            await visitor.upload(largest)
            for visitor.page, visitor.query in (
                ("", urlencode(LONGEST_ADAM | {"seed": random.randrange(10**6)})),
                ("compare", urlencode(pins)),
            ):
                await visitor.ask()
                with suppress(TimeoutError):  # each is superseded in turn
                    await asyncio.wait_for(visitor.answer(), 8)


def beside_a_heavy_visitor(server: Server) -> Hall:
    """That visitor has a process of their own, or sending their file would stall the stopwatch."""
    heavy = multiprocessing.get_context("fork").Process(
        target=lambda: asyncio.run(at_the_limits(server))
    )
    heavy.start()
    try:
        hall = asyncio.run(lecture(server, 100))
        hall.failures += not heavy.is_alive()
        return hall
    finally:
        heavy.kill()


async def memory_over_visits(server: Server) -> list[float]:
    """Megabytes after every 250 of 1,000 visits. Every tenth brings a file of 20,000 rows."""
    sizes, file = [], table(20_000)

    async def visit(number: int) -> None:
        query = "data=file" if number % 10 == 0 else f"data_seed={number}&rows=5000"
        async with visiting(server, query) as visitor:
            await visitor.timed()
            if query == "data=file":
                await visitor.upload(file)
            await visitor.timed(visitor.new_rate())

    for first in range(0, 1000, 10):
        await asyncio.gather(*map(visit, range(first, first + 10)))
        if (first + 10) % 250 == 0:
            sizes.append(psutil.Process(server.process.pid).memory_info().rss / 2**20)
    return sizes


async def million_rows_each(server: Server, visitors: int = 100) -> tuple[float, float, int]:
    """Megabytes at the peak and after all have left, workers included, and the pictures drawn."""
    process = psutil.Process(server.process.pid)

    def megabytes() -> float:
        total = 0
        for each in (process, *process.children()):
            with suppress(psutil.NoSuchProcess):
                total += each.memory_info().rss
        return total / 2**20

    async def visit(seed: int) -> bool:
        async with visiting(server, f"rows=1000000&solver=sgd&data_seed={seed}") as visitor:
            await visitor.ask()
            with suppress(RuntimeError):  # told that the server is busy
                await visitor.answer()
                return True
        return False

    peak, hall = 0.0, asyncio.gather(*map(visit, range(visitors)))
    while not hall.done():
        peak = max(peak, megabytes())
        await asyncio.sleep(0.05)
    await asyncio.sleep(12)  # two of the server's looks for visitors who have left
    return peak, megabytes(), sum(hall.result())


def measure() -> Iterator[Result]:
    run = asyncio.run
    with (
        serving() as lab,
        serving("benchmarks/floor.py") as floor,
        serving("benchmarks/frames.py") as frames,
    ):
        turns = [[run(cpu_per_change(server)) for server in (lab, floor, frames)] for _ in range(5)]
        cpu, least, usual = np.median(turns, axis=0).tolist()
        detail = f"{cpu:.1f} ms; floor {least:.1f} ms; frames {usual:.0f} ms"
        yield Result(
            "server CPU for one change", usual / cpu, "× less than frames", 15, None, detail
        )

        hall, empty = run(lecture(lab, 100)), run(lecture(floor, 100))
        yield Result("100 visitors: errors and dropped connections", hall.failures, "", at_most=0)
        detail = f"{hall.p95:.0f} ms; floor {empty.p95:.0f} ms"
        yield Result(
            "100 visitors: 95th percentile", hall.p95 / empty.p95, "× floor", None, 3, detail
        )

        loaded = beside_a_heavy_visitor(lab)
        detail = f"{loaded.p95:.0f} ms; {loaded.failures} failures"
        yield Result(
            "the same, beside one at the limits", loaded.p95 / hall.p95, "× slower", None, 2, detail
        )

        ours, theirs = run(held(lab, cpu)), run(held(frames, usual))
        detail = f"{ours} visitors; frames {theirs}"
        yield Result(
            "visitors held under 500 ms", ours / max(theirs, 1), "× frames", 5, None, detail
        )

    # Visitors are let go after 2 s here, as 1,000 visits take less than the usual two minutes.
    with serving(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="2") as lab:
        sizes = run(memory_over_visits(lab))
        detail = f"{', '.join(f'{size:.0f}' for size in sizes)} MB after each 250"
        yield Result(
            "memory, from 750 to 1,000 visits", sizes[3] / sizes[2], "×", None, 1.05, detail
        )
    with serving(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="2") as lab:
        peak, after, drawn = run(million_rows_each(lab))
        detail = f"{after:.0f} MB after they left; {drawn} drawn, the rest told to try again"
        yield Result("100 visitors, a million rows each", peak, "MB", None, 1500, detail)
