"""Predictions, as the rows of a table."""

from collections.abc import Sequence

from gd_core.arrays import Floats
from gd_lab.feature import Feature
from gd_lab.runs import prediction
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.study import Study
from gd_lab.text.numbers import number


def prediction_rows(run: Experiment, at: Sequence[str], digits: int) -> list[list[str]]:
    """x as it was understood, this run's ŷ and any exact ŷ. `at` is what was typed, if anything."""
    study, target = run.study, run.study.target
    rows = prediction.rows_at(study, at)
    return [
        [
            "; ".join(as_written(study, row)),
            *(
                target.show(y) if target.kind in ("date", "time") else number(y, digits)
                for y in guesses
            ),
        ]
        for row, guesses in zip(rows, prediction.predicted(run, rows).tolist(), strict=True)
    ]


def as_written(study: Study, row: Floats) -> list[str]:
    """A row of x, as the file would write each feature."""
    return list(map(_written, study.features, prediction.by_feature(study, row)))


def _written(feature: Feature, numbers: Floats) -> str:
    if feature.kind == "category":
        return feature.values[int(numbers.argmax()) + 1 if numbers.any() else 0]
    return feature.show(float(numbers[0]))
