"""A file's chosen columns, as a table in a link."""

from collections.abc import Sequence
from datetime import timedelta

import numpy as np

from gd_lab import files
from gd_lab.errors import InputError
from gd_lab.feature import Feature
from gd_lab.runs import race
from gd_lab.runs.link_table import DAY_ZERO, as_number
from gd_lab.settings import Settings, names_in, table_text
from gd_lab.settings.table import MAX_TABLE
from gd_lab.settings.table_text import Cell


def carrying(settings: Settings, table: files.Table) -> Settings:
    """Settings that hold the chosen columns of this table, and give the same fit on every page."""
    choices = [settings[name] for name in ("y", "decimal", "dates", "skip", "keep")]
    chosen = files.select(table, settings["x"], *choices)
    # The straight-line pages also use the rows in which only a later x is missing.
    line = files.select(table, [chosen.features[0].name], chosen.y_name, *choices[1:])
    if 3 * len(line.rows) > MAX_TABLE:
        raise _too_long(len(line.rows))
    columns = {
        name: [cells.get(row) for row in line.rows.tolist()]
        for name, cells in (_by_row(chosen) | _by_row(line)).items()
    }
    columns[line.y_name] = columns.pop(line.y_name)  # y is the last
    if len(text := table_text.spell(columns)) > MAX_TABLE:
        raise _too_long(len(line.rows))
    x = tuple(each.name for each in chosen.features) if len(chosen.features) > 1 else ()
    at = tuple(map(_retyped, chosen.features, settings["at"]))
    carried = settings.without(*names_in("file")).changed(table=text, x=x, at=at)
    return carried.changed(pin=race.pins_carried(settings, carried))


def _too_long(rows: int) -> InputError:
    return InputError(
        f"These {rows:,} rows take more than the {MAX_TABLE:,} characters that a link can hold. "
        "Choose fewer columns or rows, or hand out the file."
    )


def _by_row(chosen: files.Selection) -> dict[str, dict[int, Cell]]:
    """Each chosen column's cells, by their rows' numbers."""
    columns, numbers = {}, np.column_stack([chosen.x, chosen.y])
    for feature in (*chosen.features, chosen.target):
        width = len(feature.values) - 1 if feature.kind == "category" else 1
        own, numbers = numbers[:, :width], numbers[:, width:]
        cells: Sequence[Cell]
        if feature.kind == "category":
            cells = [feature.values[at] for at in own.astype(int) @ np.arange(1, width + 1)]
        else:
            cells = _cells(feature, own[:, 0].tolist())
        columns[feature.name] = dict(zip(chosen.rows.tolist(), cells, strict=True))
    return columns


def _cells(feature: Feature, values: list[float]) -> Sequence[Cell]:
    if feature.kind != "date":
        return values
    dates = [DAY_ZERO + timedelta(milliseconds=round(days * 86_400_000)) for days in values]
    return dates if list(map(as_number, dates)) == values else values  # the fit must not move


def _retyped(feature: Feature, text: str) -> str:
    """A value that was typed as the file writes it, as the link's table does."""
    if feature.kind == "category" or not text.strip():
        return text
    return table_text.spelled(_cells(feature, list(feature.parse(text)))[0])
