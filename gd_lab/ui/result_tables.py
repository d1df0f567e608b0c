"""Below the fold: θ and the cost every so many steps, the coefficients and the scores."""

import html
from collections.abc import Iterable, Sequence

import numpy as np
import streamlit as st

from gd_lab.runs.experiment import Experiment
from gd_lab.scenes.features import coefficient_names
from gd_lab.text.numbers import number
from gd_lab.text.scores import score_cells
from gd_lab.text.symbols import coefficient

DIGITS = 5


def table(caption: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Written as HTML: `st.table` would load pandas, and read its cells as Markdown."""

    def line(cells: Sequence[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

    body = line(head, "th") + "".join(line(row, "td") for row in rows)
    st.html(f'<table class="numbers"><caption>{html.escape(caption)}</caption>{body}</table>')


def progress(run: Experiment) -> None:
    record, problem = run.record, run.problem
    thetas, costs = problem.to_data(record.round_path), problem.cost(record.round_path)
    values = np.vstack([np.column_stack([thetas, costs]), [*problem.fit.theta, problem.least_cost]])
    labels = [*(f"{step:,}" for step in record.round_steps), "exact"]
    rows = [
        [label, *(number(v, DIGITS) for v in row), *score_cells(problem, row[-1], 4)]
        for label, row in zip(labels, values.tolist(), strict=True)
    ]
    head = ["step", f"intercept {coefficient(0)}", f"slope {coefficient(1)}", "cost", "RMSE", "R²"]
    table("θ and the cost along the way", head, rows if run.steps else rows[-1:])


def coefficients(run: Experiment) -> None:
    thetas = np.array([run.theta, run.problem.fit.theta])
    standardised = run.problem.using(run.plan.cost, scale=True).from_data(thetas)
    values = zip(coefficient_names(run.study), thetas.T, standardised.T, strict=True)
    rows = (
        [name, *(number(v, DIGITS) for v in raw), *(number(v, DIGITS) for v in scaled)]
        for name, raw, scaled in values
    )
    head = ["", "this run", "exact", "this run, standardised", "exact, standardised"]
    table("The coefficients, in the data's units and standardised", head, rows)
    st.caption(
        "A standardised slope is the change in ŷ for one standard deviation of its term, so their "
        "sizes can be compared. The standardised intercept is the mean of ŷ."
    )


def scores(run: Experiment) -> None:
    problem, held_out = run.problem, run.study.held_out
    fits = {"this run": (problem, run.cost), "exact": (problem, problem.least_cost)}
    if held_out:
        for label, theta in (("this run", run.theta), ("exact", problem.fit.theta)):
            fits[f"{label}, on held-out rows"] = held_out, float(held_out.cost(theta))
    rows = ([label, *score_cells(*fit)] for label, fit in fits.items())
    table("How good the fit is", ["", "RMSE", "R²"], rows)
    st.caption(
        "RMSE is the size of a typical miss, in y's units. R² is 1 for a perfect fit, and 0 for "
        "one that is no better than always guessing the mean."
    )
