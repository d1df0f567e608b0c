"""Race the three solvers, or the runs that were pinned, from one start."""

import streamlit as st

from gd_lab.runs import race
from gd_lab.scenes import compare
from gd_lab.ui import stage, verdict, visit, work
from gd_lab.ui.text import plain

now = visit.current()
settings, pins = now.settings, now.settings["pin"]
plans, own = race.plans(settings, work.study(settings).problem)
runs = [work.experiment(settings, plan=plan, advise=False) for plan in plans]
work.feature(runs[own])

with verdict.headline(*compare.winner(runs, settings["clock"]), [compare.recipes(runs)]):
    if pins:
        with st.popover(f"Unpin… ({len(pins)})"):
            for i, pin in enumerate(pins):
                rest = pins[:i] + pins[i + 1 :]
                label = plain(race.described(pin))
                st.button(label, key=f"unpin-{i}", on_click=now.change, args=("pin", rest))
            st.button("Unpin all", type="tertiary", on_click=now.change, args=("pin", ()))

stage.play(compare.scene(runs, settings))
