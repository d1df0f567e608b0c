"""Ways of writing that no single cell gives away, though a whole column does."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc

from gd_lab.files.units import WITH_UNIT

# A pattern to look for in each cell, and what to write in its place.
Rewrite = tuple[str, str]

_SEASON = r"^\s*(\d{4})[-–/](?:\d\d)?(\d\d)\s*$"
_THREE_PAIRS = r"^\s*(\d\d)[-/.](\d\d?)[-/.](\d\d?)\b"
_YEAR_MONTH = r"^\s*((?:1[6-9]|20)\d\d)\.?(0[1-9]|1[0-2])\s*$"
_MONTH_YEAR = r"^\s*(0?[1-9]|1[0-2])\.((?:1[6-9]|20)\d\d)\s*$"
_ANY = re.compile(f"{_SEASON}|{_THREE_PAIRS}|{_YEAR_MONTH}|{_MONTH_YEAR}|{WITH_UNIT.pattern}")
_TOP = 200


def plainly(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """The column without the habit that most of its first cells show, if there is one."""
    cells = [cell for cell in text[:_TOP].to_pylist() if cell.strip()]
    # Most columns have no habit, and a few cells are enough to show it.
    if not any(_ANY.match(cell) for cell in cells[len(cells) // 16 :: len(cells) // 8 + 1]):
        return text
    for rewrite in _unit(cells) or _seasons(cells) or _year_first(cells) or _months(cells):
        text = pc.replace_substring_regex(text, *rewrite)
    return text


def _unit(cells: Sequence[str]) -> list[Rewrite]:
    """5 kg, 6 kg. A cell in another unit keeps it, and so is not taken for a number."""
    units = Counter(match[2] for cell in cells if (match := WITH_UNIT.fullmatch(cell)))
    for unit, count in units.items():
        if 2 * count > len(cells):
            return [(rf"(\d)\s?{unit}\s*$", r"\1")]
    return []


def _seasons(cells: Sequence[str]) -> list[Rewrite]:
    """2009-10, 2010-11 are school or financial years, not months. Each counts as its first."""
    seasons = _fields(_SEASON, cells)
    if len(set(seasons)) > 1 and all((first + 1) % 100 == last for first, last in seasons):
        return [(_SEASON, r"\1")]
    return []


def _year_first(cells: Sequence[str]) -> list[Rewrite]:
    """21/03/30, 21/03/31, 21/04/01: the months go by, and it is the last field that counts days."""
    dates = _fields(_THREE_PAIRS, cells)
    if not all(1 <= month <= 12 and 1 <= day <= 31 for _, month, day in dates):
        return []
    steps = [(a, b) for a, b in pairwise(dates) if a != b]
    firsts, months, lasts = (sum(a[i] != b[i] for a, b in steps) for i in range(3))
    restarts = sum(a[1] != b[1] and abs(a[2] - b[2]) > 14 for a, b in steps)
    if 2 * restarts > months and 4 * firsts < lasts and 2 * months < lasts and max(dates)[0] < 40:
        return [(_THREE_PAIRS, r"20\1-\2-\3")]
    return []


def _months(cells: Sequence[str]) -> list[Rewrite]:
    """202012, 202101, or 2020.12, or 12.2020: numbers do not step like this, but months do."""
    if _go_by(_fields(_YEAR_MONTH, cells)):
        # A spreadsheet keeps October, 2020.10, as 2020.1.
        return [(r"^(\d{4}\.1)$", r"\10"), (_YEAR_MONTH, r"\1-\2")]
    if _go_by([fields[::-1] for fields in _fields(_MONTH_YEAR, cells)]):
        return [(_MONTH_YEAR, r"\2-\1")]
    return []


def _go_by(months: Sequence[tuple[int, ...]]) -> bool:
    """Whether (year, month) pairs mostly follow one another, and do so across a new year."""
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(months) if a != b]
    next_door = [years for years, months in steps if abs(12 * years + months) == 1]
    return any(next_door) and len(next_door) > max(1, len(steps) / 2)


def _fields(pattern: str, cells: Sequence[str]) -> list[tuple[int, ...]]:
    """The numbers in the cells that match, provided that most do."""
    matches = [match for cell in cells if (match := re.match(pattern, cell, re.ASCII))]
    return [tuple(map(int, m.groups())) for m in matches] if 2 * len(matches) > len(cells) else []
