"""The sheets of an Excel or OpenDocument workbook, as grids of cells."""

import datetime
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from gd_lab.errors import InputError
from gd_lab.files.extents import LOCKED, check_compound, check_zip
from gd_lab.files.grid import Grid
from gd_lab.files.limits import MAX_SHEET_CELLS, check_size

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# The first record of an Excel 2 to 97 stream that has no container around it.
_BARE = re.compile(
    rb"\x09[\x00\x02\x04\x08][\x04-\x14]\x00..[\x05\x10\x20\x40\x00][\x00\x01]", re.S
)


@dataclass(frozen=True)
class Workbook:
    sheets: tuple[str, ...]
    hidden: frozenset[str]
    rows: Callable[[str], Sequence[Sequence[object]]]

    def grid(self, sheet: str) -> Grid:
        with _damage_reported():
            rows = self.rows(sheet)
        return Grid(tuple(as_text(column) for column in zip_longest(*rows, fillvalue="")))


def open_workbook(data: bytes) -> Workbook | None:
    """None if the bytes are no kind of workbook."""
    with _damage_reported():
        if data.startswith((_ZIP, _COMPOUND)):
            (check_zip if data.startswith(_ZIP) else check_compound)(data)
            return _with_calamine(data)
        return _with_xlrd(data) if _BARE.match(data) else None


def as_text(cells: Sequence[object]) -> pa.ChunkedArray:
    """Typed cells as text that reads back exactly, and in one way only."""
    numbers = pa.array([cell if type(cell) is float else None for cell in cells], pa.float64())
    # A fourth decimal keeps 1.234 from being taken for a thousand and more.
    spelled = pc.replace_substring_regex(numbers.cast(pa.string()), r"\.\d{3}$", r"\00")
    others = [None if type(cell) is float else _spell(cell) for cell in cells]
    return pa.chunked_array([pc.coalesce(spelled, pa.array(others, pa.string()))])


def _spell(cell: object) -> str:
    if isinstance(cell, datetime.timedelta):
        return repr(cell / datetime.timedelta(days=1))
    # calamine's errors carry their text, such as #DIV/0!, as `value`.
    return str(getattr(cell, "value", cell)).encode(errors="replace").decode()


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    # The parsers fail in many ways on a broken file, and a panic in calamine is no Exception.
    except BaseException as error:
        if re.search("password|encrypted", f"{type(error).__name__} {error}", re.IGNORECASE):
            raise InputError(LOCKED) from None
        raise InputError(
            "The workbook is damaged and cannot be read. Save it again from your spreadsheet."
        ) from None


def _with_calamine(data: bytes) -> Workbook:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]

    def rows(name: str) -> Sequence[Sequence[object]]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        last_row, last_column = sheet.end or (0, 0)
        check_size(last_row + 1, last_column + 1, MAX_SHEET_CELLS)
        return sheet.to_python(skip_empty_area=False, preserve_errors=True)

    hidden = frozenset(sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible)
    return Workbook(tuple(sheet.name for sheet in sheets), hidden, rows)


def _with_xlrd(data: bytes) -> Workbook:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), ragged_rows=True)

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        return "#N/A" if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    def rows(name: str) -> Sequence[Sequence[object]]:
        sheet = book.sheet_by_name(name)
        check_size(sheet.nrows, sheet.ncols, MAX_SHEET_CELLS)
        return [[*map(value, row)] for row in sheet.get_rows()]

    return Workbook(tuple(book.sheet_names()), frozenset(), rows)
