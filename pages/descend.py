"""Watch one descent: the line through the data, and θ over the cost."""

import streamlit as st

from gd_lab.text import sentences
from gd_lab.ui import compute, homework, player, predictions, result_tables, verdict
from gd_lab.ui.session import current_session

session = current_session()
run = compute.main_run(session.settings)

verdict.show(run, sentences.left_out(session.settings), welcome=True)
player.play("descend", session.settings)

with st.container(key="below"):
    homework.draw(session, run)
    with st.container(horizontal=True, gap="large"):
        result_tables.progress(run)
        with st.container():
            predictions.draw(session, run)
