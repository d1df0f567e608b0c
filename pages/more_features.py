"""Several x columns, or a polynomial in one."""

import streamlit as st

from gd_lab.text import conditioning
from gd_lab.ui import (
    compute,
    data_table,
    homework,
    left_out,
    model_controls,
    player,
    predictions,
    result_tables,
    verdict,
)
from gd_lab.ui.session import current_session

session = current_session()
row = st.container(key="model", horizontal=True, vertical_alignment="bottom")
with row:
    model_controls.choose(session)
run = compute.main_run(session.settings, straight=False)
with row:
    model_controls.choose_slice(session, run.study)

verdict.show(run, conditioning.nearly_alike(run.study))
player.play("more_features", session.settings)

with st.container(key="below"):
    homework.draw(session, run)
    result_tables.scores(run)
    result_tables.coefficients(run)
    st.caption(conditioning.condition(run.study))
    predictions.draw(session, run)
    if table := compute.table(session.settings):
        left_out.show(session, run.study, table)
        if (cells := st.expander("Choose the rows", key="rows-box", on_change="rerun")).open:
            with cells:
                data_table.show(session, table, run.study)
