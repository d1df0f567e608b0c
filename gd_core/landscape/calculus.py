"""The exact derivative of a tree, and the values of trees."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_core.landscape.parsing import parse
from gd_core.landscape.tree import CONSTANTS, OPERATIONS, VARIABLES, Tree

_rule = cache(parse)


def derivative(tree: Tree, variable: str) -> Tree:
    """The chain rule: the sum, over the operands, of the slope by each times that one's own.

    >>> derivative(parse("x^3 + y"), "x")
    ('*', 3.0, ('^', 'x', 2.0))
    """
    if not isinstance(tree, tuple):
        return float(tree == variable)
    name, *operands = tree
    total: Tree = 0.0
    for rule, operand in zip(OPERATIONS[name].derivatives, operands, strict=True):
        if (inner := derivative(operand, variable)) != 0:
            outer = _filled(_rule(rule), dict(zip(VARIABLES, operands, strict=False)))
            total = _joined("+", total, _joined("*", outer, inner))
    return total


def _filled(rule: Tree, operands: dict[str, Tree]) -> Tree:
    if isinstance(rule, tuple):
        return _joined(rule[0], *(_filled(part, operands) for part in rule[1:]))
    return operands.get(rule, rule) if isinstance(rule, str) else rule


def _joined(name: str, *operands: Tree) -> Tree:
    """The operation on its operands, without the zeros and ones that the chain rule leaves."""
    match (name, *operands):
        case ("*", 0, _) | ("*", _, 0):
            return 0.0
        case ("^", _, 0):
            return 1.0
        case (
            ("+", 0, other) | ("+" | "-", other, 0) | ("*", 1, other) | ("*" | "/" | "^", other, 1)
        ):
            kept: Tree = other
            return kept
        case ("negative", float(a)):
            return -a
        case ("-", float(a), float(b)) if np.isfinite(a - b):
            return a - b
        case ("*", -1, other) | ("*", other, -1):
            return _joined("negative", other)
        case ("+", first, ("negative", second)):
            return ("-", first, second)
        case ("*", float(a), ("*", float(b), other)) if np.isfinite(a * b):
            return _joined("*", a * b, other)
        case ("*", other, float(a)) if not isinstance(other, float):
            return ("*", a, other)
    return (name, *operands)


class Program:
    """Some trees as a list of operations. A part that occurs twice is computed once."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self._values: list[Any] = [0.0] * len(VARIABLES)  # a place for each part's value
        self._places: dict[Tree, int] = {name: i for i, name in enumerate(VARIABLES)}
        self._steps: list[tuple[int, Callable[..., Any], int, int | None]] = []
        self._results = [self._place(tree) for tree in trees]

    def _place(self, tree: Tree) -> int:
        key = (tree[0], *map(self._place, tree[1:])) if isinstance(tree, tuple) else tree
        if key not in self._places:
            place = self._places[key] = len(self._values)
            if isinstance(key, tuple):
                self._steps.append((place, OPERATIONS[key[0]].compute, key[1], (*key, None)[2]))
                self._values.append(None)
            else:  # numpy's floats overflow to infinity, where Python's would raise
                self._values.append(np.float64(CONSTANTS[key] if isinstance(key, str) else key))
        return self._places[key]

    def __call__(self, variables: Floats) -> list[Any]:
        """Each tree's value, given x and perhaps y along the first axis."""
        values = self._values.copy()
        values[: len(variables)] = variables
        for place, compute, first, second in self._steps:
            values[place] = (
                compute(values[first]) if second is None else compute(values[first], values[second])
            )
        return [values[place] for place in self._results]
