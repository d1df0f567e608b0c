"""Choose x and y from a table, and keep the rows in which all of them have a value.

Each other row is listed under the first reason against it: the user's `skip`, a guess of the
reader's, or a cell that cannot be used. `keep` overrules a guess, and a doubt is asked.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from gd_core.arrays import Floats, Ints
from gd_lab.errors import InputError
from gd_lab.feature import MAX_FEATURES, Feature
from gd_lab.files.cells import MISSING
from gd_lab.files.columns import CHOICES, MAX_CATEGORIES, Ambiguous, Column
from gd_lab.files.defaults import best_x, best_y, is_called_target
from gd_lab.files.features import feature_of
from gd_lab.files.grid import Mask, as_numpy
from gd_lab.files.table import Table

_MOST_LISTED = 40


@dataclass(frozen=True, eq=False)
class Selection:
    x: Floats  # (m, k), all finite; a category gives several columns
    y: Floats  # (m,)
    x_names: tuple[str, ...]  # one for each column of x
    y_name: str
    features: tuple[Feature, ...]  # one for each chosen x
    target: Feature  # y
    rows: Ints  # the number of each row that is used
    skipped: dict[str, Ints]  # a reason -> the numbers of the other rows


def default_columns(table: Table, x: Sequence[str] = (), y: str | None = None) -> tuple[str, str]:
    """The names of the first x and of y, whether given or not."""
    features, target = _complete(table, x, y)
    return features[0].name, target.name


def select(
    table: Table,
    x: Sequence[str] = (),
    y: str | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    skip: Sequence[int] = (),
    keep: Sequence[int] = (),
) -> Selection:
    """A column is a header's text or, failing that, its position in the file from 0."""
    settings = {"decimal": decimal, "dates": dates}
    for setting, choice in settings.items():
        if choice is not None and choice not in CHOICES[setting]:
            raise InputError(f"{setting} must be {' or '.join(CHOICES[setting])}, not “{choice}”.")
    if table.maybe_one_column:
        _check_two_columns(table, decimal)
    xs, target = _complete(table, x, y)
    chosen = [*xs, target]
    values = {column: _values(column, settings) for column in chosen if column.has_values}
    used, skipped = _rows(table, chosen, values, skip, keep)
    if (count := np.count_nonzero(used)) < 2:
        raise InputError(
            f"{'Only one row has' if count else 'No row has'} a number in each of "
            f"{_listed(chosen)}. A fit needs at least two rows."
        )

    def written(column: Column) -> Feature:
        example = column.cells.text[int(used.argmax())].as_py().strip()
        return feature_of(column, column.reading(settings), example)

    features, names, parts = [], [], []
    for column in xs:
        if column.has_values:
            features.append(written(column))
            names.append(column.name)
            parts.append(values[column][used])
        else:
            groups, indicators = _groups(column, used)
            features.append(Feature(column.name, "category", values=groups))
            names += [f"{column.name} = {group}" for group in groups[1:]]
            parts += indicators
        if len(names) > MAX_FEATURES:
            raise InputError(
                f"These make more than the limit of {MAX_FEATURES} x columns. "
                "A text column makes one for each of its values but the first."
            )
    if not parts or (len(parts) == 1 and parts[0].min() == parts[0].max()):
        raise InputError(
            f"“{xs[0].name}” is constant: it has the same value in every row, "
            "so there is no slope to find. Choose another x."
        )
    y_feature, ys = (
        (written(target), values[target][used]) if target.has_values else _classes(target, used)
    )
    return Selection(
        x=np.column_stack(parts),
        y=ys,
        x_names=tuple(names),
        y_name=target.name,
        features=tuple(features),
        target=y_feature,
        rows=table.row_numbers[used],
        skipped=skipped,
    )


def _groups(column: Column, used: Mask) -> tuple[tuple[str, ...], list[Floats]]:
    """The values of a category, and a 0/1 column for each but the first."""
    words = column.words().filter(used)
    groups = tuple(sorted(pc.unique(words).to_pylist()))
    if len(groups) > MAX_CATEGORIES:
        raise InputError(f"“{column.name}” has more than {MAX_CATEGORIES} values.")
    return groups, [as_numpy(pc.equal(words, group)).astype(float) for group in groups[1:]]


def _classes(column: Column, used: Mask) -> tuple[Feature, Floats]:
    """A y of two words. The later in sorted order is 1."""
    groups, indicators = _groups(column, used)
    if len(groups) != 2:
        has = f"{len(groups)} classes" if indicators else "only one class"
        raise InputError(
            f"“{column.name}” has {has}: {', '.join(f'“{group[:40]}”' for group in groups)}. "
            "y must be numbers, or two classes for the log loss."
        )
    return Feature(column.name, "category", values=groups), indicators[0]


def _check_two_columns(table: Table, decimal: str | None) -> None:
    left, right = (column.cells.text[0].as_py() for column in table.columns)
    if decimal == "comma":
        raise InputError("With a decimal comma, this is one column of numbers. A fit needs two.")
    if decimal is None:
        raise Ambiguous(
            f"{left},{right} can be read in two ways. Is it two numbers, or one?",
            {
                f"{left},{right} is {left} and {right}": {"decimal": "point"},
                f"{left},{right} is {left}.{right}": {"decimal": "comma"},
            },
        )


def _values(column: Column, settings: dict[str, str | None]) -> Floats:
    choice = column.reading(settings)
    if choice is None and (question := column.question()):
        raise question
    return column.values(choice)


def _rows(
    table: Table,
    chosen: Sequence[Column],
    values: dict[Column, Floats],
    skip: Sequence[int],
    keep: Sequence[int],
) -> tuple[Mask, dict[str, Ints]]:
    """Which rows are used, and the first reason against each of the others."""
    numbers = table.row_numbers
    if strangers := [row for row in (*skip, *keep) if row not in numbers]:
        raise InputError(
            f"The table has no row {strangers[0]} to skip or keep. "
            f"Its rows are numbered as in the file, from {numbers[0]} to {numbers[-1]}."
        )
    used, skipped, guessable = np.ones(table.rows, bool), {}, ~np.isin(numbers, keep)

    def leave_out(reason: str, rows: Mask) -> None:
        if (rows := rows & used).any():
            skipped[reason], used[rows] = numbers[rows], False

    leave_out("left out by you", np.isin(numbers, skip))
    for reason, rows in table.left_out.items():
        leave_out(reason, np.isin(numbers, rows) & guessable)
    for column in chosen:
        name = f"“{column.name}”"
        if not column.has_values:
            leave_out(f"{name} is missing", as_numpy(column.words().is_null()))
            continue
        leave_out(f"{name} is missing", column.cells.kinds <= MISSING)
        leave_out(f"{name} is not a {column.kind}", np.isnan(values[column]))
        for code in column.codes:
            leave_out(f"{name} is missing, written {code:g}", (values[column] == code) & guessable)
    for row, what in table.doubtful.items():
        if (used & guessable)[np.searchsorted(numbers, row)]:
            raise Ambiguous(
                f"Row {row} looks like {what}. Is it one, or is it data?",
                {
                    f"Row {row} is {what}": {"skip": (*skip, row)},
                    f"Row {row} is data": {"keep": (*keep, row)},
                },
            )
    return used, skipped


def _complete(
    table: Table, x_names: Sequence[str], y_name: str | None
) -> tuple[list[Column], Column]:
    """Find the named columns, and fill in whichever of x and y was not given."""
    x = [_find(table, name) for name in x_names]
    y = None if y_name is None else _find(table, y_name)
    numeric = [column for column in table.columns if column.has_values]
    if y in x:
        raise InputError(f"“{y_name}” is chosen as both x and y. Choose two different columns.")
    y = y or _default_y(table, x, [column for column in numeric if column not in x])
    if not x and (free := [each for each in table.columns if not each.why_not and each is not y]):
        x = [free[0] if table.by_position else best_x(free)]
    if not (x and y):
        raise InputError(
            "A fit needs a column of numbers for y, and another for x. "
            f"The only numbers here are in {_listed(numeric)}."
        )
    return x, y


def _default_y(table: Table, x: Sequence[Column], numeric: Sequence[Column]) -> Column | None:
    """Two words are y if only they are called a target, or are last and no numbers are to spare."""
    best = (numeric[-1] if table.by_position else best_y(numeric)) if numeric else None
    if best and is_called_target(best) and not table.by_position:
        return best
    none_to_spare = len(numeric) <= (0 if x else 1)
    for column in reversed(table.columns):
        is_called = is_called_target(column) and not table.by_position
        is_likely = is_called or (none_to_spare and column is table.columns[-1])
        if is_likely and column not in x and column in table.two_worded:
            return column
    return best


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
    if matches[0].why_not:
        usable = _listed([column for column in columns if not column.why_not])
        raise InputError(
            f"“{matches[0].name}” {matches[0].why_not}. The columns that can be used are {usable}."
        )
    return matches[0]


def _loose(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


def _listed(columns: Sequence[Column]) -> str:
    names = ", ".join(f"“{column.name}”" for column in columns[:_MOST_LISTED])
    more = len(columns) - _MOST_LISTED
    return f"{names} and {more:,} more" if more > 0 else names
