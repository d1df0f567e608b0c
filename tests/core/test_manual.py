import doctest
from pathlib import Path

from gd_core.advice.causes import CAUSES

MANUAL = Path(__file__).parents[2] / "docs" / "core.md"


def test_the_manuals_examples_run():
    failed, attempted = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_the_manual_lists_every_cause_in_the_order_tried():
    text = MANUAL.read_text(encoding="utf-8")
    places = [text.index(f"| `{cause.__name__}` |") for cause in CAUSES]
    assert places == sorted(places)
