"""Jobs run in a process of their own, at low priority, so that other visitors do not wait.

Short jobs and long ones have a queue and workers each, so the short never wait for the long.
"""

import atexit
import os
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from typing import TypeVar

from gd_core.progress import Watcher, watched_by
from gd_lab.errors import InputError
from gd_lab.server.gate import POLL_EVERY, Gate
from gd_lab.server.worker import Worker

T = TypeVar("T")

QUICK = 0.12  # seconds of processor time that a job may take in the server itself
PACE_KNOWN_AFTER = QUICK / 6  # seconds; a shorter timing is too noisy to extrapolate
SHORT = 3  # seconds
LONGEST_JOB = 180  # seconds

_idle: deque[Worker] = deque()  # kept, since starting one takes longer than most short jobs do


@cache
def _queue(long: bool) -> Gate:
    return Gate(int(os.environ.get("GD_LAB_WORKERS", "2")))


class TooLong(Exception):
    """The job must start again elsewhere. Its argument is the seconds that it is likely to take."""


def run_here_if_quick(job: Callable[[], T], watch: Watcher) -> T:
    """Begin the job in this thread, and start it again in a subprocess if it proves long."""
    try:
        return run_here(job)
    except TooLong as error:
        (seconds,) = error.args
    return run_in_subprocess(job, watch, seconds, long=seconds > SHORT)


def run_here(job: Callable[[], T]) -> T:
    """Do the job in this thread, or raise `TooLong` as soon as it proves long."""
    began = descent_began = time.thread_time()

    def check(share: float) -> None:
        nonlocal descent_began
        now = time.thread_time()
        if not share:  # a job may hold several descents, and each begins by reporting 0
            descent_began = now
        spent = now - descent_began
        # At this pace the descent takes spent / share in all, so there is no need to wait and see.
        will_be_long = spent > PACE_KNOWN_AFTER and spent > QUICK * share
        if now - began > QUICK or will_be_long:
            raise TooLong(max(now - began, spent / share if share else 0))

    with watched_by(check):
        return job()


def run_in_subprocess(
    job: Callable[[], T],
    watch: Watcher = lambda share: None,
    seconds: float = 1,
    long: bool = False,
) -> T:
    """Do the job in another process. `watch` hears of its progress, and ends it by raising.

    `seconds` is a guess at its length, and the least goes first. A job that was taken for short,
    runs far over that guess and keeps others waiting, starts again among the long.
    """
    queue = _queue(long)
    with suppress(TooLong), queue.entered(1, seconds, lambda: watch(0.0)):
        overdue = time.monotonic() + SHORT + 2 * seconds

        def check(share: float) -> None:
            watch(share)
            if not long and queue.waiting and time.monotonic() > overdue:
                raise TooLong(seconds)

        return _supervise(job, check, long)
    return run_in_subprocess(job, watch, SHORT + 2 * seconds, long=True)


def _supervise(job: Callable[[], T], watch: Watcher, long: bool) -> T:
    worker, began = _idle_or_new_worker(), time.monotonic()
    with ThreadPoolExecutor(1) as pool:
        try:
            worker.set_niceness(19 if long else 5)
            answer = pool.submit(worker.do, job)
            while not wait([answer], POLL_EVERY).done:
                watch(worker.share)
                if long := long or time.monotonic() > began + SHORT:
                    worker.set_niceness(19)
                if time.monotonic() > began + LONGEST_JOB:
                    raise InputError(f"This was stopped at the limit of {LONGEST_JOB} seconds.")
            if answer.exception():
                raise InputError("The server could not finish this. It may be short of memory.")
        except BaseException:
            worker.close()
            raise
    # Ending a worker is the sure way to get its memory back.
    if long or _idle:
        worker.close()
    else:
        _idle.append(worker)
    result: T | InputError = answer.result()
    if isinstance(result, InputError):
        raise result
    return result


def _idle_or_new_worker() -> Worker:
    with suppress(IndexError):
        while (worker := _idle.pop()).process.poll() is not None:
            worker.close()
        return worker
    return Worker()


@atexit.register
def close_idle_workers() -> None:
    while _idle:
        _idle.pop().close()
