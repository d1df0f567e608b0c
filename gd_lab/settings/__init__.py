"""What a visitor can set. `table` lists the settings, and `values` holds and parses them."""

from gd_lab.settings.table import (
    MAX_PINS,
    MAX_POINTS,
    PLANNED,
    TABLE,
    Setting,
    as_settings,
    names_in,
)
from gd_lab.settings.values import Settings, from_query, parse, strictly

__all__ = [
    "MAX_PINS",
    "MAX_POINTS",
    "PLANNED",
    "TABLE",
    "Setting",
    "Settings",
    "as_settings",
    "from_query",
    "names_in",
    "parse",
    "strictly",
]
