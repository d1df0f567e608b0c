import gc

import pytest

from gd_core import Problem
from gd_lab.server import cache, gate, memory
from gd_lab.ui.page_table import PAGES


@pytest.mark.parametrize("name", [page.name for page in PAGES])
def test_a_session_holds_no_rows_once_its_page_is_drawn(page, name):
    """Otherwise a hall takes the memory of everyone's data, whatever the caches allow."""
    shown = page("rows=4321&data=houses", name)
    cache.STUDIES._held.clear()
    gc.collect()
    assert not [each for each in gc.get_objects() if isinstance(each, Problem) and each.m == 4321]
    assert not shown.error


def test_a_large_page_waits_for_room_and_a_small_one_does_not(page, monkeypatch):
    monkeypatch.setattr(gate, "LONGEST_WAIT", 0)
    with memory._gate().entered(memory._gate().capacity, 0, lambda: None):
        large = page("rows=50000")
        assert "busy" in large.error
        assert page().scene["kind"] == "descend"
    assert large.run().scene["kind"] == "descend"
    assert memory._gate().used == 0
