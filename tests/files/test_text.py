import pytest

from gd_lab.errors import InputError
from tests.files.samples import CLEAN, POINTS, body, each, names, points, table_of


@each(
    commas=CLEAN,
    commas_and_spaces="hours, score\n" + body("{x}, {y}"),
    padded="hours ,  score \n" + body(" {x:>5} , {y:>6} "),
    semicolons="hours;score\n" + body("{x};{y}"),
    semicolons_and_decimal_commas="hours;score\n" + body("{x};{y}", ","),
    semicolons_and_spaces="hours; score\n" + body("{x}; {y}", ","),
    tabs="hours\tscore\n" + body("{x}\t{y}"),
    tabs_and_decimal_commas="hours\tscore\n" + body("{x}\t{y}", ","),
    runs_of_tabs="hours\tscore\n" + body("{x}\t\t{y}"),
    uneven_tabs="hours\tscore\n2\t\t51.5\n3.5\t58\n5\t\t64.25\n7.5\t80\n9\t\t88.5\n",
    tabs_and_spaces="hours score\n2\t51.5\n3.5   58\n5 \t64.25\n7.5 80\n9\t88.5\n",
    tabs_after_some_lines="Rate\t50\t\n\nhours\tscore\tlast remark\n" + body("{x}\t{y}"),
    comma_and_tab="hours,\tscore\n" + body("{x},\t{y}"),
    bars="hours|score\n" + body("{x}|{y}"),
    markdown="| hours | score |\n|---|--:|\n" + body("| {x} | {y} |"),
    sql=" hours | score\n-------+-------\n" + body(" {x:>5} | {y:>5}") + "(5 rows)\n",
    all_quoted='"hours","score"\n' + body('"{x}","{y}"'),
    quoted_decimal_commas="hours,score\n" + body('"{x}","{y}"', ","),
    quoted_after_spaces='"who", "hours", "score"\n' + body('"{who}, jr", "{x}", "{y}"'),
    commas_in_labels="who;hours;score\n" + body("{who}, 1, 2;{x};{y}"),
    numbers_in_labels="road,hours,score\n" + body("Route {n} 66 exit 1200 north,{x},{y}"),
    line_break_in_a_cell="who,hours,score\n" + body('"{who}\nyear 2",{x},{y}'),
    inch_marks="screen,hours,score\n" + body('1{n}" wide,{x},{y}'),
    doubled_quotes="who,hours,score\n" + body('"""{who}"", 1",{x},{y}'),
    last_cells_left_off="hours,score,a,b\r\n2,51.5\r\n3.5,58,x\r\n5,64.25,,7\r\n7.5,80\r\n9,88.5,y",
    no_final_line_end=CLEAN.rstrip(),
    quoted_with_spaced_numbers='"when","hours","score"\n' + body('"2021 1200 {n} AB","{x}","{y}"'),
    hash_in_labels="who,hours,score\n" + body("Lot #{n},{x},{y}"),
)
def test_the_separator_is_found(file):
    assert points(file) == POINTS


@each(
    single="hours score\n" + body("{x} {y}"),
    lined_up="  hours   score\n" + body("{x:>7} {y:>7}  "),
    decimal_commas="hours score\n" + body("{x}  {y}", ","),
    no_break_spaces="hours\xa0score\n" + body("{x}\xa0\xa0 {y}"),
    ruled="hours  score\n=====  =====\n" + body("{x:<6} {y}"),
    gnuplot="# run 4\n# hours score\n" + body("{x} {y}"),
    r_row_names="  hours score\n" + body("{n} {x:>5} {y:>5}"),
    r_quoted='"who" "hours" "score"\n' + body('"{n}" "{who}" {x} {y}'),
    names_with_spaces="who hours score\n" + body("{who} {x} {y}"),
    quoted_names_after_a_tab="hours score car\n" + body('{x}   {y}\t"ford {n}00"'),
    names_last="hours score who\n" + body("{x} {y} {who}"),
    lined_up_names="full name     hours  score\n" + body("{who:<12} {x:>6} {y:>6}"),
    r_unquoted="hours score\n"
    + "".join(f"{n} {x:.1f} {y:.2f}\n" for n, (x, y) in enumerate(POINTS, 1)),
    date_and_time_named_apart="day time hours score\n" + body("2021-05-0{n} 12:30 {x} {y}"),
    thousands="price    hours  score\n" + body("12{n} 000 {x:>6} {y:>6}"),
    dates_and_times="when hours score\n" + body("2021-05-0{n} 12:30:00 {x} {y}"),
    prose="Results for 5 students in 2021\nTaken from table 3 on page 12\n\nhours score\n"
    + body("{x} {y}"),
    percent_signs="hours score\n" + body("{x} {y} %"),
    twelve_hour_times="when hours score\n" + body("5/2{n}/2021 2:30 PM {x} {y}"),
    counts_above="5 2\nhours score\n" + body("{x} {y}"),
    footnote="hours score\n" + body("{x} {y}") + "\nFrom Smith 1998 page 12\n",
)
def test_columns_can_be_set_out_with_spaces(file):
    assert points(file) == POINTS


def test_a_unit_in_a_spaced_header_stays_with_its_name():
    assert names("hours (h) score (%)\n" + body("{x} {y}")) == ["hours (h)", "score (%)"]


def test_spaced_names_of_several_words_are_kept_whole():
    file = "Hours worked   Final score\n" + body("{x:>12} {y:>13}")
    assert names(file) == ["Hours worked", "Final score"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("separator", [",", "\t", "  "])
def test_any_line_end_will_do(end, separator):
    file = f"Title\n{CLEAN}Source: us\n".replace(",", separator).replace("\n", end)
    assert points(file) == POINTS


@pytest.mark.parametrize(
    ("encoding", "x", "y"),
    [
        ("utf-8", "Größe (m²)", "価格"),
        ("utf-8-sig", "Größe", "price"),
        ("utf-16", "Größe", "가격"),
        ("utf-16-le", "hours", "score"),
        ("utf-16-be", "hours", "score"),
        ("cp1252", "Größe", "Preis (€)"),
        ("cp1252", "Température (°C)", "Durée"),
        ("cp1252", "Área (m²)", "Preço"),
        ("utf-8", "Temp °C", "£"),
        ("utf-8", "Fläche", "Kaltmiete €"),
        ("cp949", "공부시간", "점수"),
        ("cp949", "키", "몸무게"),
        ("cp932", "勉強時間", "点数"),
        ("cp932", "身長", "体重"),
        ("cp932", "気温(℃)", "アイスの売上"),
    ],
)
def test_names_survive_each_encoding(encoding, x, y):
    file = f"{x},{y}\n{body()}".encode(encoding)
    assert names(file) == [x, y]
    assert points(file, x, y) == POINTS


def test_a_row_whose_cells_have_shifted_is_skipped_and_reported():
    file = CLEAN + "10,1,200\n11,95\n"
    assert points(file) == [*POINTS, (11, 95)]
    assert table_of(file).left_out["cells do not line up with the columns"].tolist() == [7]


def test_a_spaced_row_that_lacks_a_cell_is_not_guessed_at():
    assert points("n hours score\n" + body("{n} {x} {y}") + "6 95\n", "n", "hours")[-1] == (5, 9)


@each(
    decimal_commas="hours,score\n" + body("{x},{y}", ","),
    decimal_commas_in_every_row="hours,score\n2,5,51,5\n3,5,58,1\n5,2,64,25\n",
    thousands="area,price\n50,125,000\n70,180,500\n90,240,000\n",
)
def test_unquoted_commas_inside_numbers_are_refused(file):
    with pytest.raises(InputError, match="more cells than the header"):
        table_of(file)


def test_an_open_quotation_mark_that_swallows_rows_is_refused():
    with pytest.raises(InputError, match=r"quotation mark at .*Bo Li.* is not closed"):
        table_of("who,hours,score\n" + body("{who},{x},{y}").replace("Bo", '"Bo'))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_column_of_pounds_is_read(encoding):
    assert points(("hours,score\n" + body("{x},£{y}")).encode(encoding)) == POINTS


def test_stray_rows_keep_their_places_in_a_long_file():
    file = "hours,score\n" + (body() * 30_000 + "1,2,3\n") * 3
    table = table_of(file)
    misfits = table.left_out["cells do not line up with the columns"]
    assert misfits.tolist() == [150_002, 300_003, 450_004]
    assert points(file) == POINTS * 90_000
