"""Below the fold: θ and the cost every so many steps, the coefficients and the scores."""

import html
from collections.abc import Iterable, Sequence

import numpy as np
import streamlit as st

from gd_core import Problem
from gd_core.arrays import Floats
from gd_lab.runs.experiment import Experiment
from gd_lab.scenes.features import coefficient_names
from gd_lab.text.numbers import number
from gd_lab.text.scores import score_cells
from gd_lab.text.symbols import coefficient
from gd_lab.ui import wording

DIGITS = 5


def table(caption: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Written as HTML: `st.table` would load pandas, and read its cells as Markdown."""
    said = wording.notation()

    def line(cells: Sequence[str], tag: str) -> str:
        inner = "".join(f"<{tag}>{html.escape(said(cell))}</{tag}>" for cell in cells)
        return f"<tr>{inner}</tr>"

    body = line(head, "th") + "".join(line(row, "td") for row in rows)
    st.html(f'<table class="numbers"><caption>{html.escape(said(caption))}</caption>{body}</table>')


def progress(run: Experiment) -> None:
    record, problem = run.record, run.problem
    thetas, costs = problem.to_data(record.round_path), problem.cost(record.round_path)
    fits = {f"{step:,}": fit for step, *fit in zip(record.round_steps, thetas, costs, strict=True)}
    fits = fits if run.steps else {}
    if problem.optimum is not None:
        fits["exact"] = [problem.optimum, problem.least_cost]
    scored = {label: _scores(run, run.study.problem, fit[0], 4) for label, fit in fits.items()}
    rows = (
        [label, *(number(v, DIGITS) for v in (*theta, cost)), *scored[label].values()]
        for label, (theta, cost) in fits.items()
    )
    head = [
        "step",
        f"intercept {coefficient(0)}",
        f"slope {coefficient(1)}",
        "cost",
        *next(iter(scored.values()), ()),
    ]
    table("θ and the cost along the way", head, rows)


def _fits(run: Experiment) -> dict[str, Floats]:
    optimum = run.problem.optimum
    return {"this run": run.theta} | ({} if optimum is None else {"exact": optimum})


def _scores(run: Experiment, rows: Problem, theta: Floats, digits: int = 6) -> dict[str, str]:
    return score_cells(rows, theta, run.problem.loss.classifies, digits)


def coefficients(run: Experiment) -> None:
    fits = _fits(run)
    thetas = np.array(list(fits.values()))
    standardised = run.study.problem.using("mse", scale=True).from_data(thetas)
    values = zip(coefficient_names(run.study), thetas.T, standardised.T, strict=True)
    rows = (
        [name, *(number(v, DIGITS) for v in raw), *(number(v, DIGITS) for v in scaled)]
        for name, raw, scaled in values
    )
    head = ["", *fits, *(f"{label}, standardised" for label in fits)]
    table("The coefficients, in the data's units and standardised", head, rows)
    what = "the log-odds" if run.problem.loss.classifies else "ŷ"
    st.caption(
        f"A standardised slope is the change in {what} for one standard deviation of its term, so "
        f"their sizes can be compared. The standardised intercept is the mean of {what}."
    )


def scores(run: Experiment) -> None:
    parts = {"": run.study.problem, ", on held-out rows": run.study.held_out}
    scored = {
        label + where: _scores(run, rows, theta)
        for where, rows in parts.items()
        for label, theta in _fits(run).items()
        if rows
    }
    rows = ([label, *cells.values()] for label, cells in scored.items())
    table("How good the fit is", ["", *scored["this run"]], rows)
    st.caption(
        "Accuracy is the share of rows whose own class gets the greater chance."
        if run.problem.loss.classifies
        else "RMSE is the size of a typical miss, in y's units. R² is 1 for a perfect fit, and 0 "
        "for one that is no better than always guessing the mean."
    )
