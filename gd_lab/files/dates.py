"""Dates, in days since 1970-01-01, and times, counted in their first field."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gd_core.arrays import Floats
from gd_lab.files.grid import as_numpy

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
MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, len(name))
    if name[:length] != "jui"
}
_FIRST_SHORT_YEAR = 1940

_YEAR, _ANY_YEAR = r"(?P<year>0000)", r"(?P<year>0000|00)"
_MONTH, _DAY = r"(?P<month>00?)", r"(?P<day>00?)(?:st|nd|rd|th|er)?"
_NAME, _GAP = r"(?P<name>[^\W\d]{3,10})", r"(?:[-/.,\s]{0,2}|\sde\s)"
_CLOCK = (
    r"(?P<hour>0{1,4}):(?P<minute>00(?:[.,]0+)?)(?::(?P<second>00(?:[.,]0+)?))?"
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
_DATES = [rf"{_WEEKDAY}{day}(?:(?:T|,?\s+){_CLOCK})?" for day in _CALENDAR]
_PATTERNS = [re.compile(pattern, re.IGNORECASE) for pattern in (*_DATES, _CLOCK)]


@dataclass(frozen=True)
class DateForm:
    """Where each field of a date or a time stands in its cell. pandas knows the calendar."""

    fields: re.Match[str]

    @property
    def is_time(self) -> bool:
        return not self._written("year")

    def read(self, cells: pa.Array) -> tuple[Floats, Floats]:
        """The cells read day first, and month first. NaN is no such date."""
        hours = self._hours(cells)
        if self.is_time:
            return hours, hours
        year = self._field(cells, "year")
        if len(self._written("year")) == 2:
            year = _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100
        if self._written("first"):
            first, other = self._field(cells, "first"), self._field(cells, "other")
            return _days(year, other, first) + hours / 24, _days(year, first, other) + hours / 24
        month = self._field(cells, "month", MONTHS.get(self._written("name"), 1))
        if self._written("quarter"):
            month = 3 * self._field(cells, "quarter") - 2
        days = _days(year, month, self._field(cells, "day", 1)) + hours / 24
        return days, days

    def _hours(self, cells: pa.Array) -> Floats:
        hour, minute, second = (self._field(cells, name) for name in ("hour", "minute", "second"))
        if half := self._written("half"):
            hour = hour % 12 + 12 * half.startswith("p")
        zone = self._field(cells, "zone_hour") + self._field(cells, "zone_minute") / 60
        hours = (
            hour + minute / 60 + second / 3600 - (-zone if self._written("zone") == "-" else zone)
        )
        return np.where((minute < 60) & (second < 61), hours, np.nan)

    def _written(self, name: str) -> str:
        return (self.fields.groupdict().get(name) or "").lower()

    def _field(self, cells: pa.Array, name: str, default: int = 0) -> Floats:
        if not self._written(name):
            return np.full(1, float(default))
        digits = pc.utf8_slice_codeunits(cells, *self.fields.span(name))
        if "," in self._written(name):
            digits = pc.replace_substring(digits, ",", ".")
        return as_numpy(digits.cast(pa.float64()))


def date_form(shape: str) -> DateForm | None:
    """A shape is a cell with every digit written as 0.

    >>> date_form("00 Jan 0000").read(pa.array(["03 Jan 1970"]))[0]
    array([2.])
    """
    for pattern in _PATTERNS:
        match = pattern.fullmatch(shape)
        if match and match.groupdict().get("name", "may").lower() in MONTHS:
            return DateForm(match)
    return None


def _days(year: Floats, month: Floats, day: Floats) -> Floats:
    # A long column repeats its days, so look each one up once.
    codes, distinct = pd.factorize((year * 10_000 + month * 100 + day).astype(int))
    written = [f"{code // 10_000:04}-{code // 100 % 100:02}-{code % 100:02}" for code in distinct]
    dates = pd.to_datetime(written, format="%Y-%m-%d", errors="coerce").to_numpy()
    days: Floats = (dates - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    return days[codes]
