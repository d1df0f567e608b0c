"""Each export of a million-step run, beside pandas."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from benchmarks.report import Result, seconds
from gd_lab.export import FORMATS, files
from gd_lab.runs.experiment import Experiment, record
from gd_lab.runs.study import prepare
from gd_lab.settings import from_query


def measure() -> Iterator[Result]:
    settings = from_query("preset=sgd&epochs=10000")
    study = prepare(settings)
    experiment = Experiment(study, record(study.problem, settings.plan))
    path = pd.DataFrame(experiment.plan.run(study.problem).path)
    exports = [partial(files, experiment, f"run{extension}") for extension in FORMATS]
    baseline, *times = seconds(partial(path.to_csv, index=False), *exports, repeat=3)
    for extension, time in zip(FORMATS, times, strict=True):
        yield Result(
            f"Export 1e6 steps as {extension}",
            time / baseline,
            "× DataFrame.to_csv",
            at_most=5,
            detail=f"{time:.3g} s against {baseline:.3g} s",
        )
