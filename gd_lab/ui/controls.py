"""A widget for each setting. Its key is the setting's name, and it shows the form's value."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from gd_lab.settings import TABLE
from gd_lab.settings.value_types import Choice, Number, Switch
from gd_lab.ui.session import Form, current_session

# Where the rate slider stops, within each power of ten.
STOPS = (1, 1.2, 1.5, 1.8, 2, 2.2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9)


def bind(form: Form, name: str, value: Any, act: Callable[[Any], None]) -> dict[str, Any] | None:
    """Arguments that make a widget show `value` and report changes, unless it is already drawn."""
    key, rerun, state = form.prefix + name, current_session().rerun, st.session_state
    if key in rerun.keys:
        return None
    rerun.keys.add(key)
    # On another page, the same key may belong to a new widget, which has yet to learn its value.
    if rerun.arrived or key not in state or state[key] != value:
        state[key] = value
    return {"key": key, "on_change": lambda: act(st.session_state[key])}


def control(form: Form, name: str, **options: Any) -> None:
    """A menu for a choice, and a box to type in for anything else."""
    value_type = TABLE[name].value_type
    (_choice if isinstance(value_type, Choice | Switch) else _text_box)(form, name, **options)


def _auto(form: Form, name: str) -> str:
    """What an unset setting stands for."""
    setting, chosen = TABLE[name], getattr(form.resolved_plan, name, None)
    if chosen is None or form.settings[name] is not None:
        return setting.unset
    return f"auto: {setting.spell(chosen)[0]}"


def _text_box(form: Form, name: str, **options: Any) -> None:
    setting, value = TABLE[name], form.settings[name]
    text = "" if value is None else setting.spell(value)[0]
    if widget := bind(form, name, text, partial(_typed, form, name)):
        options = {"placeholder": _auto(form, name), "help": setting.help} | options
        st.text_input(setting.label, autocomplete="off", **widget, **options)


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
    if setting.default is None:
        titles = {setting.unset: setting.unset.title()} | titles
    label = setting.label
    if form.settings[name] is None and getattr(form.resolved_plan, name, None) is not None:
        label += f" ({_auto(form, name)})"
    # A changed example is no longer named, which also lets it be picked again.
    text = setting.spell(form.settings.example if name == "preset" else form.settings[name])[0]
    if widget := bind(form, name, text, partial(form.enter, name)):
        options = {"help": setting.help, "filter_mode": None} | options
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
    if widget := bind(form, name, value, act or partial(form.enter, name)):
        st.selectbox(
            TABLE[name].label, options, index=None if value is None else 0, **widget, **look
        )


def rate_slider(form: Form, limit: float, **options: Any) -> None:
    """η on a log scale, from a thousandth of the limit to beyond it."""
    eta = form.settings["eta"] or (form.resolved_plan and form.resolved_plan.eta)
    if not eta:
        return
    top = int(np.ceil(np.log10(2 * limit)))
    rates = [float(f"{stop}e{power}") for power in range(top - 4, top) for stop in STOPS]
    rates[int(np.abs(np.log(rates) - np.log(eta)).argmin())] = eta
    if widget := bind(form, "eta-slider", eta, partial(form.change, "eta")):
        st.select_slider(
            "Learning rate η, on a log scale",
            rates,
            format_func="{:.4g}".format,
            **widget,
            **options,
        )
