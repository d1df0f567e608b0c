"""Dates and times as people write them, in days since 1970-01-01."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gd_lab.files.grid import Floats
from gd_lab.files.shapes import Bytes, byte_span

# English, German, French, Spanish, Portuguese, Italian and Dutch.
_MONTH_NAMES = (
    "january januar jänner janvier enero janeiro gennaio januari",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, len(name))
    if name[:length] != "jui"
}
_LAST_SHORT_YEAR = 2039
_CENTURY = 36_525
# The mark of a cell whose year has two digits. It is none of the marks that numbers have.
SHORT_YEAR = -1
_COUNTED_FROM_1900 = 25_569

_YEAR, _ANY_YEAR = r"(?P<year>0000)", r"(?P<year>0000|00)"
_MONTH, _DAY = r"(?P<month>00?)", r"(?P<day>00?)(?:st|nd|rd|th|er)?"
_NAME, _GAP = r"(?P<name>[^\W\d]{3,10})", r"(?:[-/.,\s]{0,2}|\sde\s)"
_TIME = (
    r"(?:(?P<eastern_half>오전|오후|午前|午後)\s?)?"
    r"(?P<hour>00?):(?P<minute>00)(?::(?P<second>00)(?:[.,](?P<fraction>0{1,9}))?)?"
    r"\s?(?P<half>[ap]\.?m\.?)?\s?(?:Z|UTC|GMT|[ECMP][SD]T|CES?T|[BIJK]ST)?"
    r"(?:(?P<zone>[+-])(?P<zone_hour>00?):?(?P<zone_minute>00)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s)?"
_CALENDAR = (
    rf"{_YEAR}[-/.]\s?{_MONTH}[-/.]\s?{_DAY}\.?",
    rf"(?P<first>00?)[-/.]\s?(?P<other>00?)[-/.]\s?{_ANY_YEAR}",
    rf"{_YEAR}\s?[年년]\s?{_MONTH}\s?[月월](?:\s?{_DAY}\s?[日일])?",
    rf"{_YEAR}(?:[-/]|-?M){_MONTH}",
    rf"{_MONTH}[-/]{_YEAR}",
    rf"{_YEAR}[-\s]?Q(?P<quarter>0)",
    rf"Q(?P<quarter>0)[-/\s]{_YEAR}",
    rf"{_NAME}{_GAP}{_YEAR}",
    rf"{_NAME}\.?[-/](?P<year>00)",
    rf"{_DAY}{_GAP}{_NAME}{_GAP}{_ANY_YEAR}",
    rf"{_NAME}{_GAP}{_DAY}[-/,\s]{{1,2}}{_ANY_YEAR}",
    rf"{_YEAR}{_GAP}{_NAME}(?:{_GAP}{_DAY})?",
)
_PATTERNS = [
    re.compile(rf"\s*{pattern}\s*", re.IGNORECASE)
    for pattern in (
        *(rf"{_WEEKDAY}{day}(?:\s?\(\D{{1,3}}\))?(?:(?:T|,?\s+){_TIME})?" for day in _CALENDAR),
        rf"{_WEEKDAY}{_NAME}\s+{_DAY}\s{_TIME}\s{_YEAR}",
        _TIME,
    )
]
_LONGEST = 60


@dataclass(frozen=True)
class DateForm:
    """How to read every cell of one shape: where its digits are, and what its words say."""

    digits: dict[str, range]
    words: dict[str, str]

    @property
    def has_short_year(self) -> bool:
        return self.words.get("year") == "00"


def date_form(shape: str) -> DateForm | None:
    if len(shape) > _LONGEST or "0" not in shape:
        return None
    for pattern in _PATTERNS:
        if match := pattern.fullmatch(shape):
            parts = {name: text.lower() for name, text in match.groupdict().items() if text}
            if parts.get("name", "may") in _MONTHS:
                digits = [name for name, text in parts.items() if "0" in text]
                return DateForm({n: byte_span(shape, match.span(n)) for n in digits}, parts)
    return None


def read_dates(cells: Bytes, form: DateForm) -> tuple[Floats, Floats]:
    """Each row of a matrix of cells, read day first and month first. NaN is no such date."""

    def field(name: str, default: int = 0) -> NDArray[np.int32]:
        if name not in form.digits:
            return np.full(1, default, np.int32)
        value = np.zeros(len(cells), np.int32)
        for at in form.digits[name]:
            value = value * 10 + (cells[:, at] - ord("0"))
        return value

    hour, minute, second = field("hour"), field("minute"), field("second")
    if half := form.words.get("half") or form.words.get("eastern_half"):
        hour = hour % 12 + (12 if half.startswith(("p", "오후", "午後")) else 0)
    zone = (field("zone_hour") * 60 + field("zone_minute")) * int(form.words.get("zone", "+") + "1")
    seconds = (hour * 60 + minute - zone) * 60 + second
    fraction = field("fraction") / 10 ** len(form.words.get("fraction", ""))
    time = np.where((minute < 60) & (second <= 60), (seconds + fraction) / 86_400, np.nan)

    year = field("year", 1970)
    if form.has_short_year:
        year = year + np.where(year + 2000 > _LAST_SHORT_YEAR, 1900, 2000).astype(np.int32)
    if "first" in form.digits:
        first, other = field("first"), field("other")
        return _days(year, other, first) + time, _days(year, first, other) + time
    month = field("month", _MONTHS[form.words.get("name", "jan")])
    if "quarter" in form.digits:
        month = field("quarter") * 3 - 2
    days = _days(year, month, field("day", 1)) + time
    return days, days


def unwrapped(days: Floats) -> Floats:
    """Dates with two-digit years, made one run if they fall at both ends of the hundred years."""
    known = np.unique(days[np.isfinite(days)])
    if len(known) < 2 or known[-1] - known[0] < 0.98 * _CENTURY:
        return days
    gaps = np.diff(known)
    if gaps.max() < 0.1 * _CENTURY:
        return days
    return np.where(days > known[gaps.argmax()], days - _CENTURY, days)


def days_from_codes(numbers: Floats) -> Floats | None:
    """Dates written as 20210325, or as the count that a spreadsheet keeps, if all are so.

    >>> days_from_codes(np.array([19700102.0])), days_from_codes(np.array([44280.5]))
    (array([1.]), array([18711.5]))
    """
    known = np.isfinite(numbers)
    low, high = numbers[known].min(initial=np.inf), numbers[known].max(initial=0)
    # Smaller counts could as well be days since 1970.
    if 30_000 <= low <= high <= 60_000:
        return numbers - _COUNTED_FROM_1900
    if not 1600_00_00 <= low <= high <= 2200_00_00 or (numbers[known] % 1).any():
        return None
    codes = np.where(known, numbers, 0).astype(np.int32)
    days = _days(codes // 10_000, codes // 100 % 100, codes % 100)
    return days if np.isfinite(days[known]).all() else None


# The day on which each month from January of year 0 begins.
_MONTH_STARTS = (
    np.arange("0000-01", "10000-02", dtype="datetime64[M]").astype("datetime64[D]").astype(np.int32)
)


def _days(year: NDArray[np.int32], month: NDArray[np.int32], day: NDArray[np.int32]) -> Floats:
    index = year * 12 + np.clip(month, 1, 12) - 1
    days = _MONTH_STARTS[index] + day - 1
    real = (year > 0) & (month >= 1) & (month <= 12) & (day >= 1)
    return np.where(real & (days < _MONTH_STARTS[index + 1]), days, np.nan)
