"""Where the table lies among titles, comments, footnotes and other tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, takewhile

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from gd_lab.files.cells import DATE, EMPTY, NUMBER, WORD, Cells
from gd_lab.files.grid import Grid, Mask
from gd_lab.files.shapes import packed

Counts = NDArray[np.signedinteger]

_COMMENT = r"^\s*(#|//|%|!)\s*\S|^\s*(?i:sources?|notes?|quelle|fonte|fuente)\s*:"
_HEADER_ROWS = 4
_MOST_TABLES = 500
_FEW = 3


@dataclass(frozen=True)
class Layout:
    """Rows by index. The table's body is `start:stop`; the masks cover the whole grid."""

    header: tuple[int, ...]
    start: int
    stop: int
    blank: Mask
    commented: Mask
    # Headers repeated further down, and other lines of words across the table.
    headings: Mask


@dataclass(frozen=True)
class _Rows:
    """Counts for each row. The table's main columns are those that mostly hold values."""

    main: dict[int, int]  # position -> NUMBER or DATE
    filled: Counts
    values: Counts
    # Cells in the main columns that hold something else, as a header's do.
    words: Counts
    commented: Mask
    headings: Mask


def find_layout(grid: Grid, columns: Sequence[Cells]) -> Layout | None:
    """The largest table in the grid, if there is any."""
    rows = _count(grid, columns)
    if not rows.values.any():
        return None
    top, bottom = _largest_block(grid, rows)
    start = _first_data_row(columns, rows, top, bottom)
    if _is_numbered_header(columns, rows, start, bottom):
        start += 1
    header = _header_rows(columns[0], rows, top, start)
    stop = _end_of_data(rows, start, bottom)
    if not header and _counts_the_rows(columns[0], rows, start, stop):
        start += 1
    headings = rows.headings.copy()
    if header and start + 1 < stop and _explains_the_columns(grid, columns, start):
        headings[start] = True
    if header and rows.values[header[-1]]:
        headings |= _copies(grid, rows, header[-1])
    return Layout(header, start, stop, rows.filled == 0, rows.commented, headings)


def _total(masks: Sequence[Mask], count: int, kind: type[np.signedinteger]) -> Counts:
    total = np.zeros(count, kind)
    for mask in masks:
        total += mask.view(np.int8)
    return total


def _count(grid: Grid, columns: Sequence[Cells]) -> _Rows:
    count = len(grid.columns[0])
    # Bytes add several times faster, and leave room for the sums below if the columns are few.
    total = partial(_total, count=count, kind=np.int8 if len(columns) < 64 else np.int16)
    commented = _comments(columns[0])
    held = total([column.kinds >= NUMBER for column in columns]) * ~commented
    rich = held >= np.clip(held.max(), 1, 2)
    tallies = np.array(
        [
            [np.count_nonzero((column.kinds == kind) & rich) for kind in (WORD, NUMBER, DATE)]
            for column in columns
        ]
    )
    most = tallies[:, 1:].max()
    main = {
        at: NUMBER if numbers >= dates else DATE
        for at, (words, numbers, dates) in enumerate(tallies)
        if max(numbers, dates) > max(words, 0.3 * most)
    }
    values = total([columns[at].kinds == kind for at, kind in main.items()])
    words = total([columns[at].kinds >= WORD for at in main]) - values
    filled = total([column.kinds != EMPTY for column in columns])
    headings = (words > values) & (2 * (words + values) > len(main)) & (filled > 1)
    return _Rows(main, filled, values * ~commented, words, commented, headings & ~commented)


def _comments(first: Cells) -> Mask:
    commented = np.zeros(len(first.kinds), bool)
    worded = first.kinds == WORD
    text = first.text if 2 * np.count_nonzero(worded) > len(worded) else first.text.filter(worded)
    # Looking for a byte is far quicker than matching each cell.
    chunks = (packed(chunk).data.tobytes() for chunk in text.chunks if len(chunk))
    if any(sign in chunk for chunk in chunks for sign in b"#/%!:"):
        marked = text.filter(pc.match_substring_regex(text, _COMMENT))
        commented = pc.is_in(first.text, marked.unique()).to_numpy() & worded
    # Labels such as #1 and #2 all the way down are not comments.
    labelled = commented[-1] and not (first.kinds >= NUMBER).any() and commented.mean() > 0.6
    return np.zeros_like(commented) if labelled else commented


def _largest_block(grid: Grid, rows: _Rows) -> tuple[int, int]:
    """A new table begins with a new header, after an empty row or a few figures with no header."""
    valued = (rows.values > 0) & ~rows.headings
    titled = np.flatnonzero((rows.filled > 1) & (rows.words > rows.values) & ~rows.commented)
    if not valued[: titled.max(initial=0)].any():
        return 0, len(valued)
    data = np.flatnonzero(valued)
    cuts = [0]
    seen: set[tuple[str, ...]] = set()
    for at in titled[:_MOST_TABLES]:
        place = int(np.searchsorted(data, at))
        if place == len(data):
            break
        cells = tuple(grid.row(at))
        gap = slice(int(data[place - 1]) + 1 if place else 0, data[place])
        apart = not rows.filled[gap].all() or (not seen and place <= _FEW and rows.words[at] > 1)
        spans = 2 * (rows.words[at] + rows.values[at]) > rows.values[data[place]]
        is_new = cells not in seen and len(set(cells) - {""}) > 1
        if apart and spans and is_new and gap.start > cuts[-1]:
            cuts.append(gap.start)
            seen.clear()
        seen.add(cells)
    # A long list of settings has one value a row, and must not outweigh a short table.
    weights = rows.values * (rows.values > 1)
    return max(
        pairwise([*cuts, len(weights)]),
        key=lambda block: (weights[slice(*block)].sum(), rows.values[slice(*block)].sum()),
    )


def _first_data_row(columns: Sequence[Cells], rows: _Rows, top: int, bottom: int) -> int:
    values, words = rows.values[top:bottom], rows.words[top:bottom]
    sample = values[values > min(values.max() - 1, 1)]
    usual = values >= np.median(sample[:: len(sample) // 1000 + 1])
    clean = usual & (words == 0)
    full = top + int(np.argmax(clean if clean.any() else usual))
    # Under a header of words, a row with one odd cell is data. With no such header, it is one.
    above = [at for at in range(top, full) if rows.headings[at]] or [
        at
        for at in range(top, min(full, top + _MOST_TABLES))
        if rows.words[at] and not _is_odd_data(columns, rows, at, bottom)
    ]
    start = above[-1] + 1 if above else top
    first = start + int(np.argmax(rows.values[start:bottom] > 0))
    # Rows that have a label and no values count too, if nothing parts them from the rest.
    while first > start and rows.filled[first - 1] > 1:
        if rows.words[first - 1] or rows.commented[first - 1]:
            break
        first -= 1
    return first


def _is_odd_data(columns: Sequence[Cells], rows: _Rows, at: int, bottom: int) -> bool:
    """Whether a row has measurements, or its words recur as a mark for a missing value does."""
    odd = [columns[p].text for p, kind in rows.main.items() if columns[p].kinds[at] == WORD]
    if not odd or columns[min(rows.main)].kinds[at] == WORD or not rows.values[at]:
        return False
    fractions = any(columns[p].values[at] % 1 > 0 for p, k in rows.main.items() if k == NUMBER)
    if fractions and columns[0].kinds[at] >= NUMBER and rows.values[at] > rows.words[at]:
        return True
    return all(text[at] in text[at + 1 : min(bottom, at + 1000)] for text in odd)


def _is_numbered_header(columns: Sequence[Cells], rows: _Rows, at: int, bottom: int) -> bool:
    """Whether a row of numbers names the columns: with years or doses, or by counting them."""
    numeric = [columns[position] for position, kind in rows.main.items() if kind == NUMBER]
    numeric = [column for column in numeric if column.kinds[at] == NUMBER]
    if len(numeric) < 2 or bottom - at < 3:
        return False
    names = np.array([column.values[at] for column in numeric])
    below = np.array([column.values[at + 1 : min(bottom, at + 101)] for column in numeric])
    steps = np.diff(names)
    if (names % 1).any() or not ((steps > 0).all() or (steps < 0).all()):
        return False
    if not all(column.text[at].as_py().strip().isdecimal() for column in numeric):
        return False
    labelled = len(numeric) < sum(column.kinds[at + 1] != EMPTY for column in columns)
    if names.min() >= 1800 and names.max() <= 2100:
        yearlike = ((below >= 1700) & (below <= 2200) & (below % 1 == 0)).mean(axis=1)
        # Sizes such as 1990, 2000 are a row like any other if the rows below lie on both sides.
        among = (below < names[:, None]).any(axis=1) & (below > names[:, None]).any(axis=1)
        reach = 1 if among.all() else 10
        return bool((labelled or np.abs(steps).max() <= reach) and (yearlike < 0.5).all())
    if rows.headings[:at].any():
        return False
    measured = below.shape[1] >= _FEW and ((below % 1 > 0).mean(axis=1) > 0.7).all()
    if names[0] not in (0, int(labelled)) or (steps != 1).any():
        # Doses or wavelengths, far from anything that was measured at them.
        if not (labelled and measured):
            return False
        low, high = np.nanmin(below, axis=1), np.nanmax(below, axis=1)
        return bool((np.abs(names - (low + high) / 2) > 2 * (high - low)).all())
    unlike = (below % 1 > 0) | (labelled & (below > 3 * names.max()))
    corner = columns[0].kinds[at] == EMPTY and (columns[0].kinds[at + 1 : bottom] != EMPTY).all()
    # A table of a function often starts at 0, 1 and goes on from there.
    onward = np.diff(below[0], prepend=names[0])
    if len(names) == 2:
        return bool(corner or (measured and (onward < 0).any()))
    even = np.allclose(onward, onward[0])
    return bool(corner or (not even and (unlike.mean(axis=1) > 0.5).all()))


def _counts_the_rows(first: Cells, rows: _Rows, at: int, stop: int) -> bool:
    """Whether a short first line gives the size of the table, as a program's input often does."""
    below = rows.filled[at + 1 : stop]
    return bool(first.values[at] == len(below) > _FEW and rows.filled[at] < below.min())


def _explains_the_columns(grid: Grid, columns: Sequence[Cells], at: int) -> bool:
    """Whether the row under a header is (1), (2), (3), or has units such as 1000 and %."""
    cells = [cell for cell in grid.row(at) if cell]
    if "%" in cells and "%" not in grid.row(at + 1):
        return True
    counted = [str(number + 1) for number in range(len(cells))]
    if len(cells) > 1 and cells == [f"({number})" for number in counted]:
        return True
    below = np.array([column.values[at + 1] for column in columns])
    alike = (below % 1 == 0) & (np.abs(below) <= 3 * len(cells))
    return len(cells) > 2 and cells == counted and not alike.any()


def _header_rows(first: Cells, rows: _Rows, top: int, start: int) -> tuple[int, ...]:
    """The run of rows with several cells that lies next above the data."""
    near = [at for at in range(start - 1, max(top, start - 12) - 1, -1) if rows.filled[at]]
    named = [at for at in near if rows.filled[at] > 1 or 0 < rows.words[at] == len(rows.main)]
    plain = [at for at in named if not rows.commented[at]]
    if not plain:
        # A title starts in the first column. A lone name that does not is over its own.
        if near and rows.words[near[0]] and first.kinds[near[0]] == EMPTY:
            return (near[0],)
        # A header may be written as a comment, and in a wide table so may its units.
        lines = near[: 2 if len(rows.main) > _FEW else 1]
        header = list(takewhile(lambda at: rows.words[at] == len(rows.main), lines))
        return tuple(header[::-1])
    header = [plain[0]]
    while len(header) < _HEADER_ROWS and header[0] - 1 in plain:
        header.insert(0, header[0] - 1)
    # Units may be given for one column only.
    below = header[-1] + 1
    units = below < start and rows.words[below] and rows.filled[below] == 1
    return (*header, below) if units and not rows.commented[below] else tuple(header)


def _end_of_data(rows: _Rows, start: int, bottom: int) -> int:
    """Footnotes follow the last row that has a value, or that has cells and lacks only values."""
    body = slice(start, bottom)
    last = bottom - int(np.argmax(rows.values[body][::-1] > 0))
    while last < bottom and rows.filled[last] > 1:
        if rows.words[last] and not rows.commented[last]:
            break
        last += 1
    return last


def _copies(grid: Grid, rows: _Rows, header: int) -> Mask:
    """Rows that repeat a header which has numbers in it."""
    same = np.ones(len(rows.values), bool)
    for column in grid.columns:
        if same.sum() > 1:
            same &= pc.equal(column, column[header]).to_numpy()
    return same
