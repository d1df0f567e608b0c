"""What columns and the values of settings are called on the page."""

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
