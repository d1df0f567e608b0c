"""From a grid of text to its table, with a note of every guess."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from gd_core.arrays import Floats
from gd_lab.errors import InputError
from gd_lab.files.cells import EMPTY, NUMBER, WORD, Cells
from gd_lab.files.columns import Column, missing_codes, settled, typed
from gd_lab.files.defaults import flaws
from gd_lab.files.grid import Grid, Mask, only
from gd_lab.files.headers import name_columns, without_comment_sign
from gd_lab.files.layout import Layout, find_layout
from gd_lab.files.limits import MARGIN, check_rows, check_size
from gd_lab.files.respellings import unit_respelling
from gd_lab.files.separators import SEPARATORS
from gd_lab.files.summaries import find_summaries
from gd_lab.files.table import Table

_NO_TABLE = "No table of numbers was found. A fit needs two columns of numbers."
_MISSING_CODE = re.compile(r"(?<![\d.])-99+(?:\.[09]+)?(?!\.?\d)")


def tabulate(grid: Grid, turn: bool = False) -> Table:
    spellings = [unit_respelling(text) for text in grid.columns]
    cells = [spelling.parse(text) for spelling, text in zip(spellings, grid.columns, strict=True)]
    layout = find_layout(grid, cells) if cells else None
    if not layout or not layout.data.any():
        raise InputError(_NO_TABLE)
    check_rows(int(np.count_nonzero(layout.data)))
    if turn or _runs_across(cells, layout):
        return _turned(grid, layout)

    held = np.any([layout.data, *layout.left_out.values()], axis=0)
    numbers, data = np.flatnonzero(held) + 1, layout.data[held]
    positions = [at for at, each in enumerate(cells) if (each.kinds[layout.data] != EMPTY).any()]
    written = _header(grid, cells, layout)
    header = [without_comment_sign(row) for row in written]
    columns = []
    for name, at in zip(name_columns(header, positions), positions, strict=True):
        labels = tuple(dict.fromkeys(row[at] for row in header + written if row[at]))
        columns.append(typed(Column(name, at, labels, cells[at][held], spellings[at]), data))
    if not any(column.has_values for column in columns) or _is_prose(grid, layout, columns, data):
        raise InputError(_NO_TABLE)
    columns = settled(columns, data, grid.separator)

    left_out = {
        why: np.flatnonzero(rows) + 1 for why, rows in layout.left_out.items() if rows.any()
    }
    rows = np.flatnonzero(data)
    guesses = {each: only(each.guess(), data) for each in columns if each.has_values}
    numeric = [values for each, values in guesses.items() if each.kind == "number"]
    summaries = find_summaries(columns, numeric, rows, only(numbers, data))
    if summaries.certain and len(summaries.certain) < len(rows):
        guesses = {each: np.delete(values, summaries.certain) for each, values in guesses.items()}
        left_out["a total or other summary"] = np.sort(numbers[rows[summaries.certain]])
    declared = _declared_codes(grid, layout)
    columns = [_judged(each, guesses.get(each), declared, bool(header)) for each in columns]
    notes = [*_layout_notes(grid, layout), *_column_notes(columns)]
    for row in numbers[rows[summaries.unproven]]:
        notes.append(f"Row {row} is named like a summary, but its figures are none, so it is data.")
    doubtful = tuple(numbers[rows[summaries.doubtful]].tolist())
    one_column = grid.separator == "," and not header and _maybe_one_column(columns)
    return Table(tuple(columns), numbers, left_out, doubtful, one_column, tuple(notes))


def _runs_across(cells: Sequence[Cells], layout: Layout) -> bool:
    """A textbook prints x in one row and y in the next, each after its name."""
    rows = [*layout.header, *np.flatnonzero(layout.data)[:3]]
    kinds = np.array([column.kinds[rows] for column in cells])
    kinds = kinds[(kinds != EMPTY).any(axis=1)]
    if len(rows) != 2 or len(kinds) < 4:
        return False
    return bool((kinds[0] == WORD).all() and (kinds[1:] >= NUMBER).all())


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
    if not counts and np.mean(last.kinds >= NUMBER) < 0.5:
        return header  # the last column holds remarks, or nothing
    row = grid.row(int(layout.data.argmax()))
    row_names = counts or not "".join(row).isdigit() or len(row[0]) > 3
    if grid.separator == "," and not row_names:
        raise InputError(
            "The rows have more cells than the header. If their numbers hold commas, "
            "put the numbers in quotation marks, or separate the cells with semicolons."
        )
    if lacking > 1 or not last.kinds.any():
        return header
    return [["", *row[:-1]] for row in header]


def _is_prose(grid: Grid, layout: Layout, columns: Sequence[Column], data: Mask) -> bool:
    """Sentences have numbers in them too, but among more words, and under no names."""
    if grid.separator not in (" ", ","):
        return False
    lines = np.count_nonzero(~layout.blank[layout.start : layout.stop])
    cells = [cell for at in np.flatnonzero(layout.data)[:20] for cell in grid.row(at)]
    words = len(re.findall(r"[^\W\d]{2,}", " ".join(cells)))
    figures = sum(np.count_nonzero(only(each.cells.kinds, data)[:20] >= NUMBER) for each in columns)
    named = all(each.labels and len(each.labels[-1].split()) < 8 for each in columns[1:])
    sentences = sum(cell.endswith((".", "!", "?")) and len(cell) > 3 for cell in cells)
    wordy = words > figures and (grid.separator == " " or 3 * sentences > min(20, data.sum()))
    return not named and (wordy or 2 * data.sum() < lines)


def _maybe_one_column(columns: Sequence[Column]) -> bool:
    """2,5 over 4,1 may be a column of decimals. 1,2 over 2,4 over 3,6 counts its rows."""
    if len(columns) != 2:
        return False
    left, right = (column.cells.text[:MARGIN].to_pylist() for column in columns)
    if not all(re.fullmatch(r"-?\d+,\d\d?", f"{a},{b}") for a, b in zip(left, right, strict=True)):
        return False
    steps = np.diff([int(cell[:18]) for cell in left])
    counts = len(steps) > 1 and len(set(steps)) == 1
    return not counts and (
        set(map(len, right)) == {1} or any(cell[0] == "0" for cell in right if cell != "0")
    )


def _declared_codes(grid: Grid, layout: Layout) -> set[float]:
    """Weather records say, above the table, that a number such as -999 stands for none."""
    above = (column[: min(layout.start, MARGIN)].to_pylist() for column in grid.columns[:20])
    lines = (" ".join(cells) for cells in zip(*above, strict=True))
    lines = (line for line in lines if "missing" in line.lower())
    return {float(code) for line in lines for code in _MISSING_CODE.findall(line)}


def _judged(
    column: Column, values: Floats | None, declared: set[float], has_header: bool
) -> Column:
    if values is None:
        return column
    codes = missing_codes(values, declared) if column.kind == "number" else ()
    return replace(column, codes=codes, flaws=flaws(column, values, has_header))


def _layout_notes(grid: Grid, layout: Layout) -> Iterator[str]:
    if grid.separator:
        yield f"Cells are separated by {SEPARATORS[grid.separator]}."
    top = layout.header[0] if layout.header else layout.start
    if above := np.count_nonzero(~layout.blank[:top]):
        yield f"Left out above the table: {_lines(above)}."
    if not layout.header:
        yield "There is no header, so the columns are numbered from 0."
    elif len(layout.header) > 1:
        yield f"Rows {top + 1} to {layout.header[-1] + 1} are the header."
    if below := np.count_nonzero(~layout.blank[layout.stop :]):
        yield f"Left out below the table, after row {layout.stop}: {_lines(below)}."


def _column_notes(columns: Sequence[Column]) -> Iterator[str]:
    for column in columns:
        if column.spelling.note:
            yield f"In “{column.name}”, {column.spelling.note}."
        if column.origin:
            yield f"In “{column.name}”, the numbers are a spreadsheet's dates."
        if column.kind == "time":
            yield f"In “{column.name}”, a time counts in its first field: 1:30 is 1.5."
        if column.choice and not column.proven and (question := column.question()):
            (label,) = (
                k for k, answer in question.choices.items() if column.choice in answer.values()
            )
            yield f"In “{column.name}”, {label}, unless you choose otherwise."


def _lines(count: int | np.integer) -> str:
    return "1 line" if count == 1 else f"{count:,} lines"
