"""Where the rows come from: built-in data, the visitor's file, a link's table or a class file."""

import threading
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from gd_lab.errors import InputError
from gd_lab.settings import Settings
from gd_lab.settings.data_names import BUILT_IN, class_folder

if TYPE_CHECKING:
    from gd_lab.files import Table

_reading = threading.Lock()  # a class opens one link at one moment, and one of them reads the file


def has_table(settings: Settings) -> bool:
    """Whether the rows come from a table, so that its columns and rows can be chosen."""
    return settings["data"] not in BUILT_IN


def table_of(settings: Settings, own: "Table | None" = None) -> "Table | None":
    """The table that the settings name, or None for built-in data. `own` is the visitor's."""
    if not has_table(settings):
        return None
    if settings["data"] == "file":
        if own is None:
            raise InputError("data=file needs a file: give one with --file.")
        return own
    if settings["data"] == "table":
        if settings["table"] is None:
            raise InputError("data=table needs a table, like table=hours,score;1,52;2,55.")
        return _link_table(settings["table"])
    with _reading:
        table = _class_table(
            class_folder().files[settings["data"]],
            settings["sheet"],
            settings["encoding"],
            settings["turn"],
        )
    if isinstance(table, str):
        raise InputError(f"The class file “{settings['data']}” cannot be used. {table}")
    return table


def usable_table(content: bytes, sheet: str | None, encoding: str | None, turn: bool) -> "Table":
    """A new file's table. It is refused at once if it gives no fit, so as not to replace one."""
    from gd_lab import files  # pandas takes long to import, and only tables need it

    table = files.read(content, sheet, encoding, turn)
    if not table.offers_turn:
        with suppress(files.Ambiguous):
            files.select(table)
    return table


@lru_cache(32)
def _link_table(text: str) -> "Table":
    from gd_lab.runs import link_table  # it imports pandas

    return link_table.read(text)


@lru_cache(64)  # a link can name any sheet and encoding
def _class_table(path: Path, sheet: str | None, encoding: str | None, turn: bool) -> "Table | str":
    """The table, or why there is none: a broken file is not read again either."""
    from gd_lab import files

    try:
        return files.read(_content(path), sheet, encoding, turn)
    except OSError as error:
        return f"{error.strerror}."
    except InputError as error:
        return str(error)


@cache
def _content(path: Path) -> bytes:
    from gd_lab import files

    with path.open("rb") as source:
        return source.read(files.MAX_BYTES + 1)
