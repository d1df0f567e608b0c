"""Numbers as people write them, read both with a decimal point and with a decimal comma."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gd_core.arrays import Floats
from gd_lab.files.grid import translated

_MINUS = "-−–‐‑－"
# Japanese and Korean encodings keep ¥ and ₩ where others have the backslash. Ł and ｣ are the byte
# of a Western £, if the encoding was guessed wrong.
CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£Ł｣¥￥₩₹₽₺₪₫฿₱₦¢円元원\\]|USD|EUR|GBP|JPY|CHF|CAD|AUD|BRL|INR|CNY|KRW"
    r"|SEK|NOK|DKK|PLN|kr\.?|zł|Kč|Rs\.?|Rp)"
)
UNIT = (
    r"(?:[kMGmµμunc]?(?:m|g|s|V|A|W|Wh|J|N|Pa|Hz|K|L|l|Ω|mol|bar)[²³23]?|[a-zA-Z]{1,4}/\w{1,4}"
    r"|°\s?[CF]|℃|㎡|in|ft|sq\.? ?ft|mi|lbs?|oz|mph|mpg|hp|rpm|ppm|dB|kcal|[kKMG]B|h|hrs?|min|sec"
    r"|年度?|[人歳個件台回点년명세개건대회점]|yrs?|deg\s?[CF]?|(?i:percent|inches"
    r"|(?:second|minute|hour|day|month|year|volt|amp|ampere|dollar|degree|unit|metre|meter|mile)s?))"
)
# Under a column's name, these say that it counts thousands.
THOUSANDS = re.compile(rf"(?!000$)\(?{CURRENCY}?\s?['’]?000['’]?s?\)?")
# A number followed by its unit, or a score followed by what it is out of.
WITH_UNIT = re.compile(rf"[-+−]?[\d.,]*\d(\s?{UNIT}|\s/\s\d+|/100?)")
_NUMBER = re.compile(
    rf"""'?
    (?P<before>(?:{CURRENCY}\s*)?(?P<bracket>\(\s*)?[{_MINUS}+]?\s?
               (?:(?:{CURRENCY}\s*|%)[{_MINUS}+]?)?)
    (?P<body>(?P<digits>[.,]?0(?:[0.,'’\s]*0)?\.?)(?P<power>[eE][-+]?0{{1,3}})?)
    (?P<scale>[kKMB])?
    (?P<after>[-–]?\s*(?:{CURRENCY}|[%％°])?(?(bracket)\s*\)\s*(?:{CURRENCY}|%)?))
    (?:[*†‡\#]|\s?\[\w{{1,3}}\])*        # marks of footnotes
    (?:(?<=\s)[bdepu]{{1,3}}|\(?[epr]\))?  # a statistical office's flags, as p for provisional
    """,
    re.VERBOSE,
)
_WITH_POINT = re.compile(r"(?:0*|0{1,3}([,'’\s])000(?:\1[0]{3})*|0{1,2}(?:,00)+,000)(?:\.0*)?")
_WITH_COMMA = re.compile(r"(?:0*|0{1,3}([.'’\s])000(?:\1[0]{3})*)(?:,0*)?")
# These are not written with three decimals, so $1,200 is twelve hundred.
_POINT_CURRENCY = re.compile(r"(?<!R)\$|[£Ł｣¥￥₩₹円원\\]")
_SCALES = {None: 1.0, "k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9}


@dataclass(frozen=True)
class NumberForm:
    """How to read a cell: cut off both ends, drop the marks of thousands, and multiply."""

    before: int
    after: int
    grouping: str  # what stands between thousands
    mark: str
    factor: float
    # What the result is multiplied by if the decimal mark is a point, and if it is a comma.
    # 1,234 is first read as 1.234, so it has 1000 and 1. NaN rules that mark out.
    with_point: float
    with_comma: float

    def read(self, cells: pa.Array) -> tuple[Floats, Floats]:
        if self.before or self.after:
            cells = pc.utf8_slice_codeunits(cells, self.before, -self.after or None)
        if self.grouping:
            cells = pc.replace_substring(cells, self.grouping, "")
        if self.mark == ",":
            cells = translated(cells, b",", b".")
        values = cells.cast(pa.float64()).to_numpy()
        return self._scaled(values, self.with_point), self._scaled(values, self.with_comma)

    def _scaled(self, values: Floats, scale: float) -> Floats:
        if scale == 1000:  # nobody groups thousands as 0,125
            return np.where(np.abs(values) < 1, np.nan, np.rint(values * 1000) * self.factor)
        return values if scale * self.factor == 1 else values * (scale * self.factor)


def number_form(shape: str) -> NumberForm | None:
    """A shape is a cell with every digit written as 0.

    >>> number_form("(0.000,0 €)").read(pa.array(["(1.250,5 €)"]))
    (array([nan]), array([-1250.5]))
    """
    match = _NUMBER.fullmatch(shape)
    if not match or (match["scale"] and not re.search(CURRENCY, shape)):
        return None
    digits = match["digits"]
    point, comma = bool(_WITH_POINT.fullmatch(digits)), bool(_WITH_COMMA.fullmatch(digits))
    scales = [1.0 if point else np.nan, 1.0 if comma else np.nan]
    mark = "." if point else ","
    if point and comma and re.search("[.,]", digits):
        mark = "," if "," in digits else "."
        if mark == "," and _POINT_CURRENCY.search(shape):
            scales = [1000, np.nan]
        else:
            scales[mark == "."] = np.nan if match["power"] or match["scale"] else 1000
    elif not (point or comma):
        return None

    grouping = "".join(set(digits) - {"0", mark})
    start, stop = match.span("body")
    signs = match["before"] + match["after"]
    factor = _SCALES[match["scale"]] * (-1 if set(signs) & set(_MINUS + "(") else 1)
    if signs in ("-", "+") and start == 1:  # Arrow reads a plain sign itself, which is quicker
        start, factor = 0, abs(factor)
    return NumberForm(start, len(shape) - stop, grouping, mark, factor, *scales)
