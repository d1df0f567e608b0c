"""Measure a workbook before it is opened.

calamine lays each sheet out as a full rectangle, and ends the process if that does not fit in
memory. One far cell in a tiny file would be enough.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterator

from gd_lab.errors import InputError
from gd_lab.files.limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, check_size

LOCKED = "The workbook is protected by a password. Save a copy without one."

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
_CELL = re.compile(rb"<(?:\w+:)?c[\s/>]")
_UNPLACED_CELL = re.compile(rb"<(?:\w+:)?c(?:>|\s(?!r=|[^<>]*\sr=))")
_EXTENT = re.compile(rb'<dimension ref="A1:([A-Z]+)(\d+)')
_CELL_BYTES = 20
_ROW_NUMBER = re.compile(rb"""\sr=["'](\d+)""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([\s/][^<>]*)?>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d+)""")
# Record types of an .xls stream. A cell's record starts with its row and column.
_CELL_RECORDS = {0x0006, 0x00BD, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E}
_DIMENSIONS, _END_OF_SHEET, _PASSWORD = 0x0200, 0x000A, 0x002F


def check_zip(data: bytes) -> None:
    """An .xlsx or .ods file."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > MAX_UNPACKED_BYTES:
            raise InputError(
                f"The workbook unpacks to {size / 2**20:,.0f} MB. "
                f"The limit is {MAX_UNPACKED_BYTES // 2**20} MB. Save the sheet as CSV."
            )
        names = archive.namelist()
        if "content.xml" in names:
            if any(b"encryption-data" in part for part in _parts(archive, "META-INF/manifest.xml")):
                raise InputError(LOCKED)
            _check_ods(_parts(archive, "content.xml"))
        elif "encrypted-package" in names:
            raise InputError(LOCKED)
        elif "xl/workbook.xml" in names:
            for member in archive.infolist():
                _check_xlsx(_parts(archive, member.filename), member.file_size)
        else:
            raise InputError(
                "This is an archive or a document, not an .xlsx or .ods workbook. "
                "Unpack it, or save the table as .xlsx or CSV."
            )


def _parts(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A member in pieces that end between tags. Reading it all also proves its stated size."""
    with archive.open(name) as member:
        rest = b""
        while piece := member.read(2**20):
            whole, _, tail = piece.rpartition(b">")
            yield rest + whole + b">"
            rest = tail


def _check_xlsx(parts: Iterator[bytes], size: int) -> None:
    rows = columns = counted = 0
    for part in parts:
        if not rows and (extent := _EXTENT.search(part)):
            # A sheet may overstate its extent, so believe only one that has the bytes to fill it.
            stated = int(extent[2]) * _column_number(extent[1])
            _check_span(stated if stated * _CELL_BYTES < size else 0)
        if cells := _FILLED_CELL.findall(part):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *map(_column_number, letters))
        if _UNPLACED_CELL.search(part):
            # A cell with no address comes after the one before it.
            lines = part.split(b"row>")
            counted += len(lines) // 2
            rows = max(rows, counted, *map(int, _ROW_NUMBER.findall(part)))
            columns = max(columns, *(len(_CELL.findall(line)) for line in lines))
        _check_span(rows * columns)
        check_size(1, columns)


def _column_number(letters: bytes) -> int:
    """
    >>> _column_number(b"AB")
    28
    """
    return sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[::-1]))


def _check_ods(parts: Iterator[bytes]) -> None:
    """Empty cells are repeated to the edge of the sheet, so only those with a value count."""
    row = column = width = cells = earlier = 0
    for part in parts:
        for tag, attributes in _ODS_TAG.findall(part):
            repeat = _ODS_REPEAT.search(attributes)
            count = int(repeat[1]) if repeat else 1
            if tag == b"table":
                # All the sheets are loaded at once.
                row, width, earlier = 0, 0, cells
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value" in attributes:
                    width = max(width, column)
                    cells = earlier + row * width
                    _check_span(cells)
                    check_size(1, width)


def check_compound(data: bytes) -> None:
    """An .xls file, or an .xlsx file wrapped up by a password."""
    from xlrd.compdoc import CompDoc

    document = CompDoc(data, logfile=io.StringIO(), ignore_workbook_corruption=True)
    names = {entry.name for entry in document.dirlist}
    if "EncryptedPackage" in names:
        raise InputError(LOCKED)
    stream = document.get_named_stream("Workbook") or document.get_named_stream("Book")
    if not stream:
        raise InputError("This is an Office document, not a workbook. Paste the table's cells.")
    at = rows = columns = earlier = 0
    head = struct.Struct("<4H").unpack_from
    stream += bytes(16)
    while at < len(stream) - 16:
        record, length, row, column = head(stream, at)
        if record in _CELL_RECORDS:
            if row > rows:
                rows = row
            if column > columns:
                columns = column
        elif record == _PASSWORD:
            raise InputError(LOCKED)
        elif record == _DIMENSIONS and length == 14:
            # calamine reserves room for the size that a sheet declares.
            top, bottom, left, right = struct.unpack_from("<2I2H", stream, at + 4)
            if top > bottom or bottom > 2**16 or left > right or right > 2**8 + 1:
                raise ValueError("impossible dimensions")
        elif record == _END_OF_SHEET:
            earlier, rows, columns = earlier + rows * (columns + 1), 0, 0
        at += 4 + length
    _check_span(earlier + rows * (columns + 1))


def _check_span(cells: int) -> None:
    if cells > MAX_SHEET_CELLS:
        raise InputError(
            f"The workbook spans at least {cells:,} cells. The limit is {MAX_SHEET_CELLS:,}. "
            "Delete stray cells far from the table, or save the sheet as CSV."
        )
