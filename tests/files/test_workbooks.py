import datetime

import pytest

from gd_lab.errors import InputError
from gd_lab.files import Ambiguous, select
from tests.files.samples import (
    POINTS,
    ROWS,
    biff2,
    days,
    names,
    ods,
    points,
    saved,
    table_of,
    unzipped,
    xls,
    xlsx,
    xlsx_book,
    zipped,
)

formats = pytest.mark.parametrize("write", [xlsx, xls, ods])


@formats
@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [["Study times"], ["Year", 2021], [], *ROWS, [], ["Source: us"]],
        [[], [], *([None, x, None, y] for x, y in ROWS)],
        [*ROWS[:1], ["h", "%"], *POINTS],
        [["who", *ROWS[0]], *(["Ann", *point] for point in POINTS), ["Total", 27, 342.25]],
        [[str(cell) for cell in row] for row in ROWS],
        [[str(cell).replace(".", ",") for cell in row] for row in ROWS],
    ],
    ids=["clean", "titled", "offset", "units", "total", "text", "commas"],
)
def test_a_sheet_is_read_like_a_text_file(write, rows):
    assert points(write(Data=rows)) == POINTS


def test_a_bare_excel_2_stream_is_read():
    file = biff2([("Größe", "score"), *POINTS])
    assert points(file, "Größe") == POINTS


@formats
@pytest.mark.parametrize(
    "cover",
    [
        [],
        [["Read me"], ["Made in", 2021], ["Version", 3], ["Rows", 5]],
        [["Sheet", "Series", "Latest"], ["Data", 1, 2021]],
        [["Sheet", "Series", "Latest"], ["A", 1, 2021], ["B", 4, 2020], ["C", 2, 2021]],
    ],
)
def test_the_data_need_not_be_on_the_first_sheet(write, cover):
    table = table_of(write(About=cover, Data=[*ROWS, *POINTS * 10]))
    assert (table.sheets, table.sheet, table.rows) == (("About", "Data"), "Data", 55)


@formats
def test_the_first_of_two_tables_is_the_default_and_the_other_can_be_chosen(write):
    file = write(Spring=ROWS, Autumn=[*ROWS, (10, 95)])
    assert table_of(file).rows == 5
    assert table_of(file, "Autumn").rows == table_of(file, " autumn").rows == 6
    with pytest.raises(InputError, match=r"no sheet “Winter”. The sheets are “Spring”, “Autumn”"):
        table_of(file, "Winter")


@formats
def test_a_date_cell_is_a_date(write):
    rows = [("day", "y"), (datetime.date(2021, 2, 1), 5), (datetime.datetime(2021, 3, 1, 12), 7)]
    assert points(write(Data=rows), "day", "y") == [
        (days("2021-02-01"), 5),
        (days("2021-03-01T12:00"), 7),
    ]


@formats
def test_a_number_cell_is_exact_and_raises_no_question(write):
    rows = [(1.234, "2,5"), (2.125, "3,5"), (1e-9, "1,5"), (1.234e21, "4,5"), (1 / 4096, "0,5")]
    assert [x for x, _ in points(write(Data=rows), "0", "1")] == [x for x, _ in rows]


@formats
def test_numbers_typed_as_text_can_be_in_doubt(write):
    with pytest.raises(Ambiguous):
        points(write(Data=[ROWS[0], (1.5, "1,234"), (2.5, "2,500")]))


@formats
def test_years_in_number_cells_can_name_columns(write):
    file = write(Data=[("Country", 2019, 2020), *(("Chad", *point) for point in POINTS)])
    assert names(file) == ["Country", "2019", "2020"]


def test_an_error_cell_is_missing():
    chosen = select(table_of(xlsx(Data=[*ROWS, (10, "#DIV/0!")])))
    assert chosen.skipped["“score” is missing"].tolist() == [7]


def test_a_merged_heading_covers_its_columns():
    rows = [("Boys", None, "Girls"), ("age", "mass") * 2, *(point * 2 for point in POINTS)]
    book = xlsx_book(Data=rows)
    book["Data"].merge_cells("A1:B1")
    book["Data"].merge_cells("C1:D1")
    assert names(saved(book)) == ["Boys age", "Boys mass", "Girls age", "Girls mass"]


def test_a_far_cell_that_is_only_coloured_does_no_harm():
    book = xlsx_book(Data=ROWS)
    book["Data"]["XFD1048576"].number_format = "0.00"
    assert points(saved(book)) == POINTS


def hidden_in_xlsx(**sheets):
    book = xlsx_book(**sheets)
    book["Old"].sheet_state = "hidden"
    return saved(book)


def hidden_in_xls(**sheets):
    file = bytearray(xls(**sheets))
    file[file.index(b"\x03\x00Old") - 2] = 1  # the sheet's visibility, just before its name
    return bytes(file)


def hidden_in_ods(**sheets):
    members = unzipped(ods(**sheets))
    style = (
        b'<office:automatic-styles><style:style style:name="ta1" style:family="table">'
        b'<style:table-properties table:display="false"/></style:style></office:automatic-styles>'
    )
    content = members["content.xml"].replace(b"<office:body>", style + b"<office:body>")
    content = content.replace(b'table:name="Old"', b'table:name="Old" table:style-name="ta1"')
    return zipped(members | {"content.xml": content})


@pytest.mark.parametrize("write", [hidden_in_xlsx, hidden_in_xls, hidden_in_ods])
def test_a_hidden_sheet_is_read_only_by_its_name(write):
    old = [*ROWS, *POINTS * 10]
    file = write(Old=old, Data=ROWS)
    assert (table_of(file).sheet, points(file)) == ("Data", POINTS)
    assert table_of(file, "Old").rows == 55
    with pytest.raises(InputError, match="“Old” is hidden"):
        table_of(write(Old=old, About=[["Read me"]]))
