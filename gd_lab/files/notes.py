"""The reader's guesses, in words for the user."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from gd_lab.files.columns import Column
from gd_lab.files.grid import Grid
from gd_lab.files.layout import Layout
from gd_lab.files.separators import SEPARATORS


def layout_notes(grid: Grid, layout: Layout) -> Iterator[str]:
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


def column_notes(columns: Sequence[Column]) -> Iterator[str]:
    for column in columns:
        if column.spelling.note:
            yield f"In “{column.name}”, {column.spelling.note}."
        if column.origin:
            yield f"In “{column.name}”, the numbers are a spreadsheet's dates."
        if column.kind == "date" and re.match(
            r"\d\d?\D\d\d?\D\d\d\b", column.cells.text[0].as_py()
        ):
            yield f"In “{column.name}”, the last two digits of a date are its year."
        if column.kind == "time":
            yield f"In “{column.name}”, a time counts in its first field: 1:30 is 1.5."
        if column.choice and not column.proven and (question := column.question()):
            (label,) = (
                k for k, answer in question.choices.items() if column.choice in answer.values()
            )
            yield f"In “{column.name}”, {label}, unless you choose otherwise."


def _lines(count: int | np.integer) -> str:
    return "1 line" if count == 1 else f"{count:,} lines"
