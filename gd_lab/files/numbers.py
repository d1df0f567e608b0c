"""Numbers as people write them, read correctly rounded."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from gd_lab.files.grid import Codes, Floats
from gd_lab.files.shapes import Bytes, Packed, byte_span, packed

# What a cell says of the decimal mark: nothing (12), which it is (1.5 and 1,5), or that it
# depends (1.234 and 1,234). Cells of the last two kinds are read as decimals until that is settled.
SILENT, POINT, COMMA, OPEN_POINT, OPEN_COMMA = range(5)

# Japanese accounts write a triangle for minus.
_MINUS = "-−–‐‑－▲△"
# Japanese and Korean encodings keep ¥ and ₩ where others have the backslash, and the byte of a
# Western £ is also the Japanese ｣.
_CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£｣¥￥₩₹₽₺₪₫฿₱₦¢円元원\\]|USD|EUR|GBP|JPY|CHF|CAD|AUD|BRL|INR|CNY|KRW"
    r"|SEK|NOK|DKK|PLN|kr\.?|zł|Kč|Rs\.?|Rp)"
)
_NUMBER = re.compile(
    rf"""\s*(?:'|(?P<formula>="))?(?P<before>(?:{_CURRENCY}\s*)?(?P<bracket>\(\s*)?[{_MINUS}+]?\s?
         (?:(?:{_CURRENCY}\s*|%)[{_MINUS}+]?)?)
    (?P<body>[.,]?0(?:[0.,'’\s]*0)?(?:\.|,(?=[eE]))?)
    (?:[eEdD](?P<power>[{_MINUS}+]?0{{1,3}}))?(?P<scale>[kKMB])?
    (?P<after>(?:,?[-–])?\s*(?:{_CURRENCY}|[%％°])?(?(bracket)\s*\)\s*(?:{_CURRENCY}|%)?))
    (?(formula)")(?:[*†‡\#]|\s?\[\w{{1,3}}\])*
    (?:(?<=\s)[bdepu]{{1,3}}|\(?[epr]\))?  # a statistical office's flags, as p for provisional
    \s*""",
    re.VERBOSE,
)
_WITH_POINT = re.compile(r"(?:0*|0{1,3}([,'’\s])000(?:\1[0]{3})*|0{1,2}(?:,00)+,000)(?:\.0*)?")
_WITH_COMMA = re.compile(r"(?:0*|0{1,3}([.'’\s])000(?:\1[0]{3})*)(?:,0*)?")
# These are not written with three decimals, so $1,200 is twelve hundred.
_POINT_CURRENCY = re.compile(r"(?<!R)\$|[£｣¥￥₩₹円원\\]")
# The accounting format of a spreadsheet shows zero as a dash beside the currency.
_NOUGHT = re.compile(r"\s*(?:R?[$€£¥]\s*-|-\s*€)\s*")
_SCALES = {None: 1.0, "k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9}
_LONGEST = 400


@dataclass(frozen=True)
class NumberForm:
    """How to read every cell of one shape."""

    # For each character of the plain spelling: a byte's position in the cell, or a fixed sign.
    spelling: tuple[int | str, ...]
    factor: float
    mark: int


def number_form(shape: str) -> NumberForm | None:
    """
    >>> number_form("(0.000,0 €)")
    NumberForm(spelling=(1, 3, 4, 5, '.', 7), factor=-1.0, mark=2)
    """
    if _NOUGHT.fullmatch(shape):
        return NumberForm(("0",), 1.0, SILENT)
    match = _NUMBER.fullmatch(shape) if len(shape) <= _LONGEST else None
    if not match or (match["scale"] and not re.search(_CURRENCY, shape)):
        return None
    body = match["body"]
    point, comma = _WITH_POINT.fullmatch(body), _WITH_COMMA.fullmatch(body)
    if point and comma and "," in body and _POINT_CURRENCY.search(shape):
        comma = None
    if point and comma:
        decimal = "," if "," in body else "."
        mark = OPEN_COMMA if "," in body else OPEN_POINT if "." in body else SILENT
        if mark and (match["power"] or match["scale"]):
            mark = COMMA if "," in body else POINT
    elif point or comma:
        decimal, mark = (".", POINT) if point else (",", COMMA)
    else:
        return None

    raw = shape.encode()
    spelling: list[int | str] = [
        at if raw[at] == ord("0") else "."
        for at in byte_span(shape, match.span("body"))
        if chr(raw[at]) in ("0", decimal)
    ]
    if match["power"]:
        spelling += ["e", "-" if match["power"][0] in _MINUS else "+"]
        spelling += [at for at in byte_span(shape, match.span("power")) if raw[at] == ord("0")]
    # The dash of 12,- stands for the cents.
    signs = match["before"] + ("" if "," in match["after"] else match["after"])
    negative = any(sign in signs for sign in _MINUS + "(")
    return NumberForm(tuple(spelling), (-1 if negative else 1) * _SCALES[match["scale"]], mark)


def read_numbers(cells: Bytes, form: NumberForm) -> tuple[Floats, Codes]:
    """The value and the mark of each row of a matrix of cells."""
    width = len(form.spelling)
    plain = np.empty((len(cells), width), np.uint8)
    for at, source in enumerate(form.spelling):
        plain[:, at] = ord(source) if isinstance(source, str) else cells[:, source]
    offsets = np.arange(0, plain.size + 1, width, dtype=np.int32)
    values = Packed(plain.ravel(), offsets).strings().cast(pa.float64()).to_numpy()
    marks = np.full(len(cells), form.mark, np.int8)
    if form.mark in (OPEN_POINT, OPEN_COMMA):
        # Nobody groups thousands as 0,125.
        marks[values < 1] = POINT if form.mark == OPEN_POINT else COMMA
    with np.errstate(over="ignore"):
        return values * form.factor, marks


def read_plain_numbers(cells: pa.Array) -> tuple[Floats, Codes] | None:
    """The short way, for cells that are all bare numbers with the same decimal mark."""
    text = packed(cells)
    commas = text.data == ord(",")
    decimal, settled, is_open = ord("."), POINT, OPEN_POINT
    if commas.any():
        if (text.data == ord(".")).any():
            return None
        decimal, settled, is_open = ord(","), COMMA, OPEN_COMMA
        cells = Packed(text.data + commas * np.uint8(ord(".") - ord(",")), text.offsets).strings()
    try:
        # Arrow is slow to fail, so let it fail on a few cells.
        cells[:256].cast(pa.float64())
        values = cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None

    marked = np.count_nonzero(text.data == decimal)
    if not marked:
        return values, np.zeros(len(values), np.int8)
    ends = text.offsets[1:]
    either = text.data.take(ends - 4, mode="clip") == decimal
    if either.any():
        size = np.abs(values)
        either &= (size >= 1) & (size < 1000) & (np.diff(text.offsets) > 4)
        # The three characters are decimals, and no exponent.
        either &= text.data.take(ends - 2, mode="clip") <= ord("9")
        either &= text.data.take(ends - 3, mode="clip") <= ord("9")
    if marked > np.count_nonzero(either):
        return values, np.int8(settled) + either * np.int8(is_open - settled)
    return values, either * np.int8(is_open)
