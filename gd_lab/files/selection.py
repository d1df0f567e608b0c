"""Choose x and y from a table, and keep the rows in which all of them are numbers."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gd_lab.errors import InputError
from gd_lab.files.columns import CHOICES, Column
from gd_lab.files.grid import Floats, Indices
from gd_lab.files.table import Table

_IDENTIFIER = re.compile(
    r"(?i:(?:.*[\s_.-])?(?:id|index|idx|code)|no\.?|nr\.?|s\.?\s?no\.?|serial no\.?|#|row|rownames"
    r"|obs|unnamed.*|zip|番号|번호)|.*[a-z]I[dD]"
)
_SAMPLE = 2_000
_MOST_LISTED = 40


@dataclass(frozen=True, eq=False)
class Selection:
    """`x` is (m, k) and `y` is (m,), all finite. `skipped` maps a reason to row numbers."""

    x: Floats
    y: Floats
    x_names: tuple[str, ...]
    y_name: str
    x_dates: tuple[bool, ...]
    skipped: dict[str, Indices]

    @property
    def rows_skipped(self) -> int:
        return sum(len(rows) for rows in self.skipped.values())


def default_columns(table: Table, x: Sequence[str] = (), y: str | None = None) -> tuple[str, str]:
    """Unless given, the first good column as x, and the last good column of numbers as y."""
    features, target = _complete(table, x, y)
    return features[0].name, target.name


def select(
    table: Table,
    x: Sequence[str] = (),
    y: str | None = None,
    decimal: str | None = None,
    dates: str | None = None,
) -> Selection:
    """A column is a header's text or, failing that, its position in the file from 0."""
    for setting, choice in (("decimal", decimal), ("dates", dates)):
        if choice is not None and choice not in CHOICES[setting]:
            raise InputError(f"{setting} must be {' or '.join(CHOICES[setting])}, not “{choice}”.")
    features, target = _complete(table, x, y)

    chosen, readings = [*features, target], []
    for column in chosen:
        values = column.read(decimal, dates)
        if values is None:
            raise column.question()
        readings.append(values)
    usable, skipped = np.ones(table.rows, bool), dict(table.left_out)
    for column, values in zip(chosen, readings, strict=True):
        lost = np.flatnonzero(usable & np.isnan(values))
        odd = np.isin(lost, column.unreadable)
        usable[lost] = False
        for fault, rows in (("is missing", lost[~odd]), (f"is not a {column.kind}", lost[odd])):
            if len(rows):
                skipped[f"“{column.name}” {fault}"] = table.row_numbers[rows]

    count = np.count_nonzero(usable)
    if count < 2:
        raise InputError(
            f"{'Only one row has' if count else 'No row has'} a number in each of "
            f"{_listed(chosen)}. A fit needs at least two rows."
        )
    *xs, ys = (values if count == table.rows else values[usable] for values in readings)
    if len(xs) == 1 and xs[0].min() == xs[0].max():
        raise InputError(
            f"“{features[0].name}” is constant: it has the same value in every row, "
            "so there is no slope to find. Choose another x."
        )
    return Selection(
        np.column_stack(xs),
        ys.copy(),
        tuple(column.name for column in features),
        target.name,
        tuple(column.kind == "date" for column in features),
        skipped,
    )


def _find(table: Table, name: str) -> Column:
    columns, loose = table.columns, _loose(name)
    matches = (
        [column for column in columns if column.name == name]
        or [column for column in columns if name in column.labels]
        or [column for column in columns if loose in map(_loose, (column.name, *column.labels))]
    )
    if len(matches) != 1:
        matches = [column for column in columns if str(column.position) == loose] or matches
    if not matches:
        raise InputError(f"There is no column “{name}”. The columns are {_listed(columns)}.")
    if len(matches) > 1:
        raise InputError(f"Several columns are called “{name}”. Choose one of {_listed(matches)}.")
    if matches[0].kind == "text":
        raise InputError(
            f"“{matches[0].name}” holds text, such as “{matches[0].example()}”, not numbers. "
            f"The columns that can be used are {_listed(_numeric(table)) or 'none'}."
        )
    return matches[0]


def _loose(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


def _listed(columns: Sequence[Column]) -> str:
    names = ", ".join(f"“{column.name}”" for column in columns[:_MOST_LISTED])
    more = len(columns) - _MOST_LISTED
    return f"{names} and {more:,} more" if more > 0 else names


def _numeric(table: Table) -> list[Column]:
    return [column for column in table.columns if column.kind != "text"]


def _complete(
    table: Table, x_names: Sequence[str], y_name: str | None
) -> tuple[list[Column], Column]:
    """Find the named columns, and fill in whichever of x and y was not given."""
    x = [_find(table, name) for name in x_names]
    y = None if y_name is None else _find(table, y_name)
    if x and y:
        return x, y
    free = [column for column in _numeric(table) if column not in x and column is not y]
    if len(free) < (not x) + (not y):
        raise InputError(
            "A fit needs a column of numbers for y, and another for x. "
            f"The only numbers here are in {_listed(_numeric(table)) or 'no column'}."
        )
    flaws = {column: _flaws(column, table) for column in free}
    if not y:
        y = min(free[::-1], key=lambda c: (_loose(c.name) != "y", c.kind == "date", flaws[c]))
        free.remove(y)
    return x or [min(free, key=lambda c: (_loose(c.name) != "x", flaws[c]))], y


def _flaws(column: Column, table: Table) -> tuple[bool, ...]:
    """What speaks against a column as a default, worst first."""
    values = column.guess()
    sample = values[:: len(values) // _SAMPLE + 1]
    present = sample[np.isfinite(sample)]
    distinct = len(np.unique(present))
    is_index = bool(_IDENTIFIER.fullmatch(column.name)) or _numbers_the_rows(column, table)
    return distinct < 2, is_index, 2 * len(present) < len(sample), distinct < 4 < len(present) / 4


def _numbers_the_rows(column: Column, table: Table) -> bool:
    """pandas and R write row numbers first and unnamed. A filter or a shuffle breaks their run."""
    if column is not table.columns[0] or column.labels or column.kind == "date":
        return False
    top = column.guess()[:_SAMPLE]
    if not table.columns[-1].labels:
        return top[0] in (0, 1) and np.array_equal(top, top[0] + np.arange(len(top)))
    years = ((top > 1500) & (top < 2200)).all()
    return not years and not (top % 1).any() and len(np.unique(top)) == len(top)
