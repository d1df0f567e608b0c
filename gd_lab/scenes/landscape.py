"""Runs on a typed formula: their paths over it, and their heights, on one clock."""

from typing import Literal

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.landscape.tree import VARIABLES
from gd_core.rules import RULES
from gd_lab.runs.landscape import FormulaRun, Landscape
from gd_lab.runs.thinning import thinned
from gd_lab.scenes import formula_steps, pacing, update_rule
from gd_lab.scenes.cost_panel import CostCurves, clock
from gd_lab.scenes.drawing import LOOKS, SPARE_LOOKS, Look, axis, layout, log_axis, padded
from gd_lab.scenes.scene import Json, Panel, Scene, choice, digest, reading
from gd_lab.scenes.terrain_panel import TerrainPanel
from gd_lab.settings import Settings
from gd_lab.text import landscape as words
from gd_lab.text.symbols import ETA
from gd_lab.text.typeset import definition

MaySet = Literal["nothing", "start", "all"]  # the settings that the picture can change

RACE_FRAMES = 500  # which keeps six long runs under 300 kB
RULE_LOOKS = (*LOOKS.values(), *SPARE_LOOKS)


def scene(
    landscape: Landscape, settings: Settings, may_set: MaySet, with_backdrop: bool = True
) -> Scene:
    runs, formula = landscape.runs, landscape.problem
    alone = len(runs) == 1
    overview, steps = _frames(runs)
    places = [np.searchsorted(run.record.steps, steps, side="right") - 1 for run in runs]
    looks, names = _looks(runs), ["now"] if alone else words.labels(runs)
    paths = [run.record.path[at] for run, at in zip(runs, places, strict=True)]

    ground = TerrainPanel(landscape.terrain, settings["equal"], settings["field"], with_backdrop)
    heights = _heights(runs, steps, settings["linear"])
    ground.add_start(paths[0][0])
    if alone:
        ground.add_slopes(paths[0])
    for i, (run, at, look, name) in enumerate(zip(runs, places, looks, names, strict=True)):
        ground.add_path(f"run{i}", paths[i], look, name, alone)
        heights.add_curve(
            f"run{i}", run.record.costs[at], look, dash=look.dash, last=int(at.argmax())
        )
    if alone:
        heights.add_preview("run0", looks[0])
    if alone and ground.is_curve and runs[0].ending == "diverged":
        ground.follow_out(paths[0])
    if may_set != "nothing":
        ground.allow_setting_start(pans=may_set == "all")

    is_raised = settings["surface"] and not ground.is_curve
    raised = [*zip(paths, looks, names, strict=True)]
    views = ("linear",) if ground.is_curve else ("field", "equal", "surface", "linear")
    made = Scene(
        kind="landscape",
        run=digest(formula.text, *(run.record.path[run.record.overview] for run in runs)),
        panels=[ground.raised(raised) if is_raised else ground.panel, heights.panel],
        steps=steps,
        times=pacing.times([ground.panel], steps, overview),
        readout=[reading("step", steps, after=f" of {steps[-1]:,}")],
        choices=[choice(settings, name) for name in views if may_set == "all"],
    )
    if alone:
        _tell_of_one(made, runs[0], ground)
    else:
        table = {"table": words.results(runs), "swatches": [vars(look) for look in looks]}
        made.explanation = {"title": "Where they end", "formula": definition(formula)} | table
    return made


def _frames(runs: list[FormulaRun]) -> tuple[Ints, Ints]:
    """The steps of the overview, which set the pace, and those with any that are looked at."""
    overview = np.unique(np.concatenate([run.record.steps[run.record.overview] for run in runs]))
    if len(runs) > 1:
        kept = overview[thinned(len(overview), first=300, most=RACE_FRAMES)]
        overview = np.union1d(kept, [run.steps for run in runs])
    close = [run.record.steps[np.isin(run.record.steps, run.record.close)] for run in runs]
    return overview, np.union1d(overview, np.concatenate(close))


def _looks(runs: list[FormulaRun]) -> list[Look]:
    """A rule's first run has that rule's look, whichever others race."""
    own, spare = dict(zip(RULES, RULE_LOOKS, strict=False)), iter(RULE_LOOKS[::-1])
    return [own.pop(r.plan.rule) if r.plan.rule in own else next(spare) for r in runs]


def _heights(runs: list[FormulaRun], steps: Ints, linear: bool) -> CostCurves:
    """A log axis shows how f comes down to 0. Any other f may be negative, and gets an even one."""
    every = np.concatenate([run.record.costs[run.record.overview] for run in runs])
    first, low, high = float(every[0]), float(every.min()), float(every.max())
    x, across = clock(steps.astype(float), "step", 1, linear)
    if first > 1e-200 and low >= 0 and high > 1000 * low:
        low, high = max(low, 1e-12 * first), min(high, 1e6 * first)
        up, limits = log_axis("f", low, high), np.array([low / 100, high * 1e6])
    else:
        # One run that is lost must not flatten the others.
        ends = [run.record.costs for run in runs if run.ending != "diverged"] or [every]
        window = padded(min(each.min() for each in ends), max(each.max() for each in ends))
        up, limits = axis("f", window), padded(window[0], window[1], 1e4)
    view = digest(runs[0].problem.text, linear)
    return CostCurves(
        Panel("The height f along the way", "", view, [], layout(across, up)), x, limits
    )


def _tell_of_one(made: Scene, run: FormulaRun, ground: TerrainPanel) -> None:
    record = run.record
    parts: list[Json] = [
        reading(name, values, 5) for name, values in zip(VARIABLES, record.path.T, strict=False)
    ]
    etas: Floats = run.etas(record.steps)
    made.readout += [reading(ETA, etas, 3), *parts, reading("f", record.costs, 5)]
    sentences, which = words.narration(run)
    made.narration = {"sentences": sentences, "which": which}
    made.explanation, made.numbers = formula_steps.explanation(run), update_rule.numbers(run)
    made.worked_steps = formula_steps.worked_steps(run, ground)
