"""What each cell of a column holds: nothing, a missing value, a word, a number or a date."""

import re
from dataclasses import dataclass, replace
from itertools import accumulate, islice, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gd_lab.files.dates import SHORT_YEAR, date_form, read_dates
from gd_lab.files.grid import Codes, Floats, Indices, Mask
from gd_lab.files.habits import plainly
from gd_lab.files.numbers import number_form, read_numbers, read_plain_numbers
from gd_lab.files.shapes import by_shape, ends_in_a_digit, matrix, packed, shape_of

EMPTY, MISSING, WORD, NUMBER, DATE = range(5)

# A ruled line under a header is as good as an empty one.
_EMPTY = re.compile(r"\s*(?:[-=_:+─═]{3,})?\s*")
_MISSING = re.compile(
    r"""[(<]?(?:n[./]?[ad]\.?|nan|nat|null|none|nil|missing|\\N)[)>]?|[-+−]?(?:inf|infinity|∞)
    |[-–—−.…?*:/]+|\#(?:N/A|NV|N/D|[¡¿]?[A-Z/0]+[!?]|\#+)|-?0\.\#[A-Z]+0*|Err:000
    |:\s[a-z]{1,3}""",
    re.IGNORECASE | re.VERBOSE,
)
_SAMPLE = 100
_EDGE = 64
_PIECE = 2**17


@dataclass(frozen=True)
class Cells:
    """One column, with an entry in each array for each cell. `values` is NaN where there is none.

    Dates are in `values` as read day first, and in `month_first` as read the other way.
    """

    text: pa.ChunkedArray
    kinds: Codes
    values: Floats
    marks: Codes
    month_first: Floats

    def __getitem__(self, rows: slice | Mask) -> "Cells":
        kinds = self.kinds[rows]
        if isinstance(rows, slice):
            text, month_first = self.text[rows], self.month_first[rows]
        else:
            text = self.text.filter(rows)
            month_first = self.month_first[rows] if DATE in kinds else np.zeros(len(kinds))
        return Cells(text, kinds, self.values[rows], self.marks[rows], month_first)

    def without(self, code: float) -> "Cells":
        """The same cells, with this number taken as missing."""
        coded = (self.kinds == NUMBER) & (self.values == code)
        kinds, values = np.where(coded, MISSING, self.kinds), np.where(coded, np.nan, self.values)
        return replace(self, kinds=kinds, values=values)


def kind_of(text: str) -> int:
    """
    >>> [kind_of(text) for text in ("", "#DIV/0!", "Oslo", "1 200,5 €", "5 May 2020")]
    [0, 1, 2, 3, 4]
    """
    shape = shape_of(text)
    return NUMBER if number_form(shape) else DATE if date_form(shape) else _valueless(shape)


def _valueless(shape: str) -> int:
    shape = shape.strip()
    return EMPTY if _EMPTY.fullmatch(shape) else MISSING if _MISSING.fullmatch(shape) else WORD


def parse(text: pa.ChunkedArray) -> Cells:
    """Read a column piece by piece, so that its header slows down only the piece it is in."""
    count, text = len(text), plainly(text)
    kinds, marks = np.zeros(count, np.int8), np.zeros(count, np.int8)
    # Zeros take no memory until they are written, which most columns never do to month_first.
    cells = Cells(text, kinds, np.empty(count), marks, np.zeros(count))
    if count > 20 * _SAMPLE and _is_prose(text):
        kinds = (pc.binary_length(text).to_numpy() > 0) * np.int8(WORD)
        return replace(cells, kinds=kinds, values=np.broadcast_to(np.nan, count))
    ends = accumulate(len(chunk) for chunk in text.chunks)
    edges = (1, _EDGE, count - _EDGE) if count > 4 * _EDGE else ()
    for start, stop in pairwise(sorted({*range(0, count, _PIECE), *edges, *ends})):
        _fill(cells[start:stop])
    return cells


def _is_prose(text: pa.ChunkedArray) -> bool:
    if kind_of(text[len(text) // 2].as_py()) >= NUMBER:
        return False
    rows = range(0, len(text), len(text) // _SAMPLE)
    others = (row for row in rows if kind_of(text[row].as_py()) != WORD)
    return len(list(islice(others, _SAMPLE // 10))) < _SAMPLE // 10


def _with_narrow_digits(text: pa.Array) -> pa.Array:
    """East Asian keyboards can type １２．５, whose characters all start with one byte."""
    if 0xEF not in packed(text).data:
        return text
    wide = pc.match_substring_regex(text, "[０-９]")
    return pc.if_else(wide, pc.utf8_normalize(text, "NFKC"), text)


def _fill(cells: Cells) -> None:
    """Read cells that lie in one chunk of their text, where they need no copying."""
    text = max(cells.text.chunks, key=len)
    if plain := read_plain_numbers(text):
        cells.values[:], cells.marks[:] = plain
        cells.kinds[:] = NUMBER
    else:
        cells.values[:] = np.nan
        # Plain numbers with a few gaps among them can still go the short way.
        short = ends_in_a_digit(text)
        if short.any() and (plain := read_plain_numbers(text.filter(short))):
            cells.values[short], cells.marks[short] = plain
            cells.kinds[:] = NUMBER
            _fill_by_shape(cells, text.filter(~short), np.flatnonzero(~short))
        else:
            _fill_by_shape(cells, text, np.arange(len(text)))
    infinite = (cells.kinds == NUMBER) & ~np.isfinite(cells.values)
    if infinite.any():
        cells.kinds[infinite], cells.values[infinite] = MISSING, np.nan


def _fill_by_shape(cells: Cells, text: pa.Array, places: Indices) -> None:
    text = _with_narrow_digits(text)
    for shape, rows in by_shape(text):
        at = places[rows]
        if number := number_form(shape):
            cells.values[at], cells.marks[at] = read_numbers(matrix(text, rows), number)
            cells.kinds[at] = NUMBER
        elif date := date_form(shape):
            cells.values[at], cells.month_first[at] = read_dates(matrix(text, rows), date)
            cells.kinds[at], cells.marks[at] = DATE, SHORT_YEAR * date.has_short_year
        else:
            cells.kinds[at] = _valueless(shape)
