"""Where the table is in a grid, which rows name its columns, and which are not data.

A row with two values is a record. A heading between two records starts a new table, and the table
with the most records is read. Its header is the rows of names just above it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from gd_core.arrays import Floats, Ints
from gd_lab.files.cells import EMPTY, MISSING, NUMBER, WORD, Cells
from gd_lab.files.grid import Grid, Mask, as_numpy
from gd_lab.files.headers import A_UNIT

_TALLEST_HEADER = 6
_SAMPLE = 200  # records, to tell what a column usually holds
_MOST_HEADINGS = 2_000


@dataclass(frozen=True)
class Layout:
    header: list[int]
    start: int
    stop: int
    data: Mask
    left_out: dict[str, Mask]  # by reason
    blank: Mask


class Rows:
    """What the rows of a grid hold."""

    def __init__(self, grid: Grid, cells: Sequence[Cells]) -> None:
        self.grid, self.cells = grid, cells
        self.kinds = np.array([column.kinds for column in cells]).T  # (rows, columns)
        self.filled = (self.kinds != EMPTY).sum(axis=1, dtype=np.int16)
        self.values = (self.kinds >= NUMBER).sum(axis=1, dtype=np.int16)
        self.worded = (self.kinds == WORD).any(axis=1)
        self.commented = self._commented()
        self.misfit = self._misfit()
        usable = ~self.commented & ~self.misfit & (self.filled > 1)
        records = usable & (self.values > 1)
        # A table of groups and one measurement has a single value in each row.
        self.records = records if records.sum() > 1 else usable & (self.values > 0)

    def _commented(self) -> Mask:
        signed = self.kinds[:, 0] == WORD
        words = self.cells[0].text.filter(signed)
        signed[signed] = as_numpy(pc.match_substring_regex(words, r"^\s*(#|%|//)"))
        # If most rows start so, as #1 and #2 do, these are labels.
        labels = 2 * np.sum(signed & (self.values > 1)) > np.sum(self.values > 1)
        return np.asarray(signed & (self.values == 0) if labels else signed)

    def _misfit(self) -> Mask:
        """Rows whose cells may have shifted. A remark after the last number shifts nothing."""
        misfit, width = np.zeros(len(self.kinds), bool), self.grid.width
        if self.grid.uneven:
            rows, counts = np.array(list(self.grid.uneven.items())).T
            wordy = (self.values[rows] == 0) & (self.kinds[rows, :width] != EMPTY).all(axis=1)
            named = max(width, counts[wordy].max(initial=0))
            spill = self.kinds[rows, named:].max(axis=1, initial=EMPTY)
            ends_in_words = np.mean(self.kinds[:, width - 1] == WORD) > 0.5
            displaced = (self.kinds[rows, width - 1] != WORD) == ends_in_words
            lacking = (counts < width) & (self.grid.separator == " ")
            misfit[rows] = (spill >= NUMBER) | ((spill > EMPTY) & displaced) | lacking
        return np.asarray(misfit & (self.values > 0))

    def value_columns(self, records: Ints) -> Mask:
        """The columns in which these records have more values than words."""
        kinds = self.kinds[records[:: len(records) // _SAMPLE + 1]]
        return np.asarray((kinds >= NUMBER).sum(axis=0) > (kinds == WORD).sum(axis=0))

    def numbers(self, rows: Ints, columns: Mask) -> Floats:
        chosen = [self.cells[at] for at in np.flatnonzero(columns).tolist()]
        return np.array([np.fmin(each.first[rows], each.second[rows]) for each in chosen]).T


def find_layout(grid: Grid, cells: Sequence[Cells]) -> Layout | None:
    rows = Rows(grid, cells)
    if not rows.records.any():
        return None
    records = max(_tables(rows), key=len)
    columns = rows.value_columns(records)
    numeric_header: list[int] = []
    while len(records) > 2 and len(numeric_header) < 2 and _names_columns(rows, records):
        numeric_header.append(int(records[0]))
        records = records[1:]

    start, stop = _extent(rows, records, columns, bool(numeric_header))
    header = _header(rows, start, columns, numeric_header)
    inside = np.zeros_like(rows.records)
    inside[start:stop] = rows.filled[start:stop] > 0
    named = np.isin(np.arange(len(inside)), numeric_header)
    repeats = np.zeros_like(inside)
    for at in np.flatnonzero(
        inside & (rows.filled - rows.values > 1) & ~rows.records & rows.worded
    )[:_MOST_HEADINGS]:
        repeats[at] = any(_same(rows, at, row) for row in header)
    alike = rows.records & ~inside & ~named
    alike[alike] = (rows.kinds[alike][:, columns] >= NUMBER).all(axis=1)
    left_out = {
        "taken as the header": named & (rows.values == len(columns)),
        "outside the largest table": alike,
        "commented out": inside & rows.commented,
        "cells do not line up with the columns": inside & rows.misfit & ~rows.commented,
        "a heading inside the table": inside
        & ~rows.commented
        & (repeats | ((rows.filled == 1) & (rows.kinds[:, 0] == WORD))),
    }
    data = inside & ~np.any(list(left_out.values()), axis=0)
    return Layout(header, start, stop, data, left_out, rows.filled == 0)


def _extent(rows: Rows, records: Ints, columns: Mask, under_numbers: bool) -> tuple[int, int]:
    """Rows at either end that lack some values are the table's too, as far as a gap or a name."""
    kinds = rows.kinds[: records[0], columns]
    lacking = (kinds == MISSING).any(axis=1) & ~(kinds == WORD).any(axis=1)
    start = top = int(records[0])
    while top and not under_numbers and (lacking[top - 1] or (kinds[top - 1] >= NUMBER).any()):
        top -= 1
        if _is_units(rows, top) or rows.records[top] or start - top > _SAMPLE:
            break
        if _has_names(rows, top - 1) or (top == start - 1 and lacking[top] and rows.values[top]):
            start = top
    ends = np.r_[(rows.values == 0) & (rows.filled < 2), True]
    return start, int(records[-1] + ends[records[-1] :].argmax())


def _tables(rows: Rows) -> list[Ints]:
    """The records, split wherever a heading stands between two of them."""
    records = np.flatnonzero(rows.records)
    others = np.flatnonzero(~(rows.records | rows.commented | rows.misfit))
    headings = others[(rows.kinds[others] == WORD).sum(axis=1) > 1][:_MOST_HEADINGS]
    cuts = set()
    for heading, at in zip(headings, np.searchsorted(records, headings), strict=True):
        if 0 < at < len(records):
            over = rows.kinds[records[at]] >= NUMBER
            names = [
                name for name, wanted in zip(rows.grid.row(heading), over, strict=True) if wanted
            ]
            if np.sum(rows.kinds[heading, over] == WORD) < 2 or len(set(names)) < 2:
                continue
            # With no gap above it, it may be the header again, or a row of words such as `absent`.
            gap = rows.filled[records[at - 1] : heading].min() < 2
            changed = (over != (rows.kinds[records[at - 1]] >= NUMBER)).any()
            again = any(_same(rows, heading, row) for row in headings[headings < records[0]][-6:])
            if gap or (not again and (changed or over[0]) and not rows.values[heading]):
                cuts.add(int(at))
    after_gaps = np.searchsorted(records, others[rows.values[others] == 0][:_SAMPLE])
    for at in np.unique(after_gaps[after_gaps > 0])[:20]:
        if len(records) - at > 2 and _are_years(rows, records[at:]):
            cuts.add(int(at))
    return np.split(records, sorted(cuts))


def _same(rows: Rows, one: int, other: int) -> bool:
    return all(column[one] == column[other] for column in rows.grid.columns)


def _has_names(rows: Rows, row: int) -> bool:
    return row >= 0 and rows.values[row] == 0 and rows.filled[row] > 1 and not rows.commented[row]


def _is_units(rows: Rows, row: int) -> bool:
    cells = [cell for cell in rows.grid.row(row) if cell]
    units = [cell for cell in cells if A_UNIT.fullmatch(cell) and cell != "-"]
    # (12) is a negative number, unless the row counts its columns: (1), (2), (3).
    counting = cells[-2:] == [f"({len(cells) - 1})", f"({len(cells)})"]
    worded = [unit for unit in units if not re.fullmatch(r"\([\d.,]*[1-9][\d.,]*\)", unit)]
    figures = [cell for cell in cells if re.search("[1-9]", cell) and cell not in worded]
    return counting or (bool(worded) and all(re.fullmatch("100+", cell) for cell in figures))


def _are_years(rows: Rows, records: Ints) -> bool:
    """Whether the first record is a run of years, over columns that do not hold years."""
    over = rows.kinds[records[0]] == NUMBER
    if over.sum() < 2:
        return False
    numbers = rows.numbers(records[:_SAMPLE], over)
    top, below = numbers[0], numbers[1:]
    is_year = (numbers % 1 == 0) & (numbers >= 1800) & (numbers <= 2100)
    in_order = abs(np.sign(np.diff(top)).sum()) == len(top) - 1
    if not (is_year[0].all() and in_order) or is_year[1:].mean(axis=0).max() > 0.5:
        return False
    within = (below < top).any(axis=0) & (below > top).any(axis=0)
    return len(top) > 2 or not over[0] or not within.any()


def _names_columns(rows: Rows, records: Ints) -> bool:
    """Whether the first record is part of the header, though it holds values."""
    first, rest = int(records[0]), records[1:_SAMPLE]
    kinds, columns = rows.kinds[first], rows.value_columns(rest)
    if not columns.any():
        return False
    # Some programs start with the table's size.
    is_size = first in rows.grid.uneven and rows.cells[0].first[first] == len(records) - 1
    if _is_units(rows, first) or (is_size and not _has_names(rows, first - 1)):
        return True
    numbers = rows.numbers(records[:_SAMPLE], columns)
    top, below = numbers[0], numbers[1:]
    counts = top[0] in (0, 1) and len(top) > 1 and bool((np.diff(top) == 1).all())
    if _has_names(rows, first - 1) and np.mean(rows.kinds[first - 1, columns] == WORD) > 0.5:
        # Statistical offices number their columns under the names.
        return counts and len(top) > 2 and bool(np.nanmin(below[:, 0], initial=np.inf) > 1000)
    strange = [
        at
        for at in np.flatnonzero(columns & (kinds > MISSING))
        if kinds[at] not in rows.kinds[rest, at]
    ]
    if (
        len(strange) > 1
        or (strange and (strange[0] == 0 or not columns[0]))
        or _are_years(rows, records)
    ):
        return True
    if strange:  # one odd word is a name only if the numbers beside it are unlike their columns
        return bool(np.sum((top % 1 == 0) & (below % 1 > 0).any(axis=0)) * 2 > len(top))
    # pandas numbers the columns that have no names.
    corner = np.isnan(top[0]) and len(top) > 2 and (top[1:] == np.arange(len(top) - 1)).all()
    rising = (np.diff(numbers[:, 0]) >= 0).all()
    unlike = (below % 1 > 0).any(axis=0).all() and not rising
    far = not columns[0] and (top % 1 == 0).all() and (top > 5 * np.abs(below)).all()
    return bool(
        corner or (far and unlike) or (counts and (unlike or (len(top) > 2 and not columns[0])))
    )


def _header(rows: Rows, start: int, columns: Mask, numeric: list[int]) -> list[int]:
    """The nearest row of names above the data, and those that stand right on top of it."""

    def names(row: int) -> bool:
        kinds = rows.kinds[row]
        if rows.commented[row] and rows.filled[row] < columns.sum():
            return False
        return bool(rows.filled[row] > (kinds[0] != EMPTY) and not rows.records[row])

    def is_main(row: int) -> bool:
        over = rows.kinds[row, columns]
        return names(row) and 2 * int(np.sum(over > EMPTY)) >= len(over) and not rows.misfit[row]

    near = range(start - 1, max(start - _TALLEST_HEADER, 0) - 1, -1)
    main = numeric[0] if numeric else next(filter(is_main, near), None)
    if main is None or (not numeric and rows.records[main:start].any()):
        return []
    top = main
    while top > max(0, main - _TALLEST_HEADER) and names(top - 1):
        if rows.values[top - 1] and not _is_units(rows, top):
            break
        if rows.commented[top - 1] and not _is_units(rows, top):
            break
        top -= 1
    # A lone word under the names is a section's title, unless it is a unit or pandas' Date.
    lone = [
        row for row in range(main, start) if _is_units(rows, row) or rows.grid.row(row)[0] == "Date"
    ]
    return [row for row in range(top, start) if row in (*numeric, main, *lone) or names(row)]
