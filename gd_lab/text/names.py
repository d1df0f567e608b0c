"""What columns and the values of settings are called on the page."""

from gd_lab.settings import TABLE
from gd_lab.settings.data_names import DataName
from gd_lab.settings.value_types import Choice


def short(name: str, most: int = 32) -> str:
    """A column's name, cut to fit a line."""
    name = " ".join(name.split())
    return name if len(name) <= most else f"{name[: most - 1]}…"


def title(name: str, value: str) -> str:
    """What the page calls this value of a setting."""
    value_type = TABLE[name].value_type
    return value_type.titles[value] if isinstance(value_type, Choice | DataName) else value
