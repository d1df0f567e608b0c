import csv
import io

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from gd_lab import files
from gd_lab.errors import InputError
from gd_lab.runs import race
from gd_lab.runs.handout import carrying
from gd_lab.runs.study import prepare
from gd_lab.settings import from_query


def received(sent, table):
    return from_query(carrying(sent, table).query)


def assert_same_rows(sent, table):
    link = received(sent, table)
    for straight in (True, False):
        ours, theirs = prepare(sent, table, straight), prepare(link, None, straight)
        assert np.array_equal(ours.data.x, theirs.data.x)
        assert np.array_equal(ours.data.y, theirs.data.y)
        assert (ours.terms, ours.data.y_name) == (theirs.terms, theirs.data.y_name)


NUMBERS = st.floats(-1e9, 1e9).map(repr)
CELLS = (
    NUMBERS,
    st.dates().filter(lambda day: 1800 < day.year < 2200).map(str),
    st.integers(0, 4 * 10**9).map(lambda seconds: str(np.datetime64(seconds, "s"))),
    st.integers(0, 86_399).map(lambda s: f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}"),
    st.sampled_from(["red, dark", "a;b", '5" disk', "Größe"]),
)


@settings(max_examples=40)
@given(st.data())
def test_a_shared_table_gives_exactly_the_senders_rows(data):
    kinds = [data.draw(st.sampled_from(CELLS)) for _ in range(2)] + [NUMBERS]
    columns = [data.draw(st.lists(kind, min_size=8, max_size=8)) for kind in kinds]
    columns[data.draw(st.integers(0, 2))][data.draw(st.integers(0, 7))] = ""
    names, text = ["size, m²", 'the "b"; c', "学生"], io.StringIO()
    csv.writer(text).writerows([names, *zip(*columns, strict=True)])
    sent = from_query("data=file&x=0&x=1&y=2&decimal=point&skip=4")
    try:
        prepare(sent, table := files.read(text.getvalue().encode()))
        prepare(sent, table, straight=True)
    except InputError:
        reject()  # the sender has no fit either
    assert_same_rows(sent, table)


def test_only_the_chosen_columns_and_used_rows_are_shared_with_their_edits():
    table = files.read(b"name;day;mark\nAnn;03/02/2024;1,5\nBo;04/02/2024;2\nCy;06/02/2024;9\n")
    sent = from_query("data=file&x=day&y=mark&dates=day-first&skip=4&eta=0.1&at=05/02/2024")
    link = carrying(sent, files.edited(table, {(3, 2): "2,25"}))
    assert link.query == "table=day,mark;2024-02-03,1.5;2024-02-04,2.25&eta=0.1&at=2024-02-05"


def test_a_links_table_is_fitted_as_written_with_no_guess():
    # In a file, the first column would be a row counter, -999 missing, and the last row a sum.
    study = prepare(from_query("table=n,b,Survived,2020;1,0,0,12;2,1,1,-999;3,2,1,14;6,3,2,-973"))
    assert study.data.x[:, 0].tolist() == [1, 2, 3, 6]
    assert study.data.y.tolist() == [12, -999, 14, -973]


def test_a_pin_on_the_senders_file_is_not_said_to_be_of_other_data():
    sent = from_query("data=file&x=a&eta=0.1")
    sent = sent.changed(pin=(race.pin_of(sent), race.pin_of(from_query("eta=0.2"))))
    link = received(sent, files.read(b"a,b\n1,2\n3,4\n4,7\n"))
    assert [race.overruled(pin, link) for pin in link["pin"]] == [[], ["data"]]
    assert race.overruled(link["pin"][0], link.changed(table="a,b;1,2;3,5")) == ["data"]


def test_a_table_too_long_for_a_link_is_refused_with_the_limit():
    table = files.read(b"a,b\n" + b"".join(b"%d.25,%d.5\n" % (i, i % 7) for i in range(1000)))
    with pytest.raises(InputError, match="6,000 characters"):
        carrying(from_query("data=file"), table)
