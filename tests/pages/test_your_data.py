import io
import time

import openpyxl
import pandas as pd
import pytest

from gd_lab.server import jobs

HOURS = b"id;hours;score\n1;1;5,5\n2;2;7,5\n3;NA;9\n4;4;11,5\n5;5;13,5\n"
TOTAL = b"town,area,price\nA,1,3\nB,2,5\nC,4,9\nTotal,7,17\n"
PROSE = b"""Week 3 notes
In 2019 we had 14 students and 2 tutors in the room.
By 2020 there were 31 of them, so we booked 3 rooms.
In 2021 only 22 came, and the course ran for 9 weeks.
Please hand in exercise 4 by Friday.
"""


def workbook(**sheets):
    with pd.ExcelWriter(content := io.BytesIO()) as writer:
        for name, columns in sheets.items():
            pd.DataFrame(columns).to_excel(writer, sheet_name=name, index=False)
    return content.getvalue()


def test_a_file_is_fitted_in_its_own_names_on_every_page(page):
    shown = page(name="your_data").upload(HOURS)
    assert "4 rows used, 1 skipped" in shown.text
    assert shown.app.selectbox("x").value == "hours"
    assert "score = 3.5 + 2 × hours" in shown.press("Watch the descent").text
    for name in ("compare", "more_features"):
        assert shown.go(name).scene["panels"][0]["layout"]["xaxis"]["title"]["text"] == "hours"


def test_pasted_cells_are_read_like_a_file(page):
    shown = page(name="your_data")
    shown.app.text_area[0].set_value("a\tb\n0\t1\n1\t4\n2\t7\n")
    assert "b = 1 + 3 × a" in shown.run().go("descend").text


def test_choosing_x_leaves_y_where_it_was(page):
    shown = page(name="your_data").upload(HOURS).choose("x", "id")
    assert shown.url == {"data": "file", "x": "id", "y": "score"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\n\n", "empty"),
        (b"%PDF-1.7\n" + bytes(range(256)), "PDF"),
        (b"PK\x03\x04" + bytes(200), "damaged"),
        (b"name,town\nAda,Oslo\nBo,Rome\n", "number"),
        (b"x,y\n1,2\n", "two"),
        (b"x,y\n3,2\n3,4\n3,9\n", "constant|same"),
        pytest.param(workbook(A={"x": [1], "y": [2]}, B={}, C={}), "two", id="spare sheets"),
        (PROSE, "table"),
    ],
)
def test_a_bad_file_gets_one_message_and_the_data_before_stays(page, content, cause):
    shown = page(name="your_data").upload(HOURS).upload(content, "bad.csv")
    assert len(shown.app.error) == 1
    assert any(word in shown.error for word in cause.split("|"))
    assert "score = 3.5 + 2 × hours" in shown.go("descend").text


def test_an_ambiguous_date_is_asked_about(page):
    shown = page(name="your_data").upload(b"day,sold\n01/02/2020,1\n02/02/2020,3\n03/02/2020,5\n")
    assert shown.app.warning
    assert not shown.components("player")
    shown.app.button("day-first").click()
    assert "+ 2 × day" in shown.run().go("descend").text
    assert "+ 0.066642 × day" in shown.choose("dates", "month-first").text


def test_a_look_at_other_data_keeps_the_files_columns(page):
    shown = page(name="your_data").upload(HOURS).choose("x", "id")
    assert shown.choose("data", "line").choose("data", "file").url["x"] == "id"


def test_a_link_to_a_file_asks_for_it_and_keeps_its_choices(page):
    shown = page("data=file&x=score&y=hours&solver=svd")
    assert "Add your file" in shown.text
    assert not shown.components("player")
    assert "hours = −1.75 + 0.5 × score" in shown.upload(HOURS).text


def test_an_unknown_column_lists_the_real_ones(page):
    shown = page("data=file&x=age").upload(HOURS)
    assert all(name in shown.error for name in ("age", "hours", "score"))


def test_a_large_file_is_fitted_whole_and_drawn_as_a_sample(page):
    rows = "".join(f"{i % 97},{3 * (i % 97) + i % 2}\n" for i in range(120_000))
    shown = page(name="your_data").upload(f"a,b\n{rows}".encode())
    assert "120,000 rows used" in shown.text
    assert shown.scene["panels"][0]["traces"][0]["name"] == "a random 1,000 of 120,000 rows"


def test_an_upload_keeps_the_links_run_and_drops_what_was_set_for_other_data(page):
    shown = page("eta=0.01&epochs=70&start=0,0&point=0,1,1", name="your_data")
    run = {"data": "file", "eta": "0.01", "epochs": "70", "start": "0,0"}
    assert shown.upload(HOURS).url == run
    assert shown.upload(TOTAL).url == run
    assert page().type("eta", "0.3").go("your_data").upload(HOURS).url == {"data": "file"}


def test_a_links_columns_outlast_a_wrong_file_but_not_their_own(page):
    shown = page("data=file&x=score&y=hours", name="your_data").upload(TOTAL).upload(HOURS)
    assert shown.app.selectbox("x").value == "score"
    assert shown.upload(HOURS + b"6;6;1\n").url == {"data": "file"}


@pytest.mark.parametrize(("menu", "column"), [("x", "score"), ("y", "hours")])
def test_choosing_the_other_menus_column_swaps_the_two(page, menu, column):
    shown = page(name="your_data").upload(HOURS).choose(menu, column)
    assert shown.url == {"data": "file", "x": "score", "y": "hours"}


def test_a_category_can_be_x_and_the_picker_says_why_other_text_cannot(page):
    rows = "".join(f"pupil {i},{'ab'[i % 2]},{i * i},{3 * (i % 2)}\n" for i in range(20))
    shown = page(name="your_data").upload(f"name,group,age,mark\n{rows}".encode())
    assert shown.app.selectbox("x").options == ["group", "age", "mark"]
    assert "“name” " in shown.app.selectbox("x").help
    assert "+ 3 × [group = b]" in shown.choose("y", "mark").choose("x", "group").go("descend").text


@pytest.mark.parametrize("name", ["your_data", "more_features"])
def test_a_row_that_a_guess_left_out_is_listed_and_one_click_puts_it_back(page, name):
    shown = page("data=file", name=name).upload(TOTAL)
    assert "3 rows used, 1 skipped. Row 5:" in " ".join(shown.text.split())
    assert "4 rows used, 0 skipped" in shown.press("Put back row 5").text
    assert shown.url["keep"] == "5"


def test_a_links_table_has_the_same_choices_as_a_file(page):
    shown = page("table=a,b,c;1,5,2;2,3,4;3,9,7;4,1,8&skip=3", name="your_data")
    assert "4 rows used" in shown.press("Put back row 3").choose("x", "b").text
    assert shown.url["x"] == "b"


def test_the_encoding_menu_overrules_the_guess(page):
    shown = page(name="your_data").upload("рост;вес\n1;2\n2;4\n3;7\n".encode("cp1251"))
    assert shown.choose("encoding", "cp1252").app.selectbox("x").value == "ðîñò"
    shown.choose("x", "âåñ").choose("encoding", "cp1251")
    assert not shown.error
    assert shown.app.selectbox("x").options == ["рост", "вес"]


def test_a_header_of_years_offers_to_turn_the_table(page):
    wide = b"series,2019,2020,2021,2022\npupils,100,110,120,130\nstaff,10,11,13,14\n"
    assert "turn" not in {toggle.key for toggle in page(name="your_data").upload(HOURS).app.toggle}
    shown = page(name="your_data").upload(wide).choose("x", "2020").choose("turn", True)
    assert "+ 10 × series" in shown.choose("y", "pupils").go("descend").text
    assert shown.go("your_data").choose("turn", False).app.selectbox("x").value == "2019"


def test_a_sheet_with_no_table_is_refused_and_the_choices_stay(page):
    content = workbook(A={"a": [1, 2, 4], "b": [5, 1, 2], "c": [2, 4, 8]}, B={})
    shown = page(name="your_data").upload(content).choose("x", "b").choose("sheet", "B")
    assert "“B” was not loaded" in shown.error
    assert shown.url == {"data": "file", "x": "b", "y": "c"}


def test_a_file_does_not_wait_for_long_runs(page):
    content, queue = workbook(A={"x": range(300), "y": range(0, 600, 2)}), jobs._queue(True)
    with queue.entered(queue.capacity, 0, lambda: None):
        assert "300 rows used" in page(name="your_data").upload(content).text


def test_a_tiny_workbook_with_a_far_cell_takes_none_of_the_servers_own_time(page):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [("x", "y"), (1, 2), (2, 5), (3, 4)]:
        book.active.append(row)
    book.active["CV20000"] = "note"
    book.save(content)
    shown = page(name="your_data").upload(HOURS)
    began, own_began = time.perf_counter(), time.process_time()
    shown.upload(content.getvalue())
    assert time.process_time() - own_began < (time.perf_counter() - began) / 2
