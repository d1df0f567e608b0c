"""Statements about runs that can be checked, such as `cost@0 = 54.5` or `run1.cost < run2.cost`."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import get_args

import numpy as np

from gd_core.objective import Outcome
from gd_lab.errors import InputError
from gd_lab.lessons.measures import MEASURES, OF_A_FORMULA, VECTORS, Measure
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.landscape import FormulaRun
from gd_lab.text.numbers import number

Played = Experiment | FormulaRun

ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
WORDS = {"<": "under ", "<=": "at most ", ">": "over ", ">=": "at least ", "=": ""}
_QUANTITY = re.compile(r"(?:run([1-9])\.)?([a-z_]+)(\d{0,2})(?:@(\d{1,9}))?")
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d{1,2})?")


@dataclass(frozen=True)
class Quantity:
    """A measure of one run: at its end, or at the last recorded step up to `step`."""

    run: int  # counted from 0
    name: str
    coefficient: int | None
    step: int | None

    @property
    def measure(self) -> Measure:
        return (MEASURES | VECTORS | OF_A_FORMULA)[self.name]

    @property
    def label(self) -> str:
        which = "" if self.coefficient is None else self.coefficient
        when = {None: "", 0: " at the start"}.get(self.step, f" at step {self.step}")
        return f"{self.measure.label}{which}{when}"

    def of(self, runs: Sequence[Played]) -> float | str:
        run = runs[self.run]
        values = np.asarray(self.measure.of(run))
        if self.coefficient is not None:
            if self.coefficient >= run.problem.d:
                raise InputError(f"This model has no {self.name}{self.coefficient}.")
            values = values[..., self.coefficient]
        if values.ndim:
            values = values[slice(None) if self.step is None else run.record.steps <= self.step][-1]
        return str(values) if self.name == "outcome" else float(values)

    def said(self, runs: Sequence[Played]) -> str:
        value = self.of(runs)
        if isinstance(value, str):
            return value
        if not np.isfinite(value):
            return "more than this run has" if self.name == "arrival" else "undefined"
        return number(value) + self.measure.unit


@dataclass(frozen=True)
class Claim:
    text: str
    left: Quantity
    relation: str
    right: Quantity | Decimal | str

    def holds(self, runs: Sequence[Played]) -> bool:
        """A number is equal to whatever rounds to its digits."""
        left = self.left.of(runs)
        right = self.right.of(runs) if isinstance(self.right, Quantity) else self.right
        if isinstance(left, str) or isinstance(right, str):
            return left == right
        if self.relation != "=":
            return bool(ORDERS[self.relation](left, float(right)))
        if isinstance(right, Decimal):
            return bool(abs(left - float(right)) <= 0.5 * 10.0 ** int(right.as_tuple().exponent))
        return bool(np.isclose(left, right, rtol=1e-9, atol=0))

    def found(self, runs: Sequence[Played]) -> str:
        return f"{self.left.label} is {self.left.said(runs)}"

    def wanted(self, runs: Sequence[Played]) -> str:
        if isinstance(self.right, Quantity):
            return WORDS[self.relation] + self.right.said(runs)
        return f"{WORDS[self.relation]}{self.right}{self.left.measure.unit}".replace("-", "−")


def parse(text: str, runs: int, on_a_formula: bool = False) -> Claim:
    """The claim that the text makes about so many runs."""
    parts = [part.strip() for part in re.split(r"([<>]=?|=)", text)]
    if len(parts) != 3:
        raise InputError(f"“{text}” must be one comparison, like “cost < 1.2”.")
    left, relation, right = _quantity(parts[0], runs, on_a_formula), parts[1], parts[2]
    if left.name == "outcome":
        if relation != "=" or right not in get_args(Outcome):
            raise InputError(f"“{text}”: outcome can only = {', '.join(get_args(Outcome))}.")
        return Claim(text, left, relation, right)
    other = Decimal(right) if _NUMBER.fullmatch(right) else _quantity(right, runs, on_a_formula)
    return Claim(text, left, relation, other)


def _quantity(text: str, runs: int, on_a_formula: bool) -> Quantity:
    match = _QUANTITY.fullmatch(text)
    measures, vectors = (OF_A_FORMULA, {}) if on_a_formula else (MEASURES, VECTORS)
    if not match or match[2] not in (vectors if match[3] else measures):
        names = ", ".join([*measures, *(f"{name}0" for name in vectors)])
        raise InputError(f"“{text}” is not a measure. These are: {names}.")
    run, coefficient, step = (int(match[i]) if match[i] else None for i in (1, 3, 4))
    if (run or 1) > runs:
        raise InputError(f"“{text}” names run {run}, but the last is run {runs}.")
    return Quantity((run or 1) - 1, match[2], coefficient, step)
