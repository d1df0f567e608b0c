"""Visitors' own data. The server holds it in memory only, under one limit for all of them.

The file, the choices and the edits are kept apart in a `Work`. The table is derived from them.
"""

import hashlib
import os
import threading
import time
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from gd_lab.errors import InputError
from gd_lab.server.cache import MB, Cache
from gd_lab.settings import Settings, names_in

if TYPE_CHECKING:
    from gd_lab.files import Table

NO_ROOM = "The server has no room for this file just now. Try a smaller one, or try again later."
REMEMBERED = 500  # sets of choices; Back reaches far fewer entries of a tab's history

Edits = dict[tuple[int, int], str]  # (row number, column position) -> the text that was typed


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def choices_in(settings: Settings) -> Settings:
    """The settings that mean something for one file only."""
    return Settings().changed(**{name: settings[name] for name in (*names_in("file"), "point")})


def says_how_to_read(settings: Settings) -> bool:
    """Whether there are choices that would go unnoticed on the wrong file, as x and y would not."""
    return bool(choices_in(settings).without("x", "y").given)


@dataclass
class Work:
    """A file as it arrived, and what the visitor has done with it."""

    name: str
    digest: str
    content: bytes | None  # None after a reload, if the tab could not hold it
    edits: dict[str, Edits] = field(default_factory=dict)  # by `Upload.view`
    choices: dict[str, str] = field(default_factory=dict)  # each sheet's query, the latest last


@dataclass
class Upload:
    """The table derived from a `Work`, and the results on it, which nobody else may see."""

    name: str
    reading: Mapping[str, Any]  # the settings that the file was read with
    unedited: "Table"
    edits: Edits
    table: "Table"
    cache: Cache = field(init=False)

    def __post_init__(self) -> None:
        self.cache = Cache(2 * self.table.nbytes + 4 * MB, has_room)

    @property
    def view(self) -> str:
        """What an edit's row and column refer to: a sheet, and which way round it is."""
        return f"{'turned' if self.reading['turn'] else 'upright'} {self.unedited.sheet or ''}"

    @property
    def nbytes(self) -> int:
        return sum(table.nbytes for table in {self.unedited, self.table}) + self.cache.held_bytes


@dataclass(eq=False)
class VisitorData:
    """One visitor's own data."""

    session_id: str
    work: Work | None = None
    upload: Upload | None = None
    unread: tuple[str, bytes] | None = None  # a file's name and content, until it has been read
    # A URL does not say which file its choices were made for. This does: digest -> file's digest.
    owners: dict[str, str] = field(default_factory=dict)
    last_seen: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        with _lock:
            _visitors.add(self)

    @property
    def nbytes(self) -> int:
        return _size(self.work, self.upload) + (len(unread[1]) if (unread := self.unread) else 0)

    def keep(self, work: Work | None, upload: Upload | None) -> None:
        """Replace what was here, if all visitors' data together still fits."""
        with _lock:
            size = _size(work, upload)
            if size and not has_room(size - self.nbytes):
                raise InputError(NO_ROOM)
            self.work, self.upload = work, upload

    def owner(self, settings: Settings) -> str | None:
        """The file that these choices were made for. None if there are none, or a link's."""
        return self.owners.get(digest(choices_in(settings).query.encode()))

    def claim(self, settings: Settings, file: str) -> None:
        """Note that these choices were made for the file with this digest."""
        if query := choices_in(settings).query:
            self.owners.pop(key := digest(query.encode()), None)
            self.owners = dict([*self.owners.items(), (key, file)][-REMEMBERED:])


def _size(work: Work | None, upload: Upload | None) -> int:
    return (len(work.content or b"") if work else 0) + (upload.nbytes if upload else 0)


_visitors: weakref.WeakSet[VisitorData] = weakref.WeakSet()
_lock = threading.RLock()


def byte_limit() -> int:
    """For all visitors together. Read each time: a host may set it after this is imported."""
    return int(os.environ.get("GD_LAB_UPLOAD_MB", "1500")) * MB


def uploaded_bytes() -> int:
    with _lock:
        return sum(visitor.nbytes for visitor in _visitors)


def has_room(more_bytes: int) -> bool:
    return uploaded_bytes() + more_bytes <= byte_limit()


def free_departed(is_here: Callable[[str], bool], grace: float) -> list[str]:
    """Drop the data of visitors who left `grace` seconds ago. Returns their session ids."""
    now, gone = time.monotonic(), []
    with _lock:
        for visitor in list(_visitors):
            if is_here(visitor.session_id):
                visitor.last_seen = now
            elif now - visitor.last_seen >= grace:
                visitor.work = visitor.upload = visitor.unread = None
                _visitors.remove(visitor)
                gone.append(visitor.session_id)
    return gone
