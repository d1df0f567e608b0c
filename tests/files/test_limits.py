"""Each refusal runs in a fresh process, where a crash or a peak of memory can be seen."""

import json
import struct
import subprocess
import sys

import pytest

from gd_lab import files
from tests.files.samples import ROWS, ods, saved, table_of, unzipped, xls, xlsx, xlsx_book, zipped

# The child's own peak is in /proc: getrusage would count that of its parent.
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads its peak memory in /proc")

READ = """
import json, re, sys
from pathlib import Path
from gd_lab.errors import InputError
from gd_lab.files import read

def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1]) / 1024

data = sys.stdin.buffer.read()
before = peak()
try:
    read(data)
except InputError as error:
    print(json.dumps([str(error), peak() - before]))
"""
SHEET = "xl/worksheets/sheet1.xml"


def zip_bomb():
    """Five small members, which claim 100 MB each."""
    file = bytearray(zipped(unzipped(xlsx(Data=ROWS))))
    at = -1
    for _ in range(5):
        at = file.index(b"PK\x01\x02", at + 1)
        struct.pack_into("<I", file, at + 24, 100 * 2**20)
    return bytes(file)


def zip_bomb_that_understates_its_size():
    file = bytearray(zipped(unzipped(xlsx(Data=ROWS)) | {"xl/sharedStrings.xml": bytes(2**27)}))
    struct.pack_into("<I", file, file.rindex(b"xl/sharedStrings.xml") - 22, 1000)
    return bytes(file)


def sheet_that_states_too_many_cells():
    """Its stated extent and its stated size agree, so none of its cells need be looked at."""
    start = b'<worksheet><dimension ref="A1:T1000000"/>' + b"<row/>" * 2**19
    file = bytearray(zipped(unzipped(xlsx(Data=ROWS)) | {SHEET: start}))
    struct.pack_into("<I", file, file.rindex(SHEET.encode()) - 22, 390 * 2**20)
    return bytes(file)


def wide_sheet_cut_short():
    """Opening it would show the damage, so its width must have been seen before that."""
    members = unzipped(xlsx(Data=[[1] * (files.MAX_COLUMNS + 1)]))
    return zipped(members | {SHEET: members[SHEET].partition(b"</sheetData>")[0] + b"<a"})


def far_cell_in_xlsx():
    book = xlsx_book(Data=ROWS)
    book["Data"]["XFD1048576"] = 1
    return saved(book)


def far_cell_with_no_address():
    members = unzipped(xlsx(Data=ROWS))
    row = b'<row r="1000000">' + b"<c/>" * 1000 + b"<c><v>1</v></c></row></sheetData>"
    return zipped(members | {SHEET: members[SHEET].replace(b"</sheetData>", row)})


def far_cell_written(cell):
    """Beside cells whose addresses are all near A1."""
    members = unzipped(xlsx(Data=ROWS))
    row = b'<row xmlns:x="x">%s</row></sheetData>' % cell
    return lambda: zipped(members | {SHEET: members[SHEET].replace(b"</sheetData>", row)})


def far_cell_in_ods():
    members = unzipped(ods(Data=[*ROWS, [], [None, 1]]))
    content = members["content.xml"].replace(
        b"<table:table-row><table:table-cell/>",
        b'<table:table-row table:number-rows-repeated="500000">'
        b'<table:table-cell table:number-columns-repeated="1000"/>',
    )
    return zipped(members | {"content.xml": content})


def far_cell_in_xls():
    return xls(Data=[*ROWS, *[[]] * 65_000, [None] * 255 + [1]])


TOO_LARGE = {
    "bytes": (lambda: b"1,2\n" * (files.MAX_BYTES // 4 + 1), "limit of 100 MB"),
    "rows": (lambda: b"1,2\n" * 20_000_000, "20,000,000 rows. The limit is 2,000,000"),
    "rows that need mending": (lambda: b'"1,2"\n' * 10_000_000, "limit is 2,000,000"),
    "one row too many": (lambda: b"1,2\n" * (files.MAX_ROWS + 1), "limit is 2,000,000"),
    "columns": (lambda: (b"1," * files.MAX_COLUMNS + b"1\n") * 3, "limit is 2,000"),
    "one long line": (lambda: b"1," * 20_000_000, "limit is 2,000"),
    "cells": (lambda: (b"1," * 99 + b"1\n") * 250_001, "25,000,000 cells"),
    "zip bomb": (zip_bomb, "limit is 400 MB"),
    "understated zip bomb": (zip_bomb_that_understates_its_size, "damaged"),
    "full sheet": (sheet_that_states_too_many_cells, "at least 20,000,000 cells"),
    "wide sheet": (wide_sheet_cut_short, "limit is 2,000"),
    "far cell in xlsx": (far_cell_in_xlsx, "Delete stray cells"),
    "far cell with no address": (far_cell_with_no_address, "Delete stray cells"),
    "far cell, prefixed": (far_cell_written(b'<x:c r="ZZ999999"><x:v>1</x:v></x:c>'), "stray"),
    "far cell, respaced": (far_cell_written(b"<c\nr='ZZ999999'><v>1</v></c>"), "stray"),
    "far cell in ods": (far_cell_in_ods, "Delete stray cells"),
    "far cell in xls": (far_cell_in_xls, "Delete stray cells"),
}


@pytest.mark.parametrize(("make", "cause"), TOO_LARGE.values(), ids=TOO_LARGE)
def test_a_file_past_a_limit_is_refused_in_little_memory(make, cause):
    file = make()
    child = subprocess.run(
        [sys.executable, "-c", READ], input=file, capture_output=True, check=True
    )
    message, megabytes = json.loads(child.stdout)
    assert cause in message
    assert megabytes < 200 + 3 * len(file) / 2**20


def test_a_million_rows_are_read():
    assert table_of(b"x,y\n" + b"1.5,2\n3,4.5\n" * 500_000).rows == 1_000_000


def test_a_thousand_columns_are_read():
    rows = (",".join(str(row * column) for column in range(1, 1001)) for row in range(3, 9))
    assert len(table_of("\n".join(rows)).columns) == 1000
