"""CSV files. They hold numbers under fixed headers, so no column's name can become a formula."""

import io
from collections.abc import Mapping

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.datasets import Dataset
from gd_lab.runs.experiment import Experiment


def steps_csv(experiment: Experiment) -> bytes:
    """A row for the start and for every step. Only some were kept, so the run is redone."""
    run = experiment.plan.run(experiment.study.problem)
    steps, thetas = np.arange(run.steps + 1), run.problem.to_data(run.path)
    thetas[-1] = experiment.theta  # SVD's answer loses digits on its way through the scaling
    held = experiment.held_out_costs(run.path)
    return as_csv(
        {
            "step": steps,
            "epoch": experiment.epochs(steps),
            "eta": experiment.etas(steps),
            **{f"theta{j}": theta for j, theta in enumerate(thetas.T)},
            "cost": run.costs,
            **({} if held is None else {"held_out_cost": held}),
        }
    )


def data_csv(data: Dataset) -> bytes:
    return as_csv({f"x{j}": x for j, x in enumerate(data.x.T, start=1)} | {"y": data.y})


def as_csv(columns: Mapping[str, Floats | Ints]) -> bytes:
    """Each number in the fewest digits that give it back exactly. A NaN is an empty cell."""
    import pyarrow.csv  # slow to import, and several times as fast as pandas at writing

    arrays = {name: pyarrow.array(values, from_pandas=True) for name, values in columns.items()}
    sheet = io.BytesIO()
    sheet.write(f"{','.join(columns)}\n".encode())
    options = pyarrow.csv.WriteOptions(include_header=False)
    pyarrow.csv.write_csv(pyarrow.table(arrays), sheet, options)
    return sheet.getvalue()
