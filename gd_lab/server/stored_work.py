"""A visitor's work as two strings, for their browser tab to store: the file, and all the rest."""

import json
import zlib

import numpy as np

from gd_lab.server.cache import MB
from gd_lab.server.visitor_data import REMEMBERED, Work, digest
from gd_lab.settings import from_query

MAX_BYTES = 4 * MB  # of a file that the tab stores
QUOTA = 5 * MB  # characters, in a browser's sessionStorage


def packed(content: bytes) -> str:
    """Seven bits a character: in base64, a workbook of 4 MB would be over the quota.

    >>> unpacked(packed(b"x,y"))
    b'x,y'
    """
    bits = np.unpackbits(np.frombuffer(zlib.compress(content, 1), np.uint8))
    sevens = np.pad(bits, (0, -len(bits) % 7)).reshape(-1, 7)
    return np.packbits(sevens, axis=1, bitorder="little").tobytes().decode("ascii")


def unpacked(text: str) -> bytes:
    codes = np.frombuffer(text[:QUOTA].encode("ascii"), np.uint8)
    bits = np.unpackbits(codes[:, None], axis=1, count=7, bitorder="little")
    return zlib.decompressobj().decompress(np.packbits(bits).tobytes(), MAX_BYTES)


def record(work: Work | None, owners: dict[str, str]) -> str:
    """All but the file's content."""
    if work is None:
        return json.dumps({"owners": owners})
    edits = {
        view: [[*cell, text] for cell, text in cells.items()] for view, cells in work.edits.items()
    }
    about = {"name": work.name, "digest": work.digest, "choices": work.choices, "edits": edits}
    return json.dumps({"owners": owners, "work": about}, separators=(",", ":"))


def restored(record: str, file: str) -> tuple[Work | None, dict[str, str]]:
    """The work and the owners of choices. Raises ValueError if the strings are not ours."""
    try:
        stored = json.loads(record[:QUOTA])
        owners = {key: str(owner) for key, owner in [*stored["owners"].items()][-REMEMBERED:]}
        if not (about := stored.get("work")):
            return None, owners
        content = unpacked(file)
        edits = {
            view: {(int(row), int(column)): str(text) for row, column, text in cells}
            for view, cells in about["edits"].items()
        }
        choices = {sheet: from_query(query).query for sheet, query in about["choices"].items()}
        whole = content if digest(content) == about["digest"] else None
        return Work(str(about["name"]), str(about["digest"]), whole, edits, choices), owners
    except (AttributeError, KeyError, TypeError, zlib.error) as error:
        raise ValueError from error
