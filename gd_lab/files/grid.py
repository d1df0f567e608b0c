"""A file's cells as text, before anything is known of their meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Grid:
    columns: Sequence[pa.Array]
    separator: str | None = None  # None for a sheet
    # The rows that have another number of cells than most, with that number.
    uneven: dict[int, int] = field(default_factory=dict)
    width: int = 0  # the number of cells that most rows have

    def row(self, index: int) -> list[str]:
        return [" ".join(column[index].as_py().split()) for column in self.columns]


def columns_of(rows: Sequence[Sequence[str]]) -> list[pa.Array]:
    return [pa.array(column, pa.string()) for column in zip_longest(*rows, fillvalue="")]


def as_numpy(array: pa.Array) -> np.ndarray:
    values: np.ndarray = array.to_numpy(zero_copy_only=False)
    return values


def only(array: Any, rows: Mask) -> Any:
    """Some rows of a numpy or Arrow array, without a copy if they are one run."""
    start, count = int(rows.argmax()), np.count_nonzero(rows)
    if rows[start : start + count].all():
        return array[start : start + count]
    return array[rows] if isinstance(array, np.ndarray) else array.filter(rows)
