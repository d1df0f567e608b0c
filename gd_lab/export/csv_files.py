"""CSV files. They hold numbers under fixed headers, so no column's name can become a formula."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.datasets import Dataset
from gd_lab.runs.experiment import Experiment

Columns = Mapping[str, Floats | Ints]


def steps_csv(runs: list[Experiment], numbered: bool = False) -> bytes:
    """A row for the start and for every step of each run."""
    return runs_csv(list(map(_steps, runs)), numbered)


def _steps(experiment: Experiment) -> Columns:
    """Only some steps were kept, so the run is redone."""
    run = experiment.plan.run(experiment.study.problem)
    steps, thetas = np.arange(run.steps + 1), run.problem.to_data(run.path)
    thetas[-1] = experiment.theta  # SVD's answer loses digits on its way through the scaling
    held = experiment.held_out_costs(run.path)
    return {
        "step": steps,
        "epoch": experiment.epochs(steps),
        "eta": experiment.etas(steps),
        **{f"theta{j}": theta for j, theta in enumerate(thetas.T)},
        "cost": run.costs,
        **({} if held is None else {"held_out_cost": held}),
    }


def runs_csv(tables: list[Columns], numbered: bool) -> bytes:
    """One run's rows after another's. If `numbered`, a first column counts the runs from 1."""
    lengths = [len(table["step"]) for table in tables]
    which = {"run": np.repeat(np.arange(len(tables)) + 1, lengths)} if numbered else {}
    stacked: dict[str, Any] = {key: np.concatenate([t[key] for t in tables]) for key in tables[0]}
    return as_csv(which | stacked)


def data_csv(data: Dataset) -> bytes:
    return as_csv({f"x{j}": x for j, x in enumerate(data.x.T, start=1)} | {"y": data.y})


def as_csv(columns: Columns) -> bytes:
    """Each number in the fewest digits that give it back exactly. A NaN is an empty cell."""
    import pyarrow.csv  # slow to import, and several times as fast as pandas at writing

    arrays = {name: pyarrow.array(values, from_pandas=True) for name, values in columns.items()}
    sheet = io.BytesIO()
    sheet.write(f"{','.join(columns)}\n".encode())
    options = pyarrow.csv.WriteOptions(include_header=False)
    pyarrow.csv.write_csv(pyarrow.table(arrays), sheet, options)
    return sheet.getvalue()
