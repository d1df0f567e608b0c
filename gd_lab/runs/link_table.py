"""The text of `table=`, as a table whose columns can be chosen."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np
import pyarrow as pa

from gd_lab import files
from gd_lab.feature import Kind
from gd_lab.files.cells import DATE, EMPTY, NUMBER, WORD, Cells
from gd_lab.files.columns import MAX_CATEGORIES
from gd_lab.files.respellings import Respelling
from gd_lab.settings import table_text
from gd_lab.settings.table_text import Cell

DAY_ZERO = datetime(1970, 1, 1)


def read(text: str) -> files.Table:
    """The table exactly as written. It goes past the reader of files, so nothing is guessed."""
    parsed = table_text.parse(text).items()
    columns = tuple(_column(name, at, cells) for at, (name, cells) in enumerate(parsed))
    return files.Table(columns, np.arange(len(columns[0].cells.text)) + 2, {}, by_position=True)


def _column(name: str, position: int, cells: Sequence[Cell]) -> files.Column:
    filled = {cell for cell in cells if cell is not None}
    kind: Kind = "number"
    code, choice, why_not = NUMBER, "point", None
    if any(isinstance(cell, datetime) for cell in filled):
        kind, code, choice = "date", DATE, "day-first"
    elif any(isinstance(cell, str) for cell in filled):
        kind, code = "category", WORD
        if len(filled) > MAX_CATEGORIES:
            kind, why_not = "text", f"holds more than {MAX_CATEGORIES} different texts"
    text = [cell if isinstance(cell, str) else table_text.spelled(cell) for cell in cells]
    kinds = np.array([EMPTY if cell is None else code for cell in cells], np.int8)
    values = np.array([as_number(cell) for cell in cells])
    read = Cells(pa.array(text, pa.string()), kinds, values, values)
    return files.Column(name, position, (name,), read, Respelling(), kind, why_not, choice, True)


def as_number(cell: Cell) -> float:
    if isinstance(cell, datetime):
        since = cell - DAY_ZERO
        return since.days + (since.seconds + since.microseconds / 1e6) / 86_400
    return cell if isinstance(cell, float) else np.nan
