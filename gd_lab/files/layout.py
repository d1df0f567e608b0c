"""Where the table is in a grid, which rows name its columns, and which are not data.

1. A row with two values is a record, unless it is a run of years over other numbers.
2. A heading between two records starts a new table, and the table with the most records is read.
3. Its header is the nearest rows of names above it. If there are none, its first record may be
   the header, by holding another kind of cell than the rest: `minute,450,600`.
4. It ends at the first empty line or lone remark after its last record.

Every row with figures that these rules leave out is listed, so that it can be put back.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from gd_core.arrays import Ints
from gd_lab.files.cells import EMPTY, MISSING, NUMBER, WORD, Cells
from gd_lab.files.grid import Grid, Mask, as_numpy
from gd_lab.files.separators import SEPARATORS

_TALLEST_HEADER = 6
_SAMPLE = 200  # records, to tell what a column usually holds
_MOST_HEADINGS = 2_000


@dataclass(frozen=True)
class Layout:
    header: list[int]
    data: Mask
    left_out: dict[str, Mask]  # by reason
    lines: int  # that are not empty, from the first row of the table to its last
    notes: list[str]


class Rows:
    """What the rows of a grid hold."""

    def __init__(self, grid: Grid, cells: Sequence[Cells]) -> None:
        self.grid, self.cells = grid, cells
        self.kinds = np.array([column.kinds for column in cells]).T  # (rows, columns)
        self.filled = (self.kinds != EMPTY).sum(axis=1, dtype=np.int16)
        self.values = (self.kinds >= NUMBER).sum(axis=1, dtype=np.int16)
        self.words = (self.kinds == WORD).sum(axis=1, dtype=np.int16)
        self.lone = (self.filled == 1) & (self.kinds[:, 0] == WORD)  # a title or a remark
        self.commented, self.misfit = self._commented(), self._misfit()
        usable = ~self.commented & ~self.misfit & (self.filled > 1)
        records = usable & (self.values > 1)
        # A table of groups and one measurement has a single value in each row.
        self.records = records if np.count_nonzero(records) > 1 else usable & (self.values > 0)

    def _commented(self) -> Mask:
        """If most rows start with the sign, as #1 and #2 do, it is part of a label."""
        signed: Mask = self.kinds[:, 0] == WORD
        words = self.cells[0].text.filter(signed)
        signed[signed] = as_numpy(pc.match_substring_regex(words, r"^\s*(#|%|//)"))
        return signed & (2 * np.count_nonzero(self.values[signed]) < np.count_nonzero(self.values))

    def _misfit(self) -> Mask:
        """Rows whose cells may have shifted. A remark after the last number shifts nothing."""
        misfit, width = np.zeros(len(self.kinds), bool), self.grid.width
        if self.grid.uneven:
            rows = np.fromiter(self.grid.uneven, int)
            counts = np.fromiter(self.grid.uneven.values(), int)
            named = counts[self.words[rows] == counts].max(initial=width)
            extra = self.kinds[rows, named:].max(axis=1, initial=EMPTY)
            ends_in_words = np.mean(self.kinds[:, width - 1] == WORD) > 0.5
            displaced = (self.kinds[rows, width - 1] != WORD) == ends_in_words
            lacking = (counts < width) & (self.grid.separator == " ")
            misfit[rows] = (extra >= NUMBER) | ((extra > EMPTY) & displaced) | lacking
        return np.asarray(misfit & (self.values > 0))

    def names_over(self, row: int, columns: Mask) -> int:
        """How many different words a row has in these columns."""
        places = np.flatnonzero(columns & (self.kinds[row] == WORD)).tolist()
        return len({self.grid.columns[at][row].as_py() for at in places})

    def same(self, one: int, other: int) -> bool:
        return all(column[one] == column[other] for column in self.grid.columns)


def find_layout(grid: Grid, cells: Sequence[Cells]) -> Layout | None:
    rows = Rows(grid, cells)
    tops = np.flatnonzero(rows.records & ~np.r_[False, rows.records[:-1]])[:20]
    years = [top for top in tops.tolist() if _is_years(rows, top)]
    rows.records[years] = False
    if not rows.records.any():
        return None
    records = max(_tables(rows, years), key=len)
    sample = rows.kinds[records[:: len(records) // _SAMPLE + 1]]
    columns = (sample >= NUMBER).sum(axis=0) > (sample == WORD).sum(axis=0)  # those of values
    header = _header(rows, int(records[0]), columns, years)
    if not header and len(records) > 2 and _is_unlike_the_rest(rows, records):
        header = [int(records[0])]

    start = header[-1] + 1 if header else int(records[0])
    while not header and start and rows.values[start - 1] and not rows.words[start - 1]:
        start -= 1
    ends = np.r_[(rows.values == 0) & (rows.filled < 2), True]
    stop = int(records[-1] + ends[records[-1] :].argmax())
    inside, named, repeats = np.zeros((3, len(rows.kinds)), bool)
    inside[start:stop], named[header] = rows.filled[start:stop] > 0, True
    for at in np.flatnonzero(inside & ~rows.records & (rows.words > 1))[:_MOST_HEADINGS]:
        repeats[at] = any(rows.same(at, row) for row in header)
    alike = rows.records & ~inside & ~named
    alike[alike] = (rows.kinds[alike][:, columns] >= NUMBER).all(axis=1)
    left_out = {
        "taken as the header": named & (rows.values == len(columns)),
        "outside the largest table": alike,
        "commented out": inside & rows.commented,
        "cells do not line up with the columns": inside & rows.misfit & ~rows.commented,
        "a heading inside the table": inside & (repeats | rows.lone) & ~rows.commented,
    }
    data = inside & ~np.any(list(left_out.values()), axis=0)
    notes = [*_notes(rows, header, start, stop)]
    return Layout(header, data, left_out, int(np.count_nonzero(inside)), notes)


def _notes(rows: Rows, header: list[int], start: int, stop: int) -> Iterator[str]:
    def lines(count: int | np.integer) -> str:
        return "1 line" if count == 1 else f"{count:,} lines"

    top = header[0] if header else start
    if rows.grid.separator:
        yield f"Cells are separated by {SEPARATORS[rows.grid.separator]}."
    if above := np.count_nonzero(rows.filled[:top]):
        yield f"Left out above the table: {lines(above)}."
    if not header:
        yield "There is no header, so the columns are numbered from 0."
    elif len(header) > 1:
        yield f"Rows {top + 1} to {header[-1] + 1} are the header."
    if below := np.count_nonzero(rows.filled[stop:]):
        yield f"Left out below the table, after row {stop}: {lines(below)}."


def _is_years(rows: Rows, row: int) -> bool:
    """Whether a row is years in order, with no names above them and no years below."""
    columns = rows.kinds[row] == NUMBER
    below = row + 1 + np.flatnonzero(rows.values[row + 1 : row + _SAMPLE])
    if columns.sum() < 2 or not len(below):
        return False
    cells, block = (rows.cells[at] for at in np.flatnonzero(columns).tolist()), np.r_[row, below]
    numbers = np.array([np.fmin(each.first[block], each.second[block]) for each in cells]).T
    is_year = (numbers % 1 == 0) & (numbers >= 1800) & (numbers <= 2100)
    steps = np.diff(numbers[0])
    in_order = (steps > 0).all() or (steps < 0).all()
    if not (is_year[0].all() and in_order) or is_year[1:].mean(axis=0).max() > 0.5:
        return False
    above = np.flatnonzero(rows.filled[:row])[-1:]
    return not any(rows.names_over(at, columns) == columns.sum() for at in above.tolist())


def _tables(rows: Rows, years: list[int]) -> list[Ints]:
    """The records, split at each heading.

    With no gap above it, a row of words may be the header again, or `Ann,ill,absent`. So it must
    then be new, and have a word over a first column of values.
    """
    records = np.flatnonzero(rows.records)
    worded = np.flatnonzero((rows.words > 1) & ~(rows.records | rows.commented | rows.misfit))
    header = worded[worded < records[0]][-_TALLEST_HEADER:]
    cuts = np.searchsorted(records, years).tolist()
    for row in worded[(worded > records[0]) & (worded < records[-1])][:_MOST_HEADINGS].tolist():
        at = np.searchsorted(records, row)
        columns = rows.kinds[records[at]] >= NUMBER
        after_gap = rows.filled[records[at - 1] : row].min() < 2
        is_new = columns[0] and not rows.values[row] and not any(rows.same(row, h) for h in header)
        if (after_gap or is_new) and rows.names_over(row, columns) > 1:
            cuts.append(at)
    return np.split(records, sorted(cuts))


def _header(rows: Rows, first: int, columns: Mask, years: list[int]) -> list[int]:
    """The nearest run of rows with names over the values, between this table and the one before."""
    worded = (rows.kinds[:first, columns] == WORD).sum(axis=1)
    names = (worded > 0) & ~rows.lone[:first] & ~rows.misfit[:first]
    names &= ~rows.commented[:first] | (worded == columns.sum())
    # A lone word can name a column of dates, or give a unit, but only from under other names.
    names[1:] |= names[:-1] & rows.lone[1:first] & ~rows.commented[1:first] & columns[0]
    names[[row for row in years if row < first]] = True
    names[: np.flatnonzero(rows.records[:first]).max(initial=-1) + 1] = False
    found = np.flatnonzero(names)
    run = np.split(found, np.flatnonzero(np.diff(found) > 1) + 1)[-1].tolist()
    # `Rate,50` above the names and `1,absent` below them are no part of the header.
    pure = [row for row in run if not rows.values[row] or row in years]
    return pure[-_TALLEST_HEADER:] or run[-1:]


def _is_unlike_the_rest(rows: Rows, records: Ints) -> bool:
    """Whether the first record has words or dates over numbers: in its first cell, or in two."""
    top, below = rows.kinds[records[0]], rows.kinds[records[1:_SAMPLE]]
    unlike = (top > MISSING) & (below != top).all(axis=0) & (below >= NUMBER).any(axis=0)
    return bool(unlike[0] or unlike.sum() > 1)
