"""Files that are easy to misread, and the settings that overrule each guess."""

import datetime

import numpy as np
import pytest

from gd_lab.errors import InputError
from gd_lab.files import Ambiguous, default_columns, select
from tests.files.samples import each, names, ods, points, saved, table_of, xlsx, xlsx_book

RATED = "hours,score,rating\n3,46,Poor\n2,54,Fair\n9,76,Good\n1,50,Fair\n7,68,Good\n"
FUNDS = "202311,1,2\n202312,2,4\n202401,4,8\n\nYearly sums\n{}\n2022,20,10\n2023,30,12"
PROSE = """The town was founded in 1821 by 40 settlers who came up the river.
By 1850 it had 1200 people, and the first of its 3 mills was built.
In 1901 a fire took 85 houses, and 12 more were pulled down.
The railway came in 1910 and ran 6 trains a day to the coast.
By 1950 it had 9800 people, and the last of its 3 mills was shut.
"""


def line(file, x, y, **settings):
    return np.polyfit(*zip(*points(file, x, y, **settings), strict=True), 1)[::-1]


@pytest.mark.parametrize("last", ["4,55,Average", "4,55,Max", "4,294,Fine"])
def test_an_ordinary_last_row_is_data(last):
    assert len(points(RATED + last)) == 6


@pytest.mark.parametrize("units", ["$000,$000", "(000),(000)", "'000,'000", ",$000"])
def test_a_row_of_thousands_is_no_point(units):
    assert points(f"a,b\n{units}\n10,25\n20,41\n35,70\n", "0", "1") == [
        (10, 25),
        (20, 41),
        (35, 70),
    ]


def test_quarters_that_sum_their_months_are_left_out_and_can_be_put_back():
    file = "month,a,b\nJan,1,5\nFeb,2,7\nMar,4,8\n{},7,20\nApr,3,6\nMay,5,9\nJun,6,13\n{},14,28\n"
    table = table_of(file.format("Q1", "Q2"))
    assert select(table).skipped["a total or other summary"].tolist() == [5, 9]
    assert select(table, skip=[2], keep=[5]).rows.tolist() == [3, 4, 5, 6, 7, 8]
    with pytest.raises(Ambiguous, match="Row 5 looks like a summary"):
        select(table_of(file.format("Winter", "Spring")))


def test_years_over_an_empty_row_are_the_header():
    file = ",2000,2005,2020\n,,,\nnorth,10,15,20\nsouth,20,25,40\nwest,40,50,80"
    assert line(file, "1", "3") == pytest.approx([0, 2], abs=1e-9)


@pytest.mark.parametrize("header", ["month,fund,index", "fund,index"])
def test_of_two_tables_with_one_header_the_larger_is_read(header):
    file = f"{header}\n{FUNDS.format(header)}"
    assert points(file, "fund", "index") == [(1, 2), (2, 4), (4, 8)]
    assert points(file, "fund", "index", keep=[8])[-1] == (20, 10)


def test_a_remark_after_a_spaced_row_loses_nothing():
    file = "year  rain\n2019  30.0\n2020  34.0\n2021  32.0\n2022  40.0  Provisional"
    assert line(file, "year", "rain")[1] == pytest.approx(2.8)


@pytest.mark.parametrize("code", [-999, -9999, -99.9, 9999])
def test_a_far_code_is_missing_and_can_be_put_back(code):
    table = table_of(f"day,temp\n1,12\n2,{code}\n3,15\n4,18\n")
    assert select(table).skipped[f"“temp” is missing, written {code}"].tolist() == [3]
    assert select(table, keep=[3]).y.tolist() == [12, code, 15, 18]


def test_a_paste_is_split_at_its_tabs():
    file = "1-Feb\t71,2\t5\n2-Feb\t70,9\t7\n"
    assert points(file, "1", "2") == [(71.2, 5), (70.9, 7)]


def test_one_column_of_decimal_commas_is_not_taken_for_two():
    with pytest.raises(Ambiguous, match="two numbers, or one"):
        points("2,5\n4,1", "0", "1")
    assert points("2,5\n4,1", "0", "1", decimal="point") == [(2, 5), (4, 1)]


def test_days_with_no_year_are_not_years():
    with pytest.raises(InputError, match="days with no year"):
        points("day,y\nJan-30,1\nJan-31,2\nFeb-01,4\n", "day", "y")


def test_a_sheets_hours_run_past_midnight():
    book = xlsx_book(Data=[("t", "y"), *((hour / 24, hour * hour) for hour in range(1, 26))])
    for cell in book["Data"]["A"]:
        cell.number_format = "h:mm"
    assert [x for x, _ in points(saved(book), "t", "y")] == list(range(1, 26))
    file = ods(Data=[("t", "y"), ("PT23H00M00S", 1), ("PT24H30M00S", 2)])
    assert points(file, "t", "y") == [(23, 1), (24.5, 2)]


def test_a_sheets_durations_are_hours():
    rows = [(datetime.timedelta(minutes=minutes), minutes) for minutes in (30, 1500)]
    assert points(xlsx(Data=rows), "0", "1") == [(0.5, 30), (25, 1500)]


@pytest.mark.parametrize(
    ("cells", "meant"),
    [
        (["4:00", "0:25:00", "1:02.5"], [4, 25 / 60, 1 + 2.5 / 60]),
        (["58:30", "59:00", "1:03:00"], [0.975, 59 / 60, 1.05]),
        (["22:00", "23:00", "24:00:00"], [22, 23, 24]),
        (["3.00 / 10", "4.50 / 10", "9.00 / 10"], [3, 4.5, 9]),
    ],
)
def test_times_and_scores_count_in_their_first_field(cells, meant):
    file = "x,y\n{},1\n{},5\n{},2\n".format(*cells)
    assert [x for x, _ in points(file, "x", "y")] == pytest.approx(meant)


@pytest.mark.parametrize("year", ["", "年"])
def test_a_table_with_years_for_a_header_can_be_turned(year):
    file = "series,2019{0},2020{0},2021{0},2022{0}\npupils,100,110,120,130\nstaff,10,11,13,14"
    assert table_of(file.format(year)).offers_turn
    chosen = select(table_of(file.format(year), turn=True), ["0"], "pupils")
    assert chosen.x[:, 0].tolist() == [2019, 2020, 2021, 2022]
    assert chosen.y.tolist() == [100, 110, 120, 130]


@pytest.mark.parametrize(
    ("encoding", "header"),
    [("cp1251", "Рост,Вес"), ("cp1250", "Výška,Váha"), ("gbk", "身高,体重"), ("cp1252", "año,µg")],
)
def test_numbers_survive_any_encoding_and_the_names_are_one_choice_away(encoding, header):
    file = f"{header}\n170,65\n180,80\n".encode(encoding)
    assert points(file, "0", "1") == [(170, 65), (180, 80)]
    assert ",".join(each.name for each in table_of(file, encoding=encoding).columns) == header


def test_an_arff_file_names_its_columns():
    file = (
        "% Weka\n@relation r\n@attribute 'leaf size' real\n@ATTRIBUTE age REAL\n@data\n1.5,2\n3,7"
    )
    assert names(file) == ["leaf size", "age"]


@each(
    prose=PROSE,
    longer_prose=PROSE * 8,
    useless_workbook=xlsx(Notes=[["name", "age"], ["Ann", 20], ["Bo", 21]], Spare=[], More=[]),
)
def test_what_holds_no_table_is_refused(file):
    with pytest.raises(InputError, match=r"No table of numbers|No sheet"):
        table_of(file)


def test_default_columns_pass_over_a_counter_and_prefer_a_target():
    rows = "".join(f"{n + 1},{n % 2},{20 + n * n % 11},{n * n}\n" for n in range(9))
    assert default_columns(table_of(f"Pick,Survived,Age,Fare\n{rows}")) == ("Age", "Survived")


def test_y_is_never_also_an_x():
    with pytest.raises(InputError, match="both x and y"):
        points(RATED, "score", "1")


def test_a_category_gives_a_column_for_each_value_but_the_first():
    chosen = select(table_of(RATED + "4,55,NA"), ["hours", "rating"], "score")
    assert chosen.x_names == ("hours", "rating = Good", "rating = Poor")
    assert chosen.x.tolist() == [[3, 0, 1], [2, 0, 0], [9, 1, 0], [1, 0, 0], [7, 1, 0]]
    assert chosen.skipped["“rating” is missing"].tolist() == [7]


@pytest.mark.parametrize("seed", range(60))
def test_no_row_of_a_random_table_is_lost_unasked(seed):
    random = np.random.default_rng(seed)
    rows = random.integers(1, random.choice([9, 100, 5000]), (random.integers(3, 40), 3))
    grades = random.choice(["Poor", "Average", "Good", "Max"], len(rows))
    file = "a,b,c,grade\n" + "".join(
        f"{a},{b},{c},{grade}\n" for (a, b, c), grade in zip(rows, grades, strict=True)
    )
    chosen = select(table_of(file), ["a", "b"], "c")
    assert np.column_stack([chosen.x, chosen.y]).tolist() == rows.tolist()
