"""Lines of a text file that have more cells than the usual row, or fewer."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gd_lab.errors import InputError
from gd_lab.files import spaces
from gd_lab.files.cells import NUMBER, WORD, kind_of
from gd_lab.files.limits import MAX_COLUMNS
from gd_lab.files.separators import LONGEST_LINE, Dialect, split

# A row's cells by its index, or None if they cannot be matched to the columns.
Fitted = dict[int, list[str] | None]

_COMMA_IN_A_NUMBER = re.compile(r"(?<![.\d])\d+,(?:\d+(?![.\d])|\d{3}\.)")
_TOP = 100


def fit_strays(
    text: bytes, lines: int, regular: pa.Table, strays: dict[int, str], dialect: Dialect
) -> Fitted:
    whole_lines = len(regular) + len(strays) >= lines
    if not whole_lines:
        _check_quotes(regular, strays, dialect)
    if dialect.separator == " ":
        # The spacing of the lines as they were written shows which cell is which.
        fitted = _fit_spaced(_lines(text, strays) if strays and whole_lines else strays, dialect)
    else:
        fitted = _fit_delimited(strays, dialect)
    if header := _short_header(fitted, regular):
        _place_header(header, regular, dialect)
    return fitted


def _check_quotes(regular: pa.Table, strays: dict[int, str], dialect: Dialect) -> None:
    """Refuse a file in which a lone quotation mark has swallowed whole rows."""
    texts = list(strays.values())
    for column in regular.columns:
        texts += column.filter(pc.match_substring(column, "\n")).to_pylist()
    for text in texts:
        first, *others = text.split("\n", 4)[:4]
        for line in others:
            cells = split(line[:LONGEST_LINE], dialect.separator)
            if len(cells) == dialect.width and sum(kind_of(c) >= NUMBER for c in cells) > 1:
                raise InputError(
                    f"The quotation mark at “{first[:40].strip()}” is not closed, "
                    "so the rows after it run together. Close it or remove it."
                )


def _lines(text: bytes, strays: dict[int, str]) -> dict[int, str]:
    ends = np.append(-1, np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")))
    return {at: text[ends[at] + 1 : ends[at + 1]].decode().rstrip() for at in strays}


def _fit_spaced(strays: dict[int, str], dialect: Dialect) -> Fitted:
    spans = spaces.column_spans(dialect.lines, dialect.width)
    return {
        at: spaces.fit(line[:LONGEST_LINE], dialect.width, spans) for at, line in strays.items()
    }


def _fit_delimited(strays: dict[int, str], dialect: Dialect) -> Fitted:
    """A short row lacks its last cells. A long one is kept unless its cells may have shifted."""
    if not strays:
        return {}
    usual = [[kind_of(cell) for cell in split(line, dialect.separator)] for line in dialect.lines]
    numeric = [at for at, kinds in enumerate(zip(*usual, strict=False)) if WORD not in kinds]
    named = dialect.width
    fitted: Fitted = {}
    for at, line in strays.items():
        fitted[at] = cells = split(line, dialect.separator)
        while len(cells) > dialect.width and not cells[-1].strip():
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            fitted[at] = None
        elif len(cells) > named:
            kinds = [kind_of(cell) for cell in cells]
            if max(kinds) < NUMBER:
                # A header may name columns that most rows leave off. Prose has spaces after commas.
                if not any(cell.startswith(" ") for cell in cells):
                    named = len(cells)
            elif max(kinds[named:]) >= NUMBER or any(kinds[i] == WORD for i in numeric):
                fitted[at] = None
    return fitted


def _short_header(fitted: Fitted, regular: pa.Table) -> list[str] | None:
    """The header, if it has fewer names than the first full row has cells."""
    top = (list(row.values()) for row in regular.slice(0, _TOP).to_pylist())
    header = None
    for at in range(_TOP):
        cells = (fitted[at] if at in fitted else next(top, None)) or []
        kinds = {kind_of(cell) for cell in cells}
        if at not in fitted and max(kinds, default=0) >= WORD:
            return header if max(kinds) >= NUMBER and cells[-1].strip() else None
        if max(kinds, default=0) < NUMBER:
            header = cells if kinds == {WORD} and 2 <= len(cells) < regular.num_columns else None
    return None


def _place_header(header: list[str], regular: pa.Table, dialect: Dialect) -> None:
    """Either R has left its row labels without a name, or commas have cut numbers in two."""
    labels = [label for label in regular.column(0)[:_TOP].to_pylist() if label]
    is_cut = dialect.separator == "," and all(
        _COMMA_IN_A_NUMBER.search(line) and '"' not in line for line in dialect.lines
    )
    numbered = labels == [str(number + 1) for number in range(len(labels))]
    named = sum(kind_of(label) == WORD for label in labels) == len(labels)
    picked = not is_cut and all(label.isdecimal() for label in labels)
    one_short = len(header) == regular.num_columns - 1
    if one_short and len(set(labels)) == len(labels) and (numbered or named or picked):
        header.insert(0, "")
    elif is_cut and not any(name.startswith(" ") for name in header):
        raise InputError(
            f"The row “{dialect.lines[0][:40]}” has more cells than the header has names. If "
            "numbers have commas in them, save the file with semicolons or tabs between its cells."
        )
