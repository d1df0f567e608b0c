"""Experiments to export."""

import numpy as np

from gd_core import Problem
from gd_core.datasets import Dataset, line
from gd_lab.feature import Feature
from gd_lab.runs.experiment import Experiment, record
from gd_lab.runs.study import Study, prepare
from gd_lab.settings import from_query

HOSTILE_NAMES = (
    "</script><img src=x>",
    "<!--<script>",
    "x\nraise SystemExit(3)\r\x0craise SystemExit(4)",
    "'''\"\"\"; raise SystemExit(5) \\",
    "-*- coding: utf-16 -*-",
    "=1+1;@SUM(A1)",
    "$scene ${plotly} größe\0",
)


def experiment(query="", data=None):
    settings = from_query(query)
    study = prepare(settings)
    if data is not None:
        study = Study(
            data,
            Problem(data.x, data.y, degree=settings["degree"]),
            None,
            {},
            tuple(map(Feature, data.x_names)),
            Feature(data.y_name),
        )
    return Experiment(study, record(study.problem, settings.plan_for(study.problem), advise=False))


def named(name, rows=20):
    data = line(rows)
    return experiment("epochs=5", Dataset(data.x, data.y, (name,), name))


def of_columns(*columns):
    x = np.column_stack(columns)
    return Dataset(x, line(len(x)).y, tuple(f"x{j}" for j in range(x.shape[1])))
