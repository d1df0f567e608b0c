"""Rows that sum up other rows. A label raises the suspicion, and the figures settle it."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pyarrow.compute as pc

from gd_core.arrays import Floats, Ints
from gd_lab.files.cells import WORD
from gd_lab.files.columns import Column
from gd_lab.files.grid import as_numpy

_TOTAL = (
    r"(grand |sub-? ?)?(totals?|totale|totaal|totaux)|sum|summe|gesamt|insgesamt|suma|soma|somme"
    r"|all|overall|world|razem|toplam|итого|всего|合\s*計|合\s*计|総計|总计|小計|小计|計|총계|합계|소계"
)
_STATISTIC = (
    r"(.*\s)?(total|sum|mean|average|avg)|total\s.*|median|min(imum)?|max(imum)?|count|sd|std.*"
    r"|mittel(wert)?|durchschnitt|moyenne|m[eé]dia|promedio|平均|평균|[QH][1-4]( \d+)?"
)
_ENDING = r"\s*(\(.*\))?[:.*]?\s*$"
_STATISTICS = (np.nanmean, np.nanmin, np.nanmax, partial(np.nanstd, ddof=1))
_SCANNED = 2_000  # in a longer table, only labelled rows and the two ends are looked at
_BY_CHANCE = 5  # a row may happen to be the sum of fewer rows than this


@dataclass
class Summaries:
    """Indices of data rows."""

    certain: list[int] = field(default_factory=list)
    doubtful: list[int] = field(default_factory=list)  # they add up, and nothing else says so
    unproven: list[int] = field(default_factory=list)  # they are labelled, and do not add up


def find_summaries(columns: Sequence[Column], rows: Ints, row_numbers: Ints) -> Summaries:
    """`rows` are the indices of the data among the columns' cells."""
    found, count = Summaries(), len(rows)
    numeric = [column.guess()[rows] for column in columns if column.kind == "number"]
    if not numeric or count < 3:
        return found
    total, statistic = (_labelled(columns, rows, label) for label in (_TOTAL, _STATISTIC))
    has_labels = any(column.kind != "number" for column in columns)
    suspects = {0, count - 2, count - 1, *total, *statistic}
    if count <= _SCANNED and has_labels:
        suspects |= set(range(count))

    figures = np.array(numeric).T
    is_data, since = np.ones(count, bool), 0
    parts: list[int] = []
    is_data[[*total]] = False
    for at in sorted(suspects):
        labelled, row = at in total or at in statistic, figures[at]
        at_end = at == 0 or all(
            later in total or later in statistic for later in range(at + 1, count)
        )
        # The rows since the last summary, and at either end all the rows.
        groups = [figures[since:at]] if labelled or at - since < 50 else []
        if at_end or found.doubtful:
            groups.append(figures[1:][is_data[1:]] if at == 0 else figures[:at][is_data[:at]])
        share, size = max((_agreement(row, group, labelled) for group in groups), default=(0, 0))
        # A summary stands apart: after a gap, or with its label in a column of values.
        apart = at_end and (
            (at > 0 and row_numbers[at] > row_numbers[at - 1] + 1 > row_numbers[0] + at - 1)
            or any(each.cells.kinds[rows[at]] == WORD for each in columns if each.has_values)
        )
        if at in total:
            is_summary = at_end or share > 0
        elif labelled:
            is_summary = share > 0.6 or apart or (at_end and at - 1 in found.certain)
        else:
            adds_up = share == 1 or (at_end and has_labels and share > 0 and size > 2 * _BY_CHANCE)
            is_summary = (
                adds_up and at_end and (apart or (has_labels and size >= _BY_CHANCE and share == 1))
            )
            if adds_up and not is_summary:
                (found.doubtful if at_end else parts).append(at)
                since, is_data[at] = at + 1, False
                continue
        if is_summary:
            found.certain.append(at)
            since = at + 1
        elif labelled and at_end:
            found.unproven.append(at)
        is_data[at] = not is_summary
    if parts and len(parts) + len(found.doubtful) > 1:  # one part adds up by chance, but not two
        found.certain += parts + found.doubtful
        found.doubtful = []
    return found


def _labelled(columns: Sequence[Column], rows: Ints, label: str) -> set[int]:
    found: set[int] = set()
    for column in columns:
        words = np.flatnonzero((column.cells.kinds == WORD)[rows])
        if len(words):
            text = column.cells.text.take(rows[words]).dictionary_encode()
            hits = pc.match_substring_regex(text.dictionary, rf"(?i)^\s*({label}){_ENDING}")
            found.update(words[as_numpy(hits)[as_numpy(text.indices)]].tolist())
    return found


def _agreement(row: Floats, group: Floats, labelled: bool) -> tuple[float, int]:
    """The share of a row's figures that sum up a group of rows, and the size of that group."""
    written = np.isfinite(row) & (row != 0)
    if len(group) < 3 - labelled or written.sum() < 2 - labelled:
        return 0, 0
    row, group = row[written], group[:, written]
    sums = np.nansum(group, axis=0)
    if not labelled:
        agree = np.abs(sums - row) <= 1e-9 * np.abs(row)
        if not agree.any():
            return 0, 0
        size = np.count_nonzero(np.nan_to_num(group[:, agree]), axis=0).min()
        return (agree.mean(), size) if size > 2 else (0, 0)
    with warnings.catch_warnings(action="ignore"):  # of a column that has no values here
        others = [function(group, axis=0) for function in _STATISTICS]
    decimals = np.array([len(np.format_float_positional(x, 9).partition(".")[2]) for x in row])
    agree = np.abs(np.array([sums, *others]) - row) <= 0.51 / 10.0**decimals
    return agree.mean(axis=1).max(), len(group)
