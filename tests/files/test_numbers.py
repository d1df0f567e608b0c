import pytest

from gd_lab.files import Ambiguous, select
from tests.files.samples import POINTS, body, points, table_of


def column(*cells, beside="{}"):
    return "x\ty\n" + "".join(f"{beside.format(n)}\t{cell}\n" for n, cell in enumerate(cells, 1))


def values(file, **settings):
    return [y for _, y in points(file, "x", "y", **settings)]


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        "+12": 12, "-12.5": -12.5, "−12.5": -12.5, "–12": -12, "12.5-": -12.5, "(12.5)": -12.5,
        ".5": 0.5, "-.5": -0.5, "12.": 12, ",5": 0.5, "007": 7, " 12 ": 12, "'12": 12,
        "１２．５": 12.5,
        "1.6E-03": 0.0016, "1,6e3": 1600, "1e-300": 1e-300,
        "12,5": 12.5, "0,125": 0.125, "1234,567": 1234.567, "1.234": 1.234,
        "1,234.5": 1234.5, "1.234,5": 1234.5, "1,234,567": 1234567, "1.234.567": 1234567,
        "1 234,5": 1234.5, "1\xa0234": 1234, "1\u202f234.5": 1234.5, "1'234.5": 1234.5,
        "12,34,567": 1234567,
        "$1,200": 1200, "$ 12.50": 12.5, "-$5": -5, "$-5": -5, "($1,200.50)": -1200.5,
        "$ (12.50)": -12.5, "12,50 €": 12.5, "€12.50": 12.5, "£7": 7, "R$ 1.200,50": 1200.5,
        "1,200円": 1200, "USD 12": 12, "$1.5M": 1.5e6,
        "30%": 30, "30,5 %": 30.5, "-2.5%": -2.5, "21.5°": 21.5, "12.5*": 12.5,
        "12.5[1]": 12.5, "9007199254740993": 9007199254740992,
        "\\1,200": 1200, "12.5 p": 12.5, "12.5 be": 12.5,
        "2023 p)": 2023, "12.5 (r)": 12.5,
        "0.1234567890123456789": 0.1234567890123456789,
    }.items(),
)  # fmt: skip
def test_a_number_is_read_as_people_write_it(cell, value):
    assert values(column(cell, cell, 7)) == [value, value, 7]


@pytest.mark.parametrize(
    "cell",
    [
        "", "NA", "N/A", "n.a.", "NaN", "null", "None", "?", "-", "—", ".", "..", "#DIV/0!", "#N/A",
        "#VALUE!", "#WERT!", "#NAME?", "#####", "inf", "-Inf", "Infinity", "∞", "1e999", "-1.#IND",
        ": c",
    ],
)  # fmt: skip
@pytest.mark.parametrize("at", [0, 1, 3])
def test_a_missing_value_skips_its_row(cell, at):
    cells = [5, 8, 6]
    cells.insert(at, cell)
    chosen = select(table_of(column(*cells)), ["x"], "y")
    assert chosen.y.tolist() == [5, 8, 6]
    assert {why: rows.tolist() for why, rows in chosen.skipped.items()} == {
        "“y” is missing": [at + 2]
    }


@pytest.mark.parametrize("cell", ["<5", "10-20", "1.2.3", "12,34,5", "3 4", "0x1F", "absent", "5k"])
def test_a_cell_that_is_not_quite_a_number_is_reported(cell):
    chosen = select(table_of(column(5, cell, 8, 6)), ["x"], "y")
    assert chosen.y.tolist() == [5, 8, 6]
    assert chosen.skipped["“y” is not a number"].tolist() == [3]


@pytest.mark.parametrize("unit", [" kg", "cm", " m²", " °C", " km/h", "年", "명"])
def test_a_unit_typed_after_every_number_is_dropped(unit):
    assert points("hours,score\n" + body("{x},{y}" + unit)) == POINTS


def test_numbers_in_different_units_are_not_mixed():
    assert values(column("5 kg", "800 g", "6 kg", "7 kg")) == [5, 6, 7]


def test_every_column_may_have_its_unit():
    assert points("hours,score\n" + body("{x} h,{y} kg")) == POINTS


def test_numbers_that_are_all_like_1_234_raise_a_question():
    file = column("1,234", "2,500", "7")
    with pytest.raises(Ambiguous, match=r"--decimal point \(1,234 is 1234\)") as asked:
        values(file)
    assert asked.value.choices == {
        "1,234 is 1234": {"decimal": "point"},
        "1,234 is 1.234": {"decimal": "comma"},
    }
    assert values(file, decimal="point") == [1234, 2500, 7]
    assert values(file, decimal="comma") == [1.234, 2.5, 7]


@pytest.mark.parametrize(
    ("cells", "beside", "expected"),
    [
        (["1,234", "2.5"], "{}", [1234, 2.5]),
        (["1,234", "2,5"], "{}", [1.234, 2.5]),
        (["1.234", "2,5"], "{}", [1234, 2.5]),
        (["1,234", "2,500"], "{}.5", [1234, 2500]),
        (["1,234", "2,500"], "{},5", [1.234, 2.5]),
        (["1.234", "2.500"], "{},5", [1234, 2500]),
        (["1.234", "2.500"], "{}", [1.234, 2.5]),
    ],
)
def test_the_rest_of_the_file_settles_the_decimal_mark(cells, beside, expected):
    assert values(column(*cells, beside=beside)) == expected


@pytest.mark.parametrize(("mark", "other"), [(",", "comma"), (".", "point")])
def test_a_mark_among_whole_hundreds_groups_thousands_unless_overruled(mark, other):
    file = column(869, 477, f"1{mark}395", f"1{mark}070")
    assert values(file) == [869, 477, 1395, 1070]
    assert "is 1395, unless you choose otherwise" in " ".join(table_of(file).notes)
    assert values(file, decimal=other) == [869, 477, 1.395, 1.07]


@pytest.mark.parametrize("file", ["x;y\n80;250.000\n120;410.500", column("150.125 €", "99.999 €")])
def test_dots_that_may_group_thousands_raise_the_question(file):
    with pytest.raises(Ambiguous):
        values(file)
    assert min(values(file, decimal="comma")) > 99_000


def test_a_doubt_in_a_column_that_is_not_chosen_asks_nothing():
    assert points("x;y;z\n1;5;1,234\n2;7;2,500\n", "x", "y") == [(1, 5), (2, 7)]
