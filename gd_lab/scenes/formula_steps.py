"""The steps of a run on a formula, in numbers: as it plays, and worked out one by one."""

from gd_core.arrays import Floats
from gd_core.landscape.tree import VARIABLES
from gd_lab.runs.landscape import FormulaRun
from gd_lab.scenes.scene import Json
from gd_lab.scenes.terrain_panel import TerrainPanel
from gd_lab.scenes.update_rule import DIGITS, sums
from gd_lab.scenes.worked_step import MOST_WORKED, direction_of
from gd_lab.text.landscape import place
from gd_lab.text.names import title
from gd_lab.text.numbers import number, vector
from gd_lab.text.symbols import ETA
from gd_lab.text.typeset import definition, slopes


def explanation(run: FormulaRun) -> Json:
    """Its gaps are filled from `update_rule.numbers`, frame by frame."""
    formula, rule = run.problem, run.plan.rule
    if not run.steps:
        return _board(run, "No steps", ["The first step cannot be taken."])
    slope = _slope(run)
    made_by = [f"{title('rule', rule)} makes the direction from the {slope}s."] * (rule != "plain")
    return _board(run, "The update rule, at this step", made_by) | {
        "sums": sums("", [*VARIABLES[: formula.d]], slope if rule == "plain" else "direction"),
        "hint": "Pause to see a step worked out.",
    }


def worked_steps(run: FormulaRun, ground: TerrainPanel) -> Json:
    """The first steps and those that are looked at closely, with the slope that each began on."""
    record = run.record
    frames = record.worked[:MOST_WORKED]
    first = f"It starts at {place(record.path[0], DIGITS)}, where f = {_of(record.costs[:1])}."
    hint = {"hint": "Step forward to see the first step worked out."} if run.steps else {}
    by_step = {0: _board(run, "The start", [first]) | hint}
    for i, frame in enumerate(frames):
        step = int(record.steps[frame])
        by_step[step] = _board(run, f"Step {step:,}, worked out", _lines(run, frame)) | {"frame": i}
    return {"by_step": by_step, "marks": {"slope": ground.slopes(record.before[frames])}}


def _lines(run: FormulaRun, frame: int) -> list[str]:
    record, formula = run.record, run.problem
    old, new, gradient = record.before[frame], record.path[frame], record.gradients[frame]
    move, direction, by_the_rule = direction_of(record, frame, gradient)
    eta = run.etas(record.steps[[frame]])
    name, move = ("x", "(x, y)")[formula.d - 1], move.replace("gradient", _slope(run))
    times = f"({_of(direction)})" if direction[0] < 0 and formula.d == 1 else _of(direction)
    return [
        f"At {place(old, DIGITS)} the {_slope(run)} is {_of(gradient)}.",
        *by_the_rule,
        f"new {name} = old {name} − {ETA} · {move}",
        f"{_of(new)} = {_of(old)} − {_of(eta)} · {times}",
        f"f goes from {_of(formula.cost(old[None]))} to {_of(record.costs[[frame]])}.",
    ]


def _board(run: FormulaRun, heading: str, lines: list[str]) -> Json:
    formula = run.problem
    gradient = [each for each in [slopes(formula)] if each]
    return {"title": heading, "formula": definition(formula), "lines": [*gradient, *lines]}


def _slope(run: FormulaRun) -> str:
    return "slope" if run.problem.d == 1 else "gradient"


def _of(values: Floats) -> str:
    return vector(values, DIGITS) if len(values) > 1 else number(values[0], DIGITS)
