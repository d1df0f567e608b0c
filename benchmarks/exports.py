"""Each export of a million-step run, and GIFs. Only the table has a baseline of like work."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryDirectory

import pandas as pd
from PIL import Image

from benchmarks.harness import PLAYER, chromium, serving
from benchmarks.report import Result, seconds
from gd_lab.export import FORMATS, files
from gd_lab.runs.experiment import Experiment, record
from gd_lab.runs.study import prepare
from gd_lab.settings import from_query

GIFS = {
    "Descend": "",
    "Descend in 3D": "?preset=first&surface=on",
    "SGD on 100,000 rows, with residuals": "?preset=sgd&rows=100000&epochs=1&residuals=on",
    "Compare": "compare",
    "Learning rate": "learning_rate",
    "More features": "more_features?data=houses&penalty=lasso",
    "Landscapes": "landscapes",
}


def measure() -> Iterator[Result]:
    yield _table()
    yield from _commands()
    yield from _gifs()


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
    for kind, taken in zip(FORMATS, times, strict=True):
        what = f"gd-lab run of 1e6 steps, exported as {kind}"
        yield Result(what, taken, "s", detail=f"{bare:.3g} s with no export")


def _gifs() -> Iterator[Result]:
    """From the click in Share to the download."""
    with serving() as server, chromium() as browser:
        for name, path in GIFS.items():
            with browser.new_page() as page:
                page.goto(server.url + path)
                page.wait_for_selector(f"[data-testid=stMain] {PLAYER}[data-run]")
                page.get_by_role("button", name="Share", exact=True).click()
                with page.expect_download() as download:
                    page.get_by_role("button", name="Animation").click()
                    began = time.perf_counter()
                taken, file = time.perf_counter() - began, download.value.path()
                with Image.open(file) as gif:
                    frames = f"{getattr(gif, 'n_frames', 1)} frames of {gif.width}×{gif.height}"
                yield Result(f"GIF of {name}", taken, "s", at_most=10, detail=frames)
                yield Result(f"GIF of {name}: size", file.stat().st_size / 1e6, "MB", at_most=5)
