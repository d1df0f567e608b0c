"""Tables set out with spaces, where a cell may itself hold a space, or be left blank."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from gd_lab.files.cells import NUMBER, WORD, kind_of

_WORD = re.compile(r'"[^"]*"(?![^ \t\r])|[^ \t\r]+')
_LEAD = re.compile(r"^\s*(?:[#%!]+|//|[A-Za-z]+:)\s+")
_REMARK = re.compile(r"(?<=\d)\s+#\s.*")
_UNIT = re.compile(r"\s+(?=[(\[])")

Span = tuple[int, int]


def words(line: str) -> list[str]:
    return [word.strip('"') for word in _WORD.findall(line)]


def phrases(line: str) -> list[str]:
    """
    >>> phrases("New York  8.4  NA")
    ['New York', '8.4', 'NA']
    """
    cells: list[str] = []
    joinable = False
    for word in words(line):
        is_word = kind_of(word) == WORD
        if is_word and joinable:
            cells[-1] += f" {word}"
        else:
            cells.append(word)
        joinable = is_word
    return cells


def squeeze(text: bytes) -> pa.Buffer:
    """The text with one space between words, and none at either end of a line."""
    data = np.frombuffer(text.replace(b"\t", b" "), np.uint8)
    space = data == ord(" ")
    # Keep only the last space of a run, and only if a word follows it.
    spare = space & np.append(data[1:] <= ord(" "), True)
    data = _without(data, spare)
    data = _without(data, (data == ord(" ")) & np.append(True, data[:-1] == ord("\n")))
    return pa.py_buffer(data)


def _without(data: np.ndarray, spare: np.ndarray) -> np.ndarray:
    return data[~spare] if spare.any() else data


def column_spans(lines: Sequence[str], width: int) -> list[Span]:
    """The characters that each column covers, or nothing if the columns are not lined up."""
    rows = [[word.span() for word in _WORD.finditer(line.expandtabs())] for line in lines]
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    spans = [(min(a for a, _ in column), max(b for _, b in column)) for column in columns]
    lined_up = all(spans[i][1] < spans[i + 1][0] for i in range(len(spans) - 1))
    return spans if lined_up else []


def fit(line: str, width: int, spans: Sequence[Span]) -> list[str] | None:
    """Cut a line that has too many or too few words into `width` cells, if there is a way."""
    lead = _LEAD.match(line)
    rest = line[lead.end() :] if lead else _REMARK.sub("", line)
    holds_numbers = any(kind_of(word) >= NUMBER for word in words(rest))
    if lead and holds_numbers:
        return None
    for cells in (
        words(rest),
        re.split(r"\s{2,}|\t", rest.strip()),
        [word.replace("\0", " ") for word in words(_UNIT.sub("\0", rest))],
        phrases(rest),
    ):
        if len(cells) == width:
            return cells
    if lead:
        return None
    lined_up = spans and "  " in line
    if not holds_numbers and width > 2 and len(words(line)) == width - 1 and not lined_up:
        return words(line)
    return _by_position(line, spans, holds_numbers)


def _by_position(line: str, spans: Sequence[Span], holds_numbers: bool) -> list[str] | None:
    """Put each word in the column that it stands in."""
    if not spans or (not holds_numbers and "  " not in line):
        return None
    cells = [""] * len(spans)
    for word in _WORD.finditer(line.expandtabs()):
        overlaps = [min(stop, word.end()) - max(start, word.start()) for start, stop in spans]
        at = overlaps.index(max(overlaps))
        if kind_of(word[0]) >= NUMBER and (overlaps[at] <= 0 or kind_of(cells[at]) >= NUMBER):
            return None
        cells[at] = f"{cells[at]} {word[0]}".strip()
    # A line that starts at the margin with single spaces shows nothing about its gaps.
    return cells if "  " in line or "\t" in line else None
