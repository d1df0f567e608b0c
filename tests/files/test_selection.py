import pytest

from gd_lab.errors import InputError
from gd_lab.files import default_columns, select
from tests.files.samples import CLEAN, POINTS, body, points, table_of


@pytest.mark.parametrize(
    ("header", "line"),
    [
        (",hours,score", "{i},{x},{y}"),
        (",hours,score", "{n}{i},{x},{y}"),
        ("Student ID,hours,score", "10{n},{x},{y}"),
        ("PassengerId,who,hours,score", "{n},{who},{x},{y}"),
        ("year,hours,score", "2021,{x},{y}"),
        ("hours,score,day", "{x},{y},2021-03-2{n}"),
        ("hours,score,zip", "{x},{y},1002{n}"),
    ],
)
def test_the_default_columns_pass_over_ids_and_constants(header, line):
    assert default_columns(table_of(f"{header}\n{body(line)}")) == ("hours", "score")


def test_columns_called_x_and_y_are_the_default_in_any_order():
    assert default_columns(table_of("Y,X\n" + body())) == ("X", "Y")


@pytest.mark.parametrize(("x", "y"), [("HOURS ", "Score"), ("0", "1"), ("hours", None)])
def test_a_column_is_chosen_by_name_in_any_case_or_by_position(x, y):
    assert points(CLEAN, x, y) == POINTS


def test_a_name_is_found_however_its_accents_are_stored():
    assert points("dure\u0301e,score\n" + body(), "dur\u00e9e") == POINTS


def test_a_name_that_two_columns_share_is_refused():
    with pytest.raises(InputError, match=r"Several columns .* “a \(column 0\)”, “a \(column 1\)”"):
        points("a,a,score\n" + body("{n},{x},{y}"), "a")


def test_a_row_needs_a_number_in_every_chosen_column_only():
    table = table_of("a,b,c,y\n1,5,,2\n2,,1,4\n3,4,1,7\nlost,2,1,9\n5,1,1,8\n")
    chosen = select(table, ["a", "b"], "y")
    assert chosen.x.tolist() == [[1, 5], [3, 4], [5, 1]]
    assert chosen.rows.tolist() == [2, 4, 6]
    assert {why: rows.tolist() for why, rows in chosen.skipped.items()} == {
        "“a” is not a number": [5],
        "“b” is missing": [3],
    }
