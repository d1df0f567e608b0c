"""The route that gives the player a scene with no rerun: `POST <the app's address>/scene`.

The body is JSON, so that no secret, table or column name is ever in a URL. Only `view` is needed.

    {"view": "descend",        a key of `views.VIEWS`
     "query": "preset=batch",  the settings on the page, as in a link
     "set": [["eta", "0.2"]],  changes to them, in order, each as a control would make it
     "passing": true,          in the middle of a drag: it gives way to reruns
     "look": 4000,             also every step around this tick; only this may take long
     "secret": "…"}            the visitor's, from the `source` of a rerun's scene; for data=file

200 brings the scene, with a `trail`: the settings' key before the changes and after each.
Any other answer is a sentence of plain text: 202 if the run is too long for a live answer, 400 for
what the page would refuse too, 413 for a body over 256 kB, 429 over the limit of rate, and 503 if
too many requests are waiting.
"""

import asyncio
import gzip
import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from gd_lab.errors import InputError
from gd_lab.server import jobs, live_scenes, memory
from gd_lab.server.live_scenes import Wanted
from gd_lab.server.workbench import Visitor, Workbench
from gd_lab.settings import from_query

MAX_BODY = 256 * 1024  # bytes, as for a link
PER_VISITOR = 250  # requests a second; a drag sends at most one for each frame of the screen
PER_ADDRESS = 2000  # requests a second that bring no visitor's secret, as a page's first does
IN_DRAGS = 180  # scenes a second for all drags together: 60 each for three, or 6 each for thirty
LONGEST_TURN = 2  # seconds that a drag may wait for its share of those
SENDING = 0.001  # seconds, roughly, to read a request and send its answer, even one from the cache
HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

VISITORS: WeakValueDictionary[str, Visitor] = WeakValueDictionary()  # by secret

_log = logging.getLogger(__name__)


class _Refused(Exception):
    """Its arguments are a sentence and a status."""


@dataclass
class _Rate:
    """Counts each sender's requests in the current second."""

    second: int = 0
    counts: Counter[str] = field(default_factory=Counter)

    def count(self, sender: str, most: int) -> None:
        if (now := int(time.monotonic())) != self.second:
            self.second, self.counts = now, Counter()
        self.counts[sender] += 1
        if self.counts[sender] > most:
            raise _Refused(f"The limit is {most:,} scenes a second.", 429)


@dataclass
class _Turns:
    """Spaces out the drags' requests.

    Streamlit sends one message each time round the event loop. If that also sent a scene to every
    dragger each time, a page of forty messages would take seconds.
    """

    next_free: float = 0

    async def wait(self) -> None:
        now = time.monotonic()
        if (wait := max(self.next_free - now, 0)) > LONGEST_TURN:
            raise _Refused("The server is busy. Try again.", 503)
        self.next_free = now + wait + 1 / IN_DRAGS
        await asyncio.sleep(wait)


class _Queue:
    """Threads that take requests in the order they came, with room for so many in all."""

    def __init__(self, threads: int, room: int) -> None:
        self.pool, self.room = ThreadPoolExecutor(threads, "scenes"), room

    async def do(self, work: Callable[[], bytes]) -> bytes:
        if not self.room:
            raise _Refused("The server is busy. Try again.", 503)
        self.room -= 1
        try:
            return await asyncio.wrap_future(self.pool.submit(work))
        finally:
            self.room += 1


_rate, _turns = _Rate(), _Turns()
# Python runs one thread at a time, so more of these would only take time from the reruns.
_quick = _Queue(threads=1, room=300)
_patient = _Queue(threads=4, room=100)  # these wait for a subprocess
_reruns: set[object] = set()
_rerun_ended = threading.Condition()
_making_commit = threading.Lock()  # held while the scene of a finished change is made
_committers: set[str] = set()  # the secret of the visitor whose change that is


@contextmanager
def ahead_of_drags() -> Iterator[None]:
    """While a rerun is in this block, drags get at most a third of the time.

    It first lets a commit's scene finish, which someone is waiting to see, and which it may need.
    """
    if _making_commit.acquire(timeout=0.03):
        _making_commit.release()
    _reruns.add(token := object())
    try:
        yield
    finally:
        with _rerun_ended:
            _reruns.remove(token)
            _rerun_ended.notify_all()


def wait_for_commit(secret: str) -> None:
    """A rerun's scene needs the same contours, and on many rows those take long to measure."""
    if secret in _committers:
        with _making_commit:
            pass


@contextmanager
def _committing(secret: str) -> Iterator[None]:
    with _making_commit:
        _committers.add(secret)
        try:
            yield
        finally:
            _committers.remove(secret)


async def scene(request: Request) -> Response:
    try:
        body, headers = await _answer(request), HEADERS
        if "gzip" in request.headers.get("accept-encoding", ""):
            # Streamlit would compress it otherwise, at a level that takes as long as making it.
            body, headers = gzip.compress(body, 1), HEADERS | {"Content-Encoding": "gzip"}
        return Response(body, 200, headers, "application/json")
    except jobs.TooLong:
        sentence, status = "This run is too long for a live answer.", 202
    except InputError as error:
        sentence, status = str(error), 400
    except _Refused as refusal:
        sentence, status = refusal.args
    except ClientDisconnect:
        sentence, status = "The request was cut short.", 400
    except Exception:
        _log.exception("A scene could not be made.")
        sentence, status = "The scene could not be made.", 500
    return PlainTextResponse(sentence, status, HEADERS)


async def _answer(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            raise _Refused(f"The request is over {MAX_BODY // 1024} kB.", 413)
    wanted = live_scenes.read(bytes(body))
    if visitor := VISITORS.get(wanted.secret):
        _rate.count(wanted.secret, PER_VISITOR)
    else:
        _rate.count(request.client.host if request.client else "", PER_ADDRESS)
    if wanted.passing:
        await _turns.wait()
    try:
        return await _quick.do(lambda: _quickly(wanted, visitor))
    except jobs.TooLong:
        if wanted.look is None:
            raise
    return await _patiently(request, wanted, visitor)


def _quickly(wanted: Wanted, visitor: Visitor | None) -> bytes:
    began = time.thread_time()
    try:
        with nullcontext() if wanted.passing else _committing(wanted.secret):
            return live_scenes.answer(wanted, visitor)
    finally:
        if wanted.passing and _reruns:
            _quick.pool.submit(_give_way, 2 * (time.thread_time() - began + SENDING))


def _give_way(seconds: float) -> None:
    with _rerun_ended:
        _rerun_ended.wait_for(lambda: not _reruns, seconds)


async def _patiently(request: Request, wanted: Wanted, visitor: Visitor | None) -> bytes:
    """A closer look repeats the run, however long. It ends if the player stops waiting."""
    left = asyncio.ensure_future(request.receive())  # after the body, only a disconnect can come

    def watch(share: float) -> None:
        if left.done():
            raise ClientDisconnect

    def run_job(job: Callable[[], Any], doing: str, key: Hashable, seconds: float | None) -> Any:
        watch(0)
        return jobs.run_in_subprocess(job, watch, seconds or 1)

    def work() -> bytes:
        numbers = Workbench(run_job, visitor).numbers(from_query(wanted.query))
        with memory.room_for(numbers, lambda: watch(0)):
            return live_scenes.answer(wanted, visitor, run_job)

    try:
        return await _patient.do(work)
    finally:
        left.cancel()
