from urllib.parse import urlencode

from gd_lab.export import files
from tests.export.runs import named


def saved(tab, folder):
    """Each panel as an SVG file."""
    paths = []
    for button in tab.page.get_by_role("button", name="Save as SVG").all():
        with tab.page.expect_download() as download:
            button.dispatch_event("click")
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
