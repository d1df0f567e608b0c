"""Watch one descent: the line through the data, and θ over the cost."""

import streamlit as st

from gd_lab.scenes import descend
from gd_lab.text import sentences
from gd_lab.ui import numbers, stage, verdict, visit, work

now = visit.current()
run = work.shown(now.settings)

verdict.show(run, sentences.left_out(now.settings))
stage.play(
    descend.scene(run, now.settings, now.explain),
    again=lambda: descend.scene(work.shown(now.settings), now.settings, now.explain),
)

with st.container(key="below", horizontal=True, gap="large"):
    numbers.progress(run)
    with st.container():
        numbers.predictions(run)
