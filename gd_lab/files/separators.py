"""Which character separates the cells of a text file, and how many cells most rows have."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

from gd_lab.files import spaces
from gd_lab.files.cells import is_value
from gd_lab.files.limits import MAX_COLUMNS, check_size

# In order of preference, where two explain a file equally well.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}

_SAMPLE_LINES = 60
_SAMPLE_BYTES = 100_000
_ZEROED = str.maketrans("123456789", "000000000")


@dataclass(frozen=True)
class Dialect:
    separator: str
    width: int
    lines: list[str]  # a sample of the lines that have that width and hold a value
    score: tuple[int, bool]


def find_dialect(lines: list[str]) -> Dialect:
    """The separator under which most digits fall into cells that are numbers or dates."""
    present = [sign for sign in SEPARATORS if sign == " " or any(sign in line for line in lines)]
    return max((_try(sign, lines) for sign in present), key=lambda dialect: dialect.score)


def sample(text: bytes) -> list[str]:
    """The first line, and lines from all over the file, so that no preamble outweighs the table."""
    step = max(1, len(text) // _SAMPLE_LINES)
    starts = {0} | {text.find(b"\n", at, at + step) + 1 for at in range(0, len(text), step)}
    longest = _SAMPLE_BYTES if len(starts) < 9 else text.find(b"\n", 0, _SAMPLE_BYTES) + 30_000
    lines = [text[at : at + longest].partition(b"\n")[0] for at in sorted(starts)]
    thinning = sum(map(len, lines)) // _SAMPLE_BYTES + 1
    return [line.decode(errors="ignore") for line in lines[::thinning] if line.strip()]


def split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return spaces.words(line)
    if '"' not in line or len(line) > csv.field_size_limit():
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _try(separator: str, lines: list[str]) -> Dialect:
    rows, holds_value = [], cache(is_value)
    for line in lines:
        shape = line.translate(_ZEROED)
        cells = split(shape, separator)
        values = [cell for cell in cells if holds_value(cell)]
        if len(values) > MAX_COLUMNS:
            check_size(1, len(cells))
        if len(cells) < 2 or not values or line.lstrip().startswith("# "):
            continue
        if separator != " " or not _only_in_labels(shape, set(cells) - set(values)):
            rows.append((line, len(cells), "".join(values).count("0")))
    dialects = [_usual(separator, rows, lines)]
    if separator == " " and len(dialects[0].lines) < len(rows):
        # Names of one word and of several: try again with each name as one cell.
        joined = [(line, len(spaces.phrases(line)), digits) for line, _, digits in rows]
        dialects.append(_usual(separator, joined, lines))
    return max(dialects, key=lambda dialect: dialect.score)


def _only_in_labels(shape: str, others: set[str]) -> bool:
    """Whether spaces would only be picking numbers out of labels, as in `Route 66 north,4,2`."""
    if "\t" in shape and re.search(r"[^\W\d] 0|0 [^\W\d]", re.sub(r'"[^"]*"', "", shape)):
        return True
    return any(re.search(r'[,;|]"?0|0"?[,;|]', cell) for cell in others)


def _usual(separator: str, rows: list[tuple[str, int, int]], lines: list[str]) -> Dialect:
    counts = Counter(width for _, width, _ in rows)
    width = max(counts, key=lambda width: (counts[width], width), default=1)
    usual = [row for row in rows if row[1] == width]
    # Spaces must not win just because they overlook the tabs that end some lines.
    digits = sum(row[2] for row in (rows if separator == "\t" else usual))
    # Tabs that only line the columns up come in runs, and give the lines unequal widths.
    ragged = separator == "\t" and len({line.count("\t") for line in lines}) > 1
    lined_up = ragged and len({len(line.split()) for line in lines}) == 1
    return Dialect(separator, width, [row[0] for row in usual], (digits, not lined_up))
