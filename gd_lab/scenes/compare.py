"""Several runs from one start, raced on one clock."""

from functools import partial

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats, Ints
from gd_lab.runs.experiment import Experiment
from gd_lab.scenes.bowl_panel import BowlPanel
from gd_lab.scenes.cost_panel import CostPanel
from gd_lab.scenes.data_panel import DataPanel
from gd_lab.scenes.drawing import LOOKS, SPARE_LOOKS, Look, lines
from gd_lab.scenes.scene import Json, Scene, choice, digest, pace, reading
from gd_lab.settings import Settings
from gd_lab.text import sentences
from gd_lab.text.names import title
from gd_lab.text.numbers import counted, number, vector

FRAMES_IN_ALL = 3600  # shared out among the runs, which bounds what is sent


def scene(runs: list[Experiment], settings: Settings, live: bool = True) -> Scene:
    clock = settings["clock"]
    problem, paths, costs = _on_one_bowl(runs)
    readings = [_clock(run, clock) for run in runs]
    ticks = _ticks(readings, min(900, FRAMES_IN_ALL // len(runs)))
    # At each tick, a run stands at the last real step that it has finished.
    frames = [np.searchsorted(own, ticks, side="right") - 1 for own in readings]

    data = DataPanel(runs[0].study, paths[0][0], problem)
    bowl = BowlPanel(problem, paths, equal=settings["equal"])
    bowl.add_landmarks()
    label = {"steps": "step", "epochs": "epoch", "rows": "rows seen"}[clock]
    unit = problem.m if clock == "epochs" else 1
    cost = CostPanel(problem, ticks.astype(float), costs, label, unit)
    looks, names = _looks(runs), labels(runs)
    brief = len("".join(names)) < 36  # or only the table has room for them
    keyless = [bowl.panel, cost.panel] if brief else [bowl.panel, cost.panel, data.panel]
    readout = [reading(label, ticks / unit if unit > 1 else ticks, 3)]
    for i, (at, look, name) in enumerate(zip(frames, looks, names, strict=True)):
        line = partial(lines, look.color, 2.5, look.dash)
        data.add_moving(f"run{i}", paths[i][at], line(name if brief else ""))
        bowl.add_path(f"run{i}", paths[i][at], look, alone=False)
        cost.add_curve(f"run{i}", costs[i][at], look, dash=look.dash)
        for panel in keyless:
            panel.legend.append(line(name, x=[None], y=[None]))
        if len(runs) <= 3:
            readout.append(reading(f"{name}: cost", costs[i][at]))

    own_steps = [run.record.steps[at] for run, at in zip(runs, frames, strict=True)]
    return Scene(
        kind="compare",
        run=digest(clock, *(run.record.path for run in runs)),
        panels=[data.panel, bowl.panel, cost.panel],
        steps=np.max(own_steps, axis=0),
        times=pace(len(ticks)),
        readout=readout,
        choices=[choice(settings, name) for name in ("clock", "equal") if live],
        explanation=_results(runs, names, looks),
    )


def _on_one_bowl(runs: list[Experiment]) -> tuple[Problem, list[Floats], list[Floats]]:
    """A problem, and each run's path and costs in its terms. It is unscaled if any run is."""
    problem = min((run.problem for run in runs), key=lambda each: each.scale)
    paths = [
        run.record.path if problem.scale else run.problem.to_data(run.record.path) for run in runs
    ]
    return problem, paths, [run.record.costs * problem.weight / run.problem.weight for run in runs]


def labels(runs: list[Experiment]) -> list[str]:
    """Names that say only what differs between the runs."""
    plans = [run.plan for run in runs]
    facets = [
        [f"{title('solver', p.solver)}{f' {p.batch}' * (p.solver == 'minibatch')}" for p in plans],
        [title("rule", p.rule) for p in plans],
        ["standardised" if p.scale else "unscaled" for p in plans],
        [sentences.rate(p) for p in plans],
        [f"{p.cost} cost" for p in plans],
        [f"β = {p.beta:g}" for p in plans],
        [title("sampling", p.sampling or "").lower() for p in plans],
        [counted(p.epochs or 0, "epoch") for p in plans],
    ]
    names: list[tuple[str, ...]] = [() for _ in plans]
    for facet in facets:
        longer = [(*name, part) for name, part in zip(names, facet, strict=True)]
        if len(set(longer)) > len(set(names)):
            names = longer
    return [", ".join(name) or solver for name, solver in zip(names, facets[0], strict=True)]


def winner(runs: list[Experiment], clock: str) -> tuple[str, str]:
    """Which run is first to come near the least cost and stay there: a name, and the rest."""
    arrivals = []
    for run in runs:
        least = run.problem.least_cost
        near = least + max(0.05 * least, 1e-6 * run.problem.unit)
        last_away = np.flatnonzero(run.record.costs > near).max(initial=-1)
        arrivals.append(np.r_[_clock(run, clock), np.inf][last_away + 1])
    first, goal = int(np.argmin(arrivals)), "within 5 % of the least cost"
    if np.isinf(arrivals[first]):
        return "No run", f" settles {goal}."
    count = float(arrivals[first]) / (runs[0].problem.m if clock == "epochs" else 1)
    unit = {"steps": "step", "epochs": "epoch", "rows": "row"}[clock] + "s" * (count != 1)
    by = title("clock", clock)
    return (
        f"{by}, {labels(runs)[first]} wins",
        f": it is {goal} from {number(count, 3)} {unit} on.",
    )


def recipes(runs: list[Experiment]) -> str:
    """The rate and the length of each run, since auto may have chosen them."""
    if len(runs) > 3 or len({run.plan.solver for run in runs}) < len(runs):
        return "The sidebar sets the last run, and the start and the seed of them all."
    return " ".join(
        f"{name}: {sentences.rate(run.plan)}, {counted(run.plan.epochs or 0, 'epoch')}."
        for name, run in zip(labels(runs), runs, strict=True)
    )


def _clock(run: Experiment, clock: str) -> Ints:
    steps = run.record.steps
    if clock == "epochs":  # in m-ths of an epoch, to stay whole
        return -(-steps * run.problem.m // run.batches.per_epoch)
    return run.batches.rows_seen(steps) if clock == "rows" else steps


def _ticks(readings: list[Ints], most: int) -> Ints:
    """The moments at which some run steps, thinned after the opening. Each run's end is kept."""
    every = np.unique(np.concatenate(readings))
    later = np.linspace(min(60, len(every) - 1), len(every) - 1, most - 60).round().astype(int)
    return np.unique(np.r_[every[:60], every[later], [own[-1] for own in readings]])


def _looks(runs: list[Experiment]) -> list[Look]:
    """A solver's first run has that solver's look, as on every page."""
    own, spare = dict(LOOKS), iter(SPARE_LOOKS)
    return [own.pop(r.plan.solver) if r.plan.solver in own else next(spare) for r in runs]


def _marked(name: str, run: Experiment) -> str:
    """The mark for unfinished is left off, as it would look like a name cut short."""
    outcome = run.record.outcome
    return name if outcome == "unfinished" else f"{name} {sentences.MARKS[outcome]}"


def _results(runs: list[Experiment], names: list[str], looks: list[Look]) -> Json:
    rows = [
        [
            _marked(name, run),
            vector(run.theta),
            number(float(np.linalg.norm(run.theta - run.problem.fit.theta)), 2),
            f"{run.steps:,}",
            f"{run.batches.rows_seen(run.record.steps[-1:])[0]:,}",
        ]
        for run, name in zip(runs, names, strict=True)
    ]
    return {
        "title": "Where they end" if len(runs) < 6 else "",
        "table": [["run", "final θ", "from exact", "steps", "rows seen"], *rows],
        "swatches": [vars(look) for look in looks],
    }
