"""Visitors' own tables. They are held in memory only, under one limit for the whole server."""

import os
import threading
import time
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from gd_lab.errors import InputError
from gd_lab.server.cache import MB, Cache

if TYPE_CHECKING:
    from pandas import DataFrame

    from gd_lab.files import Table

NO_ROOM = "The server has no room for this file just now. Try a smaller one, or try again later."


@dataclass
class Upload:
    """A table that was read, and the results computed from it, which nobody else may see."""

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
class VisitorData:
    """One visitor's own data."""

    session_id: str
    upload: Upload | None = None
    unread: tuple[str, bytes] | None = None  # a file's name and content, until it has been read
    last_seen: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        with _lock:
            _visitors.add(self)

    @property
    def nbytes(self) -> int:
        upload, unread = self.upload, self.unread
        return (upload.nbytes if upload else 0) + (len(unread[1]) if unread else 0)

    def keep(self, upload: Upload) -> None:
        """Replace what was here, if all visitors' data together still fits."""
        with _lock:
            if uploaded_bytes() - self.nbytes + upload.nbytes > byte_limit():
                raise InputError(NO_ROOM)
            self.upload, self.unread = upload, None


_visitors: weakref.WeakSet[VisitorData] = weakref.WeakSet()
_lock = threading.RLock()


def byte_limit() -> int:
    """For all visitors together. Read each time: a host may set it after this is imported."""
    return int(os.environ.get("GD_LAB_UPLOAD_MB", "1500")) * MB


def uploaded_bytes() -> int:
    with _lock:
        return sum(visitor.nbytes for visitor in _visitors)


def free_departed(is_here: Callable[[str], bool], grace: float) -> list[str]:
    """Drop the data of visitors who left `grace` seconds ago. Returns their session ids."""
    now, gone = time.monotonic(), []
    with _lock:
        for visitor in list(_visitors):
            if is_here(visitor.session_id):
                visitor.last_seen = now
            elif now - visitor.last_seen >= grace:
                visitor.upload = visitor.unread = None
                _visitors.remove(visitor)
                gone.append(visitor.session_id)
    return gone
