"""A column of the table: what it holds, and which of its two readings is meant.

1. Its kind is that of most of its cells. Text with a few values that repeat is a category.
2. A cell that allows only one reading settles it, and other columns in doubt follow.
3. Among whole hundreds, the mark in 1,395 or 1.395 groups thousands. Otherwise a lone dot is a
   decimal point, unless the numbers look like German sums of money. What is left open is asked.
4. A number of nines that lies far from all the others stands for a missing value.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gd_core.arrays import Floats
from gd_lab.errors import InputError
from gd_lab.feature import Kind
from gd_lab.files.cells import DATE, MISSING, NUMBER, TIME, WORD, Cells
from gd_lab.files.grid import as_numpy
from gd_lab.files.numbers import CURRENCY
from gd_lab.files.respellings import NAMES_A_DATE, NO_YEAR, Respelling

CHOICES = {"decimal": ("point", "comma"), "dates": ("day-first", "month-first")}
KINDS: dict[Kind, int] = {"number": NUMBER, "date": DATE, "time": TIME}  # and that of its cells
MAX_CATEGORIES = 12
_SERIAL_OF_1970 = 25_569  # a spreadsheet counts days from 1900
_CENTURY = 36_525


class Ambiguous(InputError):
    """The file can be read in two ways. `choices` maps a label to the settings that answer so."""

    def __init__(self, question: str, choices: Mapping[str, Mapping[str, Any]]) -> None:
        super().__init__(question, choices)
        self.question, self.choices = question, choices

    def __str__(self) -> str:
        answers = []
        for label, settings in self.choices.items():
            for name, value in settings.items():
                values = value if isinstance(value, tuple) else (value,)
                answers.append(" ".join([*(f"--{name} {each}" for each in values), f"({label})"]))
        return f"{self.question} Add {' or '.join(answers)}."


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    position: int
    labels: tuple[str, ...]  # the header's cells over this column; any of them chooses it
    cells: Cells = field(repr=False)
    spelling: Respelling
    kind: Kind = "text"
    why_not: str | None = None  # why it cannot be an x
    choice: str | None = None  # the reading that the file speaks for
    proven: bool = False  # a cell of its own allows no other reading
    origin: float = 0  # the number that stands for 1970-01-01
    latest: float = np.inf  # a later date with a two-digit year is of the century before
    codes: tuple[float, ...] = ()  # numbers that stand for a missing value
    flaws: tuple[bool, ...] = ()  # what speaks against it as a default, worst first

    @property
    def has_values(self) -> bool:
        return self.kind in KINDS

    @property
    def setting(self) -> str:
        return "decimal" if self.kind == "number" else "dates"

    def reading(self, settings: Mapping[str, str | None]) -> str | None:
        return self.choice if self.proven else settings.get(self.setting) or self.choice

    def values(self, choice: str | None, cells: Cells | None = None) -> Floats:
        """Of its own cells, or of others written like them. NaN for none, or for an open doubt."""
        cells = cells or self.cells
        first, second = cells.first, cells.second
        if choice is None:
            values = np.where(np.abs(first - second) > 0, np.nan, np.fmax(first, second))
        else:
            values, other = (first, second) if choice in ("point", "day-first") else (second, first)
            if self.kind == "number" and (np.isnan(values) > np.isnan(other)).any():
                values = np.where(np.isnan(values), other, values)
        own = cells.kinds == KINDS[self.kind]
        if self.origin:
            values, own = values - self.origin * (cells.kinds == NUMBER), cells.kinds >= NUMBER
        if self.latest < np.inf:
            values = values - _CENTURY * (values > self.latest)
        return values if (own | (cells.kinds <= WORD)).all() else np.where(own, values, np.nan)

    def guess(self) -> Floats:
        """Some reading, for rough judgements."""
        return self.values(self.choice or CHOICES[self.setting][0])

    def words(self) -> pa.Array:
        """The values of a category, with null for a missing one. None can be a group's name."""
        text = pc.utf8_trim_whitespace(self.cells.text)
        if (named := self.cells.kinds > MISSING).all():
            return text
        named |= as_numpy(pc.is_in(text, pa.array(["None", "none"])))
        return pc.if_else(named, text, None)

    def question(self) -> Ambiguous | None:
        """What must be asked, if a cell has two readings."""
        first, second = self.cells.first, self.cells.second
        differ = ((first < second) | (first > second)) & (self.cells.kinds == KINDS[self.kind])
        if not differ.any():
            return None
        at = int(differ.argmax())
        example, choices = self.cells.text[at].as_py().strip(), {}
        for choice in CHOICES[self.setting]:
            value = self.values(choice)[at]
            meant = f"{value:g}"
            if self.kind == "date":
                day = np.datetime64(int(np.floor(value)), "D").item()
                meant = f"{day.day} {day:%B %Y}"
            choices[f"{example} is {meant}"] = {self.setting: choice}
        which = "Which comes first, day or month?"
        if self.kind == "number":
            which = "Is the decimal mark a point or a comma?"
        return Ambiguous(f"In “{self.name}”, {example} can be read in two ways. {which}", choices)

    def notes(self) -> Iterator[str]:
        """What was guessed about its cells."""
        if self.spelling.note:
            yield self.spelling.note
        if self.origin:
            yield "the numbers are a spreadsheet's dates"
        if self.kind == "date" and re.match(r"\d\d?\D\d\d?\D\d\d\b", self.cells.text[0].as_py()):
            yield "the last two digits of a date are its year"
        if self.kind == "time":
            yield "a time counts in its first field: 1:30 is 1.5"
        if self.choice and not self.proven and (question := self.question()):
            for label, answer in question.choices.items():
                if self.choice in answer.values():
                    yield f"{label}, unless you choose otherwise"


def typed(column: Column) -> Column:
    """The column with its kind, and with the reading that its own cells prove."""
    cells = column.cells
    counts = {kind: np.count_nonzero(cells.kinds == code) for kind, code in KINDS.items()}
    if np.count_nonzero(cells.kinds == WORD) > max(counts.values()):
        return _textual(column)
    column = replace(column, kind=max(counts, key=counts.__getitem__))

    own = cells.kinds == KINDS[column.kind]
    first, second = own & np.isfinite(cells.first), own & np.isfinite(cells.second)
    proofs = [(first & ~second).any(), (second & ~first).any()]
    if sum(proofs) == 1:
        column = replace(column, choice=CHOICES[column.setting][proofs.index(True)], proven=True)
    is_date = column.kind == "date" or NAMES_A_DATE.fullmatch(column.name)
    return _with_calendar(column) if is_date else column


def _with_calendar(column: Column) -> Column:
    """A spreadsheet's count of days is dates, and two-digit years make one run."""
    values = column.guess()
    values = values[np.isfinite(values)]
    if len(values) and column.kind == "number":
        if 30_000 <= values.min() <= values.max() <= 60_000:
            return replace(column, kind="date", origin=_SERIAL_OF_1970, choice="day-first")
    elif len(values) and column.kind == "date" and 0.98 < np.ptp(values) / _CENTURY < 1:
        days = np.unique(values)  # they may run across the break in two-digit years
        short = not re.search(r"\d{4}", column.cells.text[0].as_py())
        if short and np.diff(days).max() > 0.1 * _CENTURY:
            return replace(column, latest=days[np.diff(days).argmax()] + 366)
    return column


def _textual(column: Column) -> Column:
    words = column.words().drop_null()
    count = len(words.unique())
    holds = f"holds text, such as “{words[0].as_py()[:40]}”,"
    if column.spelling is NO_YEAR:
        why_not = f"holds days with no year, such as “{words[0].as_py()[:40]}”"
    elif count > MAX_CATEGORIES:
        why_not = f"{holds} with {count:,} different values; the most is {MAX_CATEGORIES}"
    elif count == len(words):
        why_not = f"{holds} and no two rows have the same"
    elif count == 1:
        why_not = f"{holds} and every row has the same"
    else:
        return replace(column, kind="category")
    return replace(column, why_not=why_not)


def settled(columns: Sequence[Column], separator: str | None) -> list[Column]:
    """Give each column that proves no reading the one that the file speaks for, if it does."""
    # The points of a sheet's number cells are ours, and say nothing of its text.
    shown = {column.choice for column in columns if column.proven} - {not separator and "point"}
    result = []
    for column in columns:
        if column.has_values and not column.choice:
            others = [choice for choice in CHOICES[column.setting] if choice in shown]
            choice = others[0] if len(others) == 1 else None
            if column.kind == "number" and not choice:
                choice = _likely_mark(column.cells, separator == ";" or bool(others))
            column = replace(column, choice=choice)
        result.append(column)
    return result


def _likely_mark(cells: Cells, commas_likely: bool) -> str | None:
    """For numbers such as 1,395 or 1.395, of which either reading is possible."""
    first, second = np.abs(cells.first), np.abs(cells.second)
    is_open = (first < second) | (first > second)
    if not is_open.any():
        return None if commas_likely else "point"
    dotted = (first < second).any()
    small, whole = np.minimum(first, second)[is_open], first[first == second]
    if len(whole) and np.median(whole) > max(99, 10 * np.median(small)):
        return "comma" if dotted else "point"
    money = re.search(CURRENCY, cells.text[int(is_open.argmax())].as_py())
    round_sums = small.min() >= 10 and (np.rint(small * 1000) % 100 == 0).all()
    doubtful = commas_likely or money or round_sums or whole.max(initial=0) > 10 * small.max()
    return "point" if dotted and not doubtful else None


def missing_codes(values: Floats, declared: set[float]) -> tuple[float, ...]:
    """Numbers such as -999 that the file calls missing, or that lie far from all the others."""
    codes = {code for code in declared if code in values}
    for farthest in (np.fmin, np.fmin, np.fmax):  # a file may have both -9999 and -999
        code = float(farthest.reduce(values, initial=0))
        if re.fullmatch(r"-99+(\.9+)?|999+(\.9)?", f"{code:.12g}"):
            rest = values[(values != code) & np.isfinite(values)]
            if _lies_far(code, rest):
                codes.add(code)
                values = rest
    return tuple(sorted(codes))


def _lies_far(code: float, rest: Floats) -> bool:
    """999 is a usual price, so it must lie much farther off than -999."""
    if code > 0:
        return len(rest) > 2 and bool(code - rest.max() > 10 * np.abs(rest).max() > 0)
    if len(rest) < 2:
        return False
    return bool((code <= -999 and rest.min() >= 0) or rest.min() - code > 3 * np.ptp(rest) > 0)
