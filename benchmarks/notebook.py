"""`gd_lab.show`, from the call to its HTML, against the least that numpy must do with its input."""

from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.report import Result, seconds
from gd_lab import show
from gd_lab.notebook import Output

MILLION = 1_000_000


def measure() -> Iterator[Result]:
    random = np.random.default_rng(0)
    x = 2 * random.random(MILLION)
    y = 4 + 3 * x + random.normal(size=MILLION)
    path = list(np.outer(1 - 0.9999 ** np.arange(MILLION), [4, 3]))

    def small() -> Output:
        return show(x[:100], y[:100], solver="sgd", t0=5, t1=50)

    yield Result("Its output, for SGD on 100 rows", len(small().html) / 1e6, "MB", at_most=2.5)
    yield Result("show() of that run", seconds(small)[0], "s")
    yield _against("1e6 rows", lambda: show(x, y), "np.polyfit", lambda: np.polyfit(x, y, 1))
    yield _against(
        "a list of 1e6 θ",
        lambda: show(x[:100], y[:100], path=path),
        "np.array",
        lambda: np.array(path),
    )


def _against(
    what: str, ours: Callable[[], object], name: str, theirs: Callable[[], object]
) -> Result:
    own, other = seconds(ours, theirs)
    detail = f"{own:.3g} s against {other:.3g} s"
    return Result(f"show() of {what}", own / other, f"× {name}", at_most=5, detail=detail)
