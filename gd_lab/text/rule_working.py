"""How a rule makes its direction, line by line. The lines are the rule's own source, run again."""

import ast
import inspect
import re
from functools import cache
from textwrap import dedent
from types import CodeType
from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_core.rules import Rule
from gd_lab.text.numbers import number, vector

Arguments = tuple[Floats, Floats, Floats, int, float]  # a rule's g, v, s, t and β
SYMBOLS = {"np.sqrt": "√", "np.": "", "beta": "β", " ** ": "^", " * ": "·", " - ": " − "}


def working(rule: Rule, arguments: Arguments, digits: int) -> list[str]:
    """What the rule is given, then each value that it works out, ending with the direction.

    >>> from gd_core.rules import momentum
    >>> working(momentum, (np.ones(2), np.array([2.0, 4.0]), np.zeros(2), 5, 0.5), 3)
    ['g = gradient, old v = (2, 4), β = 0.5', 'v = β·v + g = (2, 3)', 'direction = v = (2, 3)']
    """

    def written(value: Floats | float) -> str:
        if np.ndim(value):
            return vector(np.asarray(value), digits)
        return f"{value:,}" if isinstance(value, int) else number(float(value), digits)

    names, steps = _steps(rule)
    known: dict[str, Any] = dict(zip(names, arguments, strict=True))
    used = {name for _, _, code in steps for name in code.co_names}
    given = [f"{names[0]} = gradient"] + [
        f"{'old ' * (name in names[1:3])}{_in_symbols(name)} = {written(known[name])}"
        for name in names[1:]
        if name in used
    ]
    lines = [", ".join(given)]
    scope: dict[str, Any] = rule.__globals__ | {rule.__name__: rule} | known
    for target, formula, code in steps:
        with np.errstate(all="ignore"):
            scope[target] = eval(code, scope)  # the lab's own source, never a visitor's text
        lines.append(f"{_in_symbols(target)} = {formula} = {written(scope[target])}")
    return lines


@cache
def _steps(rule: Rule) -> tuple[list[str], list[tuple[str, str, CodeType]]]:
    """The rule's parameters. Then, for each value it works out: its name, formula and code."""
    names = list(inspect.signature(rule).parameters)
    # A rule that branches or loops has no single list of formulas, so it is shown as one call.
    call = ast.parse(f"{rule.__name__}({', '.join(names)})[0]", mode="eval").body
    return names, [
        (name, _in_symbols(ast.unparse(value)), compile(ast.unparse(value), "<rule>", "eval"))
        for name, value in _formulas(rule) or [("direction", call)]
    ]


def _formulas(rule: Rule) -> list[tuple[str, ast.expr]] | None:
    """Each assignment, and the direction that is returned. None if the rule holds anything else."""
    function = ast.parse(dedent(inspect.getsource(rule))).body[0]
    found: list[tuple[str, ast.expr]] = []
    for statement in function.body if isinstance(function, ast.FunctionDef) else []:
        match statement:
            case ast.Expr(ast.Constant()):  # the docstring
                pass
            case ast.Assign([ast.Name(name)], value):
                found.append((name, value))
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                names = [ast.unparse(target) for target in targets]
                read = {ast.unparse(node) for value in values for node in ast.walk(value)}
                if read & set(names):  # as in a swap, which one line after another would get wrong
                    return None
                found += zip(names, values, strict=True)
            case ast.Return(ast.Tuple([direction, *_])):
                return [*found, ("direction", direction)]
            case _:
                return None
    return None


def _in_symbols(code: str) -> str:
    for python, symbol in SYMBOLS.items():
        code = code.replace(python, symbol)
    return re.sub(r"√\((\w+)\)", r"√\1", code)
