import io
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from benchmarks.harness import serving
from tests.browser.conftest import Tab

SLEEP = b"hours,sleep,score\n1,8,3\n2,6,5\n3,9,7\n4,5,9\n5,7,11\n"
DAYS = b"day,sold\n01/02/2020,1\n02/02/2020,3\n03/02/2020,5\n"
OTHER_DAYS = b"day,sold\n01/02/2021,2\n01/03/2021,3\n01/04/2021,4\n"
NO_STORAGE = """for (const name of ["getItem", "setItem", "removeItem"]) {
  const real = Storage.prototype[name];
  Storage.prototype[name] = function (key, ...rest) {
    if (key.startsWith("gd-lab")) throw new DOMException("Refused", "SecurityError");
    return real.call(this, key, ...rest);
  };
}"""
CAN_SLEEP = """window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    window.line = this;
    if (window.asleep) this.close();
  }
  send(message) {
    const text = new TextDecoder().decode(message);
    window.fileSentBack ||= text.includes("record") && text.includes("sleep.csv");
    super.send(message);
  }
}"""


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def add(tab, name, content):
    """Upload a file, and wait until the tab has been told of it."""
    tab.upload(name, content)
    stored = "name => sessionStorage['gd-lab-record']?.includes(name)"
    tab.page.wait_for_function(stored, arg=name)
    tab.page.wait_for_selector("[data-test-script-state=notRunning]")


def click_cell(tab, row, x):
    """`row` counts the shown rows from 1. `x` is from the left edge or, below 0, the right."""
    table = tab.page.get_by_test_id("stDataFrame").first
    table.locator("canvas").first.wait_for()
    table.scroll_into_view_if_needed()
    box = table.bounding_box()
    place = box["x"] + x % box["width"], box["y"] + 33 * row + 16
    tab.page.mouse.move(*place, steps=3)
    tab.page.wait_for_timeout(400)
    tab.page.mouse.click(*place)


WATCH_SENDING = """() => {
  window.send ??= WebSocket.prototype.send;
  window.sent = 0;
  WebSocket.prototype.send = function (message) {
    window.sent++;
    send.call(this, message);
  };
}"""


def on_the_grid(tab, gesture):
    """Streamlit's grid is a canvas, and ignores the pointer while it is laid out, with no sign of
    when that ends. So repeat the gesture until the grid has told the server of it."""
    tab.page.wait_for_selector("[data-test-script-state=notRunning]")
    tab.page.evaluate(WATCH_SENDING)
    for _ in range(3):
        with suppress(PlaywrightTimeout):
            gesture()
            tab.page.wait_for_function("window.sent", timeout=2000)
            break
    else:
        pytest.fail("The grid took no notice.")
    # Once an entry has come back in its data, the grid sends again. That would cross a click.
    with suppress(PlaywrightTimeout):
        tab.page.wait_for_function("window.sent > 1", timeout=3000)
    tab.page.wait_for_timeout(300)
    tab.page.wait_for_selector("[data-test-script-state=notRunning]")


def edit(tab, row, text, x=-40):
    def gesture():
        click_cell(tab, row, x)
        tab.page.wait_for_timeout(300)
        if not (box := tab.page.locator("#portal textarea")).count():
            tab.page.keyboard.press("Enter")
        box.fill(text, timeout=2000)
        tab.page.wait_for_timeout(100)
        box.press("Enter", timeout=2000)

    on_the_grid(tab, gesture)


def choose(tab, key, option):
    tab.page.locator(f".st-key-{key} input").click()
    tab.page.get_by_role("option", name=option, exact=True).click()


def fits(tab, equation):
    """See the fit on Descend, and come back."""
    tab.ready().redrawn(lambda: tab.press("Watch the descent"))
    tab.says(equation)
    tab.redrawn(tab.page.get_by_role("link", name="Your data").click)


def test_pasted_cells_and_their_edits_survive_a_reload_and_can_be_undone(open_tab):
    tab = open_tab("your_data")
    tab.page.get_by_label("Or paste cells").fill("a\tb\n1\t2,0\n2\t4,0\n3\t6,0")
    tab.redrawn(tab.page.get_by_label("Or paste cells").blur)
    for row, text in ((3, "30,5"), (2, "16,25")):
        tab.redrawn(lambda row=row, text=text: edit(tab, row, text))
    for _ in range(2):
        tab.page.reload()
        fits(tab, "b = −12.25 + 14.25 × a")
    tab.redrawn(lambda: tab.press("Undo 2 edits"))
    fits(tab, "+ 2 × a")


def test_an_edit_leaves_x_alone_and_the_same_file_again_starts_afresh(open_tab):
    tab = open_tab("your_data")
    add(tab, "sleep.csv", SLEEP)
    tab.redrawn(lambda: edit(tab, 5, "21"))
    expect(tab.page.locator(".st-key-x input")).to_have_value("hours")
    tab.redrawn(lambda: tab.upload("sleep.csv", SLEEP))
    expect(tab.page.get_by_test_id("glide-cell-4-4")).to_have_text("11")
    fits(tab, "score = 1 + 2 × hours")


def test_a_row_can_be_added_to_a_table_that_had_gaps(open_tab):
    tab = open_tab("your_data")
    add(tab, "a.csv", b"a,b\n1,2\n\n2,4\n3,6\n")
    edit(tab, 4, "18")
    tab.says("3 rows used, 1 skipped")
    edit(tab, 4, "4", x=150)
    tab.says("4 rows used, 0 skipped")
    fits(tab, "b = −5 + 5 × a")


def test_an_edit_of_built_in_rows_makes_them_the_visitors_own(open_tab):
    tab = open_tab("your_data?data=insurance")
    tab.redrawn(lambda: edit(tab, 1, "0"))
    tab.page.reload()
    tab.says("Insurance, edited: 63 rows")
    expect(tab.page.get_by_test_id("glide-cell-3-0")).to_have_text("0")


def test_an_edit_made_while_a_question_shows_is_read_as_it_is_answered(open_tab):
    tab = open_tab("your_data")
    add(tab, "days.csv", DAYS)
    edit(tab, 3, "9")
    tab.says("Undo 1 edit")
    tab.page.get_by_role("button", name="1 February 2020").click()
    fits(tab, "+ 4 × day")
    tab.redrawn(lambda: choose(tab, "dates", "12/31"))
    fits(tab, "+ 0.13")


def test_each_sheet_keeps_its_edits_and_columns(open_tab):
    tab = open_tab("your_data")
    first = [("a", "b"), (1, 2), (2, 4), (3, 6)]
    second = [("c", "d", "e"), (5, 1, 3), (2, 2, 6), (9, 3, 9)]
    add(tab, "two.xlsx", workbook(One=first, Two=second))
    tab.redrawn(lambda: edit(tab, 3, "12"))
    tab.redrawn(lambda: choose(tab, "sheet", "Two"))
    tab.redrawn(lambda: choose(tab, "x", "d"))
    tab.redrawn(lambda: edit(tab, 3, "15"))
    tab.redrawn(lambda: choose(tab, "sheet", "One"))
    tab.page.reload()
    fits(tab, "b = −4 + 5 × a")
    tab.redrawn(lambda: choose(tab, "sheet", "Two"))
    fits(tab, "e = −4 + 6 × d")


def test_a_tick_leaves_a_row_out_and_a_button_puts_it_back(open_tab):
    tab = open_tab("your_data")
    add(tab, "sleep.csv", SLEEP)
    for _ in range(2):
        tab.redrawn(lambda: on_the_grid(tab, lambda: click_cell(tab, 2, 80)))
        tab.has_in_url("skip=3")
        tab.says("4 rows used, 1 skipped")
        tab.redrawn(lambda: tab.press("Put back row 3"))
        expect(tab.page.get_by_test_id("glide-cell-1-1")).to_have_text("true")


def test_only_this_tab_has_the_file_and_it_can_forget_it(open_tab):
    tab = open_tab("your_data")
    add(tab, "sleep.csv", SLEEP)
    tab.has_in_url("data=file")
    other = Tab(tab.page.context.new_page())
    other.page.goto(tab.page.url)
    other.says("never the file")
    tab.press("Forget this data")
    tab.page.wait_for_function("!Object.values(sessionStorage).join().includes('sleep')")
    assert not tab.page.evaluate("sessionStorage['gd-lab-file']")
    tab.page.reload()
    tab.says("never the file")


def test_choices_stay_with_their_file_through_a_reload_and_back(open_tab):
    tab = open_tab("your_data")
    add(tab, "first.csv", DAYS)
    tab.page.get_by_role("button", name="1 February 2020").click()
    tab.has_in_url("dates=day-first")
    tab.page.reload()
    add(tab.ready(), "second.csv", OTHER_DAYS)
    question = tab.page.get_by_role("button", name="1 February 2021")
    question.wait_for()
    tab.page.go_back()
    tab.says("made for an earlier file")
    expect(question).to_be_visible()
    assert tab.player.count() == 0
    assert "dates=day-first" in tab.page.url  # no new entry, which Back could never get past


def test_picking_the_file_after_a_reload_brings_its_columns(open_tab):
    tab = open_tab("your_data")
    add(tab, "sleep.csv", SLEEP)
    tab.redrawn(lambda: choose(tab, "x", "sleep"))
    tab.redrawn(lambda: tab.press("Watch the descent"))
    tab.redrawn(lambda: tab.pick("Line"))
    tab.page.reload()
    tab.ready().pick("Your file")
    tab.says("× sleep")


@pytest.mark.parametrize("choices", ["x=day&y=sold&dates=day-first", "dates=day-first"])
def test_a_link_waits_for_its_file_in_a_tab_that_holds_another(open_tab, server, choices):
    tab = open_tab("your_data")
    add(tab, "mine.csv", OTHER_DAYS)
    tab.page.goto(f"{server.url}?data=file&{choices}")
    tab.says("were not made for it")
    tab.upload("class.csv", DAYS)
    tab.says("+ 2 × day")


def test_a_links_bad_value_is_still_reported_once_the_file_is_back(open_tab, server):
    tab = open_tab("your_data")
    add(tab, "sleep.csv", SLEEP)
    tab.page.goto(f"{server.url}?data=file&x=sleep&eta=fast")
    tab.says("× sleep")
    tab.ready().says("eta must be")


def test_a_file_of_4_mb_that_does_not_compress_survives_a_reload(open_tab):
    content = io.BytesIO(workbook(One=[("a", "b"), (1, 2), (2, 4), (3, 6)]))
    with zipfile.ZipFile(content, "a") as archive:
        room = 4 * 2**20 - len(content.getvalue()) - 200
        archive.writestr("xl/media/image1.png", np.random.default_rng(0).bytes(room))
    tab = open_tab("your_data")
    add(tab, "photo.xlsx", content.getvalue())
    tab.page.reload()
    tab.says("photo.xlsx: 3 rows")


def test_a_larger_file_is_asked_for_again_and_only_it_gets_its_choices(open_tab):
    large = DAYS + b"04/02/2020,7\n" * 330_000
    tab = open_tab("your_data")
    add(tab, "large.csv", large)
    tab.says("This file is over 4 MB")
    tab.page.get_by_role("button", name="1 February 2020").click()
    tab.has_in_url("dates=day-first")
    tab.page.reload()
    tab.says("could not hold “large.csv”")
    tab.upload("large.csv", large)
    tab.says("330,003 rows used")
    tab.page.reload()
    tab.says("could not hold")
    tab.upload("other.csv", OTHER_DAYS)
    tab.page.get_by_role("button", name="1 February 2021").wait_for()


def test_a_browser_that_refuses_storage_is_promised_nothing(open_tab):
    tab = open_tab("your_data")
    tab.page.add_init_script(NO_STORAGE)
    tab.page.reload()
    tab.says("will not store it")
    tab.upload("days.csv", DAYS)
    tab.page.get_by_role("button", name="1 February 2020").click()
    tab.has_in_url("dates=day-first")
    tab.page.reload()
    tab.says("Add your file")
    tab.upload("other.csv", OTHER_DAYS)
    tab.page.get_by_role("button", name="1 February 2021").wait_for()
    tab.says("will not store it")


def test_work_survives_a_session_that_the_server_has_freed(open_tab):
    with serving(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="1") as brief:
        tab = open_tab(f"{brief.url}_stcore/health", ready=False)
        tab.page.add_init_script(CAN_SLEEP)
        tab.page.goto(f"{brief.url}your_data")
        add(tab.ready(), "sleep.csv", SLEEP)
        tab.redrawn(lambda: edit(tab, 5, "21"))
        tab.page.evaluate("window.asleep = true; window.line.close()")
        tab.page.wait_for_timeout(7000)
        tab.page.evaluate("window.asleep = false")
        tab.page.wait_for_function("window.fileSentBack", timeout=70_000)
        fits(tab, "score = −3 + 4 × hours")


def test_on_a_phone_a_question_is_on_the_screen(open_tab):
    tab = open_tab("your_data", size=(390, 844))
    tab.upload("days.csv", DAYS)
    expect(tab.page.get_by_role("button", name="1 February 2020")).to_be_in_viewport(ratio=1)
