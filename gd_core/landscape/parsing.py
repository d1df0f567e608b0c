"""A formula as people type it -> a tree.

sum      = product, then any of (+ or −) product
product  = signed, then any of (* or /) signed, or of a power with nothing between
signed   = any of (+ or −), then power
power    = atom, then perhaps ^ signed
atom     = a number, a name, a function and its argument, (sum) or |sum|
"""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from gd_core.landscape.tree import CONSTANTS, FUNCTIONS, SYNONYMS, VARIABLES, Tree

MAX_LENGTH = 300  # characters
MAX_DEPTH = 20  # of brackets, functions and powers inside each other

_NAMES = sorted([*FUNCTIONS, *SYNONYMS, *CONSTANTS, *VARIABLES], key=len, reverse=True)
_NAME = re.compile("|".join(_NAMES))
_PIECE = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)"
    r"|(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    r"|(?P<word>(?:log10|log2|[a-zπ√])+)"
    r"|(?P<sign>\*\*|\S)"
)
_HEAD = re.compile(r"\s*(?:[fjz]\s*(?:\([\sxy,]*\))?|y)\s*=")  # as in f(x, y) = …
_SAME = str.maketrans("−–×·⋅÷[]{}", "--***/()()")
_CLOSING = {"(": ")", "|": "|"}


class FormulaError(ValueError):
    """A mistake in a formula, at the character `place`, counted from 0."""

    def __init__(self, reason: str, place: int) -> None:
        super().__init__(reason, place)
        self.reason, self.place = reason, place

    def __str__(self) -> str:
        return f"At character {self.place + 1} of the formula, {self.reason}"


@dataclass(frozen=True)
class _Token:
    value: float | str
    place: int


def parse(text: str) -> Tree:
    """Raises FormulaError, which says where the mistake is.

    >>> parse("2X² - cos x")
    ('-', ('*', 2.0, ('^', 'x', 2.0)), ('cos', 'x'))
    """
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"it passes the limit of {MAX_LENGTH} characters.", MAX_LENGTH)
    parser = _Parser([*_tokens(text), _Token("", len(text))])
    tree = parser.sum()
    if parser.next == ",":
        raise parser.mistake("a comma is not expected. Write decimals with a point.")
    if parser.next != "":
        raise parser.mistake(f"“{parser.next}” is not expected.")
    return tree


def _tokens(text: str) -> Iterator[_Token]:
    text = "".join(c.lower()[0] for c in text).translate(_SAME)  # each character keeps its place
    head = _HEAD.match(text)
    for piece in _PIECE.finditer(text, head.end() if head else 0):
        spelled, place = piece.group(), piece.start()
        if piece.lastgroup == "number":
            if float(spelled) == float("inf"):
                raise FormulaError("the number is too large.", place)
            yield _Token(float(spelled), place)
        elif piece.lastgroup == "raised":
            yield _Token("^", place)
            yield _Token(float(unicodedata.normalize("NFKC", spelled).translate(_SAME)), place)
        elif (
            piece.lastgroup == "word" or spelled.isalpha()
        ):  # names may run together, as in xy or xsinx
            if _NAME.sub("", spelled):
                known = f"Use x, y, pi, e and these functions: {', '.join(FUNCTIONS)}."
                raise FormulaError(f"“{spelled[:20]}” is not known. {known}", place)
            for name in _NAME.finditer(spelled):
                yield _Token(SYNONYMS.get(name.group(), name.group()), place + name.start())
        else:
            yield _Token("^" if spelled == "**" else spelled, place)


class _Parser:
    """One method for each line of the grammar above."""

    def __init__(self, tokens: list[_Token]) -> None:
        self.tokens, self.at = tokens, 0
        self.inside: list[str] = []  # what has been opened, the innermost last

    @property
    def next(self) -> float | str:
        return self.tokens[self.at].value

    def take(self) -> float | str:
        self.at += 1
        return self.tokens[self.at - 1].value

    def mistake(self, reason: str) -> FormulaError:
        return FormulaError(reason, self.tokens[self.at].place)

    @contextmanager
    def deeper(self, opened: str) -> Iterator[None]:
        if len(self.inside) == MAX_DEPTH:
            raise self.mistake(f"it passes the limit of {MAX_DEPTH} levels inside each other.")
        self.inside.append(opened)
        yield
        self.inside.pop()

    def sum(self) -> Tree:
        tree = self.product()
        while self.next in ("+", "-"):
            tree = (self.take(), tree, self.product())
        return tree

    def product(self) -> Tree:
        tree = self.signed()
        while True:
            if self.next in ("*", "/"):
                tree = (self.take(), tree, self.signed())
            elif isinstance(self.next, float) and self.tokens[self.at - 1].value != ")":
                hint = "The only variables are x and y."
                raise self.mistake(f"a sign is missing before this number, such as * or ^. {hint}")
            elif self.at_factor():
                tree = ("*", tree, self.power())
            else:
                return tree

    def at_factor(self) -> bool:
        if self.next == "|":  # it closes the innermost bracket if that is a bar, and else opens one
            return [each for each in self.inside if each in _CLOSING][-1:] != ["|"]
        return isinstance(self.next, float) or self.next in ("(", *_NAMES)

    def signed(self) -> Tree:
        negative = False
        while self.next in ("+", "-"):
            negative ^= self.take() == "-"
        return ("negative", self.power()) if negative else self.power()

    def power(self) -> Tree:
        base = self.atom()
        return ("^", base, self.exponent()) if self.next == "^" else base

    def exponent(self) -> Tree:
        with self.deeper(str(self.take())):
            return self.signed()

    def atom(self) -> Tree:
        if isinstance(self.next, float) or self.next in (*VARIABLES, *CONSTANTS):
            return self.take()
        if self.next in FUNCTIONS:
            return self.call()
        if self.next in _CLOSING:
            is_bar, (inner,) = self.next == "|", self.bracketed(1)
            return ("abs", inner) if is_bar else inner
        found = f"before “{self.next}”" if self.next else "at the end"
        raise self.mistake(f"a number, a name or a bracket is missing {found}.")

    def bracketed(self, count: int) -> list[Tree]:
        """So many sums in brackets, with commas between."""
        opening = self.tokens[self.at]
        with self.deeper(str(self.take())):
            trees = [self.sum()]
            while self.next == "," and len(trees) < count:
                self.take()
                trees.append(self.sum())
        if len(trees) < count:
            raise self.mistake("a comma and a second argument are missing.")
        if self.next == "":
            raise FormulaError("this bracket is never closed.", opening.place)
        if self.next != _CLOSING[str(opening.value)]:
            raise self.mistake(f"“{self.next}” is not expected.")
        self.take()
        return trees

    def call(self) -> Tree:
        """sin(x), and as on a blackboard sin 2x and sin²x."""
        name = str(self.take())
        count, power = len(FUNCTIONS[name].derivatives), None
        if self.next == "^":
            self.take()
            if (
                not isinstance(self.next, float) or self.next <= 0
            ):  # sin⁻¹ could be arcsin, or 1/sin
                raise self.mistake(f"put the power after the argument, as in {name}(x)^2.")
            power = self.take()
        if self.next == "(":
            tree: Tree = (name, *self.bracketed(count))
        elif count > 1:
            raise self.mistake(f"{name} needs brackets, as in {name}(x, 0).")
        else:
            with self.deeper(name):
                argument = self.signed()
                while self.next in (*VARIABLES, *CONSTANTS):
                    argument = ("*", argument, self.power())
            tree = (name, argument)
        return tree if power is None else ("^", tree, power)
