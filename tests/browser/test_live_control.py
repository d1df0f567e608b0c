from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

LISTEN = "window.told = []; addEventListener('gd-setting', ({ detail }) => told.push(detail))"


def slider(tab, key):
    return tab.page.locator(f".st-key-{key}").get_by_role("slider")


def along(tab, key, *shares):
    slider(tab, key).hover()  # which waits until it holds still
    box = slider(tab, key).bounding_box()
    return [(box["x"] + box["width"] * share, box["y"] + box["height"] / 2) for share in shares]


def drag(tab, key, start, *shares):
    """Leaves the button down."""
    first, *rest = along(tab, key, start, *shares)
    tab.page.mouse.move(*first)
    tab.page.mouse.down()
    for point in rest:
        tab.page.mouse.move(*point, steps=5)


def entries(tab):
    return tab.ready().page.evaluate("history.length")


def phases(tab):
    return tab.page.evaluate("told.map(({ phase }) => phase)")


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("?eta=0.1", "eta"),
        ("?eta=0.1&present=1", "eta"),
        ("compare", "batch"),
        ("more_features?data=houses", "epochs"),
        ("learning_rate?solver=sgd", "t1"),
    ],
)
def test_a_drag_tells_of_each_move_and_is_one_step_in_the_history(open_tab, path, name):
    tab = open_tab(path)
    url, before, old = tab.page.url, entries(tab), tab.box(name).input_value()
    tab.page.evaluate(LISTEN)
    drag(tab, name, 0.1, 0.3)
    text, place = tab.box(name).input_value(), slider(tab, name).input_value()
    assert tab.page.url == url and len(phases(tab)) > 3 and set(phases(tab)) == {"move"}
    tab.page.mouse.up()
    tab.has_in_url(f"{name}={text}")
    assert tab.page.evaluate("told.at(-1)") == {"setting": name, "text": text, "phase": "commit"}
    assert (entries(tab), slider(tab, name).input_value()) == (before + 1, place)
    tab.page.go_back()
    expect(tab.box(name)).to_have_value(old)


def test_a_drag_that_ends_where_it_began_leaves_auto_on(open_tab):
    tab = open_tab()
    share = slider(tab, "eta").evaluate("({ value, max }) => value / max")
    inset = 6 / slider(tab, "eta").bounding_box()["width"]  # half a thumb
    tab.page.evaluate(LISTEN)
    drag(tab, "eta", 0.5, 0.2, inset + share * (1 - 2 * inset))
    tab.page.mouse.up()
    assert (phases(tab)[-1], tab.box("eta").input_value()) == ("cancel", "")


def test_keys_keep_the_focus_and_a_held_key_is_one_change(open_tab):
    tab = open_tab("?eta=0.1")
    before, keys = entries(tab), tab.page.keyboard
    tab.page.get_by_role("slider", name="Learning rate η").focus()
    for eta in ("0.11", "0.12"):
        keys.press("ArrowRight")
        tab.has_in_url(f"eta={eta}")
        tab.ready()
    for _ in range(6):
        keys.down("ArrowRight")
        tab.page.wait_for_timeout(60)
    keys.up("ArrowRight")
    tab.has_in_url("eta=0.2")
    assert entries(tab) == before + 3
    expect(slider(tab, "eta")).to_be_focused()
    expect(slider(tab, "eta")).to_have_attribute("aria-valuetext", "0.2")


def test_answers_to_earlier_presses_do_not_take_the_thumb_back(open_tab):
    tab = open_tab("?epochs=1")
    slider(tab, "epochs").focus()
    for _ in range(14):
        tab.page.keyboard.press("ArrowRight")
        tab.page.wait_for_timeout(40)
    tab.has_in_url("epochs=15")
    expect(tab.ready().box("epochs")).to_have_value("15")


def test_the_box_takes_any_value_refuses_a_bad_one_and_empties_to_auto(open_tab):
    tab = open_tab()
    box = tab.page.get_by_role("textbox", name="Learning rate η")
    auto = box.get_attribute("placeholder")
    tab.says(f"η = {auto.removeprefix('auto: ')},")
    tab.redrawn(lambda: tab.type("eta", "1e-9"))
    expect(slider(tab, "eta")).to_have_value("0")
    for _ in range(2):
        tab.type("eta", "<b>fast")
        expect(box).to_have_value("1e-09")
        tab.says("not “<b>fast”")
    tab.redrawn(lambda: tab.type("eta", ""))
    assert "eta" not in tab.page.url
    expect(slider(tab, "eta")).to_have_attribute("aria-valuetext", auto)


def test_an_entry_is_not_made_again_when_its_control_comes_back(open_tab):
    tab = open_tab()
    tab.redrawn(lambda: tab.type("eta", "0.2"))
    tab.redrawn(lambda: tab.pick("Insurance"))
    tab.press("Present")
    tab.has_in_url("present=1")
    tab.ready().press("Leave")
    tab.page.get_by_role("link", name="Compare").click()
    tab.has_in_url("compare")
    assert urlsplit(tab.ready().page.url).query == "data=insurance"
    tab.type("epochs", "7")
    tab.has_in_url("epochs=7")


def test_a_finger_drags_it_on_a_phone(open_tab):
    tab = open_tab("?eta=0.1&present=1", (390, 844), has_touch=True, is_mobile=True)
    before, device = entries(tab), tab.page.context.new_cdp_session(tab.page)
    tab.page.evaluate(LISTEN)

    def touch(kind, *points):
        fingers = [{"x": x, "y": y} for x, y in points]
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    first, *rest = along(tab, "eta", 0.75, 0.65, 0.55, 0.45, 0.35)
    touch("touchStart", first)
    for point in rest:
        touch("touchMove", point)
        tab.page.wait_for_timeout(50)
    touch("touchEnd")
    tab.has_in_url("eta=0.00")
    assert phases(tab).count("move") >= 3 and phases(tab).count("commit") == 1
    assert parse_qs(urlsplit(tab.page.url).query)["eta"] == [tab.box("eta").input_value()]
    assert entries(tab) == before + 1


def test_a_challenge_is_met_by_the_slider_which_keeps_the_focus(open_tab):
    tab = open_tab("lessons?lesson=03-learning-rate")
    tab.redrawn(lambda: tab.press("η = 0.3"))
    tab.redrawn(lambda: tab.press("Try the challenge"))
    tab.box("try-eta").press("Tab")
    tab.page.keyboard.down("Home")
    for _ in range(100):
        if tab.box("try-eta").input_value() != "0.33":
            tab.page.keyboard.down("ArrowRight")
    tab.page.keyboard.up("ArrowRight")
    tab.says("Done")
    expect(slider(tab, "try-eta")).to_be_focused()
    tab.has_in_url("attempt=eta%3D0.33")


def test_on_an_upload_the_picture_follows_before_the_release(open_tab):
    tab = open_tab("?data=file&rule=momentum", ready=False)
    tab.upload("marks.csv", b"hours,score\n1,52\n2,55\n3,61\n4,64\n")
    tab.ready().page.get_by_text("More", exact=True).click()
    slider(tab, "beta").wait_for()
    unfolded = "() => !document.querySelector('.st-key-more details').getAnimations().length"
    tab.ready().page.wait_for_function(unfolded)
    tab.redrawn(lambda: drag(tab, "beta", 0.9, 0.5))
    assert "beta" not in tab.page.url
    tab.page.mouse.up()
    tab.has_in_url(f"beta={tab.box('beta').input_value()}")


def test_the_fullest_sidebar_fits_and_the_rate_has_one_slider(open_tab):
    tab = open_tab("learning_rate?solver=minibatch")
    sliders = tab.page.get_by_test_id("stSidebar").get_by_role("slider")
    expect(sliders).to_have_count(3)
    assert [each.get_attribute("data-setting") for each in sliders.all()] == [
        "t1",
        "batch",
        "epochs",
    ]
    more = tab.page.locator(".st-key-more").bounding_box()
    assert more["y"] + more["height"] <= 720
