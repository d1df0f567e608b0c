"""Pieces of Python source that both kinds of script are made of."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gd_core.arrays import Floats


@dataclass(frozen=True)
class Code:
    """Lines of a script, and the functions of gd_core that they call, for the script to define."""

    lines: list[str]
    calls: Sequence[Callable[..., object]] = ()


def one_after_another(runs: list[Code], names: list[str]) -> Code:
    """The code of each run. In a race, a comment names it."""
    lines = []
    for run, name in zip(runs, names, strict=True):
        lines += [
            *[f"# {name}"] * (len(runs) > 1),
            *run.lines,
            'print("theta =", theta.tolist())',
            "",
        ]
    return Code(lines, [call for run in runs for call in run.calls])


def indented(lines: list[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]


def assignment(name: str, values: Floats) -> list[str]:
    """Lines that give `name` exactly these values, (n,) or (n, k).

    >>> import numpy as np
    >>> assignment("theta", np.array([0.1, -2]))
    ['theta = np.array([0.1, -2.0])']
    """
    if len(line := f"{name} = np.array({values.tolist()})") <= 100:
        return [line]
    rows = values.tolist() if values.ndim == 2 else [str(values.tolist())[1:-1]]
    wrapped = [part for row in rows for part in textwrap.wrap(f"{row},", 96)]
    return [f"{name} = np.array([", *indented(wrapped), "])"]


def design_line(degree: int) -> str:
    """The line that makes the design matrix X out of x."""
    if degree > 1:
        return f"X = np.vander(x, {degree + 1}, increasing=True)  # the powers 0 to {degree}"
    return "X = np.column_stack([np.ones(len(y)), x])"
