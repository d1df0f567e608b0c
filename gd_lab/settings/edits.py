"""What one change on the page does to the other settings."""

from typing import Any

from gd_core import Plan
from gd_lab.errors import InputError
from gd_lab.settings import formula_edits
from gd_lab.settings.presets import PRESETS
from gd_lab.settings.rate_edits import RATE, with_rate
from gd_lab.settings.table import LESSON_PROGRESS, MAX_POINTS, names_in
from gd_lab.settings.values import SHORT_START, Settings, is_short_start

# These suit one set of columns, and would spoil a run on another.
TIED_TO_THE_DATA = ("preset", *RATE, "epochs", "tol", "scale", "start", "point", "at")


def edited(settings: Settings, used: Plan | None, name: str, value: Any) -> Settings:
    """The settings after a control was changed. `used` is the plan that was on the screen."""
    if settings["f"]:
        return formula_edits.edited(settings, used, name, value)
    if name == "start" and is_short_start(settings, value):
        raise InputError(SHORT_START)
    if name in ("data", "y", "sheet") and settings["cost"] == "log":  # it suits only two classes
        settings = settings.without("cost")
    if name == "lambda" and value is not None and used:
        settings = settings.changed(scale=used.scale)  # or giving λ would change what it applies to
    if name == "preset":
        # The view stays, unless the new example has a say in it, or it came with the old one.
        view = {**settings.given, "notation": settings["notation"]}
        kept = {*names_in("view")} - {*(PRESETS[value].values if value else ())}
        return Settings().changed(**{each: view[each] for each in kept & {*view}}, preset=value)
    if name == "data":
        return settings.without(*TIED_TO_THE_DATA, *names_in("file"), "degree").changed(data=value)
    if name in ("sheet", "turn", "x", "y"):
        outdated = {"sheet": names_in("file"), "turn": ("x", "y", "skip", "keep")}
        settings = settings.without(*TIED_TO_THE_DATA, *outdated.get(name, ()))
        if name == "x" and len(value) > 1:
            settings = settings.without("degree")
    elif name == "degree" and "start" in settings.given:
        settings = settings.without("start")
    elif name == "encoding" and not "".join((*settings["x"], settings["y"] or "")).isascii():
        settings = settings.without(*TIED_TO_THE_DATA, "x", "y")  # their names are about to change
    elif name in ("rows", "skip", "keep"):
        settings = settings.without("point")
    elif name == "lesson" and value != settings["lesson"]:
        settings = settings.without(*LESSON_PROGRESS)
    elif name in RATE:
        return with_rate(settings, used, name, value)
    elif name == "point" and value:
        value = tuple({point[0]: point for point in settings["point"] + value}.values())
        if len(value) > MAX_POINTS:
            raise InputError(f"At most {MAX_POINTS} points can be moved or added.")
    return settings.changed(**{name: value})


def with_new_file(settings: Settings, link: Settings) -> Settings:
    """Nothing chosen for other data stays. The run that a link asked for does, unless changed."""
    asked = {
        name: value
        for name, value in link.given.items()
        if name in names_in("run") and settings[name] == value
    }
    return edited(settings, None, "data", "file").changed(**asked)
