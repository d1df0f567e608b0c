import contextlib
import io
import json

import pandas as pd
import pytest

from gd_lab import export
from gd_lab.runs.landscape import every_rule, landscape_of
from gd_lab.settings import strictly


def shown(f, **texts):
    return landscape_of(strictly({"f": [f], **{name: [str(texts[name])] for name in texts}}))


def printed(seen):
    script, output = export.files(seen, "run.py")["run.py"].decode(), io.StringIO()
    with contextlib.redirect_stdout(output):
        exec(script, {})
    return [json.loads(line[8:]) for line in output.getvalue().splitlines() if "theta" in line]


@pytest.mark.parametrize(
    "f",
    [
        "x cos(0.15 pi x)",
        "-(x - y)^2/(2 + y^2) + x^4 - (1 - y) + |y|^3",
        "max(x, 2y)^2 + e^-x² + log10(1 + x^2) + y^2",
        "f(x, y) = 2^-x^2 + (-x)^2 - -y^2",
        "x^2 + 1/9^9^9^9",
        "x^2" + " + x sin(x)" * 25,
        "x" * 200,
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_script_ends_where_the_lab_does(f):
    seen = shown(f, epochs=30)
    assert printed(seen) == [pytest.approx(seen.own.theta.tolist(), rel=1e-8)]


def test_a_script_holds_none_of_the_typed_text():
    seen = shown("Z(x,\n) =\tX²", epochs=3)
    assert b"Z(" not in export.files(seen, "run.py")["run.py"]


def test_the_files_of_a_race_hold_every_run():
    chosen = strictly({"preset": ["himmelblau"], "epochs": ["20"]})
    seen = landscape_of(every_rule(chosen, landscape_of(chosen).plan).changed(epochs=20))
    ends = [pytest.approx(run.theta.tolist()) for run in seen.runs]
    assert printed(seen) == ends
    table = pd.read_csv(io.BytesIO(export.files(seen, "run.csv")["run.csv"]))
    assert list(table) == ["run", "step", "eta", "x", "y", "f"]
    assert table[table.step == 20][["x", "y"]].to_numpy().tolist() == ends
    assert b"RMSprop" in export.files(seen, "run.html")["run.html"]
