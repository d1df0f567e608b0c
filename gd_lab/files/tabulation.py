"""From a grid of text to its table: find the layout, make the columns, then judge the rows.

1. A header that is short of names lacks its first ones, as R writes it.
2. Two long rows, each after its name, are two columns.
3. Numbers among more words, under no names, are prose.
4. The user is asked about a first row that may only number the columns or give the table's size,
   and about commas that may be decimal marks.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pyarrow as pa

from gd_core.arrays import Floats
from gd_lab.errors import InputError
from gd_lab.files.cells import EMPTY, NUMBER, WORD, Cells, is_value, meaning_of, parse
from gd_lab.files.columns import Column, missing_codes, settled, typed
from gd_lab.files.defaults import flaws
from gd_lab.files.grid import Grid, as_run
from gd_lab.files.headers import name_columns, without_comment_sign
from gd_lab.files.layout import Layout, find_layout
from gd_lab.files.limits import MARGIN, check_rows, check_size
from gd_lab.files.respellings import Respelling, respelling, without_unit
from gd_lab.files.summaries import find_summaries
from gd_lab.files.table import Table

_NO_TABLE = "No table of numbers was found. A fit needs two columns of numbers."
_SAMPLE = 1_000  # rows
_MISSING_CODE = re.compile(r"(?<![\d.])-99+(?:\.[09]+)?(?!\.?\d)")


def tabulate(grid: Grid, turn: bool = False) -> Table:
    meaning = cache(meaning_of)
    parsed = [without_unit(parse(text, meaning)) for text in grid.columns]
    cells = [column for _, column in parsed]
    layout = find_layout(grid, cells) if cells else None
    if not layout or not layout.data.any():
        raise InputError(_NO_TABLE)
    numbers = np.flatnonzero(layout.data) + 1
    check_rows(len(numbers))
    if turn or _runs_across(cells, layout):
        return _turned(grid, layout)

    # Every guess is made on the data alone.
    columns, whole = _columns(grid, parsed, layout)
    if not any(column.has_values for column in columns) or _is_prose(grid, layout, columns):
        raise InputError(_NO_TABLE)
    values = {column: column.guess() for column in columns if column.has_values}
    numeric = [values[column] for column in columns if column.kind == "number"]
    summaries = find_summaries(columns, numeric)
    totals = summaries.certain if len(summaries.certain) < len(numbers) else []
    doubtful = dict.fromkeys(numbers[summaries.doubtful].tolist(), "a summary")
    if not layout.header and _may_give_the_size(columns):
        doubtful[int(numbers[0])] = "the table's size"
    elif _may_number_the_columns(grid.row(numbers[0] - 1), numeric, bool(layout.header)):
        doubtful[int(numbers[0])] = "a heading"
    declared = _declared_codes(grid, numbers[0] - 1)
    for at, column in enumerate(columns):
        if column.has_values:
            rest = np.delete(values[column], totals) if totals else values[column]
            codes = missing_codes(rest, declared) if column.kind == "number" else ()
            columns[at] = replace(
                column, codes=codes, flaws=flaws(column, rest, bool(layout.header))
            )
    one_column = grid.separator == "," and not layout.header and _maybe_one_column(columns)
    notes = layout.notes + [f"In “{c.name}”, {note}." for c in columns for note in c.notes()]
    for row in numbers[summaries.unproven[-3:]]:
        notes.append(f"Row {row} is named like a summary, but its figures are none, so it is data.")

    # The table also holds the rows that a guess left out, so that they can be put back.
    left_out = {why: np.flatnonzero(rows) + 1 for why, rows in layout.left_out.items()}
    left_out["a total or other summary"] = numbers[totals]
    held = as_run(np.any([layout.data, *layout.left_out.values()], axis=0))
    return Table(
        columns=tuple(replace(each, cells=whole[each.position][held]) for each in columns),
        row_numbers=np.arange(1, len(layout.data) + 1)[held],
        left_out={why: rows for why, rows in left_out.items() if len(rows)},
        doubtful=doubtful,
        maybe_one_column=one_column,
        notes=tuple(notes),
    )


def _columns(
    grid: Grid, parsed: Sequence[tuple[Respelling, Cells]], layout: Layout
) -> tuple[list[Column], list[Cells]]:
    """The data of each column that has any, and the grid's cells as those columns spell them."""
    data, whole = as_run(layout.data), [cells for _, cells in parsed]
    positions = [at for at, each in enumerate(whole) if each.kinds[data].any()]
    written = _header(grid, whole, layout)
    header = [without_comment_sign(row) for row in written]
    columns = []
    for name, at in zip(name_columns(header, positions), positions, strict=True):
        labels = tuple(dict.fromkeys(row[at] for row in header + written if row[at]))
        spelling, cells = parsed[at][0], whole[at][data]
        if other := respelling(name, cells):
            whole[at] = other.parse(whole[at].text)
            spelling, cells = other, whole[at][data]
        columns.append(typed(Column(name, at, labels, cells, spelling)))
    return settled(columns, grid.separator), whole


def _may_give_the_size(columns: Sequence[Column]) -> bool:
    """Whether a first row such as 5,3 counts the rows and the columns, with or without y."""
    written = [column.cells.text[0].as_py().strip() for column in columns]
    top = [int(cell) for cell in written[:2] if re.fullmatch(r"\d{1,9}", cell)]
    if len(top) < 2 or any(written[2:]):
        return False
    last, widths = columns[-1].cells.kinds, {len(columns), len(columns) - 1}
    below = len(last) - 1
    if last[0] == EMPTY and last[1:].all() and {below, *widths} & {*top}:
        return True  # it is the only short row, so one count that fits is enough
    return bool(top[0] == below > 2 and top[1] in widths)


def _may_number_the_columns(first: list[str], numeric: Sequence[Floats], has_header: bool) -> bool:
    """Whether a first row of 0, 1, 2 or (1), (2), (3) is unlike the rest."""
    top = np.abs([values[0] for values in numeric if np.isfinite(values[0])])
    if len(top) < 2 or top[0] > 1 or (np.diff(top) != 1).any() or len(numeric[0]) < 4:
        return False
    rest = np.array([values[1:_SAMPLE] for values in numeric if np.isfinite(values[0])])
    is_far = rest.min(axis=1) > np.maximum(30, 3 * np.ptp(rest, axis=1))
    is_odd = not has_header and (not first[0] or (rest % 1 > 0).any(axis=1).all())
    return bool("(2)" in first or is_far.any() or is_odd)


def _runs_across(cells: Sequence[Cells], layout: Layout) -> bool:
    """A textbook prints x in one row and y in the next, each after its name."""
    rows = [*layout.header, *np.flatnonzero(layout.data)[:3]]
    kinds = np.array([column.kinds[rows] for column in cells])
    is_named = (kinds[0] == WORD).all() and (kinds[1:] >= NUMBER).all()
    return len(rows) == 2 and len(cells) > 3 and bool(is_named)


def _turned(grid: Grid, layout: Layout) -> Table:
    rows = [*layout.header, *np.flatnonzero(layout.data)]
    check_size(len(grid.columns), len(rows))
    table = tabulate(Grid([pa.array(grid.row(at)) for at in rows], grid.separator))
    return replace(table, notes=("The file's columns are read as rows.", *table.notes))


def _header(grid: Grid, cells: Sequence[Cells], layout: Layout) -> list[list[str]]:
    """The header's rows. R gives no name to its first column, so its names are one short."""
    header = [grid.row(at) for at in layout.header]
    lacking = grid.width - max((grid.uneven.get(at, grid.width) for at in layout.header), default=0)
    if not header or lacking <= 0:
        return header
    first, last = cells[0][layout.data], cells[grid.width - 1][layout.data]
    counts = bool((np.diff(first.first) == 1).all())
    if not last.kinds.any() or (not counts and np.mean(last.kinds >= NUMBER) < 0.5):
        return header  # the last column holds remarks, or nothing
    row = grid.row(int(layout.data.argmax()))
    if grid.separator == "," and not counts and "".join(row).isdigit() and len(row[0]) <= 3:
        raise InputError(
            "The rows have more cells than the header. If their numbers hold commas, "
            "put the numbers in quotation marks, or separate the cells with semicolons."
        )
    if lacking > 1 and grid.separator != " ":
        return header
    return [[""] * lacking + row[:-lacking] for row in header]


def _is_prose(grid: Grid, layout: Layout, columns: Sequence[Column]) -> bool:
    """Sentences have numbers in them too, but among more words, and under no names."""
    named = all(each.labels and len(each.labels[-1].split()) < 8 for each in columns[1:])
    if named or grid.separator not in (" ", ","):
        return False
    cells = [cell for at in np.flatnonzero(layout.data)[:20] for cell in grid.row(at) if cell]
    words = len(re.findall(r"[^\W\d]{2,}", " ".join(cells)))
    in_sentences = grid.separator == " " or any(re.search(r"[a-z]{4}[.!?]$", c) for c in cells)
    is_ragged = 2 * np.count_nonzero(layout.data) < layout.lines
    return bool(is_ragged or (in_sentences and words > sum(map(is_value, cells))))


def _maybe_one_column(columns: Sequence[Column]) -> bool:
    """2,5 over 4,1 may be a column of decimals. 1,2 over 2,4 over 3,6 counts its rows."""
    if len(columns) != 2:
        return False
    left, right = (column.cells.text[:_SAMPLE].to_pylist() for column in columns)
    if not all(re.fullmatch(r"-?\d+,\d\d?", f"{a},{b}") for a, b in zip(left, right, strict=True)):
        return False
    steps = np.diff([int(cell[:18]) for cell in left])
    counts = len(steps) > 1 and len(set(steps)) == 1
    return not counts and (
        set(map(len, right)) == {1} or any(cell[0] == "0" for cell in right if cell != "0")
    )


def _declared_codes(grid: Grid, start: int) -> set[float]:
    """Weather records say, above the table, that a number such as -999 stands for none."""
    above = (column[: min(start, MARGIN)].to_pylist() for column in grid.columns[:20])
    lines = (" ".join(cells) for cells in zip(*above, strict=True))
    lines = (line for line in lines if "missing" in line.lower())
    return {float(code) for line in lines for code in _MISSING_CODE.findall(line)}
