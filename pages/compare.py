"""Race the three solvers, or the runs that were pinned, from one start."""

from functools import partial

import streamlit as st

from gd_lab.export import Race
from gd_lab.runs import race
from gd_lab.server import views
from gd_lab.text import comparison
from gd_lab.ui import compute, player, sidebar, verdict
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import current_session

session = current_session()
settings, clock = session.settings, session.settings["clock"]
bench = compute.workbench()
entrants, runs = views.racing(bench, settings)
compute.set_main_run(views.VIEWS["compare"].main_run(bench, settings))
result = bench.cached(settings, (*entrants, clock), partial(race.result, runs, clock))

winner, lineup = comparison.winner(runs, result, clock), comparison.lineup(entrants, runs, settings)
session.rerun.race = Race(runs, winner, lineup)
with verdict.headline(*winner, lineup):
    if settings["pin"] and settings["solver"] != "svd" and not race.is_pinned(settings):
        sidebar.pin_button(session, key="pin-here")
    with st.popover("Remove a run"):
        for entrant, run, name in zip(entrants, runs, comparison.labels(runs), strict=True):
            rest = tuple(each.pin for each in entrants if each is not entrant)
            remove = partial(session.change, "pin", rest)
            label = escape_markdown(comparison.recipe(run, name))
            st.button(label, f"remove-{entrant.pin}", on_click=remove, icon=":material/close:")
        if settings["pin"]:
            clear = partial(session.change, "pin", ())
            st.button("Unpin all, and race the three solvers", on_click=clear, type="tertiary")

player.play("compare", settings)
