"""Rows that sum up other rows.

A label such as Total or Mean raises the suspicion, and the figures settle it. A row that adds up
with no such label may do so by chance, so the user is asked.
"""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pyarrow.compute as pc

from gd_core.arrays import Floats, Ints
from gd_lab.files.cells import EMPTY, WORD
from gd_lab.files.columns import Column
from gd_lab.files.grid import Mask, as_numpy, only

Statistic = Callable[..., Any]

_TOTAL = (
    r"(grand |sub-? ?)?(totals?|totale|totaal|totaux)|sum|summe|gesamt|insgesamt|suma|soma|somme"
    r"|all|overall|world|razem|toplam|итого|всего|合\s*計|合\s*计|総計|总计|小計|小计|計|총계|합계|소계"
)
_MEAN = "mean|average|avg|mittel(wert)?|durchschnitt|moyenne|m[eé]dia|平均|평균"
_MEAN_OF = r".+ (mean|average)"
_LABELS: dict[str, Statistic] = {
    rf"{_TOTAL}|.+ total|total .+|[QH][1-4]( \d+)?": np.nansum,
    rf"{_MEAN_OF}|{_MEAN}": np.nanmean,
    "median": np.nanmedian,
    "min(imum)?": np.nanmin,
    "max(imum)?": np.nanmax,
    "sd|std.*": partial(np.nanstd, ddof=1),
    "count": lambda group, axis: np.isfinite(group).sum(axis),
}
_LABEL = r"(?i)^\s*({})\s*(\(.*\))?[:.*]?\s*$"
_SHORT = 500  # in a longer table, only labelled rows and the two ends are looked at
_FOOT = 10  # the most rows of figures under a table
_BY_CHANCE = 5  # a row may happen to be the sum of fewer rows than this


@dataclass
class Summaries:
    """Indices of data rows."""

    certain: list[int] = field(default_factory=list)
    doubtful: list[int] = field(default_factory=list)
    unproven: list[int] = field(default_factory=list)  # labelled, but the figures say otherwise


def find_summaries(
    columns: Sequence[Column], numeric: Sequence[Floats], rows: Ints, row_numbers: Ints
) -> Summaries:
    """`rows` are the indices of the data among the cells, and `numeric` its columns of numbers."""
    found, count = Summaries(), len(rows)
    if not numeric or count < 3:
        return found
    labels = _labels(columns, rows)
    named = any(column.kind != "number" for column in columns)
    last = next((at for at in reversed(range(count)) if at not in labels), 0)
    ends = {0, *range(last, count)} | (set() if named else {count - 2})
    foot = range(max(1, count - _FOOT), count)
    gaps = [at for at in foot if row_numbers[at] - row_numbers[at - 1] > 1]
    odd = columns[0].cells.kinds[rows] == (WORD if columns[0].has_values else EMPTY)
    odd &= not odd[: max(foot.start, count // 2)].any()
    if count > _SHORT and not (labels or gaps or odd.any() or any(map(_ends_large, numeric))):
        return found
    figures = np.array(numeric).T

    def stands_apart(at: int) -> bool:
        """After the one gap at the foot, with no name, or with a word in a column of values."""
        return at in foot and ((len(gaps) == 1 and at >= gaps[0]) or odd[at])

    is_data, since = np.ones(count, bool), 0
    parts: list[int] = []
    for at in sorted({*ends, *foot, *labels, *range(count if named and count <= _SHORT else 0)}):
        # It may sum up the rows since the last summary or, at either end, all the rows.
        groups = [figures[since:at]] if at in labels or at - since < _SHORT else []
        if at == 0 or at in foot:
            others = slice(at) if at else slice(1, last + 1)
            groups.append(only(figures[others], is_data[others]))
        follows = at - 1 in found.certain[-1:] + found.doubtful[-1:] and at not in gaps
        label, apart = labels.get(at, ""), stands_apart(at)
        share, size = max((_share(figures[at], each, label) for each in groups), default=(0, 0))
        if re.match(_LABEL.format(_TOTAL), label):
            verdict = found.certain if at in ends or share > (0 if size > 2 else 0.5) else None
        elif (label and (share > 0.7 or (at in ends and (apart or follows)))) or (
            apart and (follows or _is_mean(figures[at], groups[-1]))
        ):
            verdict = found.certain
        elif share == 1 and at in ends:
            sure = apart or (named and size >= _BY_CHANCE)
            verdict = found.certain if sure else found.doubtful
        elif at in ends and (
            (named and not label and share > 0 and size >= 2 * _BY_CHANCE)
            or re.match(_LABEL.format(_MEAN_OF), label)
            or (follows and _is_mean(figures[at], groups[-1]))
        ):
            verdict = found.doubtful
        else:
            verdict = parts if share == 1 and named else None
        if verdict is not None:
            verdict.append(at)
            since, is_data[at] = at + 1, False
        elif label and at == count - 1:
            found.unproven.append(at)
        elif at - since > _SHORT:
            since = at + 1
    # A label that fails on most of its rows is a category, such as a grade of Average.
    uses, borne_out = Counter(labels.values()), Counter(map(labels.get, found.certain))
    found.certain = [
        at for at in found.certain if 2 * borne_out[labels.get(at)] > uses[labels.get(at, "")]
    ]
    if parts and len(parts + found.doubtful) > 1:  # one part may add up by chance, but not two
        return Summaries(found.certain + parts + found.doubtful)
    return found


def _ends_large(values: Floats) -> bool:
    """Whether an end of a long column could be its sum. If not, there is no need to add it up."""
    usual = np.fmax.reduce(np.abs(values[1 : -_FOOT : len(values) // _SHORT]))
    return bool((np.abs(values[[0, -2, -1]]) > 2 * usual).any())


def _labels(columns: Sequence[Column], rows: Ints) -> dict[int, str]:
    """The rows that are called a summary. What most rows of a column say is no label."""
    found: dict[int, str] = {}
    for column in columns:
        if not (column.cells.kinds[rows[0] :] == WORD).any():
            continue
        text = column.cells.text.dictionary_encode()
        for pattern, most in ((_TOTAL, len(rows) / 2), ("|".join(_LABELS), _SHORT)):
            hits = as_numpy(pc.match_substring_regex(text.dictionary, _LABEL.format(pattern)))
            places = np.flatnonzero(hits[as_numpy(text.indices)[rows]] if hits.any() else [])
            if len(places) <= min(most, 0.55 * len(rows)):
                found |= zip(places.tolist(), text.take(rows[places]).to_pylist(), strict=True)
    return found


def _share(row: Floats, group: Floats, label: str) -> tuple[float, int]:
    """The share of a row's figures that sum up a group of rows, and the size of that group."""
    written = np.isfinite(row) & (row != 0)
    if len(group) < (2 if label else 3) or written.sum() < (1 if label else 2):
        return 0, 0
    row, group = row[written], group[:, written]
    if label:
        named = (each for name, each in _LABELS.items() if re.match(_LABEL.format(name), label))
        return _agrees(row, group, next(named, np.nansum)).mean(), len(group)
    sums = np.abs(np.nansum(group, axis=0) - row) <= 1e-9 * np.abs(row)
    size = np.count_nonzero(np.nan_to_num(group[:, sums]), axis=0).min() if sums.any() else 0
    if size < 3 or (row == 2 * group[-1]).all():  # a series that doubles adds up too
        return 0, 0
    return (sums | (row % 1 > 0) & _agrees(row, group, np.nanmean)).mean(), size


def _is_mean(row: Floats, group: Floats) -> bool:
    written = np.isfinite(row)
    precise = written.sum() > 1 and len(group) > 2 and (row % 1 > 0).any()
    return bool(precise and _agrees(row, group, np.nanmean)[written].all())


def _agrees(row: Floats, group: Floats, statistic: Statistic) -> Mask:
    """Whether each figure is its column's statistic, to the digits that it is written with."""
    decimals = np.array([len(np.format_float_positional(x, 9).partition(".")[2]) for x in row])
    with warnings.catch_warnings(action="ignore"):  # of a column that has no values here
        return np.asarray(np.abs(statistic(group, axis=0) - row) <= 0.51 / 10.0**decimals)
