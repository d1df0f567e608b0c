"""A text file as a grid of cells.

chardet decodes it, and Arrow splits the rows that have the usual number of cells. The few others,
such as titles, are split one by one and put back in their places.
"""

import re
from itertools import islice, zip_longest

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from gd_lab.errors import InputError
from gd_lab.files.cells import is_value
from gd_lab.files.grid import Grid, as_numpy
from gd_lab.files.limits import MAX_COLUMNS, MAX_ROWS, check_rows, check_size
from gd_lab.files.separators import Dialect, find_dialect, sample, split, split_at_spaces

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "gbk": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_DETECTED = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "cp1254", "cp932", "cp949"),
)
_NOT_A_TABLE = {
    rb"\s*<(?:!doctype|html|table|head|body|meta|style|div|\?xml)": (
        "This is a web page or XML, whatever its name says. "
        "Open it in a spreadsheet and save it as .xlsx or CSV, or paste its cells."
    ),
    rb'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\[': "This is JSON, not a table. Save the data as CSV.",
}
_ARFF_NAME = re.compile(rb"""^\s*@attribute\s+(?:'(.*?)'|"(.*?)"|(\S+))""", re.I | re.M)
_SPARE_CELLS = 1_000_000  # for the few rows that are longer than the rest


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The file as UTF-8, and the encoding that it was read in."""
    if encoding is None:
        found = chardet.detect(
            data, max_bytes=len(data), include_encodings=_DETECTED, compat_names=False
        )
        encoding = found["encoding"] or "utf-8"
    try:
        return data.decode(encoding, "replace").removeprefix("\ufeff").encode(), encoding
    except (LookupError, ValueError):
        raise InputError(f"“{encoding}” is no encoding. Try {', '.join(ENCODINGS)}.") from None


def text_grid(text: bytes) -> Grid:
    for pattern, message in _NOT_A_TABLE.items():
        if re.match(pattern, text, re.IGNORECASE):
            raise InputError(message)
    if b"\r" in text:
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not text.endswith(b"\n"):
        text += b"\n"
    lines = _line_count(text)
    check_size(lines, 1)
    text = _from_arff(text)
    dialect = find_dialect(text)
    if dialect.width < 2:
        raise InputError(
            "No table of numbers was found. A fit needs rows with two numbers, "
            "separated by commas, semicolons, tabs or spaces."
        )
    check_size(lines, dialect.width)
    even, others = (_split_at_spaces if dialect.separator == " " else _split)(text, dialect)
    # Rows that start with a digit are no titles or footnotes, so count them before reading any.
    if len(even[0]) > MAX_ROWS:
        check_rows(pc.sum(pc.match_substring_regex(even[0], r"^\d")).as_py())
    uneven = {at: len(cells) for at, cells in others.items() if len(cells) != dialect.width}
    return Grid(_merged(even, others), dialect.separator, uneven, dialect.width)


def _line_count(text: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


def _from_arff(text: bytes) -> bytes:
    """Weka names each column on a line of its own. Put the names where `@data` stands."""
    start = re.search(rb"(?i)@data\b.*", text) if b"@" in text else None
    if not start or not (names := _ARFF_NAME.findall(text[: start.start()])):
        return text
    header = b",".join(b'"%s"' % b"".join(name) for name in names)
    blanks = b"\n" * text.count(b"\n", 0, start.start())
    return blanks + header + text[start.end() :].replace(b"'", b'"')


def _split(text: bytes, dialect: Dialect) -> tuple[list[pa.Array], dict[int, list[str]]]:
    """The columns of the rows that have the usual width, and the other rows by their index."""
    others, broken, separator = {}, [], dialect.separator

    def set_aside(row: csv.InvalidRow) -> str:
        broken.append(row.text)
        others[row.number - 1] = split(row.text.replace("\n", " "), separator)
        return "skip"

    if quoted := b'"' in text:
        sign = separator.encode()
        # Arrow knows a quotation mark only at the very start of a cell.
        if any(' "' in line for line in sample(text)):
            text = re.sub(re.escape(sign) + b' +"', sign + b'"', text)
    names = [str(position) for position in range(dialect.width)]
    table = csv.read_csv(
        pa.py_buffer(text),
        # Arrow numbers the rows that it sets aside only when it reads on one thread.
        csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
        csv.ParseOptions(
            delimiter=separator, newlines_in_values=quoted, ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )  # fmt: skip
    columns = [column.chunk(0) for column in table.combine_chunks().columns]
    if quoted and len(table) + len(others) < _line_count(text):
        for column in columns:
            _check_quotes(column.filter(pc.match_substring(column, "\n")).to_pylist(), dialect)
        _check_quotes(broken, dialect)
    return columns, others


def _check_quotes(cells: list[str], dialect: Dialect) -> None:
    """A quotation mark that is never closed swallows the rows after it."""
    for first, *lines in (cell.split("\n") for cell in cells):
        rows = [line for line in lines if line.count(dialect.separator) == dialect.width - 1]
        if any(all(map(is_value, row.split(dialect.separator)[-2:])) for row in rows):
            raise InputError(f"The quotation mark at “{first[:40]}” is not closed.")


def _split_at_spaces(text: bytes, dialect: Dialect) -> tuple[list[pa.Array], dict[int, list[str]]]:
    lines = pc.split_pattern(pa.array([text[:-1]]).cast(pa.string()), "\n").flatten()
    words = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines))
    even = as_numpy(pc.list_value_length(words)) == dialect.width
    if b'"' in text or b"#" in text:
        even &= ~as_numpy(pc.match_substring_regex(lines, '["#]'))
    rest = zip(np.flatnonzero(~even).tolist(), lines.filter(~even).to_pylist(), strict=True)
    words = words.filter(even)
    columns = [pc.list_element(words, at) for at in range(dialect.width)]
    return columns, {at: split_at_spaces(line, dialect.width) for at, line in rest}


def _merged(even: list[pa.Array], others: dict[int, list[str]]) -> list[pa.Array]:
    """Put the other rows back in their places."""
    if not others:
        return even
    count = len(even[0]) + len(others)
    widest = min(len(even) + _SPARE_CELLS // count + 1, MAX_COLUMNS)
    columns = islice(zip_longest(*others.values(), fillvalue=""), widest)
    extra = [pa.array(column, pa.string()) for column in columns]
    order = np.argsort(
        np.r_[np.delete(np.arange(count), list(others)), list(others)], kind="stable"
    )
    even += [pa.repeat("", len(even[0]))] * (len(extra) - len(even))
    extra += [pa.repeat("", len(others))] * (len(even) - len(extra))
    return [pa.concat_arrays(pair).take(order) for pair in zip(even, extra, strict=True)]
