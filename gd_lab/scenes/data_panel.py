"""The data, and the lines or curves that are guesses at it."""

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats
from gd_core.losses import sigmoid
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.study import Study
from gd_lab.scenes.column_axis import CHANCES, chance_axis, column_axis
from gd_lab.scenes.drawing import (
    INK,
    LOOKS,
    PINK,
    axis,
    dots,
    escaped,
    follows,
    layout,
    lines,
    padded,
    track,
    with_gaps,
    within_reach,
)
from gd_lab.scenes.scene import Json, Panel, digest
from gd_lab.text.equation import equation
from gd_lab.text.names import short
from gd_lab.text.numbers import counted
from gd_lab.text.symbols import coefficient

DAY = 86_400_000  # Plotly counts dates in milliseconds
TRAIL = (1, 2, 3, 5, 8, 12, 18, 27, 40)  # how many frames old each fading line is
HANDLES = np.array([0.15, 0.85])  # where a line is held, as shares of the x axis
MOST_RESIDUALS = 200  # that move with a line; more would hide the rows, and slow the frames
RINGS_BUDGET = 60_000  # bytes, for the rows that are ringed in all frames together
BEND = np.sinh(np.linspace(-3, 3, 61))  # scores at which σ is drawn; past ±10 it is flat


class DataPanel:
    """Builds the panel: first the rows and the exact fit, then whatever guesses are added."""

    def __init__(
        self,
        study: Study,
        start: Floats | None = None,
        problem: Problem | None = None,
        room: float = 0.1,
    ) -> None:
        self.study, self.problem = study, problem or study.problem
        data, rows = study.data, study.drawn
        self.unit = DAY if data.x_is_date else 1
        x, y = data.x[rows, 0], data.y[rows]
        self.x_window = padded(*study.x_span)
        curved, classifies = self.problem.degree > 1, self.problem.loss.classifies
        points_along = 60 if curved else 120 if classifies else 2
        self.xs = np.linspace(self.x_window[0], self.x_window[1], points_along)
        self.shape = "curve" if curved or classifies else "line"

        self.handle_xs = self.x_window[0] + HANDLES * np.ptp(self.x_window)

        low, high = float(y.min()), float(y.max())
        if start is not None:  # make room for the first guess, unless that squashes the data
            xs = np.r_[study.x_span, self.handle_xs]
            guess, span = self.problem.features(xs[:, None]) @ start, high - low
            ends = guess[(guess >= low - 1.5 * span) & (guess <= high + 1.5 * span)]
            low, high = float(ends.min(initial=low)), float(ends.max(initial=high))
        self.y_window = CHANCES if classifies else padded(low, high, room)

        sampled = len(rows) < study.problem.m
        name = f"a random {len(rows):,} of {study.problem.m:,} rows" if sampled else ""
        size, opacity = (6, 0.55) if len(rows) <= 300 else (4, 0.4)
        points = dots(INK, size, name=name, x=x * self.unit, y=y, opacity=opacity, hoverinfo="x+y")
        self.rows_in_words = (
            f"{counted(study.problem.m, 'row')} of {short(data.y_name)} against "
            f"{short(data.x_names[0])}."
        )
        score = f"{coefficient(0)} + {coefficient(1)}·x" + " + …" * curved
        up = chance_axis(study.target) if classifies else column_axis(study.target, self.y_window)
        self.panel = Panel(
            title=f"Each {self.shape} is one guess: ŷ = {f'σ({score})' if classifies else score}",
            summary=self.rows_in_words,
            view=digest(x, y, classifies),
            traces=[points],
            layout=layout(self._x_axis(), up),
        )
        if (optimum := self.problem.optimum) is not None:
            x, y = self.xs * self.unit, self.heights(self.problem.exact)
            self.panel.traces.append(lines(INK, 1.5, "dash", "best fit", x=x, y=y))
            best = equation(study, optimum, classifies=classifies)
            self.panel.summary += f" The best fit is {best}."

    def _x_axis(self) -> Json:
        feature = self.study.features[0]
        if feature.kind == "date":
            return axis(escaped(feature.name), self.x_window * self.unit, type="date")
        return column_axis(feature, self.x_window)

    def heights(self, path: Floats) -> Floats:
        """ŷ at the panel's xs, for each θ."""
        return within_reach(self.problem.predict(path, self.xs[:, None]), self.y_window)

    def guesses(self, path: Floats) -> Json:
        """A track with the line or curve of each θ."""
        if self.problem.degree > 1 or not self.problem.loss.classifies:
            return track(self.xs * self.unit, self.heights(path), len(self.xs))
        # Every S-curve is a stretch of σ, so a frame needs only the scores at its two ends.
        scores = (path @ self.problem.features(self.x_window[:, None]).T).clip(-1e300, 1e300)
        return track(self.x_window * self.unit, scores, 2, bend_from=BEND, bend_to=sigmoid(BEND))

    def add_moving(self, name: str, path: Floats, line: Json, trail: bool = False) -> None:
        self.panel.tracks[name] = self.guesses(path)
        for age, lag in reversed(list(enumerate(TRAIL if trail else ()))):
            faded = lines(line["line"]["color"], 1.5, opacity=0.5 * 0.8**age)
            self.panel.traces.append(faded | {"meta": follows(name, lag)})
        self.panel.traces.append(line | {"meta": follows(name)})

    def hide_best_fit(self) -> None:
        self.panel.traces = [each for each in self.panel.traces if each.get("name") != "best fit"]
        self.panel.summary = self.rows_in_words

    def add_residuals(self, name: str) -> None:
        """Upright strokes from the rows to a moving line, wherever the player has drawn that."""
        rows = self.study.drawn
        rows = rows[:: -(-len(rows) // MOST_RESIDUALS)]
        x, y = self.study.data.x[rows, 0] * self.unit, self.study.data.y[rows]
        label = "residuals" + f" of {len(rows)} rows" * (len(rows) < self.problem.m)
        meta = follows(name) | {"joins": True}
        self.panel.traces.append(lines(PINK, 1, name=label, x=x, y=y, opacity=0.7, meta=meta))

    def add_rings(self, experiment: Experiment) -> None:
        """Ring the rows that each step drew."""
        rows, m, data = experiment.record.rows, self.problem.m, self.study.data
        if not rows.size:
            return
        # Each ring costs an index, and on large data the coordinates of a row seen only once.
        bytes_each = 1 if m < 255 else 2 if m <= 1000 else 14
        rows = rows[:, : max(1, RINGS_BUDGET // (bytes_each * len(experiment.record.overview)))]
        pool, pick = np.unique(rows, return_inverse=True)
        # Row m only fills up a short batch, and gets no ring.
        real = np.where(pool < m, 1, np.nan)
        x, y = data.x[pool % m, 0] * real * self.unit, data.y[pool % m] * real
        self.panel.tracks["rows"] = track(x, y, rows.shape[1], pick=pick.ravel())
        size = experiment.batches.size
        name = "this step's row" + "s" * (size > 1)
        name = name if rows.shape[1] == size else f"{rows.shape[1]} of {name}"
        color = LOOKS[experiment.plan.solver].color
        self.panel.traces.append(dots(color, 11, "circle-open", name, meta=follows("rows")))

    def add_fan(self, path: Floats, color: str) -> None:
        """The start, and the first steps growing darker."""
        heights, x = self.heights(path), self.xs * self.unit
        self.panel.title = f"The first {counted(len(path) - 1, 'step')}, from pale to dark"
        self.panel.traces.append(lines("#d62728", 2.5, "dot", "start", x=x, y=heights[0]))
        for step, y in enumerate(heights[1:], start=1):
            opacity = 0.15 + 0.85 * step / (len(path) - 1)
            self.panel.traces.append(lines(color, 1.5, x=x, y=y, opacity=opacity))

    def add_labelled(self, steps: np.ndarray, path: Floats, color: str) -> None:
        """Lines from all through the run. Their labels are spread along x, as the lines bunch."""
        heights, x = self.heights(path), self.xs * self.unit
        self.panel.title = f"{self.shape.title()}s from the whole run, labelled by step"
        every = lines(color, 1.5, x=with_gaps(np.tile(x, (len(path), 1))), y=with_gaps(heights))
        self.panel.traces.append(every | {"opacity": 0.7})
        shares = np.linspace(0.07, 0.93, len(path))
        along = np.linspace(0, 1, len(x))
        ys = np.array(
            [np.interp(share, along, y) for share, y in zip(shares, heights, strict=True)]
        )
        # Labels go above and below in turn, except where an edge would cut one off.
        level = (ys - self.y_window[0]) / np.ptp(self.y_window)
        above = (level < 0.15) | ((np.arange(len(ys)) % 2 == 1) & (level < 0.8))
        self.panel.layout["annotations"] = [
            {
                "text": f"{step:,}",
                "x": float(x[0] + share * (x[-1] - x[0])),
                "y": float(y),
                "ax": 0,
                "ay": -34 if up else 24,
                "arrowhead": 0,
                "arrowwidth": 1,
                "arrowcolor": color,
            }
            for step, share, y, up in zip(steps, shares, ys, above, strict=True)
        ]

    def allow_moving_points(self) -> None:
        if len(self.study.drawn) == self.problem.m and self.study.features[0].kind != "category":
            hint = "Drag a point, or click to add one"
            self.panel.pointer = {"sets": "point", "hint": hint, "unit": self.unit}

    def allow_moving_line(self, theta: Floats, line: Json, hint: str) -> None:
        """Draw the line of θ with two handles, which set the start. A curve gets none."""
        self.panel.traces.append(line | {"x": self.xs * self.unit, "y": self.heights(theta)})
        if self.shape == "curve":
            return
        x, y = self._handles(theta)
        size = 8 + 4 * line["line"]["width"]
        self.panel.traces.append(dots(line["line"]["color"], size, x=x * self.unit, y=y))
        pointer = self.panel.pointer or {"sets": "line", "unit": self.unit}
        self.panel.pointer = pointer | {"hint": hint, "handles": len(self.panel.traces) - 1}

    def _handles(self, theta: Floats) -> tuple[Floats, Floats]:
        """A handle that would be out of view slides along the line, or else waits at the edge."""
        low, high = padded(self.y_window[0], self.y_window[1], -0.015)
        xs = np.linspace(self.x_window[0], self.x_window[1], 101)[2:-2]
        ys = self.problem.features(xs[:, None]) @ theta
        seen, x = xs[(low <= ys) & (ys <= high)], self.handle_xs
        if len(seen) > 8:
            x = x.clip(seen[0], seen[-1])
            x = x if np.ptp(x) > np.ptp(seen) / 2 else seen[[0, -1]]
        return x, (self.problem.features(x[:, None]) @ theta).clip(low, high)
