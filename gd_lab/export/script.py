"""An experiment as a numpy script: the data, the way to θ, and θ printed last."""

import textwrap
from pathlib import Path

from gd_core.arrays import Floats
from gd_lab.export.descent_lines import descent_lines
from gd_lab.export.exact_lines import exact_lines
from gd_lab.export.sheets import data_sheet
from gd_lab.export.source import assignment
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.study import Study
from gd_lab.text.names import short

NUMBERS_HELD = 4000  # more data than this goes into a CSV beside the script
METHODS = {
    "batch": "batch gradient descent",
    "sgd": "stochastic gradient descent",
    "minibatch": "mini-batch gradient descent",
    "svd": "the singular value decomposition",
}


def needs_sheet(experiment: Experiment) -> bool:
    """Whether the data is too large for the script to hold."""
    return experiment.problem.x.size + experiment.problem.m > NUMBERS_HELD


def as_script(experiment: Experiment, name: str) -> dict[str, bytes]:
    """The script under `name`, and the CSV that it reads if it does not hold its data."""
    study, solver = experiment.study, experiment.plan.solver
    large = needs_sheet(experiment)
    sheet = f"{Path(name).stem}-data.csv"
    method = exact_lines(experiment.problem) if solver == "svd" else descent_lines(experiment)
    imports = ["from math import comb"] if any("comb(" in line for line in method) else []
    imports += ["from pathlib import Path"] if large else []
    lines = [
        f'"""Least squares by {METHODS[solver]}, exported from Gradient Descent Lab."""',
        "",
        *([*imports, ""] if imports else []),
        "import numpy as np",
        "",
        *_about(study),
        *(_read(study.data.x, sheet) if large else _held(study.data.x, study.data.y)),
        "",
        *method,
        'print("theta =", theta.tolist())',
        "",
    ]
    return {name: "\n".join(lines).encode()} | ({sheet: data_sheet(study.data)} if large else {})


def _about(study: Study) -> list[str]:
    """Names appear only here: escaped by repr, in comments, and below any coding cookie's line."""
    data, said = study.data, []
    if (data.x_names, data.y_name) != (("x",), "y"):
        names = ", ".join(repr(short(name, 60)) for name in data.x_names)
        said.append(f"x is {names}; y is {short(data.y_name, 60)!r}.")
    if data.x_is_date:
        said.append("Dates count as days since 1970-01-01.")
    if study.held_out:
        said.append(f"These are the training rows, without the {study.held_out.m:,} held out.")
    return [f"# {line}" for line in textwrap.wrap(" ".join(said), 98)]


def _held(x: Floats, y: Floats) -> list[str]:
    return [*assignment("x", x[:, 0] if x.shape[1] == 1 else x), *assignment("y", y)]


def _read(x: Floats, sheet: str) -> list[str]:
    return [
        f'data = np.loadtxt(Path(__file__).with_name({sheet!r}), delimiter=",", skiprows=1)',
        f"x, y = data[:, {0 if x.shape[1] == 1 else ':-1'}], data[:, -1]",
    ]
