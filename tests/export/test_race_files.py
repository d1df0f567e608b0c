import io
import subprocess
import sys

import pandas as pd
import pytest

from gd_lab import export
from gd_lab.server import downloads
from gd_lab.settings import Settings
from tests.export.runs import experiment

RUNS = (
    "eta=0.1&epochs=30&scale=off",
    "solver=sgd&t0=5&t1=50&epochs=2&scale=on&start=1,1",
    "solver=minibatch&rule=adam&eta=0.05&epochs=9&tol=0.001",
    "rule=momentum&eta=0.01&epochs=20&penalty=lasso&lambda=0.1",
    "cost=mae&eta=0.1&epochs=20&penalty=ridge",
)


def race(*queries):
    return export.Race([experiment(query) for query in queries], ("A <wins>", "."), ["They race."])


@pytest.mark.parametrize("rows", [100, 3000])
def test_the_script_ends_each_run_where_the_lab_does(rows, tmp_path):
    raced = race(*(f"{query}&rows={rows}" for query in RUNS))
    for name, content in export.files(raced, "race.py").items():
        (tmp_path / name).write_bytes(content)
    printed = subprocess.check_output([sys.executable, tmp_path / "race.py"], text=True)
    thetas = [line[9:-1].split(",") for line in printed.splitlines() if line.startswith("theta")]
    ends = [pytest.approx(run.theta.tolist(), rel=1e-8) for run in raced.runs]
    assert [list(map(float, theta)) for theta in thetas] == ends


@pytest.mark.parametrize("queries", [RUNS, RUNS[:1]])
def test_the_table_is_each_runs_own_table_under_its_number(queries):
    def table(shown):
        return pd.read_csv(io.BytesIO(export.files(shown, "run.csv")["run.csv"]))

    raced = race(*queries)
    whole = table(raced)
    assert whole.columns[0] == "run"
    for (_, rows), run in zip(whole.groupby("run"), raced.runs, strict=True):
        assert rows.drop(columns="run").reset_index(drop=True).equals(table(run))
    assert whole.run.iloc[[0, -1]].tolist() == [1, len(queries)]


def test_the_page_plays_the_race_under_its_verdict():
    page = export.files(race(*RUNS[:3]), "race.html")["race.html"]
    assert b'"kind":"compare"' in page
    assert b"<b>A &lt;wins&gt;</b>" in page


def test_all_the_runs_count_towards_the_limit_on_a_table(monkeypatch):
    monkeypatch.setattr(downloads, "CSV_CELLS", 200)
    assert not downloads.Offer(race(RUNS[0]), Settings()).refusal(".csv")
    offer = downloads.Offer(race(RUNS[0], RUNS[0]), Settings())
    assert "This race has too many steps" in offer.refusal(".csv")
    assert not offer.refusal(".py")
