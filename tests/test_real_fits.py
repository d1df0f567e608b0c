"""Descents on real published files, in the folders that GD_LAB_CORPUS lists."""

from functools import cache

import pytest

from gd_core import Plan, Problem, diagnose, tune
from gd_lab.files import select
from tests.core.cases import SOLVERS, true_excess
from tests.files.test_corpus import ENTRIES, table_of

LINES = {entry["file"]: entry for entry in ENTRIES}

pytestmark = pytest.mark.skipif(not ENTRIES, reason="GD_LAB_CORPUS is not set")


@cache
def table(file):
    return table_of(LINES[file])


def columns(file, multi=False):
    entry = LINES[file]["multi"] if multi else LINES[file]
    names = entry["x"] if multi else [entry["x"]]
    chosen = select(table(file), [str(name) for name in names], str(entry["y"]))
    return chosen.x, chosen.y


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("file", LINES)
def test_auto_lands_on_the_least_squares_line(file, solver):
    x, y = columns(file)
    _, run = tune(Problem(x, y), Plan(solver))
    assert run.outcome == "converged"
    assert true_excess(x, y, run.theta) <= (1e-9 if solver == "batch" else 5e-3)


@pytest.mark.parametrize("file", LINES)
def test_svd_gives_the_known_line(file):
    known = [LINES[file]["intercept"], LINES[file]["slope"]]
    assert Problem(*columns(file)).fit.theta == pytest.approx(known, rel=1e-9)


@pytest.mark.parametrize("file", [file for file in LINES if "multi" in LINES[file]])
def test_batch_on_auto_reaches_the_fit_on_several_columns(file):
    x, y = columns(file, multi=True)
    _, run = tune(Problem(x, y), Plan())
    assert run.outcome == "converged" and true_excess(x, y, run.theta) <= 1e-9


@pytest.mark.parametrize("file", ["Norris.dat", "Wampler1.dat", "Filip.dat", "Longley.dat"])
def test_svd_matches_nists_certified_coefficients_to_seven_digits(file):
    entry, multi = LINES[file], "certified" not in LINES[file]
    known = entry["multi"]["certified_theta"] if multi else entry["certified"]["theta"]
    problem = Problem(*columns(file, multi), degree=1 if multi else len(known) - 1)
    assert tune(problem, Plan("svd"))[1].theta == pytest.approx(known, rel=5e-8, abs=0)


def test_nists_polynomial_of_degree_ten_is_unfinished_and_is_offered_svd():
    plan, run = tune(Problem(*columns("Filip.dat"), degree=10), Plan())
    assert run.outcome == "unfinished"
    assert diagnose(plan, run)[0].fix == {"solver": "svd"}
