"""Runs on data as a numpy script: the data, and for each run the way to θ, and θ printed last."""

import textwrap
from pathlib import Path

from gd_core import Problem
from gd_core.arrays import Floats
from gd_core.objective import Objective
from gd_lab.export.code_lines import Code, assignment, one_after_another
from gd_lab.export.core_source import definitions
from gd_lab.export.csv_files import data_csv
from gd_lab.export.descent_lines import descent_lines, ridge_lines
from gd_lab.export.exact_lines import exact_lines
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.study import Study
from gd_lab.text.comparison import labels
from gd_lab.text.names import short
from gd_lab.text.units import how_counted

NUMBERS_HELD = 4000  # more data than this goes into a CSV beside the script
METHODS = {
    "batch": "batch gradient descent",
    "sgd": "stochastic gradient descent",
    "minibatch": "mini-batch gradient descent",
    "svd": "the singular value decomposition",
}


def needs_sheet(problem: Objective) -> bool:
    """Whether the data is too large for the script to hold."""
    return isinstance(problem, Problem) and problem.x.size + problem.m > NUMBERS_HELD


def as_script(runs: list[Experiment], name: str) -> dict[str, bytes]:
    """The script under `name`, and the CSV that it reads if it does not hold its data."""
    study, large = runs[0].study, needs_sheet(runs[0].problem)
    sheet = f"{Path(name).stem}-data.csv"
    method = one_after_another(list(map(_method, runs)), labels(runs))
    what = f"A race of {len(runs)} runs" if runs[1:] else f"A fit by {METHODS[runs[0].plan.solver]}"
    imports, helpers = preamble(method, reads_a_file=large)
    lines = [
        f'"""{what}, exported from Gradient Descent Lab."""',
        "",
        *imports,
        "",
        *_about(study),
        *(_read(study.data.x, sheet) if large else _held(study.data.x, study.data.y)),
        "",
        *helpers,
        *method.lines,
    ]
    return {name: "\n".join(lines).encode()} | ({sheet: data_csv(study.data)} if large else {})


def _method(experiment: Experiment) -> Code:
    if experiment.plan.solver != "svd":
        return descent_lines(experiment)
    return (
        ridge_lines(experiment) if experiment.problem.penalty else exact_lines(experiment.problem)
    )


def preamble(method: Code, reads_a_file: bool) -> tuple[list[str], list[str]]:
    """The script's imports, and the functions and constants that it takes from gd_core."""
    numpy, taken = "import numpy as np", definitions(*method.calls)
    imports = {text for text in taken if text.startswith(("import ", "from "))}
    helpers = [f"\n{text}\n" for text in taken if text not in imports]
    others = sorted((imports | {"from pathlib import Path"} if reads_a_file else imports) - {numpy})
    return [*others, "", numpy] if others else [numpy], [*helpers, ""] if helpers else []


def _about(study: Study) -> list[str]:
    """Comments on the data: the only place where a column's name appears.

    `repr` escapes line breaks, so a name cannot become code. And these lines come after the first
    two, where Python would take a name like "coding: utf-16" for the file's encoding.
    """
    data, said = study.data, []
    if (data.x_names, data.y_name) != (("x",), "y"):
        names = ", ".join(repr(short(name, 60)) for name in data.x_names)
        said.append(f"x is {names}; y is {short(data.y_name, 60)!r}.")
    said += [repr(sentence)[1:-1] for sentence in how_counted(study)]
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
