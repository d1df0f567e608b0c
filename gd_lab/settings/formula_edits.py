"""What one change does to the other settings of a formula, and to the pins that race on it.

In a race, the controls are those of the first pin that has the chosen rule.
"""

from typing import Any
from urllib.parse import parse_qs

import numpy as np

from gd_core import Plan
from gd_lab.errors import InputError
from gd_lab.settings.rate_edits import RATE, with_rate
from gd_lab.settings.table import MAX_PINS, TABLE, names_in
from gd_lab.settings.value_types import formula_of
from gd_lab.settings.values import Settings

OWN = ("rule", *RATE)  # a pin never takes these from the link
MAY_BE_OWN = (*OWN, "first_t", "beta", "epochs", "tol")


def edited(settings: Settings, used: Plan | None, name: str, value: Any) -> Settings:
    view = {kept: settings[kept] for kept in names_in("view") if kept not in ("pin", "window")}
    if name == "preset":
        return Settings().changed(**view, preset=value) if value else settings.without("preset")
    if name == "f" and not value:
        raise InputError(f"f must be {TABLE['f'].value_type.allowed}.")
    if name == "f" and value != settings["f"]:
        fresh = Settings().changed(**view, f=value, rule=settings["rule"], beta=settings["beta"])
        return fresh if _fault(value, settings["start"]) else fresh.changed(start=settings["start"])
    if name == "start":
        if fault := _fault(settings["f"], value):
            raise InputError(fault)
        if not _holds(settings["window"], value):
            settings = settings.without("window")
    if name == "rule" and settings["pin"]:  # one that is not in the race joins it
        settings = settings.changed(rule=value)
        pins = (*settings["pin"], *[f"rule={value}"] * (_place(settings) is None))
        return in_step(settings.changed(pin=pins[-MAX_PINS:]))
    if name not in RATE:
        return settings.changed(**{name: value})
    settings = with_rate(in_step(settings), used, name, value)
    if (at := _place(settings)) is None:
        return settings
    pins = settings["pin"]
    own = pin_of(values_of(pins[at]) | {each: settings[each] for each in OWN})
    return settings.changed(pin=(*pins[:at], own, *pins[at + 1 :]))


def racers(settings: Settings) -> list[Settings]:
    """The settings of each run: the pins laid over the link, or with no pins the link itself."""
    shared = settings.without(*OWN, "pin")
    return [shared.changed(**values_of(pin)) for pin in settings["pin"]] or [settings]


def in_step(settings: Settings) -> Settings:
    """The settings with the rule and the rate of the pin that the controls are about."""
    if not settings["pin"]:
        return settings
    own = racers(settings)[_place(settings) or 0]
    return settings.changed(**{name: own[name] for name in OWN})


def values_of(pin: str) -> dict[str, Any]:
    texts = parse_qs(pin)
    try:
        return {name: TABLE[name].parse(texts[name]) for name in MAY_BE_OWN if name in texts}
    except InputError as error:
        raise InputError(f"In a pinned run, {error}") from None


def pin_of(values: dict[str, Any]) -> str:
    return Settings({name: value for name, value in values.items() if value is not None}).query


def _place(settings: Settings) -> int | None:
    rules = [each["rule"] for each in racers(settings)] if settings["pin"] else []
    return rules.index(settings["rule"]) if settings["rule"] in rules else None


def _fault(f: str, start: tuple[float, ...] | None) -> str:
    try:
        formula_of(f).starting_point(start, seed=0)
    except ValueError as error:
        return str(error)
    return ""


def _holds(window: tuple[float, ...] | None, start: tuple[float, ...] | None) -> bool:
    if not (window and start and len(window) == 2 * len(start)):
        return False
    return bool(np.all(np.less_equal(window[::2], start) & np.less_equal(start, window[1::2])))
