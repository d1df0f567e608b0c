"""A line to fit by hand: its residuals, its cost, and its point on the contours."""

from itertools import product

import numpy as np

from gd_core.arrays import Floats
from gd_lab.runs.experiment import Experiment
from gd_lab.scenes.bowl_panel import BowlPanel
from gd_lab.scenes.data_panel import DataPanel
from gd_lab.scenes.drawing import LOOKS, PINK, dots, lines, with_gaps
from gd_lab.scenes.scene import Scene, digest
from gd_lab.text.equation import equation
from gd_lab.text.numbers import number, vector


def scene(run: Experiment, show_best: bool) -> Scene:
    """The run's start is the line. No axis depends on it, so none moves when it is let go."""
    problem, theta, color = run.problem, run.record.path[0], LOOKS["batch"].color
    cost = number(float(problem.cost(theta)))

    data = DataPanel(run.study, problem=problem, room=0.25)
    bowl = BowlPanel(problem, [_extreme_lines(data)])
    if show_best:
        bowl.add_landmarks(start=False)
    else:
        data.hide_best_fit()
        bowl.panel.summary = f"Contours of the cost over {' and '.join(bowl.names)}."

    x, y = run.study.data.x[run.study.drawn], run.study.data.y[run.study.drawn]
    across = with_gaps(np.hstack([x, x]) * data.unit)
    misses = with_gaps(np.column_stack([y, problem.features(x) @ theta]))
    data.panel.traces.append(lines(PINK, 1.2, name="residuals (the misses)", x=across, y=misses))
    data.allow_moving_line(theta, lines(color, 3, name="your line"), "Drag a handle, or the line")
    data.panel.title = f"Your line: {equation(run.study, problem.to_data(theta))}"

    point = bowl.visible(theta[None])
    bowl.panel.traces.append(dots(color, 15, name="your line, as a point", x=point[0], y=point[1]))
    least = f", and the least is {number(problem.least_cost)}" * show_best
    bowl.panel.title = f"Its cost is {cost}{least}"
    bowl.panel.summary += f" Your line is at {vector(theta)}, and costs {cost}."
    identity = digest("hand", data.panel.view, theta)
    return Scene(
        "before", identity, [data.panel, bowl.panel], np.zeros(1, np.int64), np.zeros(1), []
    )


def _extreme_lines(data: DataPanel) -> Floats:
    """θ with each handle at the top or the bottom, costliest first. All others lie between."""
    heights = np.array(list(product(data.y_window, repeat=2)))
    corners: Floats = np.linalg.solve(data.problem.features(data.handle_xs[:, None]), heights.T).T
    return corners[np.argsort(-data.problem.cost(corners))]
