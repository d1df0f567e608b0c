import pytest

from gd_core import Plan
from gd_lab.errors import InputError
from gd_lab.settings import MAX_POINTS, Settings, from_query
from gd_lab.settings.edits import edited


@pytest.mark.parametrize(
    ("before", "name", "value", "after"),
    [
        ("eta=0.3&rule=adam&equal=on", "preset", "sgd", "preset=sgd&equal=on"),
        ("solver=sgd&eta=0.3&start=1,1", "data", "far", "data=far&solver=sgd"),
        ("data=file&x=a&y=b&eta=0.3", "sheet", "2019", "data=file&sheet=2019"),
        ("degree=3&x=a", "x", ("a", "b"), "x=a&x=b"),
        ("start=1,1", "degree", 2, "degree=2"),
        ("t0=5&t1=50", "schedule", "constant", "schedule=constant"),
        ("point=3,1,1&point=4,0,0", "point", ((3, 2, 2),), "point=3,2,2&point=4,0,0"),
    ],
)
def test_a_change_drops_what_no_longer_fits(before, name, value, after):
    assert edited(from_query(before), None, name, value).query == after


def test_changing_t0_keeps_the_t1_and_the_scaling_that_auto_chose():
    used = Plan(schedule="decay", t0=5, t1=48, scale=True)
    assert edited(Settings(), used, "t0", 9).query == "t0=9&t1=48&scale=on"


def test_only_so_many_points_can_be_moved():
    full = Settings().changed(point=tuple((row, 0, 0) for row in range(MAX_POINTS)))
    with pytest.raises(InputError, match="At most 50"):
        edited(full, None, "point", ((99, 0, 0),))
