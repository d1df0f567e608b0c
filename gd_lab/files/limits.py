"""How large a file may be."""

from gd_lab.errors import InputError

MAX_BYTES = 100 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 25_000_000
MAX_UNPACKED_BYTES = 400 * 2**20
# A sheet is held as a full rectangle of Python objects while it is read.
MAX_SHEET_CELLS = 10_000_000

# Lines that a file may have besides its data: titles, a header, footnotes.
MARGIN = 1_000


def check_size(rows: int, columns: int) -> None:
    """Refuse a rectangle of cells before any memory is spent on it."""
    if rows > MAX_ROWS + MARGIN:
        raise InputError(f"The file has {rows:,} rows. The limit is {MAX_ROWS:,}.")
    if columns > MAX_COLUMNS:
        raise InputError(f"The file has {columns:,} columns. The limit is {MAX_COLUMNS:,}.")
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"The file spans {rows:,} rows by {columns:,} columns. "
            f"The limit is {MAX_CELLS:,} cells."
        )


def check_rows(rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"The table has {rows:,} rows. The limit is {MAX_ROWS:,}.")


def check_sheet(cells: int, columns: int) -> None:
    """Refuse a sheet by the rectangle from A1 to its farthest value."""
    if cells > MAX_SHEET_CELLS:
        raise InputError(
            f"The workbook spans at least {cells:,} cells. The limit is {MAX_SHEET_CELLS:,}. "
            "Delete stray cells far from the table, or save the sheet as CSV."
        )
    check_size(1, columns)
