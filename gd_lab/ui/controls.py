"""A widget for each setting. Its key is the setting's name, and it shows the form's value."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from gd_lab.player import assets
from gd_lab.runs import slider_stops
from gd_lab.runs.landscape import Landscape
from gd_lab.server import streamlit_internals
from gd_lab.settings import TABLE
from gd_lab.settings.presets import ON_DATA
from gd_lab.settings.table import PLANNED
from gd_lab.settings.value_types import Choice, Number, Switch
from gd_lab.ui import wording
from gd_lab.ui.session import Form, current_session

_live_component = st.components.v2.component(
    "live_control",
    html='<div class="gd-live"></div>',
    js=assets.loader("live_control_loader.js"),
    isolate_styles=False,
)


def bind(
    form: Form, name: str, value: Any, act: Callable[[Any], None], label: str = ""
) -> dict[str, Any] | None:
    """Arguments that make a widget show `value` and report changes, unless it is already drawn.

    A browser knows a menu's value by its `label`, and must be told again when that changes.
    """
    key, rerun, state = form.prefix + name, current_session().rerun, st.session_state
    if key in rerun.keys:
        return None
    rerun.keys.add(key)
    # On another page, the same key may belong to a new widget, which has yet to learn its value.
    if rerun.arrived or (state.get(key, ...), state.get(f"{key} label")) != (value, label):
        state[key], state[f"{key} label"] = value, label
    return {"key": key, "on_change": lambda: act(st.session_state[key])}


def control(form: Form, name: str, **options: Any) -> None:
    """A menu for a choice, a slider with a box for a live setting, and a box for anything else."""
    if name == "lambda" and form.settings["penalty"] == "none":
        return
    if isinstance(TABLE[name].value_type, Choice | Switch):
        _choice(form, name, **options)
    elif name in slider_stops.LIVE:
        _live(form, name, **options)
    else:
        _text_box(form, name, **options)


def label_of(form: Form, name: str) -> str:
    """On a formula an epoch is one step, and θ is x or (x, y)."""
    on_a_formula = {"epochs": "Steps", "start": "Start"} if form.settings["f"] else {}
    return wording.notation(form)(on_a_formula.get(name, TABLE[name].label))


def _help(form: Form, name: str) -> str:
    return wording.notation(form)(TABLE[name].help)


def _resolved(form: Form, name: str) -> Any:
    """The setting's value in the plan on the screen, if it has one."""
    return getattr(form.resolved_plan, PLANNED.get(name, name), None)


def _auto(form: Form, name: str) -> str:
    """What an unset setting stands for."""
    setting, chosen = TABLE[name], _resolved(form, name)
    if chosen is None or form.settings[name] is not None:
        return setting.unset
    return f"auto: {setting.spell(chosen)[0]}"


def _text(form: Form, name: str) -> str:
    value = form.settings[name]
    return "" if value is None else TABLE[name].spell(value)[0]


def _live(form: Form, name: str, slider: bool = True, **options: Any) -> None:
    setting, run = TABLE[name], current_session().rerun.main_run
    value = form.settings[name]
    if value is None:
        value = _resolved(form, name)
    if isinstance(run, Landscape):
        sizes = slider_stops.Sizes.of_terrain(run.terrain, run.plan)
    else:
        sizes = slider_stops.Sizes.of(run.problem, run.plan) if run else slider_stops.Sizes()
    stops, index = slider_stops.around(name, sizes, value)
    shown = {
        "label": label_of(form, name),
        "help": options.get("help", _help(form, name)),
        "text": _text(form, name),
        "placeholder": _auto(form, name) if setting.default is None else "",
        "stops": [setting.value_type.spell(stop) for stop in stops] if slider else [],
        "index": index,
    }
    live_box(form.prefix + name, name, shown, partial(_typed, form, name))


def live_box(key: str, name: str, shown: dict[str, Any], act: Callable[[str], None]) -> None:
    """A box whose entries reach the picture before the rerun. See `player/live_control.js`."""

    def entry() -> dict[str, str]:
        return st.session_state.get(key, {}).get("entry") or {}

    def enter() -> None:
        if entry():  # the browser forgets its entry when the control leaves the page
            act(str(entry()["text"]))

    data = shown | {
        "setting": name,
        "answered": entry().get("id") or streamlit_internals.session_id(),
    }
    _live_component(key=key, data=data, on_entry_change=enter)


def _text_box(form: Form, name: str, **options: Any) -> None:
    if widget := bind(form, name, _text(form, name), partial(_typed, form, name)):
        options = {"placeholder": _auto(form, name), "help": _help(form, name)} | options
        st.text_input(label_of(form, name), autocomplete="off", **widget, **options)


def _typed(form: Form, name: str, text: str) -> None:
    """A box reads 1,250 as the page prints it. Unlike a link or a flag, it can say that it did."""
    value_type = TABLE[name].value_type
    if isinstance(value_type, Number) and value_type.is_ambiguous(text):
        typed, text = text.strip(), text.strip().replace(",", "")
        st.toast(f"Read “{typed}” as {text}. For decimals, use a point.")
    form.enter(name, text)


def _choice(form: Form, name: str, **options: Any) -> None:
    setting = TABLE[name]
    titles = dict(
        setting.value_type.titles
        if isinstance(setting.value_type, Choice)
        else {"on": "On", "off": "Off"}
    )
    if name == "preset":  # a formula's examples are of no use to data, nor the other way round
        on_data = not form.settings["f"]
        titles = {each: titles[each] for each in titles if (each in ON_DATA) == on_data}
    if setting.default is None:
        titles = {setting.unset: setting.unset.title()} | titles
    if name != "notation":
        titles = {value: wording.worded(title) for value, title in titles.items()}
    label = label_of(form, name)
    if form.settings[name] is None and (chosen := _resolved(form, name)) is not None:
        label += f": {titles[chosen]}" if name == "cost" else f" ({_auto(form, name)})"
    # A changed example is no longer named, which also lets it be picked again.
    text = setting.spell(form.settings.example if name == "preset" else form.settings[name])[0]
    if widget := bind(
        form, name, text, options.pop("act", partial(form.enter, name)), titles.get(text, "")
    ):
        options = {"help": _help(form, name), "filter_mode": None} | options
        st.selectbox(label, titles, format_func=titles.__getitem__, **widget, **options)


def buttons(form: Form, name: str, **options: Any) -> None:
    """A choice with every option in view."""
    setting = TABLE[name]
    if widget := bind(form, name, form.settings[name], partial(form.enter, name)):
        assert isinstance(setting.value_type, Choice)
        titles = setting.value_type.titles
        options |= {"format_func": titles.get, "required": True}
        st.segmented_control(setting.label, list(titles), **widget, **options)


def menu(
    form: Form,
    name: str,
    options: Sequence[str],
    value: str | None,
    act: Callable[[str], None] | None = None,
    **look: Any,
) -> None:
    """A choice among names that come from the data."""
    value = value if value in options else None
    label = look.get("format_func", str)(value) if value else ""
    if widget := bind(form, name, value, act or partial(form.enter, name), label):
        st.selectbox(
            TABLE[name].label, options, index=None if value is None else 0, **widget, **look
        )
