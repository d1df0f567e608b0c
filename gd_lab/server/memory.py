"""The memory of work in flight: bounded while it is used, and given back afterwards."""

import ctypes
import os
import platform
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache

from gd_lab.server.cache import MB
from gd_lab.server.gate import Gate

# At the peak of a run on a million rows, in the server and its worker together.
BYTES_PER_NUMBER = 64
SLIGHT = 4 * MB  # work that needs less is over so soon that it is not counted

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


@cache
def _gate() -> Gate:
    return Gate(int(os.environ.get("GD_LAB_WORK_MB", "600")) * MB)


def room_for(numbers: int, waited: Callable[[], None]) -> AbstractContextManager[None]:
    """Wait until there is room to work on so many numbers, and hold it. Do not nest these."""
    size, gate = numbers * BYTES_PER_NUMBER, _gate()
    if size < SLIGHT:
        return nullcontext()
    # However large the work is, it leaves a tenth for the small.
    return gate.entered(min(size, gate.capacity * 9 // 10), size, waited)


def give_back() -> None:
    """Linux's allocator keeps freed arrays for later, for each thread apart, until it is asked."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
