"""Runs on a formula, in words. Only a run's surroundings are known, so no minimum is the lowest."""

from typing import get_args

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.landscape.endings import FARTHEST_STILL_POINT, Kind
from gd_lab.runs.landscape import THERE, FormulaRun, Landscape
from gd_lab.text import comparison, sentences
from gd_lab.text.names import title
from gd_lab.text.numbers import counted, number, vector

ROUNDING = 1e-12  # a share of a height that is too small to mean anything
LEFT_OVER = 1e-5  # likewise of a place, once the gradient has vanished
FLATTER = 0.25  # of the steepest gradient so far

# For each ending: its lead, its word in a table, and what stands over the last frame.
ENDINGS = {
    "minimum": (
        "✓ Reached a minimum",
        "a minimum",
        "It has reached a minimum: no small step from here goes lower.",
    ),
    "saddle": (
        "✗ Stuck on a saddle",
        "a saddle",
        "The ground is level here, so it stops. Yet there is lower ground right beside it.",
    ),
    "maximum": (
        "✗ Stuck on a maximum",
        "a maximum",
        "The ground is level on this top, so there is no slope to follow.",
    ),
    "plateau": (
        "… Stalled on a plateau",
        "a plateau",
        "The ground is so flat here that the steps have all but stopped.",
    ),
    "almost": (
        "… Almost at a minimum",
        "beside a minimum",
        "The run is over. It is right beside a minimum, but has not quite come to rest.",
    ),
    "falling": (
        "… Still falling",
        "falling",
        "The run is over. It has fallen far, and the ground is no flatter than at the start.",
    ),
    "on_its_way": (
        "… Still on its way",
        "on its way",
        "The run is over, but it has not come to rest.",
    ),
    "hopping": (
        "… Still hopping to and fro",
        "hopping",
        "The run is over. Each of its last steps turned back on the one before.",
    ),
    "diverged": ("✗ Diverged", "diverged", "The run is over. It was running away, not settling."),
    "outside_domain": (
        "✗ Outside the formula's domain",
        "outside the domain",
        "The run is over: the next step needs a value or a slope that the formula lacks.",
    ),
}


def place(theta: Floats, digits: int = 4) -> str:
    return vector(theta, digits) if len(theta) > 1 else f"x = {number(theta[0], digits)}"


def _ending(run: FormulaRun) -> tuple[str, str, str]:
    if run.ending == "on_its_way" and run.runs_away and run.cost < run.record.costs[0]:
        return ENDINGS["falling"]
    return ENDINGS["almost" if run.is_almost_there else run.ending]


def _still_point(theta: Floats, run: FormulaRun) -> str:
    """A place where the gradient vanishes. What is left over of a 0 is written as 0."""
    first, height = run.record.path[0], float(run.problem.cost(theta))
    tidy = np.where(np.abs(theta) < LEFT_OVER * np.abs(first).max(), 0, theta)
    height *= abs(height) > LEFT_OVER**2 * abs(run.record.costs[0])
    return f"{place(tidy)}, where f = {number(height)}"


def verdict(landscape: Landscape) -> tuple[str, str]:
    """How the run or the race ended: a few words, and the rest of the sentence."""
    if len(landscape.runs) > 1:
        return _race_verdict(landscape.runs)
    run, first = landscape.own, landscape.own.record.path[0]
    lead, steps = _ending(run)[0], counted(run.steps, "step")
    where = f"{place(run.theta)}, where f = {number(run.cost)}"
    if run.ending == "outside_domain":
        return lead, f": step {run.steps + 1:,} cannot be taken from {where}."
    if not run.steps:
        return lead, ": the very first step is too long to compute."
    if run.ending == "diverged":
        heights = f"from {number(run.record.costs[0])} to {number(run.cost)}"
        return lead, f": in {steps} f went {heights}, at {place(run.theta)}."
    if not run.problem.gradient(first).any():
        lead = lead.replace("Reached", "Started on")
        return lead, f": the ground is level at {where}, so it never moves."
    if run.ending in get_args(Kind) and run.still_to_go < LEFT_OVER * np.abs(run.record.path).max():
        return lead, f" at {_still_point(run.theta, run)}, within {steps}."
    return lead, f": after {steps} it is at {where}."


def notes(landscape: Landscape, controls: bool = False) -> list[str]:
    """A lower minimum that is in view, and what was run."""
    if len(landscape.runs) > 1:
        rule = title("rule", landscape.plan.rule)
        whose = f"The slider sets {rule}'s: choose another update rule to set that one's."
        return ["Each run has its own rate.", *[whose] * controls]
    run, terrain, said = landscape.own, landscape.terrain, []
    has_stopped = run.ending in (*get_args(Kind), "plateau") or run.is_almost_there
    lower = terrain.lower_than(run.cost) if has_stopped else None
    if lower is not None and np.abs(lower - run.theta).max() > FARTHEST_STILL_POINT:
        said.append(f"A lower minimum is in view, at {_still_point(lower, run)}.")
    rule = "" if run.plan.rule == "plain" else f", by {title('rule', run.plan.rule)}"
    return [
        *said,
        f"It starts at {place(run.record.path[0])}, with {sentences.rate(run.plan)}{rule}.",
    ]


def labels(runs: list[FormulaRun]) -> list[str]:
    names = [title("rule", run.plan.rule) for run in runs]
    return [name + f" (run {i})" * (names.count(name) > 1) for i, name in enumerate(names, 1)]


def _race_verdict(runs: list[FormulaRun]) -> tuple[str, str]:
    named = zip(labels(runs), runs, strict=True)
    times = {name: run.there_by for name, run in named if run.has_arrived}
    if not times:
        return f"None of the {len(runs)} runs gets to a minimum", "."
    every = "Both" if len(runs) == 2 else f"All {len(runs)}"
    count = every if len(times) == len(runs) else f"{len(times)} of the {len(runs)}"
    lead = f"{count} runs {'get' if len(times) > 1 else 'gets'} to a minimum"
    heights = {
        name: run.cost for name, run in zip(labels(runs), runs, strict=True) if name in times
    }
    least = min(heights.values())
    lowest = [
        name
        for name in times
        if heights[name] - least <= THERE * abs(runs[0].record.costs[0] - least)
    ]
    if len(lowest) < len(times):
        return lead, f", but not to the same one: {_who(lowest)} lowest, at f = {number(least, 3)}."
    soonest = min(times.values())
    first = [name for name, time in times.items() if time == soonest]
    return (
        lead,
        f": {_who(first)} there{' first,' * (len(first) < len(times))} by step {soonest:,}.",
    )


def _who(names: list[str]) -> str:
    return f"{comparison.listed(names)} {'are' if len(names) > 1 else 'is'}"


def results(runs: list[FormulaRun]) -> list[list[str]]:
    """A table of where the runs end, with its heading first."""
    rows = [
        [
            name,
            number(run.plan.rate_at(0), 3) + " at first" * (not run.plan.is_steady),
            _ending(run)[1],
            number(run.cost, 3),
            f"{run.there_by:,}" if run.has_arrived else "–",
        ]
        for run, name in zip(runs, labels(runs), strict=True)
    ]
    return [["rule", "η", "ends", "f", "by step"], *rows]


def narration(run: FormulaRun) -> tuple[list[str], Ints]:
    """Sentences, and which of them applies at each step of the record: the first that holds."""
    record, formula = run.record, run.problem
    claims = {
        _ending(run)[2]: record.steps == run.steps,
        "Gradient descent knows only the slope at the point where it stands.": record.steps == 0,
    }
    with np.errstate(all="ignore"):
        if run.plan.rule == "plain":
            change = (record.costs - formula.cost(record.before)) / np.abs(record.costs)
            falls, steepness = change < -ROUNDING, np.linalg.norm(record.gradients, axis=1)
            uphill = np.sum(formula.gradient(record.path) * (record.path - record.before), axis=1)
            flatter = steepness < FLATTER * np.maximum.accumulate(steepness)
            claims |= {
                "The step is too long: it lands higher than it set out.": change > ROUNDING,
                "The step jumps across the valley, but lands lower.": falls & (uphill > 0),
                "The ground is flatter here, so the steps are shorter.": falls & flatter,
                "It steps downhill. The steeper the ground, the longer the step.": falls,
            }
        else:
            how = f"{title('rule', run.plan.rule)} steers by earlier gradients too."
            claims |= {
                f"{how} It is lower than at the start.": record.costs < record.costs[0],
                f"{how} It is higher than at the start.": record.costs > record.costs[0],
            }
    claims["Its height is hardly changing."] = np.ones(len(record.steps), bool)
    return list(claims), np.argmax(list(claims.values()), axis=0)
