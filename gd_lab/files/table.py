"""The table as it was understood, and its trip to a data frame and back."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gd_lab.errors import InputError
from gd_lab.files.cells import parse
from gd_lab.files.columns import Column, make_columns
from gd_lab.files.grid import Indices
from gd_lab.files.headers import name_columns
from gd_lab.files.workbooks import as_text

_MICROSECONDS_A_DAY = 86_400e6


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    # Where each data row is in the file, counted from 1.
    row_numbers: Indices = field(repr=False)
    # Rows inside the table that are not data: a reason -> their numbers.
    left_out: dict[str, Indices] = field(default_factory=dict, repr=False)
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str | None = None

    @property
    def rows(self) -> int:
        return len(self.row_numbers)

    @property
    def nbytes(self) -> int:
        numbering = sum(rows.nbytes for rows in (self.row_numbers, *self.left_out.values()))
        return numbering + sum(column.nbytes for column in self.columns)

    def frame(
        self, decimal: str | None = None, dates: str | None = None, limit: int | None = None
    ) -> pd.DataFrame:
        """The first `limit` data rows. A column that is still in doubt is left as text."""
        rows = slice(limit)
        data: dict[str, object] = {}
        for column in self.columns:
            values = column.read(decimal, dates)
            if values is None:
                assert column.text is not None
                data[column.name] = pd.array(column.text[rows], dtype="str")
            elif column.kind == "date":
                data[column.name] = np.rint(values[rows] * _MICROSECONDS_A_DAY).astype("M8[us]")
            else:
                data[column.name] = values[rows]
        return pd.DataFrame(data, index=pd.Index(self.row_numbers[rows], name="row"))


def from_frame(frame: pd.DataFrame) -> Table:
    """A table from an edited frame. Added rows are numbered on from the last."""
    if frame.empty:
        raise InputError("The table is empty. A fit needs at least two rows.")
    positions = range(frame.shape[1])
    names = name_columns([[str(name) for name in frame.columns]], positions)
    blanks = [Column(name, at, "text") for at, name in enumerate(names)]
    cells = [parse(as_text(_plain_cells(frame.iloc[:, at]))) for at in positions]
    numbers = pd.to_numeric(pd.Series(frame.index), errors="coerce").to_numpy(float, copy=True)
    added = ~(np.isfinite(numbers) & (numbers >= 0))
    numbers[added] = numbers[~added].max(initial=0) + np.arange(1, added.sum() + 1)
    numbers += numbers.min() == 0
    return Table(tuple(make_columns(blanks, cells, typed=True)), numbers.astype(np.intp))


def _plain_cells(column: pd.Series) -> list[object]:
    return [
        "" if missing else cell.isoformat() if isinstance(cell, pd.Timestamp) else cell
        for cell, missing in zip(column.tolist(), column.isna(), strict=True)
    ]
