"""Descend on a typed formula, which may have many minima, or race the update rules on it."""

import streamlit as st

from gd_lab.runs.landscape import every_rule
from gd_lab.settings.formula_edits import in_step
from gd_lab.settings.rate_edits import RATE
from gd_lab.text import landscape as words
from gd_lab.ui import compute, player, verdict
from gd_lab.ui.session import current_session

session = current_session()
if (settings := in_step(session.settings)) != session.settings:
    session.settings = session.stand_in = settings
shown = compute.set_main_run(compute.workbench().landscape(settings))
plan, racing = shown.plan, bool(settings["pin"])

with verdict.headline(*words.verdict(shown), words.notes(shown, controls=True)):
    is_lost = shown.own.ending in ("diverged", "hopping", "outside_domain")
    if is_lost and not racing and any(settings[name] for name in RATE):
        auto = settings.without(*RATE, "epochs")
        st.button(
            "Let auto choose the rate",
            "fix-0",
            on_click=session.adopt,
            args=(auto,),
            type="primary",
        )
    if racing:
        st.button("End the race", on_click=session.change, args=("pin", ()))
    else:
        st.button(
            "Race the update rules", on_click=lambda: session.adopt(every_rule(settings, plan))
        )

player.play("landscapes", settings)
