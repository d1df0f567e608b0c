"""A fit, written as an equation."""

import numpy as np

from gd_core.arrays import Floats
from gd_lab.runs.study import Study
from gd_lab.text.names import class_name, short
from gd_lab.text.numbers import number


def _symbol(name: str) -> str:
    """A column's name in an equation, where it must not pass for a number.

    >>> _symbol("age"), _symbol("1960"), _symbol("sex = male")
    ('age', '“1960”', '[sex = male]')
    """
    if " = " in name:  # 1 where this is so, and else 0
        return f"[{short(name)}]"
    return f"“{short(name)}”" if name.lstrip("-.")[:1].isdigit() else short(name)


def equation(study: Study, theta: Floats, most: int = 4, classifies: bool = False) -> str:
    """The fit in the data's own names, with its first `most` terms."""
    fit = study.problem.fit
    # Far from the origin, large terms nearly cancel, and need more digits to mean anything.
    size = abs(fit.theta[0]) / (np.sqrt(fit.variance) or 1.0)
    digits = 4 + int(np.clip(np.log10(size + 1e-9), 0, 6))
    y = "ŷ" if study.data.y_name == "y" else _symbol(study.data.y_name)
    text = number(theta[0], digits)
    for value, term in zip(theta[1 : most + 1], study.terms, strict=False):
        times = " " if study.data.x_names == ("x",) else " × "
        text += f" {'−' if value < 0 else '+'} {number(abs(value), digits)}{times}{_symbol(term)}"
    text += " + …" if len(theta) > most + 1 else ""
    return f"P({class_name(study.target)}) = σ({text})" if classifies else f"{y} = {text}"
