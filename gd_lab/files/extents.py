"""Measure an .xlsx or .ods workbook before it is opened.

calamine lays each sheet out as a full rectangle, and ends the process if that does not fit in
memory. One far cell in a tiny file would be enough. So each sheet is walked for its farthest
value, unless a glance at the cells' addresses shows that it is small.
"""

import io
import re
import zipfile
from collections.abc import Callable
from functools import cache
from xml.parsers import expat

from gd_lab.errors import InputError
from gd_lab.files.limits import MAX_UNPACKED_BYTES, check_sheet

LOCKED = "The workbook is protected by a password. Save a copy without one."
_CELL_BYTES = 20  # the least that a filled cell takes in an .xlsx sheet
_PIECE = 2**24
# Addresses up to I999999, BZ99999 and ZZ9999. Each of these rectangles is within the limit.
_SMALL = (rb"[A-I][1-9]\d{0,5}", rb"[AB]?[A-Z][1-9]\d{0,4}", rb"[A-Z]{1,2}[1-9]\d{0,3}")
_OTHER_CELL = rb'<c(?![a-z]| r="%s"(?: [st]="\w*")* ?/?>)'

OnElement = Callable[[str, dict[str, str]], None]


def unpacked_size(data: bytes) -> int:
    """The bytes in a zipped workbook, or 0 for any other file."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return 0


def check_zip(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if (size := unpacked_size(data)) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"The workbook unpacks to {size / 2**20:,.0f} MB. "
                f"The limit is {MAX_UNPACKED_BYTES // 2**20} MB. Save the sheet as CSV."
            )
        names = archive.namelist()
        is_ods = "content.xml" in names
        if "encrypted-package" in names or (
            is_ods and b"encryption-data" in archive.read("META-INF/manifest.xml")
        ):
            raise InputError(LOCKED)
        if not is_ods and "xl/workbook.xml" not in names:
            raise InputError(
                "This is an archive or a document, not an .xlsx or .ods workbook. "
                "Unpack it, or save the table as .xlsx or CSV."
            )
        for member in archive.infolist():
            with archive.open(member) as content:
                # Reading a member to its end also proves its stated size.
                piece = content.read(min(member.file_size + 1, _PIECE))
                is_sheet = member.filename == "content.xml" or b"worksheet" in piece[:2000]
                is_small = not is_ods and len(piece) == member.file_size and _is_small(piece)
                is_xml = not member.filename.endswith((".bin", ".rels"))
                parser = expat.ParserCreate()
                parser.StartElementHandler = _ods() if is_ods else _xlsx(member.file_size)
                while piece:
                    if is_sheet and is_xml and not is_small:
                        parser.Parse(piece)
                    piece = content.read(_PIECE)


def _is_small(sheet: bytes) -> bool:
    """Whether every cell is written in the usual way, with an address near A1."""
    prefixed = re.search(rb":c[\s/>]", sheet)
    return not prefixed and any(not re.search(_OTHER_CELL % near, sheet) for near in _SMALL)


def _xlsx(size: int) -> OnElement:
    row = column = rows = columns = 0
    column_number = cache(_column_number)

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, rows, columns
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if tag == "c":
            column += 1
            if address := attributes.get("r"):
                letters = address.rstrip("0123456789")
                row, column = int(address[len(letters) :]), column_number(letters)
        elif tag in ("v", "is"):  # a cell with no value is only coloured
            if row > rows or column > columns:
                rows, columns = max(row, rows), max(column, columns)
                check_sheet(rows * columns, columns)
        elif tag == "row":
            row, column = int(attributes.get("r", row + 1)), 0
        elif tag == "dimension":
            corner = attributes.get("ref", "").rpartition(":")[2]
            letters = corner.rstrip("0123456789")
            stated = int(corner[len(letters) :] or 0) * column_number(letters)
            # A sheet may overstate its extent, so believe only one that has the bytes to fill it.
            check_sheet(stated if stated * _CELL_BYTES < size else 0, 0)

    return on_element


def _ods() -> OnElement:
    row = column = columns = cells = earlier = 0

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, columns, cells, earlier
        if tag == "table:table":  # all the sheets are loaded at once
            row, columns, earlier = 0, 0, cells
        elif tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if any("value" in name for name in attributes):
                columns = max(columns, column)
                cells = earlier + row * columns
                check_sheet(cells, columns)

    return on_element


def _column_number(letters: str) -> int:
    """
    >>> _column_number("AB")
    28
    """
    return sum((ord(sign) - 64) * 26**place for place, sign in enumerate(letters.upper()[::-1]))
