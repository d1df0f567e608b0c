"""Bring a file, see how it was understood, and choose x and y."""

import streamlit as st

from gd_lab.scenes import stills
from gd_lab.ui import frame, sheet, stage, uploads, visit, work

now = visit.current()
left, right = st.columns(2, gap="medium")

with left:
    uploads.ask(now, "data")
    st.caption(
        "Your data stays in the server's memory for this visit. It is never saved or shared."
    )
    sheet.show(now)

with right:
    mine = now.settings["data"] == "file"
    choices = st.container()
    with frame.explaining(now):
        study = work.shown(now.settings).study
        sheet.account(study)
        stage.play(stills.data_alone(study))
        if st.button("Watch the descent", type="primary", icon=":material/play_arrow:"):
            now.go_to("descend")
    if mine and now.locker.upload:
        with choices:
            uploads.choose_columns(now)
