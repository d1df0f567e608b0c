"""Several x columns, or a polynomial in one."""

import streamlit as st

from gd_lab.scenes import features
from gd_lab.text import conditioning
from gd_lab.ui import compute, model_controls, player, predictions, result_tables, verdict
from gd_lab.ui.session import current_session

session = current_session()
row = st.container(key="model", horizontal=True, vertical_alignment="bottom")
with row:
    model_controls.choose(session)
run = compute.main_run(session.settings, straight=False)
with row:
    model_controls.choose_slice(session, run.study)

verdict.show(run, conditioning.described(run.study))
player.play(
    features.scene(run, session.settings),
    closer=lambda step: features.scene(
        compute.closer(session.settings, run, step), session.settings
    ),
)

with st.container(key="below"):
    result_tables.scores(run)
    result_tables.coefficients(run)
    predictions.draw(session, run)
