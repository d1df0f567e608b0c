"""A lesson's file -> a Lesson, or an InputError that says what to mend."""

import re
import tomllib
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

from gd_lab.errors import InputError
from gd_lab.lessons import claims
from gd_lab.lessons.lesson import Challenge, Lesson
from gd_lab.lessons.source import code_of, migrated
from gd_lab.runs import race
from gd_lab.runs.sources import has_table
from gd_lab.runs.study import prepare
from gd_lab.settings import TABLE, Settings, as_settings, names_in, strictly
from gd_lab.settings.formula_edits import racers

Table = dict[str, Any]

# Each key, and an example of its type. Those in OPTIONAL may be left out.
LESSON: Table = {
    **dict.fromkeys(("title", "view", "settings", "question", "answer", "why", "source"), ""),
    **{"options": [], "claims": [], "challenge": {}},
}
CHALLENGE: Table = {
    **dict.fromkeys(("text", "view", "settings", "solution"), ""),
    **{"controls": [], "goal": []},
}
OPTIONAL = ("view", "settings", "source", "claims")
TYPES: dict[type, str] = {
    str: "text in quotes",
    list: "a list of texts in quotes",
    dict: "a [table]",
}


def read(path: Path) -> Lesson:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError("It must be saved as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"It is not valid TOML: {error}.") from None
    by_hand = table.get("view") == "hand"  # then a line is drawn, and no option is picked
    keys = {key: LESSON[key] for key in LESSON if not (by_hand and key in ("options", "answer"))}
    return _lesson(LESSON | _checked(table, keys))


def _lesson(table: Table) -> Lesson:
    view, options = _view(table["view"] or "descend", "compare"), tuple(table["options"])
    if view != "hand" and not 2 <= len(set(options)) == len(options) <= 3:
        raise InputError("options must be 2 or 3 different answers.")
    if options and table["answer"] not in options:
        raise InputError(f"answer must repeat one of the options, not “{table['answer']}”.")
    if source := migrated(table["source"]):
        code_of(source)
    settings = _laid_over(Settings(), table["settings"], tuple(TABLE), "settings")
    if settings["pin"] and view not in ("compare", "landscape"):
        raise InputError('Pins need view = "compare" or "landscape".')
    if settings["f"]:
        runs = racers(settings)
    elif view == "compare" and _is_from_compare(table["settings"], settings):
        settings = _playable(settings.without("degree", "holdout"), view)  # Compare fits a line
        runs = _raced(settings)
    else:
        shared, pins = settings.without("pin"), settings["pin"] or ("",)
        runs = [_laid_over(shared, pin, names_in("run"), "A pin") for pin in pins]
    shared = settings.without("pin")
    return Lesson(
        title=table["title"],
        view=view,
        settings=_playable(settings, view),
        question=table["question"],
        options=options,
        answer=options.index(table["answer"]) if options else 0,
        why=table["why"],
        source=source or None,
        challenge=_challenge(_checked(table["challenge"], CHALLENGE, "challenge."), shared, view),
        runs=tuple(runs),
        claims=tuple(
            claims.parse(text, len(runs), view == "landscape") for text in table["claims"]
        ),
    )


def _is_from_compare(link: str, settings: Settings) -> bool:
    """Whether the runs are those that Compare races, and not pins written as changes to the rest.

    The Pin button names the data in each pin, which a pin that is laid over the rest cannot.
    """
    pins, page = settings["pin"], link.partition("?")[0].rstrip("/").rpartition("/")[2]
    return page == "compare" or not pins or any("data" in parse_qs(pin) for pin in pins)


def _raced(settings: Settings) -> list[Settings]:
    entrants = race.entrants(settings, prepare(settings, straight=True).problem)
    return [
        settings.without("preset", "pin").changed(**as_settings(vars(each.plan)))
        for each in entrants
    ]


def _challenge(table: Table, shared: Settings, lesson_view: str) -> Challenge:
    view = _view(table["view"] or lesson_view.replace("compare", "descend"))
    controls = tuple(dict.fromkeys(table["controls"]))
    changeable = ("rows", "noise", "degree", "holdout", *names_in("run"))
    if len(controls) > 3 or not set(controls) <= set(changeable):
        raise InputError(f"challenge.controls must be 1 to 3 out of: {', '.join(changeable)}.")
    if view == "hand" and "start" not in controls:
        raise InputError('With view = "hand", challenge.controls must include start.')
    settings = _laid_over(shared, table["settings"], tuple(TABLE), "challenge.settings")
    solution = _laid_over(settings, table["solution"], controls, "challenge.solution")
    goal = tuple(claims.parse(text, 1, view == "landscape") for text in table["goal"])
    return Challenge(
        table["text"], view, _playable(settings, view), controls, _playable(solution, view), goal
    )


def _checked(table: Table, model: Table, prefix: str = "") -> Table:
    """The table with every key of the model, and each text on one line."""
    for key in table.keys() - model.keys():
        raise InputError(f"{prefix}{key} is not a key. These are: {', '.join(model)}.")
    table = model | table
    for key, value in table.items():
        kind = type(model[key])
        if type(value) is not kind or (kind is list and any(type(v) is not str for v in value)):
            raise InputError(f"{prefix}{key} must be {TYPES[kind]}.")
        if kind is str:
            table[key] = " ".join(value.split())
        if not table[key] and key not in OPTIONAL:
            raise InputError(f"{prefix}{key} is missing.")
    return table


def _view(view: str, *more: str) -> str:
    views = ("descend", "features", "landscape", "hand", *more)
    if view not in views:
        raise InputError(f"view must be one of {', '.join(views)}, not “{view}”.")
    return view


def _laid_over(under: Settings, query: str, allowed: tuple[str, ...], what: str) -> Settings:
    """Unlike in a link, a misspelt name is an error. A whole link may be pasted in."""
    if "?" not in query and re.match(r"/|https?://", query):
        query = ""  # a link to a page, with every setting at its default
    query = re.sub(r"^[^=]*\?", "", query)  # the address; a later ? may be in a table
    texts = parse_qs(query, keep_blank_values=True)
    texts = {name.strip(): values for name, values in texts.items()}
    for name in texts.keys() - set(allowed):
        hint = f"can only set {', '.join(allowed)}" if name in TABLE else "has an unknown setting"
        raise InputError(f"{what} {hint}: it sets “{name}”.")
    if texts.keys() & {"data", "table"} and has_table(under):
        under = under.without("data", *names_in("file"))  # other data has other columns
    return strictly(under.texts | texts)


def _playable(settings: Settings, view: str) -> Settings:
    if bool(settings["f"]) != (view == "landscape"):
        raise InputError('f and view = "landscape" need each other.')
    if settings["data"] == "file":
        raise InputError(
            "A lesson cannot hold a file. It needs built-in data, a table, or one in GD_LAB_DATA."
        )
    if view == "hand" and settings["solver"] == "svd":
        raise InputError('view = "hand" needs a solver that has a start, which svd has not.')
    if view != "features" and (settings["degree"] > 1 or settings["holdout"]):
        raise InputError('degree and holdout need view = "features".')
    return settings
