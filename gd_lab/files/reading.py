"""From the bytes of a file to its table."""

import codecs
import re
from contextlib import suppress
from dataclasses import replace

from gd_lab.errors import InputError
from gd_lab.files.columns import Ambiguous
from gd_lab.files.limits import MAX_BYTES
from gd_lab.files.selection import select
from gd_lab.files.table import Table
from gd_lab.files.tabulation import tabulate
from gd_lab.files.text import decode, text_grid
from gd_lab.files.workbooks import Workbook, open_workbook

_OTHER_FORMATS = {
    "a PDF": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0|....ftyp",
    "a compressed archive": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a",
}
_SURELY_DATA = 20  # rows; a cover sheet or a list of contents has fewer


def read(
    data: bytes, sheet: str | None = None, encoding: str | None = None, turn: bool = False
) -> Table:
    """The table in a file, whose format is told from its content."""
    if len(data) > MAX_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_BYTES // 2**20} MB.")
    if re.fullmatch(rb"(?:\xef\xbb\xbf|\xff\xfe)?\s*", data):
        raise InputError("The file is empty.")
    for name, signature in _OTHER_FORMATS.items():
        if re.match(signature, data, re.DOTALL):
            raise InputError(f"This is {name}, not a table. Use a CSV, text, Excel or ODS file.")
    if workbook := open_workbook(data):
        if sheet is None:
            return _best_sheet(workbook, turn)
        return _sheet(workbook, _sheet_called(workbook, sheet), turn)
    if sheet is not None:
        raise InputError(f"There is no sheet “{sheet}”: this is a text file, and has no sheets.")
    text, encoding = decode(data, encoding)
    return replace(tabulate(text_grid(text), turn), encoding=codecs.lookup(encoding).name)


def _sheet_called(workbook: Workbook, name: str) -> str:
    alike = [each for each in workbook.sheets if each.strip().casefold() == name.strip().casefold()]
    if not alike:
        listed = ", ".join(f"“{each}”" for each in workbook.sheets)
        raise InputError(f"There is no sheet “{name}”. The sheets are {listed}.")
    return name if name in alike else alike[0]


def _sheet(workbook: Workbook, name: str, turn: bool) -> Table:
    return replace(tabulate(workbook.grid(name), turn), sheets=(*workbook.sheets,), sheet=name)


def _best_sheet(workbook: Workbook, turn: bool) -> Table:
    """The first visible one that can be fitted, unless it is tiny beside a later one."""
    tables, faults = [], []
    hidden = [name for name, is_visible in workbook.sheets.items() if not is_visible]
    for name in (name for name in workbook.sheets if name not in hidden):
        try:
            table = _sheet(workbook, name, turn)
            with suppress(Ambiguous):
                select(table)
        except InputError as error:
            faults.append(f" In “{name}”: {error}")
            continue
        tables.append(table)
        if table.rows >= _SURELY_DATA:
            break
    if not tables:
        unread = [f" “{name}” is hidden: unhide it, or name it with `sheet`." for name in hidden]
        causes = "".join(faults[:2] + unread[:2])
        raise InputError(f"No sheet of the workbook can be fitted.{causes}")
    most = max(table.rows for table in tables)
    return next(table for table in tables if table.rows >= max(most / 4, min(most, 3)))
