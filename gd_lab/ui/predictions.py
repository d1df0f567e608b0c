"""Below the fold: a box for each x, and what the fit predicts for what is typed there."""

from functools import partial
from itertools import zip_longest

import streamlit as st

from gd_lab.errors import InputError
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.prediction import first_row
from gd_lab.runs.study import Study
from gd_lab.text.names import class_name, short
from gd_lab.text.prediction import as_written, prediction_rows
from gd_lab.ui import controls
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.result_tables import DIGITS, table
from gd_lab.ui.session import Session

BOX = 220  # pixels


def draw(session: Session, run: Experiment) -> None:
    study = run.study
    if several := len(study.features) > 1:
        st.markdown("**Predict for a row.** An empty box stands for the grey value in it.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _boxes(session, study)
    try:
        rows = prediction_rows(run, session.settings["at"], DIGITS)
    except InputError as error:
        st.error(escape_markdown(str(error)))
        return
    head = ["" if several else study.features[0].name, "this run", "exact"]
    what = f"chance that {class_name(study.target)}"
    what = what if run.problem.loss.classifies else study.data.y_name
    table(f"Predicted {what}", head[: len(rows[0])], rows)


def _boxes(session: Session, study: Study) -> None:
    features, several = study.features, len(study.features) > 1
    examples = as_written(study, first_row(study))
    typed = session.settings["at"][: len(features)]
    for i, (feature, example, text) in enumerate(zip_longest(features, examples, typed)):
        label = escape_markdown(short(feature.name)) if several else "Predict at"
        key, act = f"at-{i}" if i else "at", partial(_enter, session, i)
        if feature.kind == "category":
            value = text if text in feature.values else None
            widget = controls.bind(session, key, value, act) or {}
            hint = example if several else "every value"
            st.selectbox(label, feature.values, None, placeholder=hint, width=BOX, **widget)
        else:
            widget = controls.bind(session, key, text or "", act) or {}
            hint = (
                example if several else "any x" if feature.kind == "number" else f"like {example}"
            )
            st.text_input(label, placeholder=hint, autocomplete="off", width=BOX, **widget)


def _enter(session: Session, place: int, text: str | None) -> None:
    """The link has an `at` for each x up to the last that is filled in."""
    texts = [*session.settings["at"], *[""] * (place + 1)]
    texts[place] = (text or "").strip()
    while texts and not texts[-1]:
        texts.pop()
    session.enter("at", *texts)
