from urllib.parse import urlencode

from gd_lab.export import files
from tests.export.runs import named


def saved(tab, folder):
    """Each panel as an SVG file."""
    paths = []
    for panel in range(tab.page.locator(".gd-panel").count()):
        with tab.page.expect_download() as download:
            tab.choose_tool(panel, "Save as SVG")
        paths.append(folder / download.value.suggested_filename)
        download.value.save_as(paths[-1])
    return paths


def test_pictures_of_six_runs_have_their_own_names_and_a_key_clear_of_the_title(open_tab, tmp_path):
    pins = [("pin", f"rule=momentum&eta=0.0{n}&epochs=20") for n in range(1, 7)]
    tab = open_tab(f"compare?{urlencode(pins)}", reduced_motion="reduce")
    paths = saved(tab, tmp_path)
    assert len(set(paths)) == 3
    for path in paths:
        tab.page.goto(path.as_uri())
        title, key = (tab.page.locator(part).bounding_box() for part in (".gtitle", ".legend"))
        assert title["y"] + title["height"] < key["y"] < 720 - key["height"]
        assert key["x"] + key["width"] <= 1280


def test_a_name_stays_text_on_an_axis_and_in_its_picture(open_tab, tmp_path):
    name, page = "%{y} <b>a</b> &amp; $x$", tmp_path / "run.html"
    page.write_bytes(files(named(name), page.name)[page.name])
    tab = open_tab(page.as_uri(), reduced_motion="reduce")
    assert tab.page.locator(".xtitle").first.text_content() == name
    tab.page.goto(saved(tab, tmp_path)[0].as_uri())
    assert tab.page.locator(".xtitle").text_content() == name


def test_a_panels_menu_works_by_keyboard(open_tab):
    tab = open_tab("?preset=batch")
    opener, keys = tab.page.locator(".gd-menu summary").first, tab.page.keyboard
    zoom = tab.page.get_by_role("button", name="Zoom")
    opener.press("Enter")
    assert zoom.count() == 1
    keys.press("Escape")
    assert zoom.count() == 0
    for key in ("Space", "Tab", "Space"):
        keys.press(key)
    assert tab.page.locator(".gd-zooming").count() == 1
    assert zoom.count() == 0
    assert opener.evaluate("opener => opener === document.activeElement")
