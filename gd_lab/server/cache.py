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

    def __init__(self, nbytes: int, has_room: Callable[[int], bool] = lambda nbytes: True) -> None:
        """`has_room` says whether a limit that is shared with other caches allows so many more."""
        self.held_bytes, self._has_room, self._lock = 0, has_room, threading.Lock()
        self._sizes: dict[Hashable, int] = {}
        self._held: LRUCache[Hashable, Any] = LRUCache(
            nbytes, lambda value: max(value.nbytes, nbytes / 256)
        )

    def find(self, key: Hashable) -> Any:
        with self._lock:
            return self._held.get(key)

    def get(self, key: Hashable, make: Callable[[], S]) -> S:
        value: S | None = self.find(key)
        if value is None:
            value = make()
            self._keep(key, value)
        return value

    def _keep(self, key: Hashable, value: Sized) -> None:
        if self._has_room(value.nbytes):
            with self._lock, contextlib.suppress(ValueError):  # larger than the whole cache
                self._held[key] = value
                self._sizes[key] = value.nbytes
                self._sizes = {each: self._sizes[each] for each in self._held}
                self.held_bytes = sum(self._sizes.values())


# Shared by all visitors, so only for built-in data. Each `Upload` has a cache of its own.
STUDIES = Cache(128 * MB)
RESULTS = Cache(32 * MB)
