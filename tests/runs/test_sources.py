import numpy as np
import pytest

from gd_lab.errors import InputError
from gd_lab.runs.study import prepare
from gd_lab.settings import Settings, from_query
from gd_lab.settings.presets import PRESETS, Preset


def theta(query):
    return prepare(from_query(query)).problem.fit.theta


def test_a_class_file_is_named_with_or_without_its_suffix(class_files):
    for name in ("marks.csv", "marks", "MARKS"):
        assert theta(f"data={name}") == pytest.approx([40, 5])


def test_a_class_file_does_not_take_a_built_in_name(class_files):
    assert theta("data=line.csv") == pytest.approx([0, -1])
    assert theta("data=line") == pytest.approx([4, 3], abs=0.3)


def test_a_class_file_is_read_once_however_its_columns_are_chosen(class_files):
    theta("data=marks")
    (class_files / "marks.csv").unlink()
    assert theta("data=marks&x=score&y=hours&encoding=cp1252") == pytest.approx([-8, 0.2])


@pytest.mark.parametrize(
    "name",
    ["../outside.csv", "{}/../outside.csv", "way-out.csv", "inner/deep.csv", ".hidden.csv", "a.md"],
)
def test_a_name_reaches_only_the_folders_own_data_files(class_files, name):
    (class_files / "inner").mkdir()
    for path in ("../outside.csv", "inner/deep.csv", ".hidden.csv", "a.md"):
        (class_files / path).write_text("a,b\n1,2\n2,4\n")
    (class_files / "way-out.csv").symlink_to(class_files.parent / "outside.csv")
    with pytest.raises(InputError, match="data must be one of"):
        theta(f"data={name.format(class_files)}")


def test_a_broken_class_file_is_named_and_the_others_load(class_files):
    with pytest.raises(InputError, match=r"“broken\.csv” cannot be used"):
        theta("data=broken")
    assert theta("data=marks") == pytest.approx([40, 5])


def test_a_table_takes_the_place_of_a_presets_data_and_gives_way_to_other_data():
    settings = from_query("preset=insurance&table=a,b;1,3;2,5")
    assert prepare(settings).problem.fit.theta == pytest.approx([1, 2])
    assert settings.changed(data="insurance") == from_query("preset=insurance")


def test_a_preset_can_hold_a_table(monkeypatch):
    monkeypatch.setitem(PRESETS, "batch", Preset("", {"data": "table", "table": "a,b;1,3;2,5"}))
    assert theta("preset=batch") == pytest.approx([1, 2])
    assert theta("preset=batch&table=a,b;1,1;2,2") == pytest.approx([0, 1])
    assert from_query("preset=batch").without("preset").query == "table=a,b;1,3;2,5"
    line = from_query("preset=batch").changed(data="line")
    for each in (from_query(line.query), line.without("preset")):
        assert np.array_equal(prepare(each).data.y, prepare(Settings()).data.y)
