import pytest

from gd_lab.files import Ambiguous, select
from tests.files.samples import days, points, table_of


def dated(*cells):
    return "when,y\n" + "".join(f'"{cell}",{n * n}\n' for n, cell in enumerate(cells, 3))


def xs(file, **settings):
    return [x for x, _ in points(file, "when", "y", **settings)]


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        *((cell, "2021-03-25") for cell in [
            "2021-03-25", "2021/3/25", "2021.03.25", "2021. 3. 25.", "25/03/2021", "3/25/2021",
            "25.03.21", "3-25-21", "25-Mar-21", "25MAR2021", "25 March 2021", "March 25, 2021",
            "Mar. 25th, 2021", "Thu, 25 Mar 2021", "Thursday, March 25, 2021", "25. März 2021",
            "25 de marzo de 2021", "2021年3月25日", "2021년 3월 25일",
        ]),
        *((cell, "2021-03-25T14:30") for cell in [
            "2021-03-25 14:30", "2021-03-25T14:30:00Z", "2021-03-25T16:30:00.000+02:00",
            "3/25/2021 2:30 PM", "25.03.2021, 14:30:00", "2021-03-25 14:30:00 UTC",
            "3/25/2021 2:30:00\u202fPM",
            "2021/03/25 4:30:00 PM GMT+2", "2021/03/25 2:30:00 PM EST",
        ]),
        *((cell, "2021-04-01") for cell in [
            "2021-04", "04/2021", "Apr 2021", "Apr-21", "2021M04", "2021 Q2", "Q2 2021",
            "2021年4月", "avr.-21",
        ]),
        ("25/03/68", "1968-03-25"),
        ("1659-01-31", "1659-01-31"),
        ("3/25/2021 12:15 AM", "2021-03-25T00:15"),
    ],
)  # fmt: skip
def test_a_date_counts_days_since_1970(cell, meant):
    assert xs(dated(cell, "1970-01-02")) == pytest.approx([days(meant), 1], abs=1e-9)


def test_a_date_as_x_is_marked_for_its_axis():
    assert select(table_of(dated("2021-03-25", "2021-03-26"))).features[0].kind == "date"


def test_dates_that_all_fit_both_orders_raise_a_question():
    file = dated("01/02/2021", "01/03/2021")
    with pytest.raises(Ambiguous, match=r"--dates day-first \(01/02/2021 is 1 February 2021\)"):
        xs(file)
    assert xs(file, dates="day-first") == [days("2021-02-01"), days("2021-03-01")]
    assert xs(file, dates="month-first") == [days("2021-01-02"), days("2021-01-03")]


@pytest.mark.parametrize(
    ("last", "first"), [("13/2/2021", "2021-02-01"), ("2/13/2021", "2021-01-02")]
)
def test_one_date_settles_the_order_of_its_column(last, first):
    assert xs(dated(*["1/2/2021"] * 500, last))[0] == days(first)


def test_another_column_settles_the_order():
    file = "when,until,y\n01/02/2021,28/02/2021,5\n01/03/2021,31/03/2021,7\n"
    assert xs(file) == [days("2021-02-01"), days("2021-03-01")]


def test_a_column_that_shows_both_orders_raises_the_question():
    with pytest.raises(Ambiguous):
        xs(dated("13/02/2021", "02/14/2021", "01/02/2021"))


def test_a_day_that_does_not_exist_is_reported():
    chosen = select(table_of(dated("2021-02-27", "2021-02-30", "2021-03-01")))
    assert chosen.skipped["“when” is not a date"].tolist() == [3]


def test_years_of_two_digits_do_not_jump_a_century_within_a_column():
    assert xs(dated("25/03/38", "25/03/39", "25/03/40", "25/03/41")) == [
        days(f"19{year}-03-25") for year in (38, 39, 40, 41)
    ]


@pytest.mark.parametrize("cells", [("20210325", "20210401"), ("44280", "44287")])
def test_numbers_that_stand_for_dates_are_dates_under_that_name_only(cells):
    file = dated(*cells)
    assert xs(file) == [float(cell) for cell in cells]
    assert points(file.replace("when", "Date"), "Date", "y") == [
        (days("2021-03-25"), 9),
        (days("2021-04-01"), 16),
    ]


def test_school_years_are_not_months():
    assert xs(dated("2009-10", "2010-11", "2011-12", "2012-13")) == [2009, 2010, 2011, 2012]


def test_a_note_says_where_a_short_year_is_taken_from():
    table = table_of(dated("21/03/29", "21/03/30"))
    assert "In “when”, the last two digits of a date are its year." in table.notes


@pytest.mark.parametrize("form", ["{y}{m:02}", "{y}.{m:02}", "{m:02}.{y}"])
def test_numbers_that_run_like_months_past_a_new_year_are_months(form):
    months = [(2020, 10), (2020, 11), (2020, 12), (2021, 1), (2021, 2)]
    cells = [form.format(y=y, m=m) for y, m in months]
    assert xs(dated(*cells)) == [days(f"{y}-{m:02}-01") for y, m in months]
    assert xs(dated(*cells[:3])) == [float(cell) for cell in cells[:3]]


def test_a_spreadsheet_drops_the_zero_of_october():
    assert xs(dated("1871.09", "1871.1", "1871.11", "1871.12", "1872.01"))[1] == days("1871-10-01")
