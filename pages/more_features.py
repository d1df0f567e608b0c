"""Several x columns, or a polynomial in one."""

import streamlit as st

from gd_lab.runs import conditioning
from gd_lab.scenes import features
from gd_lab.ui import model, numbers, stage, verdict, visit, work

now = visit.current()
row = st.container(key="model", horizontal=True, vertical_alignment="bottom")
with row:
    model.choose(now)
run = work.shown(now.settings, straight=False)
with row:
    model.choose_slice(now, run.study)

verdict.show(run, conditioning.described(run.study))
stage.play(features.scene(run, now.settings))

with st.container(key="below"):
    numbers.coefficients(run)
