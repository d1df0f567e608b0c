"""Bring a file, see how it was understood, and choose x and y."""

import streamlit as st

from gd_lab.scenes import stills
from gd_lab.ui import compute, data_table, page_shell, player, uploads
from gd_lab.ui.session import current_session

session = current_session()
left, right = st.columns(2, gap="medium")

with left:
    uploads.ask(session, "data")
    st.caption(
        "Your data stays in the server's memory for this visit. It is never saved or shared."
    )
    data_table.show(session)

with right:
    is_own = session.settings["data"] == "file"
    choices = st.container()
    with page_shell.catching_input_errors(session):
        study = compute.main_run(session.settings).study
        data_table.rows_used(study)
        player.play(stills.data_alone(study))
        if st.button("Watch the descent", type="primary", icon=":material/play_arrow:"):
            session.go_to("descend")
    if is_own and session.own_data.upload:
        with choices:
            uploads.choose_columns(session)
