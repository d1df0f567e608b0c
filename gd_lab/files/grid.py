"""What every format is turned into: a rectangle of text, as a spreadsheet would show it."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Codes = NDArray[np.int8]


@dataclass(frozen=True)
class Grid:
    """Columns of equal length and without nulls. Index i is row i + 1 of the file."""

    columns: tuple[pa.ChunkedArray, ...]
    notes: tuple[str, ...] = ()
    # Rows whose cells could not be matched to the columns.
    misfits: tuple[int, ...] = ()

    def row(self, index: int) -> list[str]:
        """The cells of one row, with white space tidied."""
        return [" ".join(column[int(index)].as_py().split()) for column in self.columns]
