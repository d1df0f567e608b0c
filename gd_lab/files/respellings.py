"""Forms that only a whole column shows. Each is rewritten to one that a cell shows by itself.

1. A unit that most of its numbers carry is dropped.
2. 20210325 is a day under a name such as `date`, and 202103 a month if the run passes a new year.
3. 2011-12 is a school year if every cell spans two years, and Jan-30 a day if the month repeats.
4. 59:30 beside 1:02:10 is under an hour.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gd_lab.files.cells import DATE, NUMBER, TIME, WORD, Cells, parse
from gd_lab.files.numbers import WITH_UNIT

NAMES_A_DATE = re.compile(r"(?i)(?:.*[ _])?(?:date|day|datum|fecha|yyyymmdd|日付|年月日|날짜|일자)")
_SAMPLE = 200


@dataclass(frozen=True)
class Respelling:
    steps: tuple[tuple[str, str], ...] = ()  # a pattern, and what replaces it
    note: str = ""
    unit: str | None = None

    def parse(self, text: pa.Array) -> Cells:
        respelled = text
        for pattern, replacement in self.steps:
            respelled = pc.replace_substring_regex(respelled, rf"^\s*{pattern}\s*$", replacement)
        return replace(parse(respelled), text=text)


_DAYS = Respelling(((r"(\d{4})(\d\d)(\d\d)", r"\1-\2-\3"),), "20210325 is a date")
_MONTHS = Respelling(
    (
        (r"(\d{4})\.1", r"\1-10"),  # a spreadsheet drops the last zero of October
        (r"(\d{4})\.?(\d\d)", r"\1-\2"),
        (r"(\d\d?)\.(\d{4})", r"\2-\1"),
    ),
    "the numbers are months",
)
_SCHOOL_YEARS = Respelling(((r"(\d{4})[-/–]\d\d", r"\1"),), "two years count as the first")
_MINUTES = Respelling(((r"(\d+:\d\d(?:\.\d+)?)", r"0:\1"),), "59:30 is minutes and seconds")
NO_YEAR = Respelling(((r"(\pL+\.?[-/]\d\d)", r"\1 of no year"),), "Jan-30 is a day with no year")


def without_unit(cells: Cells) -> tuple[Respelling, Cells]:
    """The cells of a column, less a unit that most of its numbers are written with."""
    step = len(cells.text) // _SAMPLE + 1
    kinds = cells.kinds[::step]
    words = (cells.text[step * at].as_py().strip() for at in np.flatnonzero(kinds == WORD))
    units = Counter(match[1].strip() for word in words if (match := WITH_UNIT.fullmatch(word)))
    for unit, count in units.most_common(1):
        if count > max(1, (units.total() + np.count_nonzero(kinds == NUMBER)) / 2):
            spelling = Respelling(((rf"(.*\d)\s?\Q{unit}\E", r"\1"),), unit=unit)
            return spelling, spelling.parse(cells.text)
    return Respelling(), cells


def respelling(name: str, cells: Cells) -> Respelling | None:
    """The other way to read the cells of a column, if their run speaks for one."""
    top = cells.text[:_SAMPLE].filter(cells.kinds[:_SAMPLE] >= NUMBER)
    text = pc.utf8_trim_whitespace(top).unique()
    written: list[str] = text.to_pylist()

    def all_like(pattern: str) -> bool:
        return len(written) > 1 and all(re.fullmatch(pattern, cell) for cell in written)

    if NAMES_A_DATE.fullmatch(name) and all_like(r"(1[6-9]|2[01])\d\d[01]\d[0-3]\d"):
        return _DAYS
    if all_like(r"[12]\d{3}(\.?[01]\d|\.1)|\d\d?\.[12]\d{3}"):
        steps = np.abs(np.diff(_MONTHS.parse(text).first))
        years = {max(re.findall(r"\d{1,4}", cell), key=len) for cell in written}
        return _MONTHS if len(years) > 1 and steps.min() > 0 and np.median(steps) <= 92 else None
    if all_like(r"\d{4}[-/–]\d\d"):
        spans = all((int(cell[:4]) + 1) % 100 == int(cell[-2:]) for cell in written)
        return _SCHOOL_YEARS if spans else None
    if all_like(r"[^\W\d]+\.?[-/](0[1-9]|[12]\d|3[01])") and DATE in cells.kinds:
        same_month = [a[:3] == b[:3] for a, b in pairwise(written)]
        return NO_YEAR if np.mean(same_month) >= 0.5 else None
    if TIME in cells.kinds[:_SAMPLE] and {cell.count(":") for cell in written} == {1, 2}:
        # 59:30 beside 1:02:10 is under an hour, but 23:00 beside 24:00:00 is not.
        hours, short = parse(text).first, np.array([cell.count(":") == 1 for cell in written])
        return _MINUTES if np.median(hours[short]) > 8 * np.median(hours[~short]) else None
    return None
