"""Predictions, as the rows of a table."""

from datetime import timedelta

from gd_lab.runs import prediction
from gd_lab.runs.experiment import Experiment
from gd_lab.text.numbers import number


def prediction_rows(run: Experiment, at: str | None, digits: int) -> list[list[str]]:
    """x, this run's ŷ and the exact ŷ. `at` is the x that was typed in, if any."""
    dated = run.study.data.x_is_date
    return [
        [
            str(prediction.DAY_ZERO + timedelta(x)) if dated else number(x, 12),
            number(ours, digits),
            number(exact, digits),
        ]
        for x, ours, exact in prediction.at(run, at)
    ]
