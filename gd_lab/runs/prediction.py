"""What a straight-line run predicts, beside what the exact fit does."""

from datetime import date

import numpy as np

from gd_lab.errors import InputError
from gd_lab.runs.experiment import Experiment
from gd_lab.settings.value_types import Number

DAY_ZERO = date(1970, 1, 1)  # a date in the data is a count of days since this one
X = Number(-1e100, 1e100)


def at(run: Experiment, text: str | None) -> list[tuple[float, float, float]]:
    """x, this run's ŷ and the exact ŷ: at the given x, or near both ends of the data."""
    dated = run.study.data.x_is_date
    low, high = run.study.x_span.tolist()
    digits = 0 if dated else -int(np.floor(np.log10(high - low or 1.0)))
    xs = [_parsed(text, dated)] if text else [round(low, digits), round(high, digits)]
    ours, exact = run.theta.tolist(), run.problem.fit.theta.tolist()
    return [(x, ours[0] + ours[1] * x, exact[0] + exact[1] * x) for x in xs]


def _parsed(text: str, dated: bool) -> float:
    try:
        return (date.fromisoformat(text.strip()) - DAY_ZERO).days if dated else X.parse(text)
    except ValueError:
        allowed = "a date like 2024-12-31" if dated else X.allowed
        raise InputError(f"at must be {allowed}, not “{text[:40]}”.") from None
