"""What the server keeps between reruns: results, and visitors' tables. All is bounded in bytes."""

import contextlib
import os
import threading
import time
import weakref
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from cachetools import LRUCache

from gd_lab.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

    from gd_lab.files import Table

MB = 2**20
NO_ROOM = "The server has no room for this file just now. Try a smaller one, or try again later."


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


# Results on built-in data. Whatever comes from a visitor's table stays in their Upload.
STUDIES = Cache(128 * MB)
RESULTS = Cache(32 * MB)


@dataclass
class Upload:
    name: str
    table: "Table"
    workbook: bytes = b""  # kept only if it has other sheets to read
    unedited: "DataFrame | None" = None  # the cells that the open table editor began with
    choices: dict[str, Any] = field(default_factory=dict)  # its settings, while other data is shown
    cache: Cache = field(init=False)

    def __post_init__(self) -> None:
        self.cache = Cache(2 * self.table.nbytes + 4 * MB)

    @property
    def nbytes(self) -> int:
        return self.table.nbytes + len(self.workbook) + self.cache.nbytes


@dataclass(eq=False)
class Locker:
    """One visitor's own data."""

    session: str
    upload: Upload | None = None
    arriving: tuple[str, bytes] | None = None  # a file's name and content, until it has been read
    seen: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        with _lock:
            _lockers.add(self)

    @property
    def nbytes(self) -> int:
        upload, arriving = self.upload, self.arriving
        return (upload.nbytes if upload else 0) + (len(arriving[1]) if arriving else 0)

    def keep(self, upload: Upload) -> None:
        """Replace what was here, if all visitors' data together still fits."""
        with _lock:
            if uploaded_bytes() - self.nbytes + upload.nbytes > room():
                raise InputError(NO_ROOM)
            self.upload, self.arriving = upload, None


_lockers: weakref.WeakSet[Locker] = weakref.WeakSet()
_lock = threading.RLock()


def room() -> int:
    """Bytes for all visitors' data. A host's secrets reach the environment after this import."""
    return int(os.environ.get("GD_LAB_UPLOAD_MB", "1500")) * MB


def uploaded_bytes() -> int:
    with _lock:
        return sum(locker.nbytes for locker in _lockers)


def sweep(is_here: Callable[[str], bool], grace: float) -> list[str]:
    """Empty the lockers of visitors who left `grace` seconds ago. Returns their sessions."""
    now, gone = time.monotonic(), []
    with _lock:
        for locker in list(_lockers):
            if is_here(locker.session):
                locker.seen = now
            elif now - locker.seen >= grace:
                locker.upload = locker.arriving = None
                _lockers.remove(locker)
                gone.append(locker.session)
    return gone
