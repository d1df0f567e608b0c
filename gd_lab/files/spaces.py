"""Tables set out with spaces, where a cell may itself hold a space, or be left blank."""

import re
from collections.abc import Sequence
from itertools import pairwise

from gd_lab.files.cells import WORD, is_value, kind_of

# $ 5, 5 % and 2:30 PM are one word each.
_WORD = re.compile(r'"[^"]*"(?!\S)|(?:[$€£] )?\S+(?:(?<=\d) (?:[%€]|[AP]M)(?!\S))?')
# These may be one cell too: speed (m/s), and a date with its time.
_GROUP = re.compile(r'"[^"]*"(?!\S)|(?:[$€£] )?\S+(?: (?:[%€]|[AP]M|\d+:[\d:]+|[(\[]\S*)(?!\S))*')
_LEAD = re.compile(r"\s*(?:[#%!]+|//|[A-Za-z]+:)\s+")
_REMARK = re.compile(r"(?<=\d)\s+#\s.*")

Span = tuple[int, int]


def words(line: str) -> list[str]:
    return [word.strip('"') for word in _WORD.findall(line)]


def phrases(line: str) -> list[str]:
    """
    >>> phrases("New York  8.4 %  NA")
    ['New York', '8.4 %', 'NA']
    """
    cells: list[str] = []
    joinable = False
    for group in _GROUP.findall(line):
        is_word = kind_of(group) == WORD and not group.startswith('"')
        if is_word and joinable:
            cells[-1] += f" {group}"
        else:
            cells.append(group.strip('"'))
        joinable = is_word
    return cells


def column_spans(lines: Sequence[str], width: int) -> list[Span]:
    """The characters that each column covers, or nothing if the columns are not lined up."""
    rows = [[word.span() for word in _WORD.finditer(line.expandtabs())] for line in lines]
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    spans = [(min(a for a, _ in column), max(b for _, b in column)) for column in columns]
    return spans if all(a[1] < b[0] for a, b in pairwise(spans)) else []


def cut(line: str, width: int, spans: Sequence[Span]) -> list[str]:
    """Cut a line into `width` cells if there is a way, and else into its phrases."""
    lead = _LEAD.match(line)
    rest = line[lead.end() :] if lead else _REMARK.sub("", line)
    has_values = any(map(is_value, words(rest)))
    if lead and has_values:
        return [line]
    by_gaps = re.split(r"\s{2,}|\t", rest.strip())
    for cells in (words(rest), by_gaps, _GROUP.findall(rest), phrases(rest)):
        if len(cells) == width and (cells is not by_gaps or not any(map(_is_several, cells))):
            return cells
    if lead:
        return [line]
    if len(words(line)) < width and "  " in line and (placed := _by_position(line, spans)):
        return placed
    return words(line) if not has_values and len(words(line)) == width - 1 else phrases(line)


def _is_several(cell: str) -> bool:
    return not is_value(cell) and all(map(is_value, cell.split()))


def _by_position(line: str, spans: Sequence[Span]) -> list[str] | None:
    """Put each word in the column that it stands in, if each has one to itself."""
    cells = [""] * len(spans)
    for word in _WORD.finditer(line.expandtabs()):
        overlaps = [min(stop, word.end()) - max(start, word.start()) for start, stop in spans]
        if max(overlaps, default=0) <= 0 or cells[at := overlaps.index(max(overlaps))]:
            return None
        cells[at] = word[0]
    return cells
