"""Race the three solvers, or the runs that were pinned, from one start."""

import streamlit as st

from gd_lab.runs import race
from gd_lab.scenes import compare
from gd_lab.text import comparison
from gd_lab.ui import compute, player, verdict
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import current_session

session = current_session()
settings, pins = session.settings, session.settings["pin"]
plans, own = race.plans(settings, compute.study(settings).problem)
runs = [compute.experiment(settings, plan=plan, advise=False) for plan in plans]
compute.set_main_run(runs[own])

with verdict.headline(*comparison.winner(runs, settings["clock"]), [comparison.recipes(runs)]):
    if pins:
        with st.popover(f"Unpin… ({len(pins)})"):
            for i, pin in enumerate(pins):
                rest = pins[:i] + pins[i + 1 :]
                label = escape_markdown(comparison.pin_label(pin))
                st.button(label, key=f"unpin-{i}", on_click=session.change, args=("pin", rest))
            st.button("Unpin all", type="tertiary", on_click=session.change, args=("pin", ()))

player.play(compare.scene(runs, settings))
