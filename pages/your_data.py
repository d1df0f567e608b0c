"""Bring a file, see how it was understood, and choose x and y."""

from functools import partial

import streamlit as st

from gd_lab.runs.sources import has_table
from gd_lab.ui import compute, data_table, file_choices, left_out, page_shell, player, uploads
from gd_lab.ui.session import current_session

session = current_session()
left, right = st.columns(2, gap="medium")
table = study = None

with left:
    uploads.ask(session, "data")

with right:
    choices = st.container()
    with page_shell.catching_input_errors(session):
        table = compute.table(session.settings)
        study = compute.main_run(session.settings).study
        left_out.show(session, study, table)
        player.play("your_data", session.settings)
        watch = partial(session.go_to, "descend")
        st.button("Watch the descent", on_click=watch, type="primary", icon=":material/play_arrow:")

if table:
    with choices:
        file_choices.choose_columns(session, table)
        if not study and file_choices.x_is_category(session, table):
            fit = partial(session.go_to, "more_features")
            st.button("Fit it on More features", on_click=fit, type="primary")
    with left:
        data_table.show(session, table, study)
elif not has_table(session.settings):
    with left:
        data_table.show_built_in(session)
