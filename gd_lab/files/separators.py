"""Which character separates the cells of a text file, and what a usual row looks like."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

from gd_lab.files.cells import NUMBER, kind_of
from gd_lab.files.limits import MAX_COLUMNS, check_size
from gd_lab.files.shapes import shape_of
from gd_lab.files.spaces import phrases, words
from gd_lab.files.units import WITH_UNIT

# In order of preference, where two explain a file equally well.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}

_SAMPLE_LINES = 120
_SAMPLE_BYTES = 200_000
LONGEST_LINE = 100_000
_SEPARATED = re.compile(r'[,;|]"?0|0"?[,;|]')
_NUMBERED_LABEL = re.compile(r"[^\W\d] 0|0 [^\W\d]")


@dataclass(frozen=True)
class Dialect:
    separator: str
    width: int
    # Sample lines of that width that hold a value, and how many digits their values have.
    lines: tuple[str, ...]
    digits: int


def find_dialect(text: bytes, separator: str | None = None) -> Dialect:
    """The separator under which most digits fall into cells that are numbers or dates."""
    lines = _sample(text)
    present = [s for s in SEPARATORS if s == " " or any(s in line for line in lines)]
    dialects = [_try(candidate, lines) for candidate in ([separator] if separator else present)]
    return max(dialects, key=lambda dialect: dialect.digits)


def split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return words(line)
    if '"' not in line or len(line) > csv.field_size_limit():
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _sample(text: bytes) -> list[str]:
    """Lines from all over the file, so that no preamble outweighs the table."""
    step = max(1, len(text) // _SAMPLE_LINES)
    starts = {0} | {text.find(b"\n", at, at + step) + 1 for at in range(0, len(text), step)}
    lines = []
    for start in sorted(starts):
        end = text.find(b"\n", start, start + LONGEST_LINE)
        lines.append(text[start : end if end >= 0 else start + LONGEST_LINE])
    thinning = sum(map(len, lines)) // _SAMPLE_BYTES + 1
    return [line.decode(errors="ignore").rstrip("\r") for line in lines[::-thinning][::-1]]


def _try(separator: str, lines: list[str]) -> Dialect:
    rows = []
    is_value = cache(_is_value)
    for line in lines:
        shape = shape_of(line)
        cells = split(shape, separator)
        values = {cell for cell in set(cells) if is_value(cell)}
        if len(cells) < 2 or not values or line.lstrip().startswith("# "):
            continue
        if len(cells) > MAX_COLUMNS and len(values) * 2 > len(set(cells)):
            check_size(1, len(cells))
        if separator == " " and _has_other_separator(shape, set(cells) - values):
            continue
        rows.append((line, len(cells), sum(cell.count("0") for cell in cells if cell in values)))
    if separator == " " and len({width for _, width, _ in rows}) > 1:
        # Names of one word and of several: try again with each name as one cell.
        joined = [(line, len(phrases(line)), digits) for line, _, digits in rows]
        return max(_usual(" ", rows), _usual(" ", joined), key=lambda dialect: dialect.digits)
    return _usual(separator, rows)


def _is_value(cell: str) -> bool:
    return kind_of(cell) >= NUMBER or bool(WITH_UNIT.fullmatch(cell))


def _has_other_separator(shape: str, others: set[str]) -> bool:
    """Whether spaces would only be picking numbers out of labels, as in `Route 66 north,4,2`."""
    if "\t" in shape and _NUMBERED_LABEL.search(re.sub(r'"[^"]*"', "", shape)):
        return True
    return any(_SEPARATED.search(cell) for cell in others)


def _usual(separator: str, rows: list[tuple[str, int, int]]) -> Dialect:
    counts = Counter(width for _, width, _ in rows)
    width = max(counts, key=lambda width: (counts[width], width), default=1)
    usual = [row for row in rows if row[1] == width]
    # Spaces must not win just because they overlook the tabs that end some lines.
    digits = sum(row[2] for row in (rows if separator == "\t" else usual))
    return Dialect(separator, width, tuple(row[0] for row in usual), digits)
