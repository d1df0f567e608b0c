import pickle

import numpy as np
import pandas as pd
import pytest

from gd_lab.errors import InputError
from gd_lab.files import Ambiguous, from_frame, select
from tests.files.samples import days, table_of

MIXED = "Title\nday;who;x;y\n2021-03-25 12:00;Ann;1,234;5\n2021-03-26;Bo;2,500;NA\n;Cy;3,000;8\n"


def test_the_frame_shows_each_kind_of_column_by_row_of_the_file():
    frame = table_of(MIXED).frame(decimal="comma")
    assert frame.index.tolist() == [3, 4, 5]
    assert frame.loc[3].tolist() == [pd.Timestamp("2021-03-25 12:00"), "Ann", 1.234, 5]
    assert frame.isna().sum().tolist() == [1, 0, 0, 1]


def test_a_column_in_doubt_is_shown_as_it_was_written():
    assert table_of(MIXED).frame(limit=2)["x"].tolist() == ["1,234", "2,500"]


@pytest.mark.parametrize("decimal", [None, "point", "comma"])
def test_a_frame_that_was_not_edited_gives_the_same_table(decimal):
    frame = table_of(MIXED).frame(decimal)
    pd.testing.assert_frame_equal(from_frame(frame).frame(), frame)


def test_edits_and_added_rows_reach_the_fit():
    frame = table_of(MIXED).frame("comma")
    frame.loc[4, "y"] = 6.125
    added = pd.DataFrame({"day": [pd.Timestamp("2021-04-01")], "y": [9.0]}, index=[None])
    table = from_frame(pd.concat([frame, added]))
    chosen = select(table, ["day"], "y")
    assert table.row_numbers.tolist() == [3, 4, 5, 6]
    assert chosen.y.tolist() == [5, 6.125, 9]
    assert chosen.x[-1, 0] == days("2021-04-01")


def test_a_frame_from_elsewhere_is_numbered_from_one():
    table = from_frame(pd.DataFrame({"x": [1, 2, 3], "y": [2.0, np.inf, 5.0]}))
    assert select(table).skipped["“y” is missing"].tolist() == [2]


def test_an_empty_frame_is_refused():
    with pytest.raises(InputError, match="empty"):
        from_frame(pd.DataFrame({"x": [], "y": []}))


def test_a_table_and_its_question_survive_pickling():
    table = table_of(MIXED)
    copy = pickle.loads(pickle.dumps(table))
    pd.testing.assert_frame_equal(copy.frame(), table.frame())
    with pytest.raises(Ambiguous) as asked:
        select(copy, ["x"], "y")
    assert pickle.loads(pickle.dumps(asked.value)).setting == "decimal"
