"""A formula's tree as pieces for the player to typeset: text, fractions and raised parts."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from gd_core import Formula
from gd_core.landscape.tree import OPERATORS, VARIABLES, Tree

Pieces = list[Any]

LONGEST_SLOPE = 45  # parts of a derivative that is still worth reading
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "negative": 3, "^": 4}
_NAMES = {"pi": "π", "sqrt": "√", "log": "ln", "log2": "log₂", "log10": "log₁₀"}
_SIGNS = {"+": " + ", "-": " − ", "*": "·"}


def needs_brackets(name: str, place: int, operand: Tree) -> bool:
    """Whether an operand, the first or the second, is misread when it is written without any.

    >>> [needs_brackets("-", place, ("+", "x", 1.0)) for place in (0, 1)]
    [False, True]
    """
    inner = operand[0] if isinstance(operand, tuple) else ""
    if isinstance(operand, float) and operand < 0:
        inner = "negative"
    if name not in OPERATORS or inner not in OPERATORS:
        return False
    if place or name in ("^", "negative"):
        return _BINDING[inner] <= _BINDING[name] or inner == "negative"
    return _BINDING[inner] < _BINDING[name]


def definition(formula: Formula) -> Pieces:
    return [f"f({', '.join(VARIABLES[: formula.d])}) = ", *typeset(formula.tree)]


def slopes(formula: Formula) -> Pieces:
    """The gradient, unless it is too long to read."""
    if [*islice(_parts((None, *formula.derivatives)), LONGEST_SLOPE, LONGEST_SLOPE + 1)]:
        return []
    if formula.d == 1:
        return ["slope = ", *typeset(formula.derivatives[0])]
    by_x, by_y = map(typeset, formula.derivatives)
    return ["gradient = (", *by_x, ", ", *by_y, ")"]


def typeset(tree: Tree) -> Pieces:
    """
    >>> from gd_core.landscape.parsing import parse
    >>> typeset(parse("2(x - 1)^2"))
    ['2', '(', 'x', ' − ', '1', ')', {'raised': ['2']}]
    """
    if isinstance(tree, str):
        return [_NAMES.get(tree, tree)]
    if isinstance(tree, float):
        return _number(tree)
    name, *operands = tree
    bare = list(map(typeset, operands))
    first, *rest = (
        ["(", *pieces, ")"] if _is_bracketed(name, place, operands[place], pieces) else pieces
        for place, pieces in enumerate(bare)
    )
    match name:
        case "/":
            return [{"over": bare}]
        case "^":
            return [*first, {"raised": bare[1]}]
        case "negative":
            return ["−", *first]
        case "abs":
            return ["|", *first, "|"]
        case "*" if isinstance(operands[0], float) and rest[0][0] in ("(", "π", *VARIABLES):
            return [*first, *rest[0]]
        case "+" | "-" | "*":
            return [*first, _SIGNS[name], *rest[0]]
    more = [piece for pieces in rest for piece in (", ", *pieces)]
    return [f"{_NAMES.get(name, name)}(", *first, *more, ")"]


def _number(value: float) -> Pieces:
    """1e-05 would look like a product with the constant e."""
    digits, _, power = f"{value:.15g}".replace("-", "−").partition("e")
    raised = {"raised": [re.sub(r"^\+?(−?)0*", r"\1", power)]}
    return ["(", f"{digits}·10", raised, ")"] if power else [digits]


def _is_bracketed(name: str, place: int, operand: Tree, pieces: Pieces) -> bool:
    """Unless it is raised, a fraction holds itself together. So does a product among factors."""
    inner = operand[0] if isinstance(operand, tuple) else ""
    follows_a_sign = name in OPERATORS and (place or name == "negative")
    if follows_a_sign and str(pieces[0]).startswith("−"):
        return True
    return needs_brackets(name, place, operand) and (name == "^" or inner not in ("*", "/"))


def _parts(tree: Any) -> Iterator[Any]:
    yield tree
    for operand in tree[1:] if isinstance(tree, tuple) else ():
        yield from _parts(operand)
