from datetime import datetime
from urllib.parse import parse_qs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_lab.errors import InputError
from gd_lab.settings import Settings
from gd_lab.settings.table_text import parse, spell

TEXTS = st.text(min_size=1, max_size=8) | st.text('",; 1.-e\n&+%', min_size=1, max_size=6)
KINDS = (st.floats(allow_nan=False, allow_infinity=False), st.datetimes(), TEXTS)


@st.composite
def tables(draw):
    rows = draw(st.integers(1, 4))
    return {
        name: draw(st.lists(st.none() | draw(st.sampled_from(KINDS)), min_size=rows, max_size=rows))
        for name in draw(st.lists(TEXTS, min_size=2, max_size=4, unique=True))
    }


@given(tables())
def test_any_table_comes_back_from_its_link(columns):
    (text,) = parse_qs(Settings().changed(table=spell(columns)).query)["table"]
    assert list(parse(text).items()) == list(columns.items())


@given(st.text('",; 1a-', max_size=20))
def test_any_text_is_a_table_or_gets_a_message(text):
    try:
        columns = parse(text)
    except InputError as error:
        assert "table" in str(error)
    else:
        assert parse(spell(columns)) == columns


def test_a_stored_table_keeps_its_meaning():
    stored = (
        ' 2020 , when,"a;b" ; -999,2024-12-31,"5"" disk, blue";1.5e-7,2024-01-02T18:30,"7";,,NA;'
    )
    assert parse(stored) == {
        "2020": [-999, 1.5e-7, None],
        "when": [datetime(2024, 12, 31), datetime(2024, 1, 2, 18, 30), None],
        "a;b": ['5" disk, blue', "7", "NA"],
    }


@pytest.mark.parametrize(
    "text, cause",
    [
        ("a,b", "names and rows"),
        ("a,a;1,2", "a name of its own"),
        ("a,b;1,2;3,4,5", "row 3 needs 2 cells, not 3"),
        ("a,b;1,2;3,NA", "a number in row 2 and text in row 3"),
        ('a,b;1,"2', "quotes"),
        ("a,b;2023-02-30,1", "“2023-02-30” in row 2"),
        ("a,b;1e999,1", "too large"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)
