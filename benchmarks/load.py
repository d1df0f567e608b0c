"""A lecture hall on one server: how long its visitors wait, and the memory that they take."""

import asyncio
import io
import multiprocessing
import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlencode

import numpy as np
import psutil
from websockets.exceptions import WebSocketException

from benchmarks.harness import Server, serving
from benchmarks.report import Result
from benchmarks.visitor import LONGEST, visiting

ARRIVING, EVERY, CHANGES = 10, 5, 4  # seconds, seconds, and changes by each visitor
HALLS = (10, 15, 20, 30, 45, 70, 100, 150, 200, 250, 300, 400, 500, 650, 800)
LESSON = "preset=batch"  # the run that frames draws
LONGEST_ADAM = {"solver": "sgd", "rule": "adam", "eta": 0.01, "epochs": 20_000}


@dataclass
class Hall:
    answers: list[float] = field(default_factory=list)  # seconds, of arrivals and changes alike
    pictures: list[float] = field(default_factory=list)  # seconds, from a change to its picture
    drags: list[float] = field(default_factory=list)  # each dragger's scenes a second
    failures: int = 0

    @property
    def p95(self) -> float:
        return _p95(self.answers)


def _p95(seconds: list[float]) -> float:
    return 1000 * float(np.percentile(seconds or [LONGEST], 95))


async def lecture(server: Server, visitors: int, dragging: int = 0) -> Hall:
    """So many of the visitors come first, and drag a slider for as long as the others stay."""
    hall = Hall()

    async def attend(drags: bool) -> None:
        await asyncio.sleep(random.uniform(0, 1 if drags else ARRIVING))
        try:
            async with visiting(server, LESSON) as visitor:
                waited = await visitor.timed()
                if drags:
                    hall.drags.append(await visitor.drag(ARRIVING + CHANGES * EVERY))
                    return
                hall.answers.append(waited)
                for _ in range(CHANGES):
                    await asyncio.sleep(EVERY * random.uniform(0.8, 1.2) - waited)
                    picture, waited = await visitor.change_rate()
                    hall.pictures.append(picture)
                    hall.answers.append(waited)
        except (OSError, EOFError, RuntimeError, WebSocketException):
            hall.failures += 1

    await asyncio.gather(*(attend(number < dragging) for number in range(visitors)))
    return hall


def beside_draggers(server: Server, calm: Hall) -> Iterator[Result]:
    hall, name = asyncio.run(lecture(server, 100, dragging=30)), "30 of 100 dragging"
    yield Result(f"{name}: errors", hall.failures, "", at_most=0)
    yield Result(f"{name}: the slowest dragger", min(hall.drags, default=0), "scenes/s", 5)
    detail = f"{hall.p95:.0f} ms; {_p95(hall.pictures):.0f} ms to the picture"
    ratio = hall.p95 / calm.p95
    yield Result(f"{name}: the others' 95th percentile", ratio, "× slower", None, 3, detail)


async def cpu_per_change(server: Server, count: int = 50) -> float:
    """Milliseconds. It also warms the server up."""
    process = psutil.Process(server.process.pid)
    async with visiting(server, LESSON) as visitor:
        await visitor.timed()
        await visitor.change_rate()
        before = sum(process.cpu_times()[:4])
        for _ in range(count):
            await visitor.change_rate()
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
            await visitor.change_rate()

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

        picture, soonest = _p95(hall.pictures), _p95(empty.pictures)
        name, detail = "the same, to the new picture", f"{picture:.0f} ms; floor {soonest:.1f} ms"
        yield Result(name, picture / soonest, "× floor", None, 2, detail)
        yield from beside_draggers(lab, hall)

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
    with serving(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="10") as lab:
        peak, after, drawn = run(million_rows_each(lab))
        detail = f"{after:.0f} MB after they left; {drawn} drawn, the rest told to try again"
        yield Result("100 visitors, a million rows each", peak, "MB", None, 1500, detail)
