"""Python's keyword arguments as settings. Each value is spelled out, and read as a flag's is."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np

from gd_lab.errors import InputError
from gd_lab.settings import TABLE, Setting, Settings, names_in, strictly
from gd_lab.settings.value_types import Numbers, Switch

ALIASES = {"lambda_": "lambda", "strength": "lambda"}  # Python keeps the word lambda
KEYWORDS = [name for name in (*TABLE, *ALIASES, "path") if name != "lambda"]
# Other libraries' words are answered with ours, and not taken: alpha is η or λ, by the library.
ELSEWHERE = {
    "alpha": "eta, the learning rate, or lambda_, the penalty's strength",
    **dict.fromkeys(("lr", "learning_rate", "eta0"), "eta"),
    **dict.fromkeys(("iterations", "n_iterations", "num_iters", "max_iter", "steps"), "epochs"),
    **dict.fromkeys(("thetas", "history"), "path"),
    "theta": "start",
    "X": "x",
    "Y": "y",
    "momentum": "beta",
    "random_state": "seed",
}
OF_THE_COST = ("cost", "penalty", "lambda")


def are_column_names(x: Any, y: Any) -> bool:
    """Whether x and y are the settings of those names, which choose columns, or are not given."""
    if not isinstance(y, str | None):
        return False
    is_list = isinstance(x, list | tuple)
    return all(isinstance(name, str) for name in x) if is_list else isinstance(x, str | None)


def settings_of(values: Mapping[str, Any]) -> Settings:
    """
    >>> settings_of({"eta": 0.1, "start": np.zeros((2, 1)), "scale": False, "lambda_": "2"}).query
    'eta=0.1&lambda=2&scale=off&start=0,0'
    """
    texts: dict[str, list[str]] = {}
    for keyword, value in values.items():
        name = ALIASES.get(keyword, keyword)
        if name not in TABLE:
            meant = ELSEWHERE.get(name) or " or ".join(get_close_matches(name, KEYWORDS, 2))
            known = f"Did you mean {meant}?" if meant else f"It takes {', '.join(KEYWORDS)}."
            raise InputError(f"show() has no setting “{keyword}”. {known}")
        if name in texts:
            raise InputError(f"{name} is given twice: {' and '.join(ALIASES)} both stand for it.")
        texts[name] = [_spelled(TABLE[name], each) for each in _repeats(TABLE[name], value)]
    return strictly(texts)


def check_suit_a_path(settings: Settings) -> None:
    """Refuse the settings of the lab's own descent, which would seem to describe the path."""
    unused = [n for n in names_in("run") if n not in OF_THE_COST and settings.given.get(n)]
    if "scale" in unused:
        raise InputError("Leave out scale. If your loop standardised x, give the standardised x.")
    if settings["holdout"]:
        raise InputError("A path takes no holdout: the lab cannot know which rows your loop saw.")
    if unused:
        raise InputError(
            f"With a path the lab takes no steps of its own, so leave out {', '.join(unused)}."
        )


def as_keywords(values: Mapping[str, Any]) -> str:
    """Settings, as they would be typed in a call.

    >>> as_keywords({"penalty": "ridge", "lambda": 0.5})
    "penalty='ridge', lambda_=0.5"
    """
    plain = {n: v.item() if isinstance(v, np.generic) else v for n, v in values.items()}
    return ", ".join(f"{name}{'_' * (name == 'lambda')}={value!r}" for name, value in plain.items())


def _repeats(setting: Setting, value: Any) -> list[Any]:
    """The value for each time that the flag would be given."""
    if setting.most == 1:
        return [value]
    if not _is_several(value):
        return [] if value is None else [value]
    parts = list(value)
    is_one_point = isinstance(setting.value_type, Numbers) and any(map(_is_number, parts))
    return [parts] if is_one_point else parts


def _spelled(setting: Setting, value: Any) -> str:
    if value is None:
        return ""
    if _is_several(value):
        return ",".join(_spelled(setting, part) for part in _parts(value))
    if isinstance(setting.value_type, Switch) and value in (False, True):
        return setting.value_type.spell(value)
    return str(value)


def _parts(value: Any) -> Any:
    """A matrix has rows within rows without end, and a data frame would give its names."""
    return np.asarray(value).ravel().tolist() if hasattr(value, "shape") else value


def _is_several(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _is_number(value: Any) -> bool:
    return not isinstance(value, Iterable)
