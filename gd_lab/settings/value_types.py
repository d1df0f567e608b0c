"""The types of value that a setting can have, each with its spelling as text."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol

from gd_core import Formula
from gd_core.landscape.parsing import FormulaError
from gd_lab.errors import InputError

# Commas between thousands, as the page prints them. No such number begins with 0, as 0,001 does.
GROUPED = re.compile(r"\s*[-−+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?\s*")


class ValueType(Protocol):
    @property
    def allowed(self) -> str:
        """What may be given, to finish the sentence "… must be"."""

    def parse(self, text: str) -> Any:
        """The value that the text spells. Raises ValueError if it spells none."""

    def spell(self, value: Any) -> str:
        """The text that `parse` turns back into exactly this value."""


@dataclass(frozen=True)
class Choice:
    titles: Mapping[str, str]  # each value, and its title on the page

    @property
    def allowed(self) -> str:
        return f"one of {', '.join(self.titles)}"

    def parse(self, text: str) -> str:
        if text.strip().lower() not in self.titles:
            raise ValueError
        return text.strip().lower()

    def spell(self, value: str) -> str:
        return value


@dataclass(frozen=True)
class Switch:
    off: str = "off"
    on: str = "on"

    @property
    def allowed(self) -> str:
        return f"{self.on} or {self.off}"

    def parse(self, text: str) -> bool:
        return bool([self.off, self.on].index(text.strip().lower()))

    def spell(self, value: bool) -> str:
        return self.on if value else self.off


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    whole: bool = False

    @property
    def allowed(self) -> str:
        if self.whole:
            return f"a whole number from {self.low:,} to {self.high:,}"
        return f"a {'positive ' * (0 < self.low < 1e-9)}number from {self.low:g} to {self.high:g}"

    def parse(self, text: str) -> float:
        if GROUPED.fullmatch(text) and not self.is_ambiguous(text):
            text = text.replace(",", "")
        value = float(text.replace("−", "-"))
        if not self.low <= value <= self.high or (self.whole and value != math.floor(value)):
            raise ValueError
        return int(value) if self.whole else value

    def is_ambiguous(self, text: str) -> bool:
        """Whether a comma could as well be a decimal one: 1,250 is 1.25 in much of the world."""
        one_mark = text.count(",") == 1 and "." not in text
        return not self.whole and one_mark and bool(GROUPED.fullmatch(text))

    def spell(self, value: float) -> str:
        return str(value).removesuffix(".0")


@dataclass(frozen=True)
class Numbers:
    """Several numbers, perhaps in brackets. Every comma ends a number, so 1,000 is 1 and 0."""

    allowed: str
    fewest: int
    most: int

    def parse(self, text: str) -> tuple[float, ...]:
        if (text := text.strip())[:1] + text[-1:] in ("()", "[]"):
            text = text[1:-1]
            if 0 < text.count(", ") < text.count(","):  # (1,5, 2,5) is not meant as four numbers
                raise ValueError
        values = tuple(Number(-1e100, 1e100).parse(part) for part in text.split(","))
        if not self.fewest <= len(values) <= self.most:
            raise ValueError
        return values

    def spell(self, value: tuple[float, ...]) -> str:
        return ",".join(str(float(part)).removesuffix(".0") for part in value)


@dataclass(frozen=True)
class Ranges(Numbers):
    """A low and a high end for each axis, far enough apart to draw between them."""

    def parse(self, text: str) -> tuple[float, ...]:
        ends = super().parse(text)
        pairs = zip(ends[::2], ends[1::2], strict=True)
        if any(high - low < 1e-9 * max(abs(low), abs(high), 1e-20) for low, high in pairs):
            raise ValueError
        return ends


formula_of = lru_cache(maxsize=64)(Formula)


@dataclass(frozen=True)
class FormulaText:
    allowed: str = "a formula in x, or in x and y, like x^2 + 3y^2"

    def parse(self, text: str) -> str:
        try:
            formula_of(text)
        except FormulaError as error:
            before, after = text[: error.place][-20:], text[error.place :][:20]
            raise InputError(f"{error} The place is marked in “{before}▸{after}”.") from None
        return " ".join(text.split())

    def spell(self, value: str) -> str:
        return value


@dataclass(frozen=True)
class Encoding:
    allowed: str = "the name of an encoding, such as utf-8, cp1251 or gbk"

    def parse(self, text: str) -> str:
        try:
            b"x".decode(text.strip(), "replace")
        except LookupError:
            raise ValueError from None
        return text.strip()

    def spell(self, value: str) -> str:
        return value


@dataclass(frozen=True)
class Text:
    longest: int = 1000

    @property
    def allowed(self) -> str:
        return f"text of at most {self.longest:,} characters"

    def parse(self, text: str) -> str:
        if len(text) > self.longest:
            raise ValueError
        return text

    def spell(self, value: str) -> str:
        return value
