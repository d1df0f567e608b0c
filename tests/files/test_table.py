import pytest

from gd_lab.errors import InputError
from gd_lab.files import default_columns, edited, select
from tests.files.samples import days, table_of

GERMAN = "Titel\nTag;Menge;Preis\n31.01.2024;1,5;10 kg\n01.02.2024;2,5;14 kg\n02.02.2024;4;19 kg\n"


def test_cells_are_shown_as_written_under_their_row_numbers():
    cells = table_of(GERMAN).cells(2)
    assert cells.to_dict("index") == {
        3: {"Tag": "31.01.2024", "Menge": "1,5", "Preis": "10 kg"},
        4: {"Tag": "01.02.2024", "Menge": "2,5", "Preis": "14 kg"},
    }


def test_an_edit_is_read_as_its_column_is_written():
    edits = {(3, 1): "1.250", (6, 0): "03.04.2024", (6, 1): "12,5", (6, 2): "7 kg"}
    table = table_of(GERMAN)
    chosen = select(edited(table, edits), ["Tag", "Menge"], "Preis")
    assert chosen.x[0].tolist() == [days("2024-01-31"), 1250]
    assert (*chosen.x[3], chosen.y[3]) == (days("2024-04-03"), 12.5, 7)
    assert select(table, ["Menge"]).x[:, 0].tolist() == [1.5, 2.5, 4]


def test_an_edit_never_changes_the_default_columns():
    table = table_of("n,sleep,score\n" + "".join(f"{n},{n * n % 7},{n + 50}\n" for n in range(8)))
    assert default_columns(table) == ("sleep", "score")
    assert default_columns(edited(table, {(3, 0): "40"})) == ("sleep", "score")


@pytest.mark.parametrize(
    ("cells", "unit", "typed", "number"),
    [
        (["1,5", "2,5"], None, "12,5", 12.5),
        (["31/01/2024", "01/02/2024"], "days", "03/04/2024", days("2024-04-03")),
        (["01/31/2024", "02/01/2024"], "days", "03/04/2024", days("2024-03-04")),
        (["4:00", "5:30"], None, "6:15", 6.25),
        (["0:25:00", "1:10:00"], "hours", "2:30:00", 2.5),
        (["1:02.5", "1:10.0"], "minutes", "1:01.5", 1.025),
    ],
)
def test_a_feature_takes_and_shows_values_as_the_file_writes_them(cells, unit, typed, number):
    (feature,) = select(table_of("x;y\n{};3\n{};5\n".format(*cells)), ["x"]).features
    assert feature.parse(typed) == pytest.approx((number,))
    assert (feature.show(number), feature.unit) == (typed, unit)
    with pytest.raises(InputError, match="is not a"):
        feature.parse("soon")
