"""Each file here holds the same five points, among other things."""

import pytest

from gd_lab.files import Ambiguous, select
from tests.files.samples import CLEAN, POINTS, body, each, names, points, table_of, xlsx

LINES = body().splitlines(keepends=True)
TOP, BOTTOM = "".join(LINES[:2]), "".join(LINES[2:])


@each(
    title="Study times\n" + CLEAN,
    padded_title="Study times,\n,\n" + CLEAN,
    title_with_a_comma="Study times, spring term\n" + CLEAN,
    title_with_a_year="Study times, 2021\n" + CLEAN,
    title_with_many_commas="Times, marks, and more, by Ann, Bo, Cy\n\n" + CLEAN,
    title_is_a_year="2021\n" + CLEAN,
    title_is_a_date="2021-05-03,\n" + CLEAN,
    title_with_an_open_quote='Tested on a 12" screen\n' + CLEAN,
    prose="We asked 5 students, aged 18 to 21, how long they worked.\n" * 12 + "\n" + CLEAN,
    hash_comments="# made 2021-05-03\n# rows: 5, columns: 2\n#\n" + CLEAN,
    matlab_comments="% run 12\n% 1,2\n" + CLEAN,
    settings="Device,TX-100\nRate,50\nGain,2.5\nDate,2021-05-03\n\n" + CLEAN,
    settings_with_no_gap="Device,TX-100\nRate,50\nGain,2.5\n" + CLEAN,
    more_settings_than_rows="".join(f"Setting {c},{ord(c)}\n" for c in "abcdefghijklmn")
    + "\n"
    + CLEAN,
    settings_over_a_wider_table="".join(f"Setting {c},{ord(c)}\n" for c in "abcdefghijklmn")
    + "\nn,hours,score\n"
    + body("{n},{x},{y}"),
    settings_with_colons="Rate: 50\nGain: 2.5\nPoints: 5\n" * 4 + CLEAN,
    empty_lines="\n\n\n" + CLEAN,
    excel_hint="sep=;\nhours;score\n" + body("{x};{y}"),
    small_table="group,size\n1,5\n\n" + CLEAN,
)
def test_what_stands_above_the_table_is_left_out(file):
    assert points(file) == POINTS


@each(
    source=CLEAN + "Source: the registry, 2021\n",
    note_after_a_gap=CLEAN + "\nMarks are out of 100, rounded to 0.25\n",
    starred=CLEAN + "* provisional,\n** 2 absent,\n",
    numbered=CLEAN + "\n1,Excludes resits\n2,Provisional\n",
    bracketed=CLEAN + "(1) Excludes resits\n",
    row_count=CLEAN + "(5 rows)\n",
    bare_row_count=CLEAN + "\n5\n",
    export_date=CLEAN + "\nExported,2021-05-03\n",
    labelled_figures=CLEAN + "\nslope,5.3\nintercept,39.6\n",
    commented_row=CLEAN + "#12,99\n",
    empty_cells=CLEAN + ",\n" * 50,
    dos_end=CLEAN + "\x1a",
    smaller_table=CLEAN + "\nweek,absent\n1,4\n2,3\n",
    narrower_table="n,hours,score\n" + body("{n},{x},{y}") + "\nweek,absent\n1,4\n2,3\n",
    wider_table=CLEAN + "\nweek,absent,late\n1,4,2\n2,3,0\n",
)
def test_what_follows_the_table_is_left_out(file):
    assert points(file) == POINTS


@each(
    empty_line=f"hours,score\n{TOP}\n{BOTTOM}",
    gap_under_the_header="hours,score\n\n" + body(),
    double_spaced=CLEAN.replace("\n", "\n\n"),
    comment=f"hours,score\n{TOP}# 4,99 was a slip\n{BOTTOM}",
    commented_row=f"hours,score\n{TOP}#4,99\n{BOTTOM}",
    section=f"hours,score\nMorning\n{TOP}\nEvening\n{BOTTOM}",
    padded_section=f"hours,score\nMorning,\n{TOP},\nEvening,\n{BOTTOM}",
    repeated_header=f"hours,score\n{TOP}hours,score\n{BOTTOM}",
    ruled_header="hours,score\n-----,-----\n" + body(),
    empty_columns=",,hours,,score,,\n" + body(",,{x},,{y},,"),
    trailing_separator="hours,score\n" + body("{x},{y},"),
    trailing_separator_in_the_header="hours,score,\n" + body(),
    pandas_index=",hours,score\n" + body("{i},{x},{y}"),
    r_row_names='"hours","score"\n' + body('"{n}",{x},{y}'),
    named_rows="hours,score\n" + body("{who},{x},{y}"),
    hash_column="#,hours,score\n" + body("{n},{x},{y}"),
    hash_labels="run,hours,score\n" + body("#{n},{x},{y}"),
    hash_labels_and_a_footnote="run,hours,score\n" + body("#{n},{x},{y}") + "Source: us\n",
    remark_on_one_row=f"hours,score\n{TOP}5,64.25,resit\n" + "".join(LINES[3:]),
    remarks_mostly_left_off=f"hours,score,remark\n{TOP}5,64.25,resit\n" + "".join(LINES[3:]),
    unnamed_remarks="hours,score\n" + body("{x},{y},ok"),
    figures_at_the_side="hours,score,,,\n2,51.5,,slope,5.3\n3.5,58,,r,0.99\n"
    + BOTTOM.replace("\n", ",,,\n"),
    named_group="who,hours,score\n" + body("{who},{x},{y}").replace("Cy", "\nWomen,(n=3),\nCy"),
)
def test_clutter_inside_the_table_loses_no_row(file):
    assert points(file) == POINTS


@each(
    plain=body(),
    titled="Study times\n" + body(),
    commented="# made by hand, in 2021\n" + body(),
    spaced=body("{x} {y}"),
    trailing_names=body("{x},{y},{who}"),
    footnote=body() + "Source: us\n",
    word_in_the_first_row=body("{x},{y},{i}").replace(",0\n", ",unknown\n"),
    byte_order_mark="\ufeff" + body(),
)
def test_without_a_header_the_first_row_is_data(file):
    assert points(file, "0", "1") == POINTS


@pytest.mark.parametrize("first", ["1990,2000,2010", "1990,2000,NA", "1990,2000,", "5,7,9"])
def test_a_first_row_like_the_rest_is_data(first):
    file = f"{first}\n1991,2004,2013\n1993,2001,2017\n1994,2007,2011\n"
    assert len(points(file, "0", "1")) == 4


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("hours,score\nh,%", ["hours (h)", "score (%)"]),
        ("hours,score\n(h),(points)", ["hours (h)", "score (points)"]),
        ("hours,score\n[h],", ["hours [h]", "score"]),
        ("Price,Close\nTicker,ABC\nDate,", ["Date", "ABC"]),
        ("Exam,\nhours,score", ["hours", "score"]),
        ("Spring,Autumn\nscore,score", ["Spring", "Autumn"]),
        ("# hours,score", ["hours", "score"]),
        ("# made in May\n#hours,score", ["hours", "score"]),
        ("# of hours,score", ["# of hours", "score"]),
        ("% done,score", ["% done", "score"]),
        ('"hours\nworked"," final  score "', ["hours worked", "final score"]),
        ("score,score", ["score (column 0)", "score (column 1)"]),
        (",score", ["column 0", "score"]),
        ("hours,2021", ["hours", "2021"]),
        ("2020,2021", ["2020", "2021"]),
        ("N,NA", ["N", "NA"]),
        ("Notes: hours,score", ["Notes: hours", "score"]),
    ],
)
def test_a_header_names_the_columns(header, expected):
    file = f"{header}\n{body()}"
    assert names(file) == expected
    assert points(file, *expected) == POINTS


@pytest.mark.parametrize(
    "header", ["hours,score\nh,%", "hours,score\ntime spent,final mark", "time,mark\nhours,score"]
)
def test_any_cell_of_the_header_chooses_its_column(header):
    assert points(f"{header}\n{body()}") == POINTS


def test_a_first_row_with_a_word_that_recurs_is_data():
    assert points("1,2,unknown\n3,5,6\n4,7,unknown\n5,9,8\n6,8,8\n", "0", "1")[0] == (1, 2)


def test_a_merged_heading_tells_repeated_names_apart():
    file = ",Boys,,Girls,\nage,height,mass,height,mass\n" + body("{n},{x},{y},{y},{x}")
    assert names(file) == ["age", "Boys height", "Boys mass", "Girls height", "Girls mass"]


@pytest.mark.parametrize(
    ("header", "line", "x", "y"),
    [
        ("Country,2019,2020", "{who},{x},{y}", "2019", "2020"),
        (",2019,2020", "{who},{x},{y}", "2019", "2020"),
        ("Updated,2021-05-03,\n\nCountry,2019,2020", "{who},{x},{y}", "2019", "2020"),
        ("Country,2018,2019,2020", "{who},{x},{y},", "2018", "2019"),
        (",Output,\nCountry,2019,2020", "{who},{x},{y}", "2019", "2020"),
        ("Country,2020-01-31,2020-02-29", "{who},{x},{y}", "2020-01-31", "2020-02-29"),
        ("minute,450,600", "{n},{x},{y}", "450", "600"),
    ],
)
def test_numbers_and_dates_can_name_columns(header, line, x, y):
    assert points(f"{header}\n{body(line)}", x, y) == POINTS


def test_a_table_of_two_rows_runs_across():
    assert points("Table 1\nhours,2,3.5,5,7.5,9\nscore,51.5,58,64.25,80,88.5\n") == POINTS


@pytest.mark.parametrize(
    ("file", "row"),
    [
        ("0,1\n" + body(), 1),
        (",0,1\n" + body("{i},{x},{y}"), 1),
        ("Quiz,1,2,3\n" + body("{who},4{n},{x},{y}"), 1),
        ("hours,score\n(1),(2)\n" + body(), 2),
        ("year,hours,score\n1,2,3\n" + body("200{n},{x},{y}"), 2),
    ],
)
def test_a_row_that_may_number_the_columns_raises_the_question(file, row):
    table = table_of(file)
    x, y = (column.name for column in table.columns[-2:])
    with pytest.raises(Ambiguous, match=f"Row {row} looks like a heading"):
        select(table, [x], y)
    assert select(table, [x], y, skip=[row]).y.tolist() == [y for _, y in POINTS]


@pytest.mark.parametrize("header", ["", "a,b,c\n"])
def test_a_first_row_that_counts_like_the_rest_asks_nothing(header):
    assert len(select(table_of(header + "1,2,3\n2,4,7\n3,6,8\n4,8,13\n5,9,14\n")).y) == 5


def test_a_longer_table_at_the_side_keeps_its_last_row():
    file = "t,v,,u,w\n0,1.5,,0,1.1\n1,2.5,,1,2.2\n2,3.1,,2,3.4\n,,,3,4.4\n"
    assert points(file, "u", "w")[-1] == (3, 4.4)


def test_rows_keep_their_numbers_in_the_file():
    table = table_of(f"Title\n\nhours,score\n{TOP}\n#4,99\n{BOTTOM}Total,342.25\nSource: us\n")
    assert table.row_numbers.tolist() == [4, 5, 7, 8, 9, 10, 11]
    assert {why: rows.tolist() for why, rows in table.left_out.items()} == {
        "commented out": [7],
        "a total or other summary": [11],
    }


def test_the_notes_say_what_was_left_out():
    notes = table_of(f"Title\nBy us\n\n{CLEAN}\nweek,absent\n1,4\n").notes
    assert "Left out above the table: 2 lines." in notes
    assert "Left out below the table, after row 9: 2 lines." in notes


def test_a_commented_header_may_have_commented_units():
    file = "#day wind gust wave\n#day m/s m/s m\n" + body("{n} {x} {y} {i}")
    assert points(file, "wind", "gust") == POINTS


@pytest.mark.parametrize("line", ["Missing: -99", "# missing values are written as -99.0"])
def test_a_code_that_the_file_declares_missing_is_missing(line):
    file = f"{CLEAN}10,-40\n11,-99\n"
    assert points(f"{line}\n{file}") == [*POINTS, (10, -40)]
    assert points(file)[-1] == (11, -99)


def test_a_first_row_with_a_label_and_no_values_is_a_row_of_the_table():
    table = table_of("who,hours,score\nZoe,NA,NA\n" + body("{who},{x},{y}"))
    assert table.row_numbers.tolist() == [2, 3, 4, 5, 6, 7]


@each(
    over_wider_rows="5,3\n" + body("{x},{y},{i}.5"),
    columns_first="3,5\n" + body("{x},{y},{i}.5"),
    as_wide_as_the_rows="5,2\n" + body(),
    y_not_counted="5,2\n" + body("{x},{y},{i}.5"),
    rows_lost_since="150,3\n" + body("{x},{y},{i}.5"),
    spaced="5 2\n" + body("{x} {y}"),
    in_a_sheet=xlsx(Data=[(5, 3), *((x, y, 0.5) for x, y in POINTS)]),
)
def test_a_line_that_may_give_the_size_of_the_table_raises_the_question(file):
    with pytest.raises(Ambiguous, match="Row 1 looks like the table's size"):
        points(file, "0", "1")
    assert points(file, "0", "1", skip=[1]) == POINTS
    assert len(points(file, "0", "1", keep=[1])) == 6


@each(
    other_numbers="5,40\n" + body(),
    a_count_as_y="2,5\n" + body(),
    under_a_header="hours,score\n5,2\n" + body(),
)
def test_a_first_row_that_gives_no_size_is_data(file):
    assert points(file, "0", "1")[1:] == POINTS


def test_a_first_row_with_a_missing_value_is_listed_under_no_header():
    assert select(table_of("1,NA\n" + body())).skipped["“column 1” is missing"].tolist() == [1]


def test_a_size_line_is_no_value_of_a_category():
    file = "4,3\nb,1,2\na,2,4\nb,3,6\na,6,8\n"
    with pytest.raises(Ambiguous, match="Row 1 looks like the table's size"):
        points(file, "0", "1")
    assert points(file, "0", "1", skip=[1]) == [(1, 1), (0, 2), (1, 3), (0, 6)]
