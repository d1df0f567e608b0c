"""Which character separates the cells of a text file, and how a line is cut at it.

1. The separator is the one under which most digits fall into cells that are numbers or dates.
2. Spaces separate words. If that gives rows of unequal width, a run of words is one cell.
"""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

from gd_lab.files.cells import WORD, is_value, kind_of
from gd_lab.files.limits import MAX_COLUMNS, check_size

# In order of preference, where two explain a file equally well.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}

_SAMPLE_LINES = 60
_SAMPLE_BYTES = 100_000
_ZEROED = str.maketrans("123456789", "000000000")
_WORD = re.compile(r'"[^"]*"(?!\S)|\S+(?: [(\[]\D\S*)?')  # speed (m/s) is one word
_BEFORE_NAMES = re.compile(r"^\s*(?:[#%]+|[A-Za-z]+:)\s+(?=[^\W\d])")  # as in `# x y`, `Data: x y`


@dataclass(frozen=True)
class Dialect:
    separator: str
    width: int  # the number of cells that most rows have
    digits: int  # in the values of those rows


def find_dialect(text: bytes) -> Dialect:
    shapes = [line.translate(_ZEROED) for line in sample(text) if not line.startswith("# ")]
    dialects = [
        _usual(sign, [split(line, sign) for line in shapes if sign in line])
        for sign in SEPARATORS
        if sign != " "
    ]
    # Spaces must not win by picking numbers out of labels, as in `Route 66 north,4,2`.
    spaced = [line for line in shapes if not any(map(_is_several_cells, set(_words(line))))]
    by_spaces = [_usual(" ", [*map(cut, spaced)]) for cut in (_words, _phrases)]
    # Nor by overlooking tabs, unless these come in runs that only line the columns up.
    if any("\t" in line for line in shapes) and dialects[0].digits:
        lined_up = len({len(_words(line)) for line in shapes}) == 1
        if lined_up and len({line.count("\t") for line in shapes}) > 1:
            dialects = dialects[1:]
        else:
            by_spaces = [each for each in by_spaces if each.digits > 2 * dialects[0].digits]
    return max(dialects + by_spaces, key=lambda dialect: dialect.digits)


def sample(text: bytes) -> list[str]:
    """The first line, and lines from all over the file, so that no preamble outweighs the table."""
    step = max(1, len(text) // _SAMPLE_LINES)
    starts = {0} | {text.find(b"\n", at, at + step) + 1 for at in range(0, len(text), step)}
    lines = [text[at : at + _SAMPLE_BYTES].partition(b"\n")[0] for at in sorted(starts)]
    thinning = sum(map(len, lines)) // _SAMPLE_BYTES + 1
    return [line.decode(errors="ignore") for line in lines[::thinning] if line.strip()]


def split(line: str, separator: str) -> list[str]:
    if '"' not in line or len(line) > csv.field_size_limit():
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def split_at_spaces(line: str, width: int) -> list[str]:
    """Into `width` cells if there is a way: by words, at the wide gaps, or by phrases."""
    rest = _BEFORE_NAMES.sub("", line)
    words = _words(rest)
    has_values = any(map(is_value, words))
    if has_values and (rest != line or line.lstrip().startswith("#")):
        return [line]
    for cells in (words, re.split(r"\s{2,}|\t", rest.strip()), _phrases(rest)):
        if len(cells) == width:
            return cells
    is_short_header = not has_values and rest == line and 1 < len(words) < width
    return words if is_short_header else _phrases(line)


def _words(line: str) -> list[str]:
    return [word.strip('"') for word in _WORD.findall(line)]


def _phrases(line: str) -> list[str]:
    """
    >>> _phrases("New York  8.4  NA")
    ['New York', '8.4', 'NA']
    """
    cells: list[str] = []
    for word in _words(line):
        if cells and kind_of(word) == kind_of(cells[-1]) == WORD:
            cells[-1] += f" {word}"
        else:
            cells.append(word)
    return cells


def _is_several_cells(word: str) -> bool:
    return bool(re.search(r'[,;|]"?0|0"?[,;|]', word)) and not is_value(word)


def _usual(separator: str, rows: list[list[str]]) -> Dialect:
    holds_value = cache(is_value)
    counts: Counter[int] = Counter()
    digits: Counter[int] = Counter()
    for cells in rows:
        values = [cell for cell in cells if holds_value(cell)]
        if len(values) > MAX_COLUMNS:
            check_size(1, len(cells))
        if values and len(cells) > 1:
            counts[len(cells)] += 1
            digits[len(cells)] += "".join(values).count("0")
    width = max(counts, key=lambda width: (counts[width], width), default=1)
    return Dialect(separator, width, digits[width])
