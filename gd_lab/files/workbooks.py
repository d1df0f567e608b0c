"""The sheets of an Excel or OpenDocument workbook, as grids of cells."""

import datetime as dt
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import xlrd
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gd_lab.errors import InputError
from gd_lab.files.extents import LOCKED, check_zip
from gd_lab.files.grid import Grid
from gd_lab.files.limits import check_sheet

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# The first record of an Excel 2 to 97 stream that has no container around it.
_BARE = re.compile(
    rb"\x09[\x00\x02\x04\x08][\x04-\x14]\x00..[\x05\x10\x20\x40\x00][\x00\x01]", re.S
)
_ODS_DURATION = re.compile(r"PT(\d+)H(\d+)M([\d.]+)S")
# A spreadsheet counts time from here, so 25:00 comes as a date early in 1900.
_DAY_ZERO = dt.datetime(1899, 12, 31)
_LONGEST_DURATION = dt.timedelta(days=59)


@dataclass(frozen=True)
class Workbook:
    sheets: dict[str, bool]  # a name -> whether that sheet is visible
    rows: Callable[[str], Sequence[Sequence[object]]]

    def grid(self, sheet: str) -> Grid:
        with _damage_reported():
            rows = self.rows(sheet)
        return Grid([_as_text(column) for column in zip_longest(*rows, fillvalue="")])


def open_workbook(data: bytes) -> Workbook | None:
    """None if the bytes are no kind of workbook."""
    with _damage_reported():
        if data.startswith(_ZIP):
            check_zip(data)
            return _with_calamine(data)
        if data.startswith(_COMPOUND):
            document = xlrd.compdoc.CompDoc(data, io.StringIO(), ignore_workbook_corruption=True)
            streams = {entry.name.lower() for entry in document.dirlist}
            if "encryptedpackage" in streams:
                raise InputError(LOCKED)
            if not streams & {"workbook", "book"}:
                raise InputError("This is an Office document, not a workbook. Paste its cells.")
        return _with_xlrd(data) if data.startswith(_COMPOUND) or _BARE.match(data) else None


def _as_text(cells: Sequence[object]) -> pa.Array:
    """Typed cells as text that reads back exactly, and in one way only."""
    numbers = pa.array([cell if type(cell) is float else None for cell in cells], pa.float64())
    # A fourth decimal keeps 1.234 from being taken for a thousand and more.
    spelled = pc.replace_substring_regex(numbers.cast(pa.string()), r"\.\d{3}$", r"\00")
    timed = dt.time in set(map(type, cells))
    others = [None if type(cell) is float else _spelled(cell, timed) for cell in cells]
    return pc.coalesce(spelled, pa.array(others, pa.string()))


def _spelled(cell: Any, among_times: bool) -> str:
    if isinstance(cell, str) and (match := _ODS_DURATION.fullmatch(cell)):
        cell = dt.timedelta(hours=int(match[1]), minutes=int(match[2]), seconds=float(match[3]))
    elif isinstance(cell, dt.date) and cell.year <= 1900:
        since = dt.datetime.fromisoformat(cell.isoformat()) - _DAY_ZERO
        cell = since if among_times and since < _LONGEST_DURATION else cell
    if isinstance(cell, dt.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds(), 3), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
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
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]

    def rows(name: str) -> Sequence[Sequence[object]]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        return sheet.to_python(skip_empty_area=False, preserve_errors=True)

    return Workbook({each.name: each.visible == SheetVisibleEnum.Visible for each in sheets}, rows)


def _with_xlrd(data: bytes) -> Workbook:
    book = xlrd.open_workbook(
        file_contents=data, logfile=io.StringIO(), ragged_rows=True, ignore_workbook_corruption=True
    )

    def value(kind: int, stored: Any) -> object:
        if kind == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(stored, book.datemode)
            return moment.time() if stored < 1 else moment if stored % 1 else moment.date()
        return "#N/A" if kind == xlrd.XL_CELL_ERROR else stored

    def rows(name: str) -> Sequence[Sequence[object]]:
        sheet = book.sheet_by_name(name)
        check_sheet(sheet.nrows * sheet.ncols, sheet.ncols)
        return [[*map(value, sheet.row_types(i), sheet.row_values(i))] for i in range(sheet.nrows)]

    return Workbook({sheet.name: not sheet.visibility for sheet in book.sheets()}, rows)
