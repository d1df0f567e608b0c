"""Results that are kept between reruns, in caches bounded in bytes."""

import contextlib
import threading
from collections.abc import Callable, Hashable
from typing import Any, Protocol, TypeVar

from cachetools import LRUCache

MB = 2**20


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


S = TypeVar("S", bound=Sized)


class Cache:
    """The most recently used results that fit in so many bytes, and at most 256 of them."""

    def __init__(self, nbytes: int) -> None:
        self.nbytes, self._lock = nbytes, threading.Lock()
        self._held: LRUCache[Hashable, Any] = LRUCache(
            nbytes, lambda value: max(value.nbytes, nbytes / 256)
        )

    def get(self, key: Hashable, make: Callable[[], S]) -> S:
        with self._lock:
            value: S | None = self._held.get(key)
        if value is None:
            value = make()
            with self._lock, contextlib.suppress(ValueError):  # larger than the whole cache
                self._held[key] = value
        return value


# Shared by all visitors, so only for built-in data. Each `Upload` has a cache of its own.
STUDIES = Cache(128 * MB)
RESULTS = Cache(32 * MB)
