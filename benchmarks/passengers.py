"""A table of two classes, of any length."""

import numpy as np

from gd_core.datasets import Dataset


def passengers(rows: int) -> Dataset:
    """Like the Titanic's: a fare with a long tail, a 0/1 column, and who survived."""
    rng = np.random.RandomState(0)
    x = np.column_stack([rng.lognormal(2.9, 1, rows), rng.rand(rows) < 0.65])
    survived = rng.logistic(size=rows) < 0.65 + x @ [0.011, -2.4]
    return Dataset(x, survived.astype(float), ("fare", "male"), "survived")
