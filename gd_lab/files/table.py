"""The table as it was understood, and the same table with some cells edited."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from gd_core.arrays import Ints
from gd_lab.files.columns import Column

_YEAR = re.compile(r"(1[89]|20)\d\d(?!\d).{0,12}")


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    row_numbers: Ints = field(repr=False)  # where each row is in the file, counted from 1
    # The rows that a guess leaves out: a reason -> their numbers.
    left_out: dict[str, Ints] = field(repr=False)
    # The rows that may be data or not: a number -> what else it may be.
    doubtful: dict[int, str] = field(default_factory=dict)
    maybe_one_column: bool = False  # its commas may be decimal marks, and no separators
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    by_position: bool = False  # x is the first column and y the last, whatever they look like

    @property
    def rows(self) -> int:
        """How many there are, with those that are left out."""
        return len(self.row_numbers)

    @property
    def offers_turn(self) -> bool:
        """Whether the header is years, which would make a good x."""
        years = sum(bool(_YEAR.fullmatch(column.name)) for column in self.columns)
        return not self.by_position and years >= max(2, len(self.columns) / 2)

    @cached_property
    def two_worded(self) -> tuple[Column, ...]:
        """The categories with two values, which can be a y of two classes."""
        data = ~np.isin(self.row_numbers, [row for rows in self.left_out.values() for row in rows])
        categories = (column for column in self.columns if column.kind == "category")
        return tuple(c for c in categories if len(c.words().filter(data).drop_null().unique()) == 2)

    @property
    def nbytes(self) -> int:
        # A cell has its text, its kind and two readings.
        text = sum(column.cells.text.nbytes for column in self.columns)
        return int(text) + self.rows * (17 * len(self.columns) + 8)

    def cells(self, limit: int | None = None) -> pd.DataFrame:
        """The first rows, as they are written."""
        text = {each.name: pd.array(each.cells.text[:limit], dtype="str") for each in self.columns}
        return pd.DataFrame(text, index=pd.Index(self.row_numbers[:limit], name="row"))


def edited(table: Table, edits: Mapping[tuple[int, int], str]) -> Table:
    """`edits` maps a row's number and a column's position to text. A new number adds a row."""
    if not edits:
        return table
    numbers = np.union1d(table.row_numbers, [row for row, _ in edits])
    columns = []
    for column in table.columns:
        changes = {row: text for (row, at), text in edits.items() if at == column.position}
        if changes or len(numbers) > table.rows:
            text = np.full(len(numbers), "", object)
            text[np.searchsorted(numbers, table.row_numbers)] = column.cells.text.to_pylist()
            text[np.searchsorted(numbers, list(changes))] = list(changes.values())
            column = replace(column, cells=column.spelling.parse(pa.array(text, pa.string())))
        columns.append(column)
    return replace(table, columns=tuple(columns), row_numbers=numbers)
