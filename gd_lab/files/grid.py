"""A file's cells as text, before anything is known of their meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, field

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


def translated(text: pa.Array, old: bytes, new: bytes) -> pa.Array:
    """Swap single bytes in all the cells at once, which is far quicker than replacing in each."""
    _, offsets, characters = text.buffers()
    swapped = pa.py_buffer(characters.to_pybytes().translate(bytes.maketrans(old, new)))
    return pa.StringArray.from_buffers(len(text), offsets, swapped, offset=text.offset)


def as_numpy(array: pa.Array) -> np.ndarray:
    values: np.ndarray = array.to_numpy(zero_copy_only=False)
    return values


def as_run(rows: Mask) -> Mask | slice:
    """A slice if the rows are one run, since that takes them without a copy."""
    start, count = int(rows.argmax()), int(np.count_nonzero(rows))
    return slice(start, start + count) if rows[start : start + count].all() else rows
