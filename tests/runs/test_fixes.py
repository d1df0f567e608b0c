"""A fix, laid over the settings as the page and the command do it."""

import pytest

from gd_lab.runs import race
from gd_lab.runs.experiment import record
from gd_lab.runs.study import prepare
from gd_lab.settings import from_query
from gd_lab.settings.presets import ON_DATA

BESIDE = ["", "eta=3", "eta=0.1", "eta=1e-4", "t0=20&t1=10", "t0=0.01", "epochs=2", "solver=sgd"]


@pytest.mark.parametrize("beside", [*BESIDE, "data=far", "data=outlier&rule=momentum&epochs=30"])
@pytest.mark.parametrize("preset", ["none", *ON_DATA])
def test_a_fix_mends_any_example_with_anything_beside_it(preset, beside):
    settings = from_query(f"preset={preset}&{beside}")
    problem = prepare(settings).problem
    for advice in record(problem, settings.plan_for(problem)).advice:
        mended = record(problem, settings.changed(**advice.fix).plan_for(problem), advise=False)
        assert mended.outcome == "converged"
        assert mended.plan == advice.mended or mended.plan.solver == "svd"


def test_a_race_is_not_refused_for_an_examples_epochs():
    settings = from_query("preset=batch&rows=10000")
    plans = [each.plan for each in race.entrants(settings, prepare(settings).problem)]
    assert [plan.epochs for plan in plans] == [1000, 200, 1000]
