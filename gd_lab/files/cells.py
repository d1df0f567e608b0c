"""What each cell of a column holds.

A million cells have a few dozen shapes: their text with every digit written as 0, such as
`$0,000.00`. So the rules are plain Python, run once for each shape.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gd_core.arrays import Floats
from gd_lab.files.dates import DateForm, date_form
from gd_lab.files.grid import Mask, as_numpy, translated
from gd_lab.files.numbers import THOUSANDS, WITH_UNIT, NumberForm, number_form

EMPTY, MISSING, WORD, NUMBER, DATE, TIME = range(6)
Kinds = NDArray[np.int8]
Meaning = tuple[int, NumberForm | DateForm | None]  # of a shape: its kind, and how to read it

# A ruled line under a header is as good as an empty one.
_EMPTY = re.compile(r"(?:[-=_:+─═]{3,})?")
_MISSING = re.compile(
    r"""[(<]?(?:n[./]?[ad]\.?|nan|nat|null|none|nil|missing|\\N)[)>]?|[-+−]?(?:inf|infinity|∞)
    |[-–—−.…?*:/]+|\#(?:N/A|NV|N/D|[¡¿]?[A-Z/0]+[!?]|\#+)|-?0\.\#[A-Z]+0*|Err:000
    |:\s[a-z]{1,3}""",
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST = 80  # characters in a value
_MOST_SHAPES = 1_000  # a column with more is text, and its rarer shapes are not looked at


@dataclass(frozen=True)
class Cells:
    """One column. A cell has two readings, and either is NaN if it cannot be read in that way."""

    text: pa.Array
    kinds: Kinds
    first: Floats  # with a decimal point, or with the day first
    second: Floats  # with a decimal comma, or with the month first

    def __getitem__(self, rows: Mask | slice) -> "Cells":
        text = self.text[rows] if isinstance(rows, slice) else self.text.filter(rows)
        return Cells(text, self.kinds[rows], self.first[rows], self.second[rows])


def meaning_of(shape: str) -> Meaning:
    if len(shape) > _LONGEST:
        return WORD, None
    if "0" in shape and (number := number_form(shape)):
        return NUMBER, number
    if "0" in shape and (date := date_form(shape)):
        return TIME if date.is_time else DATE, date
    if _EMPTY.fullmatch(shape):
        return EMPTY, None
    return MISSING if _MISSING.fullmatch(shape) else WORD, None


def parse(written: pa.Array, meaning: Callable[[str], Meaning] = meaning_of) -> Cells:
    """The columns of one file have much the same shapes, so they can share a cached `meaning`."""
    text = _trimmed(written)
    shapes = translated(text, b"123456789", b"000000000").dictionary_encode()
    codes, count = as_numpy(shapes.indices).astype(np.intp), len(shapes.dictionary)
    commonest = np.argsort(-np.bincount(codes))[:_MOST_SHAPES]

    kinds, maybe_units = np.full(count, WORD, np.int8), []
    forms: dict[NumberForm | DateForm, Mask] = defaultdict(lambda: np.zeros(count, bool))
    for code, shape in zip(commonest, shapes.dictionary.take(commonest).to_pylist(), strict=True):
        kinds[code], form = meaning(shape)
        if form:
            forms[form][code] = True
        if THOUSANDS.fullmatch(shape):
            maybe_units.append(code)

    kinds = kinds[codes]
    first, second = np.full((2, len(text)), np.nan)
    for form, its_shapes in forms.items():
        rows = its_shapes[codes]
        with np.errstate(over="ignore"):
            first[rows], second[rows] = form.read(text.filter(rows))
    infinite = np.isinf(first) | np.isinf(second)
    kinds[infinite], first[infinite], second[infinite] = MISSING, np.nan, np.nan
    for code in maybe_units:  # $000 has the shape of $250
        units = (codes == code) & (first == 0)
        kinds[units], first[units], second[units] = WORD, np.nan, np.nan
    return Cells(written, kinds, first, second)


def _trimmed(text: pa.Array) -> pa.Array:
    """Each pass is slow, so a glance at the bytes says whether it is needed."""
    characters = text.buffers()[2].to_pybytes()
    if not characters.isascii() or any(space in characters for space in b" \t\n\f"):
        text = pc.utf8_trim_whitespace(text)
    if b"\xef" in characters:  # East Asian keyboards can type １２．５
        wide = pc.match_substring_regex(text, "[０-９]")
        text = pc.if_else(wide, pc.utf8_normalize(text, "NFKC"), text)
    return text


def kind_of(text: str) -> int:
    """
    >>> [kind_of(text) for text in ("", "#DIV/0!", "Oslo", "1 200,5 €", "5 May 2020", "4:30")]
    [0, 1, 2, 3, 4, 5]
    """
    return meaning_of(re.sub("[1-9]", "0", text.strip()))[0]


def is_value(text: str) -> bool:
    return kind_of(text) >= NUMBER or bool(WITH_UNIT.fullmatch(text.strip()))
