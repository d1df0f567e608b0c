"""Race the three solvers, or the runs that were pinned, from one start."""

from functools import partial

import streamlit as st

from gd_lab.runs import race
from gd_lab.scenes import compare
from gd_lab.text import comparison
from gd_lab.ui import compute, player, sidebar, verdict
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import current_session

session = current_session()
settings, clock = session.settings, session.settings["clock"]
problem = compute.study(settings).problem
entrants = race.entrants(settings, problem)
runs = [compute.experiment(settings, plan=each.plan, advise=False) for each in entrants]
own = race.plan_of(race.pin_of(settings), settings, problem)
compute.set_main_run(compute.experiment(settings, plan=own, advise=False))
result = compute.cached(settings, (*entrants, clock), partial(race.result, runs, clock))

lineup = comparison.lineup(entrants, runs, settings)
with verdict.headline(*comparison.winner(runs, result, clock), lineup):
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

player.play(
    compare.scene(runs, settings),
    closer=lambda tick: compare.scene(compute.closer_race(settings, runs, tick), settings),
)
