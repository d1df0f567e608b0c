"""Two classes with several x: the boundary between them, or else each row's chance."""

import numpy as np

from gd_core.arrays import Floats
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.study import DRAWN, sample
from gd_lab.scenes.column_axis import chance_axis, class_axis, column_axis
from gd_lab.scenes.drawing import INK, dots, follows, layout, lines, padded, track
from gd_lab.scenes.scene import Json, Panel, digest
from gd_lab.text.names import class_name, short

COLORS = ("184,134,0", "123,92,214")  # of the classes 0 and 1, as red, green and blue
SYMBOLS = ("square", "circle")
SURE = np.array([0.5, 0.7, 0.9, 0.99])  # a class's shade deepens at each of these chances
CORNER = 0.75  # a little past the window's corners, from its centre, in shares of its sides


def boundary(experiment: Experiment, path: Floats) -> Panel:
    """The plane of two x, shaded by the chance that each θ of the path gives to each class."""
    study, problem = experiment.study, experiment.problem
    x = np.vstack([part.x for part in (problem, study.held_out) if part])
    windows = np.array([padded(column.min(), column.max()) for column in x.T])
    names = " and ".join(short(feature.name) for feature in study.features)
    panel = Panel(
        "The boundary, and shades that deepen at 70, 90 and 99 % sure",
        f"The two classes of {short(study.target.name)} over {names}, and the line between them.",
        digest(windows),
        [],
        layout(*map(column_axis, study.features, windows)),
    )
    for y, side in enumerate((-1, 1)):
        for chance in SURE:
            across, up = _beyond(experiment, side * path, np.log(chance / (1 - chance)), windows)
            panel.tracks[key := f"{y} over {chance}"] = track(across, up, 4)
            shade = {"fill": "toself", "fillcolor": f"rgba({COLORS[y]},0.09)"}
            panel.traces.append(lines(INK, 0, meta=follows(key)) | shade)

    for part, held in ((problem, False), (study.held_out, True)):
        if part:
            rows = sample(part.m, DRAWN // 2 if held else DRAWN)
            for y in np.unique(part.y[rows]).astype(int).tolist():
                across, up = part.x[rows[part.y[rows] == y]].T
                panel.traces.append(_class_dots(experiment, y, held, x=across, y=up))
    if problem.m > DRAWN:
        panel.title += f" (a random {DRAWN:,} rows)"

    if problem.optimum is not None:
        across, up = _beyond(experiment, problem.exact[None], 0, windows)[:, 0, :2]
        panel.traces.append(lines(INK, 1.5, "dash", "best fit", x=across, y=up))
    across, up = _beyond(experiment, path, 0, windows)[..., :2]
    panel.tracks["boundary"] = track(across, up, 2)
    panel.traces.append(lines(INK, 2.5, name="this guess: 50 %", meta=follows("boundary")))
    return panel


def _beyond(experiment: Experiment, path: Floats, score: float, windows: Floats) -> Floats:
    """(2, n, 4): for each θ, a rectangle that covers all of the window where θ·x is over `score`.

    Its first two corners are on the line where θ·x equals that, unless the line is out of view.
    """
    centre, sides = windows.mean(axis=1), np.ptp(windows, axis=1)
    probes = experiment.problem.features(centre + np.vstack([[0, 0], np.diag(sides)]))
    middle, slope = path @ probes[0], path @ (probes[1:] - probes[0]).T
    angle = np.arctan2(slope[:, 1], slope[:, 0])[:, None]
    with np.errstate(all="ignore"):  # a θ without slopes gives one chance everywhere
        edge = np.nan_to_num((score - middle) / np.hypot(*slope.T), nan=CORNER)
    uphill = np.where([True, True, False, False], edge.clip(-CORNER, CORNER)[:, None], CORNER)
    along = CORNER * np.array([-1, 1, 1, -1])
    cos, sin = np.cos(angle), np.sin(angle)
    shares = np.array([uphill * cos - along * sin, uphill * sin + along * cos])
    corners: Floats = centre[:, None, None] + sides[:, None, None] * shares
    return corners


def chances(experiment: Experiment, path: Floats, most: int) -> Panel:
    """Up to `most` rows, side by side in their classes, at the chance that each θ gives them."""
    study, problem = experiment.study, experiment.problem
    parts = [part for part in (problem, study.held_out) if part]
    window, total = np.array([-0.5, 1.5]), sum(part.m for part in parts)
    drawn = [sample(part.m, most // len(parts)) for part in parts]
    count = sum(map(len, drawn))
    panel = Panel(
        "Each row's predicted chance" + f" (a random {count} of {total:,})" * (count < total),
        f"The chances for {short(study.target.name)}, with the rows grouped by their actual class.",
        digest(problem.y[drawn[0]]),
        [lines(INK, 1.5, "dash", "50 %", x=window, y=np.full(2, 0.5))],
        layout(class_axis(study.target, window), chance_axis(study.target)),
    )
    for part, rows in zip(parts, drawn, strict=True):
        for y in np.unique(part.y[rows]).astype(int).tolist():
            own, held = rows[part.y[rows] == y], part is not problem
            across = y + np.linspace(-0.4, 0.4, len(own) + 2)[1:-1]
            key = f"{y}" + " held out" * held
            panel.tracks[key] = track(across, problem.predict(path, part.x[own]), len(own))
            panel.traces.append(_class_dots(experiment, y, held, meta=follows(key)))
    return panel


def _class_dots(experiment: Experiment, y: int, held: bool, /, **extra: object) -> Json:
    target = experiment.study.target
    name = class_name(target, y) if not held else "hollow: held out" * y
    size = 7 if experiment.problem.m <= 300 else 5
    return dots(f"rgb({COLORS[y]})", size, SYMBOLS[y] + "-open" * held, name, **extra)
