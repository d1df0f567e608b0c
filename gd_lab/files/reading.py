"""From the bytes of a file to its table."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa

from gd_lab.errors import InputError
from gd_lab.files.cells import EMPTY, NUMBER, WORD, Cells, parse
from gd_lab.files.columns import Column, make_columns
from gd_lab.files.grid import Grid, Indices, Mask
from gd_lab.files.headers import name_columns, without_comment_sign
from gd_lab.files.layout import Layout, find_layout
from gd_lab.files.limits import MARGIN, MAX_BYTES, MAX_ROWS
from gd_lab.files.table import Table
from gd_lab.files.text import text_grid
from gd_lab.files.totals import find_totals
from gd_lab.files.workbooks import Workbook, open_workbook

_OTHER_FORMATS = {
    "a PDF": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0|....ftyp",
    "a compressed archive": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a",
}
_MISSING_CODE = re.compile(r"(?<![\d.])-99+(?:\.[09]+)?(?!\.?\d)")
_SURELY_DATA = 20
_LONG = 50_000
_NO_NUMBERS = "No table of numbers was found in {}. A fit needs two columns of numbers."


def read(data: bytes, sheet: str | None = None) -> Table:
    """The table in a file, whose format is told from its content."""
    if len(data) > MAX_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_BYTES // 2**20} MB.")
    if re.fullmatch(rb"(?:\xef\xbb\xbf|\xff\xfe)?\s*", data):
        raise InputError("The file is empty.")
    for name, signature in _OTHER_FORMATS.items():
        if re.match(signature, data, re.DOTALL):
            raise InputError(f"This is {name}, not a table. Use a CSV, text, Excel or ODS file.")
    if workbook := open_workbook(data):
        return _from_workbook(workbook, sheet)
    if sheet is not None:
        raise InputError(f"There is no sheet “{sheet}”: this is a text file, and has no sheets.")
    if table := _from_grid(text_grid(data), typed=False):
        return table
    raise InputError(_NO_NUMBERS.format("the file"))


def _from_workbook(workbook: Workbook, sheet: str | None) -> Table:
    names = sorted(workbook.sheets, key=lambda name: name in workbook.hidden)
    if sheet is not None:
        loosely = [name for name in names if name.strip().casefold() == sheet.strip().casefold()]
        names = [sheet] if sheet in names else loosely[:1]
        if not names:
            listed = ", ".join(f"“{name}”" for name in workbook.sheets)
            raise InputError(f"There is no sheet “{sheet}”. The sheets are {listed}.")
    tables = []
    for name in names:
        if table := _from_sheet(workbook.grid(name)):
            tables.append(replace(table, sheets=workbook.sheets, sheet=name))
            if _usable_rows(table) >= _SURELY_DATA:
                break
    if not tables:
        raise InputError(_NO_NUMBERS.format(f"the sheet “{sheet}”" if sheet else "the workbook"))
    # The first table, unless it is as small beside a later one as a list of contents would be.
    most = max(map(_usable_rows, tables))
    return next(table for table in tables if _usable_rows(table) >= max(most / 4, min(most, 3)))


def _from_sheet(grid: Grid) -> Table | None:
    table = _from_grid(grid, typed=True)
    if table is None and len(grid.columns) == 1:
        # A spreadsheet that expects another separator opens a CSV file in one column.
        with suppress(InputError):
            lines = "\n".join(grid.columns[0].to_pylist())
            return _from_grid(text_grid(lines.encode()), typed=False)
    return table


def _usable_rows(table: Table) -> int:
    """How many rows hold two values. A cover sheet has a few numbers, but not side by side."""
    held = sum(np.isfinite(column.guess()) for column in table.columns if column.kind != "text")
    return int(np.count_nonzero(np.greater(held, 1)))


def _from_grid(grid: Grid, typed: bool) -> Table | None:
    if not grid.columns:
        return None
    # Short columns are mostly Python's work, for which two threads would only queue.
    with ThreadPoolExecutor(2 if len(grid.columns[0]) > _LONG else 1) as pool:
        cells = list(pool.map(parse, grid.columns))
    if turned := _turned(grid, cells):
        return _from_grid(turned, typed)
    layout = find_layout(grid, cells)
    if not layout:
        return None

    data, left_out = _data_rows(grid, layout)
    positions = [at for at, column in enumerate(cells) if ((column.kinds != EMPTY) & data).any()]
    if not positions:
        return None
    blanks = _named(grid, layout, positions)
    cells = _only([cells[at] for at in positions], data)
    for code in _missing_codes(grid, layout):
        cells = [column.without(code) for column in cells]
    places = np.flatnonzero(data)
    places += 1

    columns = make_columns(blanks, cells, typed)
    numbers = [column.guess() for column in columns if column.kind == "number"]
    totals = find_totals(cells, numbers, places)
    if totals.all():
        return None
    if totals.any():
        left_out["a total or other summary"], places = places[totals], places[~totals]
        columns = make_columns(blanks, _only(cells, ~totals), typed)
    if all(column.kind == "text" for column in columns):
        return None
    if len(places) > MAX_ROWS:
        raise InputError(f"The table has {len(places):,} rows. The limit is {MAX_ROWS:,}.")
    return Table(tuple(columns), places, left_out, (*grid.notes, *_describe(layout, columns)))


def _turned(grid: Grid, cells: Sequence[Cells]) -> Grid | None:
    """A textbook prints x in one row and y in the next, each after its name."""
    if len(grid.columns[0]) > _SURELY_DATA:
        return None
    kinds = np.array([column.kinds for column in cells]).T
    rows = np.flatnonzero((kinds != EMPTY).sum(axis=1) > 1).tolist()
    if len(rows) != 2:
        return None
    names, *values = (pair for pair in kinds[rows].T if (pair != EMPTY).any())
    if (names != WORD).any() or len(values) < 3 or (np.array(values) < NUMBER).any():
        return None
    note = "The table runs across the file, so the file's columns were read as rows."
    return Grid(tuple(pa.chunked_array([grid.row(at)]) for at in rows), (*grid.notes, note))


def _data_rows(grid: Grid, layout: Layout) -> tuple[Mask, dict[str, Indices]]:
    """Which rows of the grid are data, and the numbers of the table's other rows by reason."""
    data, misfit, left_out = ~layout.blank, np.zeros_like(layout.blank), {}
    data[: layout.start] = data[layout.stop :] = False
    misfit[list(grid.misfits)] = True
    for reason, rows in (
        ("commented out", layout.commented),
        ("a heading inside the table", layout.headings),
        ("cells do not line up with the columns", misfit),
    ):
        if (found := data & rows).any():
            left_out[reason] = np.flatnonzero(found) + 1
            data &= ~rows
    return data, left_out


def _missing_codes(grid: Grid, layout: Layout) -> set[float]:
    """Weather records say, above the table, that a number such as -999 stands for none."""
    above = (column[: min(layout.start, MARGIN)].to_pylist() for column in grid.columns[:2])
    lines = (" ".join(cells) for cells in zip(*above, strict=True))
    lines = (line for line in lines if "missing" in line.lower())
    return {float(code) for line in lines for code in _MISSING_CODE.findall(line)}


def _only(cells: Sequence[Cells], rows: Mask) -> list[Cells]:
    """Some rows of each column, without copying if they are one run."""
    start, stop = int(rows.argmax()), len(rows) - int(rows[::-1].argmax())
    chosen = slice(start, stop) if rows[start:stop].all() else rows
    return [column[chosen] for column in cells]


def _named(grid: Grid, layout: Layout, positions: Sequence[int]) -> list[Column]:
    written = [grid.row(at) for at in layout.header]
    header = [without_comment_sign(row) for row in written]
    return [
        Column(name, at, "text", tuple({row[at]: 0 for row in header + written if row[at]}))
        for name, at in zip(name_columns(header, positions), positions, strict=True)
    ]


def _describe(layout: Layout, columns: Sequence[Column]) -> list[str]:
    top = layout.header[0] if layout.header else layout.start
    notes = []
    if above := np.count_nonzero(~layout.blank[:top]):
        notes.append(f"Left out above the table: {_lines(above)}.")
    if not layout.header:
        notes.append("There is no header, so the columns are numbered from 0.")
    elif len(layout.header) > 1:
        notes.append(f"Rows {top + 1} to {layout.header[-1] + 1} are the header.")
    if below := np.count_nonzero(~layout.blank[layout.stop :]):
        notes.append(f"Left out below the table, after row {layout.stop}: {_lines(below)}.")
    for column in columns:
        favoured = column.doubt.favoured if column.doubt else None
        if favoured and not (favoured == "point" and "." in column.example()):
            label = column.question().choices[favoured]
            notes.append(f"In “{column.name}”, {label}, to match the other columns.")
    return notes


def _lines(count: int | np.integer) -> str:
    return "1 line" if count == 1 else f"{count:,} lines"
