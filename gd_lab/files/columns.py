"""A column of the table, and the question that it raises if it can be read in two ways."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pyarrow as pa

from gd_lab.errors import InputError
from gd_lab.files.cells import DATE, NUMBER, WORD, Cells
from gd_lab.files.dates import SHORT_YEAR, days_from_codes, unwrapped
from gd_lab.files.grid import Floats, Indices
from gd_lab.files.numbers import COMMA, OPEN_COMMA, OPEN_POINT, POINT, SILENT

CHOICES = {"decimal": ("point", "comma"), "dates": ("day-first", "month-first")}
_LONGEST_EXAMPLE = 40
_NAMES_A_DATE = re.compile(r"(?i)(?:.*[ _])?(?:date|datum|fecha|yyyymmdd|日付|年月日|날짜|일자)")


class Ambiguous(InputError):
    """A chosen column has two readings. `choices` maps each value of `setting` to a label."""

    def __init__(self, setting: str, question: str, choices: dict[str, str]) -> None:
        super().__init__(setting, question, choices)
        self.setting, self.question, self.choices = setting, question, choices

    def __str__(self) -> str:
        flags = (f"--{self.setting} {value} ({label})" for value, label in self.choices.items())
        return f"{self.question} Add {' or '.join(flags)}."


@dataclass(frozen=True, eq=False)
class Doubt:
    """Two readings of a column, by the value of a setting. The rest of the file may favour one."""

    setting: str
    readings: dict[str, Floats]
    favoured: str | None = None


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    position: int
    kind: Literal["number", "date", "text"]
    # The header's cells over this column. Any of them chooses it.
    labels: tuple[str, ...] = ()
    # Numbers or days, with NaN for none. A column in doubt has its readings instead.
    values: Floats | None = field(default=None, repr=False)
    doubt: Doubt | None = field(default=None, repr=False)
    text: pa.ChunkedArray | None = field(default=None, repr=False)
    example_row: int = 0
    # Rows where a cell holds something, though no value.
    unreadable: Indices = field(default_factory=lambda: np.empty(0, np.intp), repr=False)

    @property
    def nbytes(self) -> int:
        readings = self.doubt.readings.values() if self.doubt else ()
        held = [self.values, self.text, self.unreadable, *readings]
        return sum(array.nbytes for array in held if array is not None)

    def read(self, decimal: str | None = None, dates: str | None = None) -> Floats | None:
        """The values under these settings. None for text, and for a doubt that they leave open."""
        if not self.doubt:
            return self.values
        choice = (decimal if self.doubt.setting == "decimal" else dates) or self.doubt.favoured
        return self.doubt.readings.get(choice or "")

    def guess(self) -> Floats:
        """Some reading of a column of numbers or dates, for rough judgements."""
        unsettled = self.doubt and not self.doubt.favoured
        values = self.read("point", "day-first") if unsettled else self.read()
        assert values is not None
        return values

    def example(self) -> str:
        """A cell, as written, that shows why the column is text or in doubt."""
        assert self.text is not None
        return str(self.text[self.example_row].as_py().strip()[:_LONGEST_EXAMPLE])

    def question(self) -> Ambiguous:
        assert self.doubt
        example = self.example()
        labels = {}
        for choice, values in self.doubt.readings.items():
            value = values[self.example_row]
            if self.kind == "date":
                day = np.datetime64(int(np.floor(value)), "D").item()
                labels[choice] = f"{example} is {day.day} {day:%B %Y}"
            else:
                labels[choice] = f"{example} is {value:g}"
        which = "Which comes first, day or month?"
        if self.kind == "number":
            which = "Is the decimal mark a point or a comma?"
        question = f"In “{self.name}”, {example} can be read in two ways. {which}"
        return Ambiguous(self.doubt.setting, question, labels)


def make_columns(blanks: Sequence[Column], cells: Sequence[Cells], typed: bool) -> list[Column]:
    """Fill named columns from their cells, letting each settle the doubts of the others.

    The numbers of a workbook are `typed`: their points are ours, and say nothing of its text.
    """
    made = [_make(blank, column) for blank, column in zip(blanks, cells, strict=True)]
    shown = set().union(*(evidence for _, evidence in made)) - ({"point"} if typed else set())
    columns = []
    for column, _ in made:
        if doubt := column.doubt:
            choices = shown & set(doubt.readings)
            # Where the file shows both marks, even a lone dot is in doubt.
            favoured = min(choices) if len(choices) == 1 else None if choices else doubt.favoured
            column = replace(column, doubt=replace(doubt, favoured=favoured))
        columns.append(column)
    return columns


def _make(blank: Column, cells: Cells) -> tuple[Column, set[str]]:
    """The column, and the choices that its own cells prove."""
    words, numbers, dates = (np.count_nonzero(cells.kinds == k) for k in (WORD, NUMBER, DATE))
    if words > max(numbers, dates):
        example = int((cells.kinds == WORD).argmax())
        return replace(blank, text=cells.text, example_row=example), set()
    kind = DATE if dates > numbers else NUMBER
    own = cells.kinds == kind
    values = np.where(own, cells.values, np.nan) if numbers and dates else cells.values
    values, doubt, shown = _dates(cells, values) if kind == DATE else _numbers(cells, values)
    unreadable = np.flatnonzero((cells.kinds >= WORD) & np.isnan(values))
    column = replace(blank, kind="date" if kind == DATE else "number", unreadable=unreadable)
    if doubt:
        one, other = doubt.readings.values()
        example = int((np.abs(one - other) > 0).argmax())
        return replace(column, doubt=doubt, text=cells.text, example_row=example), shown
    named_date = kind == NUMBER and _NAMES_A_DATE.fullmatch(blank.name)
    if named_date and (days := days_from_codes(values)) is not None:
        return replace(column, kind="date", values=days), shown
    return replace(column, values=values), shown


def _numbers(cells: Cells, values: Floats) -> tuple[Floats, Doubt | None, set[str]]:
    marks = {"point": POINT, "comma": COMMA}
    shown = {choice for choice, mark in marks.items() if (cells.marks == mark).any()}
    grouped = {"point": cells.marks == OPEN_COMMA, "comma": cells.marks == OPEN_POINT}

    def reading(choice: str) -> Floats:
        if not grouped[choice].any():
            return values
        scaled = values.copy()
        scaled[grouped[choice]] = np.rint(values[grouped[choice]] * 1000)
        return scaled

    if len(shown) == 1:
        return reading(*shown), None, shown
    if not (cells.marks >= OPEN_POINT).any():
        return values, None, shown
    # A lone dot is a decimal point, but among whole hundreds, 950 and 1.050, it hardly is.
    hundreds = (cells.marks == SILENT) & (np.abs(values) >= 100) & (np.abs(values) < 1000)
    favoured = None if grouped["point"].any() or hundreds.any() else "point"
    readings = {choice: reading(choice) for choice in marks}
    return values, Doubt("decimal", readings, favoured), shown


def _dates(cells: Cells, day_first: Floats) -> tuple[Floats, Doubt | None, set[str]]:
    month_first = np.where(cells.kinds == DATE, cells.month_first, np.nan)
    if (cells.marks == SHORT_YEAR).any():
        day_first, month_first = unwrapped(day_first), unwrapped(month_first)
    readings = {"day-first": day_first, "month-first": month_first}
    by_day, by_month = np.isfinite(day_first), np.isfinite(month_first)
    proofs = {"day-first": by_day & ~by_month, "month-first": by_month & ~by_day}
    shown = {choice for choice, proof in proofs.items() if proof.any()}
    if len(shown) == 1:
        return readings[min(shown)], None, shown
    if not (by_day & by_month & (day_first != month_first)).any():
        return np.fmax(day_first, month_first), None, shown
    return day_first, Doubt("dates", readings), shown
