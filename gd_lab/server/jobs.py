"""Long jobs run in a process of their own, at low priority, so that other visitors do not wait.

`multiprocessing` would import the main script again in the child, and under Streamlit that is
whichever page ran last. So the child runs this module, and pickles go over its pipes.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Any, TypeVar

from gd_core.progress import Watcher, watched_by
from gd_lab.errors import InputError

T = TypeVar("T")

QUICK = 0.12  # seconds of processor time that a job may take in the server itself
PACE_KNOWN_AFTER = QUICK / 6  # seconds; a shorter timing is too noisy to extrapolate
LONGEST_WAIT = 60  # seconds, for a free slot
LONGEST_JOB = 180  # seconds
POLL_EVERY = 0.1  # seconds


@cache
def _slots() -> threading.BoundedSemaphore:
    return threading.BoundedSemaphore(int(os.environ.get("GD_LAB_WORKERS", "2")))


class _TooLong(Exception):
    """The job needs more than `QUICK` seconds."""


def run_here_if_quick(job: Callable[[], T], watch: Watcher) -> T:
    """Begin the job in this thread, and start it again in a subprocess if it proves long."""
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
            raise _TooLong

    try:
        with watched_by(check):
            return job()
    except _TooLong:
        pass
    return run_in_subprocess(job, watch)


def run_in_subprocess(job: Callable[[], T], watch: Watcher = lambda share: None) -> T:
    """Do the job in another process. `watch` hears of its progress, and ends it by raising."""
    slots, deadline = _slots(), time.monotonic() + LONGEST_WAIT
    while not slots.acquire(timeout=POLL_EVERY):
        watch(0.0)
        if time.monotonic() > deadline:
            raise InputError("The server is busy with long runs. Shorten this one, or try again.")
    try:
        return _supervise_child(job, watch)
    finally:
        slots.release()


def _supervise_child(job: Callable[[], T], watch: Watcher) -> T:
    # The child keeps numpy to one core, and finds its imports where this process does.
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    command, pipe, share = [sys.executable, "-P", "-m", __name__], subprocess.PIPE, 0.0

    def send_job_and_read_answer() -> Any:
        nonlocal share
        assert child.stdin and child.stdout
        with child.stdin:
            pickle.dump(job, child.stdin, protocol=5)
        while isinstance(message := pickle.load(child.stdout), float):
            share = message
        return message[0]

    deadline = time.monotonic() + LONGEST_JOB
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env) as child,
        ThreadPoolExecutor(1) as pool,
    ):
        try:
            if sys.platform != "win32":
                os.setpriority(os.PRIO_PROCESS, child.pid, 19)
            answer = pool.submit(send_job_and_read_answer)
            while not wait([answer], POLL_EVERY).done:
                watch(share)
                if time.monotonic() > deadline:
                    raise InputError(f"This was stopped at the limit of {LONGEST_JOB} seconds.")
        finally:
            child.kill()
    if answer.exception():
        raise InputError("The server could not finish this. It may be short of memory.")
    result: T | InputError = answer.result()
    if isinstance(result, InputError):
        raise result
    return result


def _child_main() -> None:
    """Send each share of progress as a float, and then the result or the error in a list."""

    def send(message: object) -> None:
        pickle.dump(message, sys.stdout.buffer, protocol=5)
        sys.stdout.buffer.flush()

    job = pickle.load(sys.stdin.buffer)
    try:
        with watched_by(lambda share: send(float(share))):
            send([job()])
    except InputError as error:
        send([error])


if __name__ == "__main__":
    _child_main()
