"""The core's speed, each figure beside its baseline.

The lab is timed from the arrays to the path and the cost at every step. No baseline keeps costs.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec

import numpy as np
from sklearn.linear_model import LogisticRegression, SGDRegressor

from benchmarks import textbook
from benchmarks.passengers import passengers
from benchmarks.report import Result, seconds
from gd_core import Plan, Problem, decay, descend
from gd_core.arrays import Floats
from gd_core.datasets import Dataset, exam, line
from gd_core.least_squares.exact import design
from gd_lab.runs.experiment import record

Job = Callable[[], object]
MILLION = 1_000_000


def measure() -> Iterator[Result]:
    yield from _against_the_textbook()
    yield from _against_scikit_learn()
    yield from _against_plain_steps()
    yield from _against_torch()
    yield from _against_logistic_regression()
    yield _batch_step()
    yield _ready_to_play()
    yield _command()


def _against_the_textbook() -> Iterator[Result]:
    for what, data, epochs, repeat, target in (
        ("SGD, 1e5 steps", line(), 1_000, 5, 35),
        ("SGD, 1e6 steps", line(), 10_000, 3, 50),
        ("SGD, 1e6 steps on 1e6 rows", line(MILLION), 1, 3, None),
        ("SGD, 1e5 steps with 10 features", _wide(100, 10), 1_000, 5, 10),
    ):
        ours = partial(_sgd, data, epochs)
        theirs = partial(textbook.sgd, data.x, data.y, 5, 50, epochs)
        yield _faster(f"{what}, against the textbook loop", ours, theirs, repeat, target)


def _against_scikit_learn() -> Iterator[Result]:
    for what, data, epochs, target in (
        ("SGD, 1e6 steps", line(), 10_000, 2),
        ("SGD, 5e6 steps", line(), 50_000, 2),
        ("SGD, 1e6 steps on 1e6 rows", line(MILLION), 1, None),
    ):
        model = SGDRegressor(max_iter=epochs, tol=None, penalty=None, eta0=0.1, random_state=42)
        ours, theirs = partial(_sgd, data, epochs), partial(model.fit, data.x, data.y)
        yield _faster(f"{what}, every cost read, against SGDRegressor", ours, theirs, 7, target)


def _against_plain_steps() -> Iterator[Result]:
    data = line()

    def costs(rule: str) -> Floats:
        run = descend(Problem(data.x, data.y), decay(0.5, 50), 1, 10_000, rule=rule)
        assert run.steps == MILLION  # a run that diverged would stop early
        return run.costs

    for rule in ("momentum", "nesterov"):
        what = f"SGD with {rule}, 1e6 steps, against plain steps"
        yield _slower(what, partial(costs, rule), partial(costs, "plain"), repeat=7, target=10)


def _against_torch() -> Iterator[Result]:
    if not find_spec("torch"):
        yield Result("The rules, against torch.optim", np.nan, "×", detail="skipped: no PyTorch")
        return
    eta, steps = 0.01, 1_000

    def batch(data: Dataset, cost: str, rule: str, steps: int) -> tuple[Floats, Floats]:
        run = descend(Problem(data.x, data.y, cost), eta, None, steps, start=(0, 0), rule=rule)
        return run.theta, run.costs

    for cost, data in (("mse", line()), ("log", exam())):
        for rule in textbook.TORCH_RULES:
            ours = partial(batch, data, cost, rule)
            theirs = partial(textbook.torch_batch, data.x, data.y, cost, rule, eta)
            # On the way down, since RMSprop's jitter at the bottom magnifies rounding.
            np.testing.assert_allclose(ours(200)[0], theirs(200), rtol=1e-6)
            what = f"{rule}, 1,000 batch steps on {cost}, against torch.optim without autograd"
            yield _faster(what, partial(ours, steps), partial(theirs, steps), 5, 2)


def _against_logistic_regression() -> Iterator[Result]:
    def optimum(data: Dataset) -> Floats | None:
        return Problem(data.x, data.y, "log").optimum

    for rows in (891, 100_000):
        data, model = passengers(rows), LogisticRegression(C=np.inf, tol=1e-8, max_iter=1000)
        ours, theirs = partial(optimum, data), partial(model.fit, data.x, data.y)
        what = f"The log loss's optimum on {rows:,} rows, against LogisticRegression"
        yield _faster(what, ours, theirs, 7, None)


def _batch_step() -> Result:
    def costs(problem: Problem) -> Floats:
        return descend(problem, 0.1, None, 100_000).costs

    # Each Problem reads its rows once, untimed here. `_ready_to_play` times that.
    large, small = (partial(costs, Problem(data.x, data.y)) for data in (line(MILLION), line(100)))
    return _slower(
        "A batch step on 1e6 rows, against 100 rows", large, small, repeat=31, target=1.1
    )


def _ready_to_play() -> Result:
    data = _wide(MILLION, 20)
    return _slower(
        "1e6 rows by 20 features ready to play, against numpy.linalg.lstsq",
        lambda: record(Problem(data.x, data.y), Plan()),
        partial(np.linalg.lstsq, design(data.x), data.y),
        repeat=5,
        target=2,
    )


def _command() -> Result:
    def python(*arguments: str) -> Job:
        command = [sys.executable, *arguments]
        return partial(subprocess.run, command, check=True, capture_output=True)

    ours, theirs = python("-m", "gd_lab", "run", "--preset", "batch"), python("-c", "import numpy")
    return _slower("gd-lab run --preset batch, against importing numpy", ours, theirs, 9, 3)


def _sgd(data: Dataset, epochs: int) -> Floats:
    return descend(Problem(data.x, data.y), decay(5, 50), batch_size=1, epochs=epochs).costs


def _wide(rows: int, features: int) -> Dataset:
    rng = np.random.RandomState(0)
    x = rng.rand(rows, features)
    return Dataset(x, x @ rng.randn(features) + rng.randn(rows))


def _faster(what: str, ours: Job, theirs: Job, repeat: int, target: float | None) -> Result:
    own, other = seconds(ours, theirs, repeat=repeat)
    return Result(what, other / own, "× as fast", at_least=target, detail=_times(own, other))


def _slower(what: str, ours: Job, theirs: Job, repeat: int, target: float) -> Result:
    own, other = seconds(ours, theirs, repeat=repeat)
    return Result(what, own / other, "× the time", at_most=target, detail=_times(own, other))


def _times(own: float, other: float) -> str:
    return f"{1000 * own:,.1f} ms against {1000 * other:,.1f} ms"
