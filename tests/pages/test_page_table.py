import pytest

from app import SCRIPTS
from gd_lab.ui.page_table import PAGES


def test_every_script_has_an_entry():
    assert {script.stem for script in SCRIPTS.glob("*.py")} == {entry.name for entry in PAGES}


@pytest.mark.parametrize(
    ("name", "offered"),
    [
        ("descend", {"data", "solver", "pin"}),
        ("more_features", {"data", "solver"}),
        ("your_data", {"data"}),
        ("lessons", set()),
    ],
)
def test_the_sidebar_offers_only_what_the_page_uses(page, name, offered):
    assert page("", name).controls & {"data", "solver", "pin"} == offered
