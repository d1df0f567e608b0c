"""Settings -> the scene that a page shows, for a rerun and for the scene route alike.

A new page with a player is one entry in `VIEWS`. A new setting needs nothing here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from gd_lab import lessons
from gd_lab.errors import InputError
from gd_lab.runs import penalty_path, race, rate_sweep
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.landscape import Landscape, Shown
from gd_lab.scenes import (
    by_hand,
    compare,
    descend,
    features,
    landscape,
    penalty_panel,
    rates,
    stills,
)
from gd_lab.scenes.scene import Scene
from gd_lab.server.workbench import Workbench
from gd_lab.settings import TABLE, Settings


@dataclass(frozen=True)
class View:
    # The run that the page's controls are about. A change writes down what auto chose for it.
    main_run: Callable[[Workbench, Settings], Shown]
    # Given a tick of its clock, the scene has every step around that as well.
    scene: Callable[[Workbench, Settings, int | None], Scene]


def entered(name: str, text: str, shown: Shown | None) -> dict[str, Any]:
    """The changes that the player means by this text. A formula stays in the window it has."""
    if not isinstance(shown, Landscape):
        return {name: _fitted(name, text, shown)}
    window = {"window": shown.terrain.ends} if name == "start" else {}
    return window | {name: TABLE[name].parse([text])}


def _fitted(name: str, text: str, shown: Experiment | None) -> Any:
    """A start is given as the bowl is drawn, or as "through x,y,x,y": the handles of its line."""
    if name == "start" and shown and text.startswith("through "):
        return _line_through(TABLE[name].parse([text.removeprefix("through ")]) or (), shown)
    value = TABLE[name].parse([text])
    if name == "start" and value and shown and shown.problem.scale:
        if len(value) != shown.problem.d:
            raise InputError(f"start must have {shown.problem.d} numbers.")
        return tuple(float(f"{each:.10g}") for each in shown.problem.to_data(np.array(value)))
    return value


def _line_through(handles: tuple[float, ...], shown: Experiment) -> tuple[float, ...]:
    """The intercept and the slope, with no more digits than the picture can tell."""
    if len(handles) != 4 or handles[0] == handles[2]:
        raise InputError("A line needs two points, with different x.")
    x1, y1, x2, y2 = handles

    def rounded(value: float, unseen: float) -> float:
        return float(f"{value:.{int(np.clip(np.log10(abs(value) / unseen + 1), 0, 15)) + 2}g}")

    unseen = (float(np.ptp(shown.problem.y)) or 1) / 500
    slope = (y2 - y1) / (x2 - x1)
    if not np.isfinite(slope * x1 - y1):
        raise InputError("That line is too steep.")
    slope = rounded(slope, unseen / abs(x2 - x1))
    intercept = rounded(y1 - slope * x1, unseen)
    return tuple(TABLE["start"].parse([f"{intercept!r},{slope!r}"]))


def stepping(settings: Settings) -> Settings:
    """SVD has no rate, so the Learning rate page shows batch descent in its place."""
    return settings.changed(solver="batch") if settings["solver"] == "svd" else settings


def racing(bench: Workbench, settings: Settings) -> tuple[list[race.Entrant], list[Experiment]]:
    entrants = race.entrants(settings, bench.study(settings).problem)
    return entrants, [bench.experiment(settings, plan=each.plan) for each in entrants]


def _line_run(bench: Workbench, settings: Settings) -> Experiment:
    return bench.experiment(settings)


def _hand_run(bench: Workbench, settings: Settings) -> Experiment:
    """What is fitted by hand is a straight line, even through two classes."""
    may_classify = settings["cost"] in (None, "log")
    return bench.experiment(settings.changed(cost="mse") if may_classify else settings)


def _model_run(bench: Workbench, settings: Settings) -> Experiment:
    return bench.experiment(settings, straight=False)


def _stepping_run(bench: Workbench, settings: Settings) -> Experiment:
    return bench.experiment(stepping(settings))


def _own_race_run(bench: Workbench, settings: Settings) -> Experiment:
    plan = race.plan_of(race.pin_of(settings), settings, bench.study(settings).problem)
    return bench.experiment(settings, plan=plan)


def _descend(bench: Workbench, settings: Settings, look: int | None, live: bool = True) -> Scene:
    return descend.scene(bench.closer(settings, _line_run(bench, settings), look), settings, live)


def _compare(bench: Workbench, settings: Settings, look: int | None) -> Scene:
    _, runs = racing(bench, settings)
    return compare.scene(bench.closer_race(settings, runs, look), settings)


def _rates(bench: Workbench, settings: Settings, look: int | None) -> Scene:
    run, horizon = _stepping_run(bench, settings), settings["horizon"]
    job = partial(rate_sweep.compute, run.study.problem, run.plan, horizon, run.record.outcome)
    swept = bench.cached(settings, ("rates", run.plan, horizon), job)
    return rates.scene(run, swept, stepping(settings))


def _rows(bench: Workbench, settings: Settings, look: int | None) -> Scene:
    return stills.data_alone(_line_run(bench, settings))


def _features(bench: Workbench, settings: Settings, look: int | None) -> Scene:
    run = bench.closer(settings, _model_run(bench, settings), look)
    scene, problem = features.scene(run, settings), run.problem
    if problem.penalty_name != "none":
        key = ("penalty path", problem.cost_name, problem.scale, problem.penalty_name)
        path = bench.cached(settings, key, partial(penalty_path.compute, problem))
        scene.panels.append(penalty_panel.panel(problem, path))
    return scene


def _landscape(
    bench: Workbench, settings: Settings, look: int | None, may_set: landscape.MaySet = "all"
) -> Scene:
    return landscape.scene(bench.landscape(settings, look), settings, may_set, not bench.hurried)


def _by_hand(bench: Workbench, settings: Settings, look: int | None) -> Scene:
    return by_hand.scene(_hand_run(bench, settings), settings["best"])


def _lesson_race(bench: Workbench, settings: Settings, look: int | None) -> Scene:
    """The runs are in the lesson's file, so the settings need only name it."""
    lesson = lessons.load()[0].get(settings["lesson"])
    if not lesson or lesson.view != "compare":
        raise InputError("lesson must name a lesson that compares runs.")
    runs = bench.closer_race(lesson.settings, list(map(bench.experiment, lesson.runs)), look)
    return compare.scene(runs, lesson.settings, live=False)


VIEWS = {
    "descend": View(_line_run, _descend),
    "compare": View(_own_race_run, _compare),
    "learning_rate": View(_stepping_run, _rates),
    "your_data": View(_line_run, _rows),
    "more_features": View(_model_run, _features),
    "landscapes": View(Workbench.landscape, _landscape),
    "lesson_hand": View(_hand_run, _by_hand),
    # These cannot be dragged, since only a challenge's controls may change the run.
    "lesson_descend": View(_line_run, partial(_descend, live=False)),
    "lesson_landscape": View(Workbench.landscape, partial(_landscape, may_set="nothing")),
    "lesson_landscape_start": View(Workbench.landscape, partial(_landscape, may_set="start")),
    "lesson_features": View(_model_run, _features),
    "lesson_compare": View(_line_run, _lesson_race),
}
