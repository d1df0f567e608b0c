"""The rows to predict for, and what a run predicts for them beside the exact fit."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from gd_core.arrays import Floats
from gd_core.losses import sigmoid
from gd_lab.errors import InputError
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.study import Study


def by_feature(study: Study, row: Floats) -> list[Floats]:
    """A row of x, cut into each feature's numbers. A category has several."""
    widths = [len(each.values) - 1 if each.kind == "category" else 1 for each in study.features]
    return np.split(row, np.cumsum(widths)[:-1])


def first_row(study: Study) -> Floats:
    """The data's first x, without the digits of a number that are far below its spread."""
    row: Floats = study.data.x[0].copy()
    spreads = by_feature(study, study.problem.fit.moments[1][1 : len(row) + 1])
    for feature, part, spread in zip(study.features, by_feature(study, row), spreads, strict=True):
        if feature.kind == "number":
            part[0] = round(float(part[0]), max(0, 3 - int(np.floor(np.log10(spread[0])))))
    return row


def rows_at(study: Study, typed: Sequence[str]) -> Floats:
    """(n, k): the typed row, with the data's first row where nothing is typed.

    For a single x and nothing typed: each value of a category, or both ends of the data.
    """
    features = study.features
    texts = [text.strip() for text in typed[: len(features)]]
    if len(features) == 1 and not any(texts):
        return _examples(study)
    parts = zip_longest(features, texts, by_feature(study, first_row(study)))
    row = [feature.parse(text) if text else first for feature, text, first in parts]
    return np.concatenate(row)[None]


def _examples(study: Study) -> Floats:
    (feature,) = study.features
    if feature.kind == "category":
        return np.array([feature.parse(value) for value in feature.values])
    low, high = ends = study.x_span.tolist()
    if feature.kind == "number":
        ends = [round(end, -int(np.floor(np.log10(high - low or 1.0)))) for end in ends]
    return np.array(ends)[:, None]


def predicted(run: Experiment, x: Floats) -> Floats:
    """For each row of x (n, k), this run's ŷ and then the optimum's, if there is an optimum."""
    problem = run.study.problem  # unscaled, as these θ are
    thetas = [theta for theta in (run.theta, run.problem.optimum) if theta is not None]
    with np.errstate(all="ignore"):
        guesses: Floats = problem.features(x) @ np.column_stack(thetas)
    if not np.isfinite(guesses).all():
        raise InputError("The prediction there is too large to compute.")
    return sigmoid(guesses) if run.problem.loss.classifies else guesses
