"""Each export of a million-step run. Only the table has a baseline that does like work."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.report import Result, seconds
from gd_lab.export import FORMATS, files
from gd_lab.runs.experiment import Experiment, record
from gd_lab.runs.study import prepare
from gd_lab.settings import from_query


def measure() -> Iterator[Result]:
    yield _table()
    yield from _commands()


def _table() -> Result:
    """The lab repeats the run and writes six columns. pandas is given θ's two, ready made."""
    settings = from_query("preset=sgd&epochs=10000")
    study = prepare(settings)
    experiment = Experiment(study, record(study.problem, settings.plan))
    path = pd.DataFrame(experiment.plan.run(study.problem).path)
    ours, theirs = partial(files, experiment, "run.csv"), partial(path.to_csv, index=False)
    own, other = seconds(ours, theirs, repeat=3)
    return Result(
        "Export 1e6 steps as .csv",
        own / other,
        "× DataFrame.to_csv",
        at_most=5,
        detail=f"{own:.3g} s against {other:.3g} s",
    )


def _commands() -> Iterator[Result]:
    """From Enter to the file on disk, so with the imports, the run and nothing cached."""
    command = [sys.executable, "-m", "gd_lab", "run", "--preset=sgd", "--epochs=10000"]
    run = partial(subprocess.run, check=True, capture_output=True)
    with TemporaryDirectory() as folder:
        exports = [partial(run, [*command, f"--export={folder}/run{kind}"]) for kind in FORMATS]
        bare, *times = seconds(partial(run, command), *exports, repeat=3)
    for kind, time in zip(FORMATS, times, strict=True):
        what = f"gd-lab run of 1e6 steps, exported as {kind}"
        yield Result(what, time, "s", detail=f"{bare:.3g} s with no export")
