"""A chosen column as a `Feature`, which takes and shows values as the file writes them."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from gd_lab.feature import Feature
from gd_lab.files.columns import Column

_DAY_AND_MONTH = re.compile(r"\d\d?([-/.])\d\d?[-/.]\d\d")


def feature_of(column: Column, choice: str | None, example: str) -> Feature:
    """`example` is a cell of the column, and `choice` the way that it is read."""
    unit = column.spelling.unit
    if column.kind == "date":
        form = "%Y-%m-%d"
        if choice and (match := _DAY_AND_MONTH.match(example)) and not column.spelling.steps:
            form = match[1].join(
                ["%d", "%m", "%Y"] if choice == "day-first" else ["%m", "%d", "%Y"]
            )
        show, unit = partial(_date, form), "days"
    elif column.kind == "time":
        fields = 3 if column.spelling.steps else example.count(":") + 1
        on_a_clock = fields == 3 or re.search(r"[^\W\d]", example)
        unit = "hours" if on_a_clock else "minutes" if re.search("[.,]", example) else None
        show = partial(_time, fields)
    else:
        show = partial(_number, "," if choice == "comma" else ".")
    # A study outlives its table, so it must not hold on to the cells.
    empty = replace(column, cells=column.spelling.parse(pa.array([example])))
    return Feature(column.name, column.kind, unit, (), partial(_read, empty, choice), show)


def _read(column: Column, choice: str | None, text: str) -> float:
    return float(column.values(choice, column.spelling.parse(pa.array([text])))[0])


def _number(mark: str, value: float) -> str:
    return f"{value:.12g}".replace(".", mark)


def _date(form: str, days: float) -> str:
    moment = np.datetime64(round(days * 86_400), "s").item()
    if isinstance(moment, int):  # outside the years 1 to 9999
        return f"day {days:.6g}"
    return f"{moment:{form} %H:%M:%S}".removesuffix(":00").removesuffix(" 00:00")


def _time(fields: int, value: float) -> str:
    """
    >>> _time(3, 25 / 60), _time(2, 1 + 2.5 / 60)
    ('0:25:00', '1:02.5')
    """
    first, last = divmod(round(abs(value) * 60 ** (fields - 1), 3), 60)
    start = f"{first // 60:.0f}:{first % 60:02.0f}" if fields == 3 else f"{first:.0f}"
    return "-" * int(value < 0) + f"{start}:{last:06.3f}".rstrip("0").rstrip(".")
