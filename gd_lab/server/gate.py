"""A queue for something scarce, such as processes or memory. The smallest need goes first."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gd_lab.errors import InputError

BUSY = "The server is busy with large runs. Make this one smaller, or try again."
LONGEST_WAIT = 60  # seconds
POLL_EVERY = 0.1  # seconds


class Gate:
    """Lets work in while its sizes add up to at most `capacity`. Larger work goes in alone."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.used = capacity, 0
        self.waiting: set[tuple[float, int]] = set()  # each one's rank, and its turn among equals
        self._turns, self._changed = itertools.count(), threading.Condition()

    @contextmanager
    def entered(self, size: int, rank: float, waited: Callable[[], None]) -> Iterator[None]:
        """The lowest rank is next. `waited` is called during a wait, and ends it by raising."""
        ticket, deadline = (rank, next(self._turns)), time.monotonic() + LONGEST_WAIT

        def is_next() -> bool:
            fits = not self.used or self.used + size <= self.capacity
            return fits and ticket == min(self.waiting)

        try:
            while True:
                with self._changed:
                    self.waiting.add(ticket)
                    if self._changed.wait_for(is_next, POLL_EVERY):
                        self.used += size
                        break
                waited()
                if time.monotonic() > deadline:
                    raise InputError(BUSY)
        finally:
            with self._changed:
                self.waiting.discard(ticket)
                self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self.used -= size
                self._changed.notify_all()
