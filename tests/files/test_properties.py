import datetime
import logging
import os
import sys
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gd_lab.errors import InputError
from gd_lab.files import read, select
from tests.files.samples import CLEAN, ROWS, biff2, ods, unzipped, xls, xlsx, zipped

NAMES = {
    "utf-8": ("Größe", "価格"),
    "utf-8-sig": ("área", "price (€)"),
    "utf-16": ("θ", "점수"),
    "cp1252": ("Fläche", "Miete"),
    "cp949": ("공부시간", "점수"),
    "cp932": ("勉強時間", "点数"),
}
STYLES = ["{:.2f}", "{:,.2f}", "${:,.2f}", "{:.2f}%", "{:+.8E}"]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d-%b-%Y"]
EPOCH = datetime.date(1970, 1, 1)

# An amount of nothing but nines would be taken for the code of a missing value.
cents = st.integers(-(10**7), 10**7).filter(lambda count: set(str(count)) - set("-09") or not count)
amounts = cents.map(lambda count: count / 100)
# Rising x, from above zero: no row is a sum or a mean of the others, which would make it a total.
tables = st.lists(st.tuples(st.integers(10_000, 15_000), amounts), min_size=3, max_size=25).map(
    lambda rows: sorted({12_345: 1.25, **dict(rows), 15_020: -3.5}.items())
)


def dressed(draw, header, rows, total, missing):
    """The rows, among the things that people put around them."""
    rows = [list(row) for row in rows]
    if draw(st.booleans()):
        rows.insert(draw(st.integers(1, len(rows))), [rows[0][0], draw(st.sampled_from(missing))])
    head = draw(st.sampled_from([[], [header], [header, ["(d)", "(kg)"]]]))
    if head and draw(st.booleans()):
        head = [["name", *head[0]], *(["(text)", *row] for row in head[1:])]
        rows = [[draw(st.sampled_from(["Ann", "Bo", "Cy"])), *row] for row in rows]
        rows.insert(draw(st.sampled_from([0, len(rows)])), ["Total", *total])
    elif head and draw(st.booleans()):
        head = [["id", *head[0]], *(["(n)", *row] for row in head[1:])]
        rows = [[str(number), *row] for number, row in enumerate(rows)]
    if draw(st.booleans()):
        rows.insert(draw(st.integers(1, len(rows))), [])
    above = draw(st.sampled_from([[], [["Survey"], []], [["# made in 2021"], ["# 2 columns"]]]))
    below = draw(st.sampled_from([[], [[], []], [[], ["Source: the survey of 2021"]]]))
    return [*above, *head, *rows, *below], header if head else ("0", "1")


def assert_reads_back(file, columns, rows):
    chosen = select(read(file), columns[:1], columns[1])
    np.testing.assert_array_equal(np.column_stack([chosen.x, chosen.y]), rows)


@settings(max_examples=300)
@given(tables, st.data())
def test_a_table_written_as_text_in_any_form_reads_back_the_same(rows, data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    encoding, separator = pick(*NAMES), pick(",", ";", "\t", " ", "   ")
    marks = str.maketrans(*pick(("", ""), (".,", ",.")))
    style, date = pick(*STYLES), pick(None, *DATES)

    def number(value):
        return style.format(value).translate(marks)

    def x_cell(x):
        return (EPOCH + datetime.timedelta(x)).strftime(date) if date else number(x)

    def line(cells):
        return separator.join(f'"{c}"' if len(cells) > 1 and separator in c else c for c in cells)

    written = [(x_cell(x), number(y)) for x, y in rows]
    total = ["-" if date else number(sum(x for x, _ in rows)), number(sum(y for _, y in rows))]
    lines, columns = dressed(data.draw, NAMES[encoding], written, total, ["NA", "?", "#DIV/0!"])
    text = pick("\n", "\r\n", "\r").join(map(line, lines))
    assert_reads_back(text.encode(encoding), columns, rows)


@given(tables, st.sampled_from([xlsx, xls, ods]), st.booleans(), st.booleans(), st.data())
def test_a_table_written_as_a_workbook_reads_back_the_same(rows, write, dated, covered, data):
    written = [(EPOCH + datetime.timedelta(x) if dated else x, y) for x, y in rows]
    total = [None if dated else sum(x for x, _ in rows), sum(y for _, y in rows)]
    cells, columns = dressed(data.draw, NAMES["utf-8"], written, total, [None, "NA", "#N/A"])
    cover = {"About": [["Made in", 2021]]} if covered else {}
    assert_reads_back(write(**cover, Data=cells), columns, rows)


@st.composite
def mutated(draw, file):
    file = bytearray(file)
    for _ in range(draw(st.integers(1, 4))):
        at, new = draw(st.integers(0, len(file) - 1)), draw(st.binary(min_size=1, max_size=4))
        file[at : at + len(new)] = new
    return bytes(file[: draw(st.sampled_from([None, None, None, at]))])


@st.composite
def mutated_inside(draw, file):
    """A sound archive with a damaged member, which its checksums cannot catch."""
    members = unzipped(file)
    name = draw(st.sampled_from([n for n in members if "sheet" in n or "content" in n]))
    return zipped(members | {name: draw(mutated(members[name]))})


PIECES = [
    *'0123456789,,;\t  \n\n\n\r".-e%$#()',
    "x",
    "NA",
    "Total",
    "1,234",
    "1/2/2021",
    "1e308",
    "é",
]
ARBITRARY = {
    "bytes": st.binary(max_size=200),
    "table-like text": st.lists(st.sampled_from(PIECES), min_size=10).map("".join).map(str.encode),
    "csv": mutated(CLEAN.encode()),
    "xlsx": mutated(xlsx(Data=ROWS)) | mutated_inside(xlsx(Data=ROWS)),
    "ods": mutated(ods(Data=ROWS)) | mutated_inside(ods(Data=ROWS)),
    "xls": mutated(xls(Data=ROWS)),
    "excel 2": mutated(biff2(ROWS)),
}


@pytest.mark.parametrize("files", ARBITRARY.values(), ids=ARBITRARY)
@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_any_bytes_give_a_table_or_a_refusal_and_print_nothing(files, capfd, data):
    with suppress(InputError):
        table = read(data.draw(files))
        assert len(table.cells()) == table.rows
        chosen = select(table)
        assert np.isfinite(chosen.x).all() and np.isfinite(chosen.y).all()
    assert capfd.readouterr() == ("", "")


@pytest.fixture(scope="module")
def opened_for_writing():
    paths = []

    def hook(event, details):
        if event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR):
            paths.append(str(details[0]))

    sys.addaudithook(hook)
    return paths


@pytest.mark.parametrize(
    "write", [xlsx, xls, ods, lambda Data: biff2(Data), lambda Data: CLEAN.encode()]
)
def test_reading_writes_no_file_and_logs_no_content(write, opened_for_writing, caplog):
    file = write(Data=ROWS)
    opened_for_writing.clear()
    with caplog.at_level(logging.NOTSET + 1):
        select(read(file))
    assert [path for path in opened_for_writing if "__pycache__" not in path] == []
    assert "hours" not in caplog.text and "51.5" not in caplog.text
