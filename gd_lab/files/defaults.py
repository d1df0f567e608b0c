"""Which columns make a good x and y, if none are chosen."""

import re
from collections.abc import Sequence

import numpy as np

from gd_core.arrays import Floats
from gd_lab.files.columns import Column

_IDENTIFIER = re.compile(
    r"(?i:(?:.*[\s_.-])?(?:id|index|idx|code)|no\.?|nr\.?|s\.?\s?no\.?|serial no\.?|#|row|rownames"
    r"|obs|order|rk|rank|unnamed.*|zip|番号|번호)|.*[a-z]I[dD]"
)
_TARGET = re.compile(r"(?i)y|target|label|class|outcome|response|survived")
_SAMPLE = 2_000
_SHORTEST_COUNTER = 6  # hours or doses of 1 to 5 are data


def flaws(column: Column, values: Floats, has_header: bool) -> tuple[bool, ...]:
    """What speaks against a column with these values, worst first."""
    sample = values[:: len(values) // _SAMPLE + 1]
    present = sample[np.isfinite(sample)]
    distinct = len(np.unique(present))
    top = values[:_SAMPLE]
    counts = top[0] in (0, 1) and bool((np.diff(top) == 1).all())
    is_index = counts and (len(top) >= _SHORTEST_COUNTER or not column.labels)
    if has_header and column.position == 0 and not column.labels and column.kind == "number":
        # pandas and R write row numbers first and unnamed. A filter or a shuffle breaks their run.
        years = ((top > 1500) & (top < 2200)).all()
        is_index = not years and not (top % 1).any() and len(np.unique(top)) == len(top)
    is_index = is_index or bool(_IDENTIFIER.fullmatch(column.name))
    return distinct < 2, is_index, 2 * len(present) < len(sample), distinct < 4 < len(present) / 4


def is_called_target(column: Column) -> bool:
    return bool(_TARGET.fullmatch(column.name))


def best_y(columns: Sequence[Column]) -> Column:
    """One that is called a target, or else the last good column of numbers."""

    def faults(column: Column) -> tuple[object, ...]:
        is_target = is_called_target(column) and not column.flaws[0]
        return column.name.lower() != "y", not is_target, column.kind == "date", column.flaws

    return min(reversed(columns), key=faults)


def best_x(columns: Sequence[Column]) -> Column:
    """The first good column of values, or else a category."""
    return min(
        columns, key=lambda each: (not each.has_values, each.name.lower() != "x", each.flaws)
    )
