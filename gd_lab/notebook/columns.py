"""Lists, arrays and pandas columns as a table, without the guesses of the reader of files."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from gd_core.arrays import Floats
from gd_lab import files
from gd_lab.errors import InputError
from gd_lab.feature import MAX_FEATURES, Kind
from gd_lab.files.cells import EMPTY, WORD, Cells
from gd_lab.files.columns import CHOICES, KINDS, MAX_CATEGORIES
from gd_lab.files.respellings import Respelling
from gd_lab.text.names import short

LONGEST_NAME = 200


def table_of(x: Any, y: Any) -> tuple[files.Table, int | None]:
    """The columns of x and then y, row by row in the order given, and where x had its ones.

    A column of ones is left out, since it stands for the intercept that every model here has.
    """
    (xs, x_shape), (ys, y_shape) = _frame("x", x), _frame("y", y)
    _check_shapes(x_shape, y_shape)
    given = [*xs.items(), *ys.items()]
    ones = next((j for j, (_, values) in enumerate(xs.items()) if _is_ones(values)), None)
    if ones is None or len(given) == 2:
        ones = None
    else:
        del given[ones]
    names = _names([label for label, _ in given])
    columns = (_column(names[j], j, values) for j, (_, values) in enumerate(given))
    return files.Table(tuple(columns), np.arange(len(ys)) + 1, {}, by_position=True), ones


def _frame(role: str, given: Any) -> tuple[pd.DataFrame, tuple[int, ...]]:
    """The columns, of which those without a name have None, and the shape that they came in."""
    if given is None or isinstance(given, str):
        raise InputError(f"Give both x and y as lists, arrays or pandas columns. {role} is none.")
    if isinstance(given, pd.DataFrame):
        return given, given.shape
    if isinstance(given, pd.Series | pd.Index):
        return pd.DataFrame(pd.Series(given)).set_axis([given.name], axis=1), given.shape
    try:
        array = np.asanyarray(given)
    except ValueError:
        raise InputError(f"The rows of {role} are not all of one length.") from None
    if array.ndim not in (1, 2):
        has = f"has shape {array.shape}" if array.ndim else f"is a {type(given).__name__}"
        wanted = "(m,) or (m, k)" if role == "x" else "(m,) or (m, 1)"
        raise InputError(f"{role} must be a list, an array or pandas columns, {wanted}. It {has}.")
    frame = pd.DataFrame(array, copy=False)
    return frame.set_axis([None] * frame.shape[1], axis=1), array.shape


def _check_shapes(x: tuple[int, ...], y: tuple[int, ...]) -> None:
    shapes = f"x has shape {x}, and y has shape {y}."
    if y[1:] not in ((), (1,)):
        raise InputError(f"y must be one column, (m,) or (m, 1). {shapes}")
    if x[0] != y[0]:
        turn = " If each row of x is a feature, transpose it." * (x[-1] == y[0])
        raise InputError(f"x must have one row for each value of y. {shapes}{turn}")
    if x[0] < 2 or 0 in x:
        raise InputError(f"A fit needs at least two rows, and a column of x. {shapes}")
    if x[1:] > (MAX_FEATURES + 1,):  # one may be the ones
        raise InputError(f"x can have at most {MAX_FEATURES} columns. {shapes}")


def _is_ones(values: pd.Series) -> bool:
    return values.dtype.kind in "iuf" and bool((values.to_numpy(float, na_value=np.nan) == 1).all())


def _names(labels: list[Any]) -> list[str]:
    """A different text for each column, of which the last is y.

    >>> _names([None, None]), _names([None, None, 1960]), _names(["price", "price"])
    (['x', 'y'], ['x1', 'x2', '1960'], ['price', 'price (2)'])
    """
    usual = ["x"] if len(labels) == 2 else [f"x{j}" for j in range(1, len(labels))]
    names: list[str] = []
    for label, unnamed in zip(labels, [*usual, "y"], strict=True):
        name = short("" if label is None else str(label), LONGEST_NAME) or unnamed
        numbered = (f"{name} ({n})" if n > 1 else name for n in range(1, len(labels) + 1))
        names.append(next(each for each in numbered if each not in names))
    return names


def _column(name: str, position: int, values: pd.Series) -> files.Column:
    if values.dtype.kind in "cm":
        raise InputError(f"“{name}” holds {values.dtype} values. Give it as real numbers.")
    missing = values.isna().to_numpy()
    kind, numbers = _read(values)
    if kind == "category":
        text = pa.array(values.astype(str).fillna(""), pa.string())
        _check_few(name, values[~missing])
    else:
        text = pa.repeat("", len(values))  # it was never written, and only its value is read
    kinds = np.where(missing, EMPTY, KINDS.get(kind, WORD)).astype(np.int8)
    choice = CHOICES["dates" if kind == "date" else "decimal"][0]  # both readings are the same
    cells = Cells(text, kinds, numbers, numbers)
    return files.Column(name, position, (name,), cells, Respelling(), kind, None, choice, True)


def _read(values: pd.Series) -> tuple[Kind, Floats]:
    """What a column holds, and its values. Those of words, and infinities, are NaN."""
    if pd.api.types.infer_dtype(values) in ("datetime64", "datetime", "date"):
        since = pd.to_datetime(values, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
        return "date", since.dt.total_seconds().to_numpy() / 86_400
    with suppress(TypeError, ValueError):
        numbers = values.to_numpy(float, na_value=np.nan)
        return "number", np.where(np.isinf(numbers), np.nan, numbers)
    return "category", np.full(len(values), np.nan)


def _check_few(name: str, values: pd.Series) -> None:
    words = pd.Series(values.astype(str).unique())
    if len(words) > MAX_CATEGORIES:
        example = words[pd.to_numeric(words, errors="coerce").isna().argmax()]
        raise InputError(
            f"“{name}” holds text, such as “{short(example, 40)}”, and has {len(words):,} "
            f"different values. Give it as numbers, or as at most {MAX_CATEGORIES} categories."
        )
