"""A formula as a tree, and the operations that it may hold."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

# A number, a name out of VARIABLES or CONSTANTS, or an operation followed by its operands.
# 2x + 1 is ("+", ("*", 2.0, "x"), 1.0).
Tree: TypeAlias = float | str | tuple[Any, ...]

VARIABLES = ("x", "y")
CONSTANTS = {"pi": np.pi, "e": np.e}


@dataclass(frozen=True)
class Operation:
    """What it computes, and its derivative by each operand, as formulas in the operands x and y."""

    compute: Callable[..., Any]
    derivatives: tuple[str, ...]


OPERATORS = {
    "+": Operation(operator.add, ("1", "1")),
    "-": Operation(operator.sub, ("1", "-1")),
    "*": Operation(operator.mul, ("y", "x")),
    "/": Operation(operator.truediv, ("1/y", "-x/y^2")),
    "^": Operation(operator.pow, ("y x^(y-1)", "x^y log(x)")),
    "negative": Operation(operator.neg, ("-1",)),
}
FUNCTIONS = {
    "sin": Operation(np.sin, ("cos(x)",)),
    "cos": Operation(np.cos, ("-sin(x)",)),
    "tan": Operation(np.tan, ("1/cos(x)^2",)),
    "arcsin": Operation(np.arcsin, ("1/sqrt(1-x^2)",)),
    "arccos": Operation(np.arccos, ("-1/sqrt(1-x^2)",)),
    "arctan": Operation(np.arctan, ("1/(1+x^2)",)),
    "sinh": Operation(np.sinh, ("cosh(x)",)),
    "cosh": Operation(np.cosh, ("sinh(x)",)),
    "tanh": Operation(np.tanh, ("1/cosh(x)^2",)),
    "exp": Operation(np.exp, ("exp(x)",)),
    "log": Operation(np.log, ("1/x",)),
    "log2": Operation(np.log2, ("1/(x log(2))",)),
    "log10": Operation(np.log10, ("1/(x log(10))",)),
    "sqrt": Operation(np.sqrt, ("1/(2 sqrt(x))",)),
    "abs": Operation(np.abs, ("sign(x)",)),
    "sign": Operation(np.sign, ("0",)),
    "max": Operation(np.maximum, ("(1+sign(x-y))/2", "(1-sign(x-y))/2")),
    "min": Operation(np.minimum, ("(1-sign(x-y))/2", "(1+sign(x-y))/2")),
}
OPERATIONS = OPERATORS | FUNCTIONS
SYNONYMS = {
    "ln": "log",
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
    "√": "sqrt",
    "π": "pi",
}


def names_in(tree: Tree) -> set[str]:
    """The variables and constants that a tree holds."""
    if isinstance(tree, tuple):
        return set().union(*map(names_in, tree[1:]))
    return {tree} if isinstance(tree, str) else set()
