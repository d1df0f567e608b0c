"""What the server does as it starts, and in the background while it runs."""

import asyncio
import gc
import logging
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import streamlit as st

from gd_lab.player import assets
from gd_lab.server import jobs, memory, streamlit_internals, visitor_data

FREE_EVERY = 5  # seconds between two looks for visitors who have left
# numpy lets go of Python's lock in many small calls, and each time a scene must wait this long
# for a rerun's thread to give it back. Python's own choice is 5 ms.
THREAD_TURN = 0.0005  # seconds

_log = logging.getLogger(__name__)


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    sys.setswitchinterval(THREAD_TURN)
    running = asyncio.gather(_logged(_warm_up), _free_departed_forever(), return_exceptions=True)
    streamlit_internals.open_browser()  # by now the port is settled, and listening
    yield
    running.cancel()


async def _logged(task: Callable[[], Awaitable[None]]) -> None:
    """Nothing waits for a background task, so its failure would otherwise go unseen."""
    try:
        await task()
    except Exception:
        _log.exception("The background task %s failed.", task.__name__)


async def _warm_up() -> None:
    """Do what a first visit or a first upload would otherwise make everyone wait for."""
    await asyncio.to_thread(assets.compressed, assets.PLOTLY)
    await asyncio.sleep(2)  # the visitor who started the server comes first
    await asyncio.to_thread(import_module, "gd_lab.files")
    # Finding a module imports its package. The worker then stays, ready for the first file.
    await asyncio.to_thread(jobs.run_in_subprocess, partial(find_spec, "gd_lab.files.reading"))
    gc.collect()
    gc.freeze()  # later collections need not look through the imported modules


async def _free_departed_forever() -> None:
    """One failed round must not keep every later visitor's data in memory."""
    while True:
        await asyncio.sleep(FREE_EVERY)
        await _logged(_free_departed)


async def _free_departed() -> None:
    """Streamlit lets go of a visitor who has left only when others come and go. Do it on time."""
    # A little early: once its time is up, a session can no longer be found to be closed.
    grace = st.get_option("server.disconnectedSessionTTL") - 2 * FREE_EVERY
    gone = visitor_data.free_departed(streamlit_internals.is_connected, grace)
    for session_id in gone:
        streamlit_internals.close_session(session_id)
    if gone:
        gc.collect()
    await asyncio.to_thread(memory.give_back)
