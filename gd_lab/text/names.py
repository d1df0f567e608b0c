"""What columns and the values of settings are called on the page."""

from gd_lab.feature import Feature
from gd_lab.settings import TABLE
from gd_lab.settings.data_names import DataName
from gd_lab.settings.value_types import Choice


def short(name: str, most: int = 80) -> str:
    """A name, cut to fit a line. Its end stays: a power, a unit or a category's value is there.

    >>> short("distance to the nearest station³", 20)
    'distance to…station³'
    """
    name, end = " ".join(name.split()), 2 * most // 5
    return name if len(name) <= most else f"{name[: most - end - 1]}…{name[-end:]}"


def title(name: str, value: str) -> str:
    """What the page calls this value of a setting."""
    value_type = TABLE[name].value_type
    return value_type.titles[value] if isinstance(value_type, Choice | DataName) else value


def class_name(target: Feature, y: int = 1) -> str:
    """What a y of 0 or 1 stands for.

    >>> class_name(Feature("result", "category", values=("fail", "pass")))
    'result = pass'
    """
    return f"{short(target.name)} = {short(target.values[y]) if target.values else y}"
