import pytest

from gd_lab.files import Ambiguous
from tests.files.samples import POINTS, body, each, points, table_of

HEADER, NAMED = "who,hours,score\n", body("{who},{x},{y}")
LINES = NAMED.splitlines(keepends=True)


@pytest.mark.parametrize(
    "label",
    [
        "Total",
        "TOTAL:",
        "Grand Total",
        "Sum",
        "Summe",
        "Gesamt",
        "合計",
        "합계",
        "All",
        "Class",
        "",
    ],
)
@pytest.mark.parametrize("template", ["{rows}{total}", "{rows}\n{total}", "{total}{rows}"])
def test_a_totals_row_is_left_out_first_or_last(label, template):
    assert points(HEADER + template.format(rows=NAMED, total=f"{label},27,342.25\n")) == POINTS


@each(
    mean=HEADER + NAMED + "Average,5.4,68.45\n",
    unlabelled_mean=HEADER + NAMED + ",5.4,68.45\n",
    rounded=HEADER + NAMED + "Total,27,342\n",
    sum_beside_a_mean=HEADER + NAMED + "Total,27,68.45\n",
    total_of_a_longer_list=HEADER + NAMED + "Total,120,1500\n",
    statistics=HEADER + NAMED + "\nMean,5.4,68.45\nStd Dev,2.86,15.4\nMin,2,51.5\nMax,9,88.5\n",
    spreadsheet_functions=HEADER
    + NAMED
    + "SUM,27,342.25\nAVERAGE,5.4,68.45\nSTDEV.S,2.86,15.4\nCOUNT,5,5\n",
    subtotals=HEADER
    + "".join([*LINES[:2], "Subtotal,5.5,109.5\n", *LINES[2:]])
    + "Subtotal,21.5,232.75\nTotal,27,342.25\n",
    label_in_a_column_of_numbers="n,hours,score\n" + body("{n},{x},{y}") + "Total,27,342.25\n",
    label_in_a_column_of_dates="day,hours,score\n"
    + body("2021-05-1{n},{x},{y}")
    + "Total,27,342.25\n",
    label_last="hours,score,who\n" + body("{x},{y},{who}") + "27,342.25,Total\n",
    label_beyond_the_columns="hours,score\n" + body() + "27,342.25,Total\n",
    label_in_an_empty_column=",hours,score\n" + body(",{x},{y}") + "Total,27,342.25\n",
    mean_beside_a_sum=HEADER + NAMED + "Year,5.4,342.25\n",
    before_a_footnote=HEADER + NAMED + "Total (5 students),27,342.25\nSource: us\n",
    spaced="who hours score\n" + body("{who} {x} {y}") + "Total 27 342.25\n",
)
def test_a_summary_is_not_data(file):
    assert points(file) == POINTS


@each(
    firm=HEADER + NAMED.replace("Cy", "Total"),
    longer_name=HEADER + NAMED.replace("Ed", "Total Recall"),
    person=HEADER + NAMED.replace("Ed", "Max"),
    category="grade,hours,score\n" + body("Average,{x},{y}").replace("Average", "Poor", 2),
    missing_name=HEADER + NAMED.replace("Ed", ""),
    remark_in_a_column_of_numbers="age,hours,score\n" + body("2{n},{x},{y}").replace("23", "max"),
)
def test_a_label_that_only_looks_like_a_total_is_data(file):
    assert points(file) == POINTS


@pytest.mark.parametrize(
    "rows",
    [
        [(1, 2), (2, 4), (3, 6)],
        [(0, 0), (1, 2), (2, 4), (3, 6)],
        [(2**i, 3 * 2**i) for i in range(14)],
        [(1, 10), (1, 10), (2, 20), (4, 40), (8, 80)],
        [(1, 3), (2, 5), (3, 7), (4, 9), (10, 21)],
        [(x, 2 * x) for x in range(-3, 5)],
    ],
)
def test_a_last_row_that_adds_up_by_chance_is_data(rows):
    assert points("hours,score\n" + "".join(f"{x},{y}\n" for x, y in rows)) == rows


@pytest.mark.parametrize("label", ["Colgate Total", "Average"])
@pytest.mark.parametrize("name", ["Ann", "Ed"])
def test_a_name_that_ends_like_a_summary_is_data_if_its_figures_are_no_summary(label, name):
    file = HEADER + NAMED.replace(name, label).replace("88.5", "45")
    assert len(points(file)) == len(POINTS)


def test_a_total_need_not_be_of_just_these_rows():
    assert points(HEADER + "World,900,7000\n" + NAMED) == POINTS


@each(
    no_label_at_all="hours,score\n" + body() + "27,342.25\n",
    mean="hours,score\n" + body() + "5.4,68.45\n",
)
def test_a_row_that_may_be_a_summary_raises_the_question(file):
    with pytest.raises(Ambiguous, match=r"--skip 7 .* or --keep 7"):
        points(file)
    assert points(file, skip=[7]) == POINTS
    assert len(points(file, keep=[7])) == 6


def test_a_row_under_a_total_raises_the_question():
    with pytest.raises(Ambiguous, match="--skip 8"):
        points(HEADER + NAMED + "Total,27,342.25\nRise,350,72\n")


def test_a_label_that_its_figures_do_not_bear_out_is_noted():
    notes = table_of(HEADER + NAMED + "OECD average,6.1,64\n").notes
    assert "Row 7 is named like a summary, but its figures are none, so it is data." in notes


def test_quarters_that_name_every_row_are_data():
    assert len(points(HEADER + "Q1,1,10\nQ2,2,20\nQ3,3,30\nQ4,4,45\nTotal,10,105\n")) == 4


def test_the_mean_of_each_group_is_left_out():
    assert points(HEADER + (NAMED + "Average,5.4,68.45\n") * 3) == POINTS * 3


def test_thousands_of_subtotals_are_all_left_out():
    assert points(HEADER + (NAMED + "Subtotal,27,342.25\n") * 2500) == POINTS * 2500


def test_a_common_category_keeps_the_rows_that_add_up_by_chance():
    rooms = [2, 2, 4, *[3, 1, 2] * 20]
    grades = ["Good", "Poor", "Average"]
    lines = (f"{grades[n % 3]},{x},{100 + n}\n" for n, x in enumerate(rooms))
    assert len(points(HEADER + "".join(lines))) == len(rooms)


@each(
    first=HEADER + "Total,27,342.25\n" + body("Average,{x},{y}").replace("Average", "Poor", 1),
    last=HEADER + body("Average,{x},{y}").replace("Average", "Poor", 1) + "Total,27,342.25\n",
)
def test_a_category_called_average_hides_no_total(file):
    assert points(file) == POINTS
