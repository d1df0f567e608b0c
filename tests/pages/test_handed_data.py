import pytest

from gd_lab.server.cache import RESULTS, STUDIES

TABLE = "table=hours,score;1,52;2,54;4,58"


def test_a_links_table_stays_out_of_the_shared_caches(page):
    before = [set(cache._held) for cache in (STUDIES, RESULTS)]
    assert "score = 50 + 2 × hours" in page(TABLE).text
    assert [set(cache._held) for cache in (STUDIES, RESULTS)] == before


def test_a_links_table_is_offered_to_its_visitor_alone(page):
    assert "From the link" in page(TABLE).choose("data", "line").app.get_by_key("data").options
    assert "From the link" not in page().app.get_by_key("data").options
    assert "needs a table" in page("data=table").error


@pytest.mark.parametrize("data", [TABLE, "data=marks"])
def test_the_columns_of_handed_data_can_be_chosen(page, class_files, data):
    assert "× score" in page(data).choose("x", "score").text


def test_resetting_the_settings_keeps_a_good_table_and_leaves_broken_data(page, class_files):
    assert "× hours" in page(f"{TABLE}&x=nothing").press("Reset").text
    for broken in ("table=a,b;1", "data=broken"):
        assert not page(broken).press("Reset").error


def test_a_missing_folder_gets_a_message(page, monkeypatch, tmp_path):
    monkeypatch.setenv("GD_LAB_DATA", str(tmp_path / "absent"))
    assert "GD_LAB_DATA must name a folder" in page().text
