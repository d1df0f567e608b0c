"""Group cells by shape: their text with every digit written as 0.

A million cells have a few dozen shapes, such as `$0,000.00`. So the rules for numbers and dates
are ordinary Python, run once for each shape, and the digits are then read as a matrix.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gd_lab.files.grid import Indices, Mask

Bytes = NDArray[np.uint8]

_ZEROED = bytes.maketrans(b"123456789", b"000000000")


@dataclass(frozen=True)
class Packed:
    """Cells laid end to end: cell i is `data[offsets[i]:offsets[i + 1]]`."""

    data: Bytes
    offsets: NDArray[np.int32]

    def strings(self) -> pa.Array:
        buffers = [None, pa.py_buffer(self.offsets), pa.py_buffer(self.data)]
        return pa.Array.from_buffers(pa.string(), len(self.offsets) - 1, buffers)


def packed(cells: pa.Array) -> Packed:
    _, offsets, data = cells.buffers()
    ends = np.frombuffer(offsets, np.int32)[cells.offset : cells.offset + len(cells) + 1]
    return Packed(np.frombuffer(data, np.uint8)[ends[0] : ends[-1]], ends - ends[0])


def ends_in_a_digit(cells: pa.Array) -> Mask:
    text = packed(cells)
    last = np.append(np.uint8(0), text.data)[text.offsets[1:]]
    return np.asarray((last - np.uint8(ord("0")) < 10) & (text.offsets[1:] > text.offsets[:-1]))


def shape_of(text: str) -> str:
    """
    >>> shape_of("$1,250.75")
    '$0,000.00'
    """
    return text.encode().translate(_ZEROED).decode()


def by_shape(cells: pa.Array) -> list[tuple[str, Indices]]:
    """Each shape, with the indices of the cells that have it."""
    text = packed(cells)
    digit = text.data - np.uint8(ord("0"))
    shapes = Packed(text.data - digit * (digit < 10), text.offsets).strings().dictionary_encode()
    count = len(shapes.dictionary)
    # numpy sorts small integers by radix.
    codes = shapes.indices.to_numpy().astype(np.min_scalar_type(count))
    ends = np.cumsum(np.bincount(codes, minlength=count))
    groups = np.split(np.argsort(codes, kind="stable"), ends[:-1])
    return list(zip(shapes.dictionary.to_pylist(), groups, strict=True))


def matrix(cells: pa.Array, rows: Indices) -> Bytes:
    """The bytes of cells that share a shape, one cell a row."""
    return packed(cells.take(rows)).data.reshape(len(rows), -1)


def byte_span(shape: str, span: tuple[int, int]) -> range:
    """Where some characters of a shape lie in its UTF-8 bytes."""
    return range(len(shape[: span[0]].encode()), len(shape[: span[1]].encode()))
