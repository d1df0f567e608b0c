"""A text file as a grid of cells."""

import codecs
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import charset_normalizer
import numpy as np
import pyarrow as pa
from pyarrow import csv

from gd_lab.errors import InputError
from gd_lab.files import spaces
from gd_lab.files.grid import Grid
from gd_lab.files.limits import check_size
from gd_lab.files.mending import mended
from gd_lab.files.separators import SEPARATORS, Dialect, find_dialect
from gd_lab.files.shapes import Bytes
from gd_lab.files.strays import fit_strays

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp949", "cp932", "cp1252"]
_EXCEL_HINT = re.compile(rb'"?sep=([\t;|,])"?[\t;|,]*\r?\n', re.IGNORECASE)
_NOT_A_TABLE = (
    (
        re.compile(rb"\s*<(?:!doctype|html|table|head|body|meta|style|div|\?xml)", re.IGNORECASE),
        "This is a web page or XML, whatever its name says. "
        "Open it in a spreadsheet and save it as .xlsx or CSV, or paste its cells.",
    ),
    (
        re.compile(rb'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\['),
        "This is JSON, not a table. Save the data as CSV.",
    ),
    (re.compile(rb"\{\\rtf"), "This is a rich text document. Save it as plain text."),
)
_BLOCK = 2**20
_LF, _CR = b"\n\r"


def text_grid(data: bytes) -> Grid:
    text = _decode(data)
    lines = sum(int(np.count_nonzero(block[:_BLOCK] == _LF)) for block in _blocks(text))
    # Mending is slow, and changes no line end.
    check_size(lines, 1)
    hint = _EXCEL_HINT.match(text)
    separator = hint[1].decode() if hint else None
    dialect = find_dialect(text, separator)
    if (better := mended(text, dialect)) != text:
        text, dialect = better, find_dialect(better, separator)
    if dialect.width < 2:
        raise InputError(
            "No table of numbers was found. A fit needs rows with two numbers, "
            "separated by commas, semicolons, tabs or spaces."
        )
    check_size(lines, dialect.width)

    regular, strays = _split_regular(text, dialect)
    rows = fit_strays(text, lines, regular, strays, dialect)
    misfits = tuple(at for at, cells in rows.items() if cells is None)
    cells = {at: cells or [strays[at]] for at, cells in rows.items()}
    note = f"Cells are separated by {SEPARATORS[dialect.separator]}."
    return Grid(_merge(regular, cells), (note,), misfits)


def _decode(data: bytes) -> bytes:
    """The file as UTF-8, with a line feed at the end of every line."""
    # The library takes a column of £ or ° for a sign of the wrong encoding, so allow any such mess.
    matches = charset_normalizer.from_bytes(data, threshold=1, cp_isolation=_ENCODINGS)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None:
        raise InputError("This is not text or a workbook. Use a CSV, text, Excel or ODS file.")
    text = data if match.encoding == "utf_8" else str(match).encode()
    text = text.removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a\0")
    for pattern, message in _NOT_A_TABLE:
        if pattern.match(text):
            raise InputError(message)
    if _CR in text and any(((b[:-1] == _CR) & (b[1:] != _LF)).any() for b in _blocks(text)):
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text if text.endswith(b"\n") else text + b"\n"


def _blocks(text: bytes) -> Iterator[Bytes]:
    """Pieces that fit in the processor's cache, each with the first byte of the next."""
    raw = np.frombuffer(text, np.uint8)
    return (raw[at : at + _BLOCK + 1] for at in range(0, len(raw), _BLOCK))


def _split_regular(text: bytes, dialect: Dialect) -> tuple[pa.Table, dict[int, str]]:
    """The rows of the usual width, and the text of the other rows by their index."""
    if any(f'{dialect.separator} "' in line for line in dialect.lines):
        text = text.replace(f'{dialect.separator} "'.encode(), f'{dialect.separator}"'.encode())
    # A wide table needs larger blocks, or each would hold only a few cells of a column.
    block = max(_BLOCK, dialect.width * 2**14)
    # Pieces can be read side by side, unless a line end may lie inside a quoted cell.
    quoted = b'"' in text
    marks = () if quoted else range(block, len(text), block)
    cuts = (text.find(b"\n", at, at + block) + 1 for at in marks)
    pieces = [memoryview(text)[a:b] for a, b in pairwise(sorted({0, *cuts, len(text)}))]
    strays: dict[int, str] = {}
    tables, count = [], 0
    with ThreadPoolExecutor(2) as pool:
        for table, others in pool.map(lambda piece: _split(piece, dialect, block, quoted), pieces):
            tables.append(table)
            strays |= {count + at: line for at, line in others.items()}
            count += len(table) + len(others)
    return pa.concat_tables(tables), strays


def _split(
    piece: memoryview, dialect: Dialect, block: int, quoted: bool
) -> tuple[pa.Table, dict[int, str]]:
    strays = {}

    def keep(row: csv.InvalidRow) -> str:
        strays[row.number - 1] = row.text
        return "skip"

    names = [str(position) for position in range(dialect.width)]
    try:
        table = csv.read_csv(
            spaces.squeeze(bytes(piece)) if dialect.separator == " " else pa.py_buffer(piece),
            # Arrow numbers the stray rows only when it reads on one thread.
            csv.ReadOptions(column_names=names, use_threads=False, block_size=2 * block),
            csv.ParseOptions(
                delimiter=dialect.separator,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
                invalid_row_handler=keep,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        raise InputError(
            "A row is megabytes long. Look for a quotation mark that is never closed."
        ) from None
    return table, strays


def _merge(regular: pa.Table, rows: dict[int, list[str]]) -> tuple[pa.ChunkedArray, ...]:
    """Put the stray rows back among the regular ones."""
    count = len(regular) + len(rows)
    width = max([regular.num_columns, *map(len, rows.values())])
    check_size(count, width)
    places = np.fromiter(rows, int)
    above = int(np.count_nonzero(places == np.arange(len(places))))
    order = None
    if above < len(places) and places[above] != len(regular) + above:
        inner = np.delete(np.arange(count), places)
        order = np.argsort(np.concatenate([places[:above], inner, places[above:]]), kind="stable")
    columns = []
    for at in range(width):
        extra = pa.array([row[at] if at < len(row) else "" for row in rows.values()], pa.string())
        body = regular[at].chunks if at < regular.num_columns else [pa.repeat("", len(regular))]
        column = pa.chunked_array([extra[:above], *body, extra[above:]])
        columns.append(column if order is None else column.take(order))
    return tuple(columns)
