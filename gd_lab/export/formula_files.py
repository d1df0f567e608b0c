"""Runs on a formula as a script and as a table. Both are written from the formula's tree, so
nothing that was typed can become code."""

import numpy as np

from gd_core.landscape.tree import CONSTANTS, OPERATIONS, VARIABLES, Tree, names_in
from gd_lab.export.code_lines import Code, assignment, indented, one_after_another
from gd_lab.export.csv_files import Columns, runs_csv
from gd_lab.export.descent_lines import update_lines
from gd_lab.export.script import preamble
from gd_lab.runs.landscape import FormulaRun
from gd_lab.text.landscape import labels
from gd_lab.text.typeset import needs_brackets

LONGEST_PART = 70  # characters; a longer one gets a name and a line of its own


def as_script(runs: list[FormulaRun]) -> bytes:
    formula, loops = runs[0].problem, one_after_another(list(map(_loop, runs)), labels(runs))
    imports, helpers = preamble(loops, reads_a_file=False)
    lines = [
        '"""Gradient descent on a formula, exported from Gradient Descent Lab."""',
        "",
        *imports,
        "",
        *_function("f", "{}", [formula.tree], formula.d),
        *_function("gradient_of", "np.array([{}], dtype=float)", formula.derivatives, formula.d),
        *helpers,
        *loops.lines,
    ]
    return "\n".join(lines).encode()


def steps_csv(runs: list[FormulaRun]) -> bytes:
    """A row for the start and for every step of each run."""
    return runs_csv(list(map(_steps, runs)), numbered=len(runs) > 1)


def _steps(run: FormulaRun) -> Columns:
    whole, steps = run.repeated(), np.arange(run.steps + 1)
    point = dict(zip(VARIABLES, whole.path.T, strict=False))
    return {"step": steps, "eta": run.etas(steps), **point, "f": whole.costs}


def _loop(run: FormulaRun) -> Code:
    setup, update = update_lines(run.plan, lasso=False)
    early = "  # the lab stopped here" * (run.steps < (run.plan.epochs or 0))
    lines = [
        *assignment("theta", run.record.path[0]),
        *(["d = len(theta)"] if run.plan.rule != "plain" else []),
        *setup,
        f"for t in range({run.steps}):{early}",
        *indented(["gradient = gradient_of(*theta)", *update.lines]),
        "",
        'print("cost =", f(*theta))',
    ]
    return Code(lines, update.calls)


def _function(name: str, shape: str, trees: list[Tree], d: int) -> list[str]:
    parts: dict[str, str] = {}  # their code, and their names

    def written(tree: Tree) -> str:
        if not isinstance(tree, tuple):
            return f"np.{tree}" if tree in CONSTANTS else str(tree)
        code = _operation(tree, list(map(written, tree[1:])))
        is_long = len(code) > LONGEST_PART
        return parts.setdefault(code, f"part{len(parts) + 1}") if is_long else code

    result = shape.format(", ".join(map(written, trees)))
    body = [*(f"{part} = {code}" for code, part in parts.items()), f"return {result}"]
    return ["", f"def {name}({', '.join(VARIABLES[:d])}):", *indented(body), "", ""]


def _operation(tree: tuple[Tree, ...], operands: list[str]) -> str:
    name = str(tree[0])
    wrapped = [
        f"({code})" if needs_brackets(name, place, tree[1 + place]) else code
        for place, code in enumerate(operands)
    ]
    if name == "^" and not names_in(tree) & {*VARIABLES}:  # Python's own 9**9**9 would never end
        return f"np.float_power({', '.join(operands)})"
    if name == "negative":
        return f"-{wrapped[0]}"
    if name in ("+", "-", "*", "/", "^"):
        return ("**" if name == "^" else f" {name} ").join(wrapped)
    return f"np.{OPERATIONS[name].compute.__name__}({', '.join(operands)})"
