"""One descent at many learning rates. The clock of this scene is η itself."""

from dataclasses import dataclass

import numpy as np

from gd_core import Plan, Problem
from gd_core.arrays import Floats
from gd_core.forecast import stable_below
from gd_core.plan import MAX_ROWS_SEEN
from gd_core.sweep import sweep
from gd_lab.errors import InputError
from gd_lab.runs.experiment import Experiment
from gd_lab.scenes.bowl_panel import BowlPanel
from gd_lab.scenes.drawing import (
    GOLD,
    INK,
    LOOKS,
    axis,
    clock_axis,
    dots,
    follows,
    layout,
    lines,
    log_axis,
    on_clock_axis,
    track,
)
from gd_lab.scenes.scene import Json, Panel, Scene, choice, digest, reading
from gd_lab.settings import Settings
from gd_lab.text.numbers import counted, number

LIMIT = "#d62728"
POINTS = 64  # of each path: every step at first, then ever wider apart


@dataclass(frozen=True)
class Sweep:
    """The first steps of a plan at each of many starting rates."""

    etas: Floats
    steps: np.ndarray
    paths: Floats  # (rates, kept steps, 2)
    costs: Floats  # (rates, kept steps)

    @property
    def nbytes(self) -> int:
        return 2000 + self.paths.nbytes + self.costs.nbytes


def compute(problem: Problem, plan: Plan, horizon: int) -> Sweep:
    """Rates from crawling to diverging, closer together near the limit, and the plan's own."""
    problem = problem.using(plan.cost, bool(plan.scale))
    limit, batches = stable_below(problem, plan), plan.batches(problem)
    shares = np.r_[np.geomspace(1e-3, 0.2, 50), np.geomspace(0.205, 1.25, 105), 1.4, 1.6, 2]
    if not np.isfinite(limit):  # an adaptive rule's η is a distance
        limit, shares = (
            np.abs(problem.exact - plan.origin(problem)).max() or 1.0,
            np.geomspace(1e-3, 5, 158),
        )
    etas = np.unique([plan.rate_at(0), *(float(f"{eta:.3g}") for eta in limit * shares)])
    most = 10 * MAX_ROWS_SEEN // (len(etas) * batches.size)
    if not batches.full and (horizon > most or batches.size > 100_000):
        raise InputError(
            f"A sweep takes batches of at most 100,000 rows, and with these at most {most:,} steps."
        )
    paths, costs = sweep(problem, plan, etas, horizon)
    later = np.geomspace(min(40, horizon), horizon, POINTS - 40).round().astype(int)
    steps = np.unique(np.r_[np.arange(min(40, horizon)), later])
    return Sweep(etas, steps, paths[steps].swapaxes(0, 1), costs[steps].T.clip(max=1e300))


def scene(experiment: Experiment, swept: Sweep, settings: Settings) -> Scene:
    problem, plan, etas = experiment.problem, experiment.plan, swept.etas
    look, limit = LOOKS[plan.solver], stable_below(problem, plan)
    finals, horizon = swept.costs[:, -1], int(swept.steps[-1])
    # Of the rates that all arrive, but for rounding, the best is the one that does so soonest.
    lowest = finals <= finals.min() + 1e-14 * problem.unit
    best = int(np.where(lowest, swept.costs.sum(axis=1), np.inf).argmin())
    here = int(np.searchsorted(etas, plan.rate_at(0)))

    bowl = BowlPanel(problem, list(swept.paths[: best + 1]), equal=settings["equal"])
    bowl.panel.title = f"The first {counted(horizon, 'step')} at this rate"
    x, y = bowl.visible(swept.paths)
    bowl.panel.tracks["path"] = track(x, y, len(swept.steps))
    bowl.panel.traces += [
        lines(look.color, meta=follows("path")),
        dots(look.color, 6, look.symbol, "steps", meta=follows("path")),
    ]
    bowl.add_landmarks()

    verdicts = _verdicts(swept, experiment, best, limit)
    # With decay, a starting rate is set through t0.
    name, scale = ("t0", (plan.t1 or 0) + plan.first_t) if plan.schedule == "decay" else ("eta", 1)
    values = [f"{eta * scale:.4g}" for eta in etas]
    return Scene(
        kind="rates",
        run=digest(swept.costs, here),
        panels=[
            bowl.panel,
            _finals(problem, swept, best, limit, look.color),
            _schedule(experiment, etas, limit),
        ],
        steps=np.arange(len(etas)),
        times=np.arange(len(etas)) / 20,
        readout=[
            reading("η" if plan.schedule == "constant" else "first η", etas, 3),
            reading(f"cost after {counted(horizon, 'step')}", finals, 5),
        ],
        choices=[choice(settings, "equal")],
        explanation={"title": "", "lines": []},
        rate_slider={
            "label": "Drag η",
            "frame": here,
            "setting": name,
            "values": values,
            "verdicts": verdicts,
            "explanations": _explanations(etas[best], limit, horizon),
        },
    )


def _verdicts(swept: Sweep, run: Experiment, best: int, limit: float) -> list[str]:
    """What each rate does, in a word."""
    etas, costs = swept.etas, swept.costs
    with np.errstate(all="ignore"):
        moves = np.diff(swept.paths[:, :12], axis=1)
        turns = np.sum(moves[:, 1:] * moves[:, :-1], axis=-1) < 0
    too_large, rising = etas > etas[best], costs[:, -1] > costs[:, -2]
    tests = {
        "diverging": too_large & (costs[:, -1] > costs[:, 0]) | (etas > limit) & rising,
        "best": np.abs(np.log(etas / etas[best])) < 0.06,
        "noisy": too_large & (not run.batches.full),
        "zigzag": too_large & (2 * turns.sum(axis=1) > turns.shape[1]),
        "overshooting": too_large,
        "crawling": etas < etas[best] / 12,
    }
    verdicts: list[str] = np.select(list(tests.values()), list(tests), "steady").tolist()
    return verdicts


def _explanations(best: float, limit: float, horizon: int) -> dict[str, Json]:
    facts = f"The best rate for {counted(horizon, 'step')} is {number(best, 3)}. " + (
        f"The limit is {number(limit)}." if np.isfinite(limit) else "This rule has no fixed limit."
    )
    words = {
        "crawling": ("Crawling", "The steps are so short that θ hardly gets anywhere."),
        "steady": ("Steady", "It goes downhill, and a larger rate would get further."),
        "best": ("About the best", "No other rate gets much lower in this many steps."),
        "noisy": ("Noisy", "Each step follows its own few rows too far, so θ bounces about."),
        "zigzag": ("Zigzagging", "Each step jumps across the valley, and the next jumps back."),
        "overshooting": ("Overshooting", "The steps are too long to settle at the bottom."),
        "diverging": ("Diverging", "The steps overshoot so far that the cost grows."),
    }
    return {
        verdict: {"title": name, "lines": [why, facts]} for verdict, (name, why) in words.items()
    }


def _finals(problem: Problem, swept: Sweep, best: int, limit: float, color: str) -> Panel:
    etas, start, horizon = swept.etas, float(swept.costs[0, 0]), int(swept.steps[-1])
    # The best rates all look alike until the least possible cost is taken off.
    above = swept.costs[:, -1] - problem.least_cost
    low = max(float(above.min()), 1e-14 * problem.unit)
    high = max(3 * (start - problem.least_cost), 100 * low)
    finals = above.clip(low, high * 1e6)
    traces = [
        lines(color, x=etas, y=finals),
        dots(GOLD, 15, "star", f"best: {number(etas[best], 3)}", x=etas[[best]], y=finals[[best]]),
        lines(INK, 1, meta=follows("head")),
        dots(color, 11, name="this rate", meta=follows("now")),
    ]
    sides = np.array([low / 1e3, high * 1e3])
    if np.isfinite(limit):
        traces.append(
            lines(LIMIT, 2, "dash", f"limit: {number(limit)}", x=np.full(2, limit), y=sides)
        )
    return Panel(
        f"The cost after {counted(horizon, 'step')}, for every rate",
        f"The cost is least, {number(swept.costs[best, -1])}, at η = {number(etas[best], 3)}.",
        digest(problem.R, problem.q),
        traces,
        layout(
            log_axis("learning rate η", etas[0], etas[-1], most=8),
            log_axis("cost, less the least possible", low, high),
        ),
        {
            "now": track(etas, finals),
            "head": track(np.repeat(etas, 2), np.tile(sides, len(etas)), points=2),
        },
        pointer={"sets": "rate", "hint": "Click to use a rate", "track": "now"},
    )


def _schedule(experiment: Experiment, etas: Floats, limit: float) -> Panel:
    plan, color = experiment.plan, LOOKS[experiment.plan.solver].color
    last = max((plan.epochs or 0) * experiment.batches.per_epoch, 10)
    t = np.geomspace(1, last + 1, 40) - 1
    rates = np.outer(etas, plan.rate(t) / plan.rate_at(0))
    x_axis = clock_axis("step t (log scale)", last)
    traces = [lines(color, 2.5, name="η(t)", meta=follows("rate"))]
    top = 1.3 * limit if np.isfinite(limit) else 3 * plan.rate_at(0)
    if np.isfinite(limit):
        traces.append(
            lines(LIMIT, 2, "dash", "limit", x=np.array(x_axis["range"]), y=np.full(2, limit))
        )
    if plan.schedule == "decay" and plan.t1 and plan.t1 < last:
        x = np.full(2, on_clock_axis(np.array(plan.t1)))
        traces.append(lines(INK, 1, "dot", "t1: η has halved", x=x, y=np.array([0, 9 * top])))
    window = np.array([0, max(top, 1.1 * plan.rate_at(0))])
    return Panel(
        "The schedule: the rate at each step",
        f"The rate goes from {number(plan.rate_at(0))} to {number(plan.rate_at(last))}.",
        digest(window),
        traces,
        layout(x_axis, axis("η", window, nticks=4)),
        {"rate": track(on_clock_axis(t), rates, points=len(t))},
    )
