"""Each slope's optimum against λ, with the present λ marked."""

import numpy as np

from gd_core import Problem
from gd_lab.runs.penalty_path import PenaltyPath
from gd_lab.scenes.drawing import (
    INK,
    LOOKS,
    SPARE_LOOKS,
    axis,
    dots,
    layout,
    lines,
    log_axis,
    padded,
)
from gd_lab.scenes.scene import Panel, digest
from gd_lab.text.numbers import number, vector
from gd_lab.text.symbols import coefficient


def panel(problem: Problem, path: PenaltyPath) -> Panel:
    strengths, slopes, now = path.strengths, path.optima[:, 1:], problem.exact[1:]
    window = padded(min(slopes.min(), 0), max(slopes.max(), 0), 0.1)
    # As in the panel of coefficients against the step, where the intercept has the first.
    every = [*(LOOKS[solver] for solver in ("batch", "sgd", "minibatch")), *SPARE_LOOKS]
    looks = [every[j % len(every)] for j in range(1, problem.d)]
    names = [coefficient(j) * (problem.d <= len(every)) for j in range(1, problem.d)]
    # A logarithmic axis has no place for 0, so that is put far off its end.
    at = max(problem.strength, 1e-9 * strengths[0])
    return Panel(
        "Each slope's optimum against λ",
        f"At λ = {number(problem.strength)}, the best slopes are {vector(now[:10])}.",
        digest(path.optima),
        [
            *(
                lines(look.color, 2, look.dash, name, x=strengths, y=y)
                for look, name, y in zip(looks, names, slopes.T, strict=True)
            ),
            lines(INK, 1, name="this λ", x=np.full(2, at), y=window),
            dots(INK, 6, x=np.full(len(now), at), y=now),
        ],
        layout(
            log_axis("λ (log scale)", strengths[0], strengths[-1]),
            axis("θ (standardised)" if problem.scale else "θ", window, nticks=5),
        ),
    )
