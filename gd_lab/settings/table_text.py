"""The text of `table=`. Links and lessons store it, so docs/settings.md defines it for good.

Nothing here is shared with the reader of files, whose guesses may change.

>>> columns = parse('hours,"name, first";1.50,Ann;,"7"')
>>> columns
{'hours': [1.5, None], 'name, first': ['Ann', '7']}
>>> spell(columns)
'hours,"name, first";1.5,Ann;,"7"'
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from gd_lab.errors import InputError

Cell = float | datetime | str | None

CELL = re.compile(r'\s*+(?:"((?:[^"]|"")*+)"\s*|([^",;]*))([,;]|\Z)')
NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)
DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?", re.ASCII)
KINDS = {float: "a number", datetime: "a date", str: "text"}


def parse(text: str) -> dict[str, list[Cell]]:
    """Each column's cells, by its name."""
    header, *rows = _rows(text.strip().removesuffix(";"))
    names = [cell for cell, _ in header]
    if len(names) < 2 or not rows:
        raise InputError(
            "table must be names and rows of two or more columns, like hours,score;1,52;2,55, "
            f"not “{text[:40]}”."
        )
    if "" in names or len(set(names)) < len(names):
        raise InputError("In table, each column needs a name of its own.")
    columns: dict[str, list[Cell]] = {name: [] for name in names}
    for number, row in enumerate(rows, start=2):
        if len(row) != len(names):
            raise InputError(f"In table, row {number} needs {len(names)} cells, not {len(row)}.")
        for name, (cell, quoted) in zip(names, row, strict=True):
            columns[name].append(cell if quoted and cell else _value(cell, number))
    for name, cells in columns.items():
        _check_one_kind(name, cells)
    return columns


def _rows(text: str) -> Iterator[list[tuple[str, bool]]]:
    """Each cell's text, and whether it was in quotes."""
    row, at = [], 0
    while True:
        if not (found := CELL.match(text, at)):
            raise InputError(
                f"In table, the quotes in “{text[at : at + 20]}” do not enclose a whole cell."
            )
        (quoted, bare, end), at = found.groups(), found.end()
        row.append((bare.strip(), False) if quoted is None else (quoted.replace('""', '"'), True))
        if end != ",":
            yield row
            row = []
        if not end:
            return


def _value(text: str, row: int) -> Cell:
    if NUMBER.fullmatch(text):
        if not math.isfinite(float(text)):
            raise InputError(f"In table, “{text[:40]}” in row {row} is too large a number.")
        return float(text)
    try:
        return datetime.fromisoformat(text) if DATE.fullmatch(text) else text or None
    except ValueError:
        raise InputError(f"In table, “{text}” in row {row} is not a day and time.") from None


def _check_one_kind(name: str, cells: list[Cell]) -> None:
    filled = [(row, type(cell)) for row, cell in enumerate(cells, start=2) if cell is not None]
    for row, kind in filled:
        if kind is not filled[0][1]:
            raise InputError(
                f"In table, “{name[:40]}” has {KINDS[filled[0][1]]} in row {filled[0][0]} and "
                f"{KINDS[kind]} in row {row}. Leave a missing cell empty."
            )


def spell(columns: Mapping[str, Sequence[Cell]]) -> str:
    """The text that `parse` turns back into exactly these columns."""
    rows = [list(map(spelled, row)) for row in zip(*columns.values(), strict=True)]
    return ";".join(map(",".join, [list(map(spelled, columns)), *rows]))


def spelled(cell: Cell) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace("+", "")
    if isinstance(cell, datetime):
        return cell.isoformat().removesuffix("T00:00:00")
    if cell is None:
        return ""
    if re.search(r'[",;]|^\s|\s\Z', cell) or NUMBER.fullmatch(cell) or DATE.fullmatch(cell):
        return '"' + cell.replace('"', '""') + '"'
    return cell
