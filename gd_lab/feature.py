"""A chosen x, and how its values are written. Built-in data needs no file reader for this."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from gd_lab.errors import InputError

MAX_FEATURES = 50  # columns of x

Kind = Literal["number", "date", "time", "category", "text"]


@dataclass(frozen=True)
class Feature:
    name: str
    kind: Kind = "number"
    unit: str | None = None
    values: tuple[str, ...] = ()  # of a category, in sorted order
    read: Callable[[str], float] = float  # gives NaN or a ValueError for text that is no value
    show: Callable[[float], str] = "{:.12g}".format

    def parse(self, text: str) -> tuple[float, ...]:
        """The numbers in x for a value, typed as the file writes it.

        >>> Feature("size", "category", values=("L", "M", "S")).parse("M")
        (1.0, 0.0)
        """
        text = text.strip()
        if self.kind == "category":
            if text not in self.values:
                raise InputError(f"“{self.name}” must be one of {', '.join(self.values)}.")
            return tuple(float(text == value) for value in self.values[1:])
        try:
            number = self.read(text.replace("−", "-"))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise InputError(f"“{text}” is not a {self.kind}, as “{self.name}” writes one.")
        return (number,)
