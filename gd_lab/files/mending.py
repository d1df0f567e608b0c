"""Undo what typing by hand, or a trip through a spreadsheet, does to the lines of a file."""

import re
from collections import Counter

import numpy as np

from gd_lab.files.cells import NUMBER, WORD, kind_of
from gd_lab.files.limits import check_size
from gd_lab.files.separators import Dialect
from gd_lab.files.spaces import words

_TOP = 20_000
_ROWS = 100
_QUOTED_LINE = re.compile(r'^"((?:[^"\n]|"")*)";*\r?$', re.MULTILINE)
_ODD_SPACE = re.compile(r"\u3000|(?<!\d)\xa0|\xa0(?!\d{3}\b)")
_BEFORE_A_TIME = re.compile(r"(?<=\d\d) (?=\d\d?:\d\d)")
_BESIDE_A_SIGN = re.compile(r"(?<=\d) (?=[%€]|[AP]M\b)|(?<=[$£]) +(?=\d)")
_IN_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?: \d{3})+\b")


def mended(text: bytes, dialect: Dialect) -> bytes:
    """The text with its lines put right. The first of them show whether there is any need."""
    top = text[:_TOP].decode(errors="ignore").split("\n")[:-1]
    top = [line.rstrip("\r") for line in top if line.strip()]
    if not top:
        return text
    # A spreadsheet that expects another separator keeps each line in one cell.
    if all(_QUOTED_LINE.fullmatch(line) for line in top):
        return _QUOTED_LINE.sub(lambda line: line[1].replace('""', '"'), text.decode()).encode()
    if dialect.separator == "," and all(line.endswith(";") for line in dialect.lines or top):
        return re.sub(rb";+(?=\r?\n)", b"", text)
    if dialect.separator == "\t" and _is_lined_up_with_tabs(top):
        return re.sub(rb"\t{2,}", b"\t", text)
    if dialect.separator == " " or dialect.width < 2:
        if any(_ODD_SPACE.search(line) for line in top):
            return _ODD_SPACE.sub(" ", text.decode()).encode()
        return _with_cells_joined(text, top)
    return _filled_out(text, top, dialect.separator)


def _filled_out(text: bytes, top: list[str], separator: str) -> bytes:
    """Give rows the empty cells that they leave off, for uneven rows are slow to read."""
    header, *rows = (line.split(separator) for line in top[:_ROWS])
    widths = Counter(map(len, rows))
    uneven = len(widths) > 1 and max(widths.values()) < 0.9 * len(rows)
    is_header = all(kind_of(name) == WORD and name[0] != " " for name in header)
    if not (uneven and is_header and max(widths) <= len(header)) or b'"' in text:
        return text
    raw = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero(raw == ord("\n"))
    check_size(len(ends), len(header))
    held = np.diff(np.searchsorted(np.flatnonzero(raw == ord(separator)), ends), prepend=0)
    ends -= raw[ends - 1] == ord("\r")
    places = np.repeat(ends, np.maximum(len(header) - 1 - held, 0))
    return np.insert(raw, places, ord(separator)).tobytes()


def _is_lined_up_with_tabs(lines: list[str]) -> bool:
    """Whether the rows, the header too, differ in their tabs and not in their cells."""
    rows = [line.rstrip().split("\t") for line in lines if "\t" in line.strip()]
    return len({len(row) - row.count("") for row in rows}) == 1 < len({len(row) for row in rows})


def _with_cells_joined(text: bytes, top: list[str]) -> bytes:
    """Keep `2021-05-01 12:30`, `30 %` or `125 000` in one cell, if the header names it once."""
    valued = [any(kind_of(word) >= NUMBER for word in words(line)) for line in top[:_ROWS]]
    above = [at for at in range(len(valued) - 2) if valued[at : at + 3] == [False, True, True]]
    if not above:
        return text
    header, rows = top[above[-1]], top[above[-1] + 1 : above[-1] + 6]
    widths = {len(words(header)), len(re.split(r"\s{2,}", header.strip()))}
    firsts = [row.split()[0] for row in rows]
    # R numbers its rows, and writes no name over the numbers.
    numbered = firsts == [str(number + 1) for number in range(len(rows))]

    def join_parts(lines: str) -> str:
        return _BEFORE_A_TIME.sub("T", _BESIDE_A_SIGN.sub("", lines))

    def join_thousands(lines: str) -> str:
        return _IN_THOUSANDS.sub(lambda number: number[0].replace(" ", ""), lines)

    lined_up = all("  " in row.strip() for row in rows)
    for join in (join_parts, join_thousands) if lined_up and not numbered else (join_parts,):
        before = {len(words(row)) for row in rows}
        if not before <= widths and {len(words(join(row))) for row in rows} <= widths:
            return join(text.decode()).encode()
    return text
