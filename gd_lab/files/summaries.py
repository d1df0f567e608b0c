"""Rows that sum up other rows.

1. A first or last row that is called a total is one.
2. Any other row called Total, Mean, Max or the like is a summary if its figures bear that out.
3. A row with no such label that adds up in every column may do so by chance, so the user is asked,
   unless it has a name and ends many rows.
4. The user is also asked about a row or two under the last summary.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from gd_core.arrays import Floats, Ints
from gd_lab.files.cells import WORD
from gd_lab.files.columns import Column

_TOTAL = (
    r"(grand |sub-? ?)?(totals?|totale|totaal|totaux)|sum|summe|gesamt|insgesamt|suma|soma|somme"
    r"|all|overall|world|razem|toplam|итого|всего|合\s*計|合\s*计|総計|总计|小計|小计|計|총계|합계|소계"
)
_STATISTICS: dict[str, Callable[[Floats], float]] = {
    rf"{_TOTAL}|.+ total|total .+|[QH][1-4]( \d+)?": np.sum,
    "(.+ )?(mean|average)|avg|mittel(wert)?|durchschnitt|moyenne|m[eé]dia|平均|평균": np.mean,
    "median": np.median,
    "min(imum)?": np.min,
    "max(imum)?": np.max,
    "sd|std.*": lambda group: group.std(ddof=1),
    "count": len,
}
_LABEL = r"(?i)^\s*({})\s*(\(.*\))?[:.*]?\s*$"
_SHORT = 500  # in a longer table, only labelled rows and the two ends are looked at
_FOOT = 10  # the most rows of statistics under a table
_STRAYS = 2  # rows under a summary, which may be more of its kind
_BY_CHANCE = 5  # a row may happen to be the sum of fewer rows than this


@dataclass
class Summaries:
    """Indices of data rows."""

    certain: list[int] = field(default_factory=list)
    doubtful: list[int] = field(default_factory=list)
    unproven: list[int] = field(default_factory=list)  # labelled, but the figures say otherwise


def find_summaries(columns: Sequence[Column], numeric: Sequence[Floats]) -> Summaries:
    """`numeric` has the values of those columns that hold numbers."""
    found, count = Summaries(), len(columns[0].cells.text)
    if not numeric or count < 3:
        return found
    labels = _labels(columns, count)
    has_names = not all(column.has_values for column in columns)
    last = next((at for at in reversed(range(count)) if at not in labels), 0)
    ends = {0, *range(max(last, count - _FOOT), count)}
    plain, since = np.ones(count, bool), 0
    for at in sorted({*ends, *labels, *range(count if has_names and count <= _SHORT else 0)}):
        # A row may sum up the rows since the last label or, at either end, all the others.
        groups = [np.arange(since, at)] if since else []
        if at in ends or not since:
            groups.append(np.flatnonzero(plain[:at]) if at else np.arange(1, last + 1))
        label = labels.get(at)
        if label and at in ends and _is_called(_TOTAL, label):
            found.certain.append(at)
        elif label:
            borne_out = any(_bears_out(label, numeric, at, group) for group in groups)
            (found.certain if borne_out else found.unproven).append(at)
        elif size := max(len(group) * _adds_up(numeric, at, group) for group in groups):
            (found.certain if has_names and size >= _BY_CHANCE else found.doubtful).append(at)
        else:
            continue
        since, plain[at] = at + 1, at in found.unproven[-1:]

    # A label that fails on most of its rows is a category, such as a grade of Average.
    uses, failures = Counter(labels.values()), Counter(labels[at] for at in found.unproven)
    categories = {label for label in failures if 2 * failures[label] >= uses[label] > 1}
    found.certain = [at for at in found.certain if labels.get(at) not in categories]
    found.unproven = [at for at in found.unproven if labels[at] not in categories]
    if (end := max(found.certain, default=0)) and count - end <= _STRAYS + 1:
        found.doubtful = sorted({*found.doubtful, *range(end + 1, count)})
    return found


def _labels(columns: Sequence[Column], count: int) -> dict[int, str]:
    """The rows that are called a summary. Labels that fill a column, as Q1 to Q4 may, are names."""
    found: dict[int, str] = {}
    for column in columns:
        if WORD not in column.cells.kinds:
            continue
        text = column.cells.text.dictionary_encode()
        for pattern, most in ((_TOTAL, count), ("|".join(_STATISTICS), _SHORT)):
            hits = pc.match_substring_regex(text.dictionary, _LABEL.format(pattern))
            places = pc.indices_nonzero(hits.take(text.indices))
            if len(places) <= min(most, count / 2):
                found |= zip(places.to_pylist(), text.take(places).to_pylist(), strict=True)
    return found


def _is_called(pattern: str, label: str) -> bool:
    return bool(re.match(_LABEL.format(pattern), label))


def _bears_out(label: str, numeric: Sequence[Floats], at: int, group: Ints) -> bool:
    """Whether most figures of a row are what its label says. A total may have a rate beside it."""
    statistic = next((how for name, how in _STATISTICS.items() if _is_called(name, label)), np.sum)
    agree = []
    for column in numeric:
        others = column[group][np.isfinite(column[group])]
        if abs(column[at]) > 0:
            agree.append(len(others) > 1 and _agrees(column[at], statistic(others)))
    needed = 0.3 if _is_called(_TOTAL, label) and len(group) > 2 else 0.6
    return sum(agree) > needed * len(agree)


def _adds_up(numeric: Sequence[Floats], at: int, group: Ints) -> bool:
    """Whether every figure of a row is the sum of three others or more, or their unround mean."""
    written = [each for each in numeric if abs(each[at]) > 0]
    for column in written:
        figure, others = column[at], column[group]
        total, count = np.nansum(others), np.count_nonzero(np.isfinite(others))
        is_sum = abs(total - figure) <= 1e-9 * abs(figure)
        is_mean = figure % 1 and count >= _BY_CHANCE and _agrees(figure, total / count)
        if not (is_sum or is_mean) or np.count_nonzero(np.abs(others) > 0) < 3:
            return False
    doubles = len(group) and all(each[at] == 2 * each[group[-1]] for each in written)
    return len(written) > 1 and not doubles  # 1, 1, 2, 4, 8 adds up too


def _agrees(figure: float, exact: float) -> bool:
    """To the digits that the figure is written with."""
    decimals = len(np.format_float_positional(figure, 9).partition(".")[2])
    return bool(abs(exact - figure) <= 0.51 / 10**decimals)
